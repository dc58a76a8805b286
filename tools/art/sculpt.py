"""Sprites modelled as signed distance fields and ray marched, so they turn and share one light.

A shape is a function from points (3 × N) to distances. Lengths are in pixels: x runs to the right
as seen from the front, y up from the ground, and z ahead. A part is (shape, palette, tone), whose
tone is a number or a function of x, y and z.
"""

import numpy as np

from .brushes import autocrop, paint

LIGHT = np.array((-0.48, 0.66, 0.58))  # the direction to the light, from the camera's view


def column(values):
    """Values as an (n, 1) array, which broadcasts against points."""
    return np.reshape(values, (-1, 1)).astype(float)


def length(vectors):
    """The length of each column."""
    return np.sqrt((vectors * vectors).sum(axis=0))


def ball(at, *radii):
    """A sphere or, with three radii, an ellipsoid."""
    at, radii = column(at), column(radii)
    return lambda p: (length((p - at) / radii) - 1) * radii.min()


def limb(start, end, radius, tip=None):
    """A capsule, which tapers to the radius `tip`."""
    start, axis = column(start), column(end) - column(start)
    taper = 0 if tip is None else tip - radius

    def distance(p):
        along = np.clip((axis.T @ (p - start))[0] / (axis * axis).sum(), 0, 1)
        return length(p - start - axis * along) - radius - taper * along

    return distance


def box(at, half, rounding=0.6):
    """A rounded box with the half sizes `half`."""
    at, half = column(at), column(half) - rounding

    def distance(p):
        beyond = np.abs(p - at) - half
        return length(np.maximum(beyond, 0)) + np.minimum(beyond.max(axis=0), 0) - rounding

    return distance


def hoop(at, radius, thickness, axis=2):
    """A torus round the axis of this index."""
    at, others = column(at), [i for i in range(3) if i != axis]
    return lambda p: np.hypot(length((p - at)[others]) - radius, (p - at)[axis]) - thickness


def lathe(*profile, x=0, z=0, sides=None):
    """A solid of revolution from (height, radius) pairs, bottom first; `sides` facets it."""
    heights, radii = np.transpose(profile)

    def distance(p):
        reach = np.hypot(p[0] - x, p[2] - z)
        if sides:
            step = 2 * np.pi / sides
            reach = reach * np.cos((np.arctan2(p[0] - x, p[2] - z) + 0.35) % step - step / 2)
        wall = 0.75 * (reach - np.interp(p[1], heights, radii))
        return np.maximum(wall, np.maximum(heights[0] - p[1], p[1] - heights[-1]))

    return distance


def union(*shapes):
    """The shape that is all of these together."""
    return lambda p: np.min([shape(p) for shape in shapes], axis=0)


def carve(shape, *holes):
    """A shape with the holes subtracted from it."""
    return lambda p: np.maximum(shape(p), -union(*holes)(p))


def mirror_x(shape):
    """The half of a shape at positive x, and its mirror image."""
    return lambda p: shape(np.stack([np.abs(p[0]), p[1], p[2]]))


def rotation(turn=0.0, lean=0.0):
    """The matrix from world to model space, for a model turned about y, then leant right."""
    (c, k), (s, t) = np.cos((turn, lean)), np.sin((turn, lean))
    return np.array([[c, 0, -s], [0, 1, 0], [s, 0, c]]) @ [[k, -t, 0], [t, k, 0], [0, 0, 1]]


def transform(parts, to=(0, 0, 0), turn=0.0, lean=0.0, scale=1.0):
    """Scale, turn, lean and move parts, with their tones. Angles are in radians."""
    matrix, to = rotation(turn, lean) / scale, column(to)

    def one(shape, palette, tone):
        def local_tone(*p):
            return tone(*(matrix @ (np.array(p) - to))) if callable(tone) else tone

        return lambda p: shape(matrix @ (p - to)) * scale, palette, local_tone

    return [one(*part) for part in parts]


def ray_march(size, parts, turn=0.0, tilt=0.0, ground=0):
    """Render parts by sphere tracing, with an orthographic camera.

    The model is turned by `turn` radians, and seen from above by the slope `tilt`. Its y = 0 lies
    `ground` rows from the bottom of the picture.
    """
    width, height = size
    view = rotation(turn)
    scene = union(*(shape for shape, _, _ in parts))
    row, col = np.mgrid[:height, :width].reshape(2, -1)
    eye = view @ np.stack([col + 0.5 - width / 2, height - ground - row - 0.5, 0 * col])
    ray = view @ column((0, tilt, 1))
    depth, hit = np.full(len(col), width / 2 + 4), np.zeros(len(col), bool)
    marching = np.arange(len(col))
    for _ in range(40):
        gap = scene(eye[:, marching] + ray * depth[marching])
        hit[marching] = gap < 0.12
        depth[marching] -= gap
        marching = marching[(gap >= 0.12) & (depth[marching] > -width / 2)]
        if not len(marching):
            break

    points = (eye + ray * depth)[:, hit]
    normal = np.stack(
        [scene(points + 0.3 * e) - scene(points - 0.3 * e) for e in np.eye(3)[..., None]]
    )
    normal /= length(normal) + 1e-9
    occlusion = 1 - np.clip(scene(points + 2 * normal) / 1.5, 0, 1)
    light = 0.42 * ((view @ LIGHT) @ normal - 0.5) - 0.16 * occlusion

    # A dark line runs under and beside whatever stands in front, and round the lower outline.
    near = np.pad(np.where(hit, depth, -99).reshape(height, width), 1, constant_values=-99)
    here, above, below = near[1:-1, 1:-1], near[:-2, 1:-1], near[2:, 1:-1]
    left, right = near[1:-1, :-2], near[1:-1, 2:]
    behind = np.maximum.reduce([above, left, right]) > here + 3
    light -= (0.17 * behind + 0.1 * (np.minimum(below, right) == -99)).ravel()[hit]

    owner = np.argmin([shape(points) for shape, _, _ in parts], axis=0)
    picture = np.zeros((height * width, 4), np.uint8)
    for number, (_, palette, tone) in enumerate(parts):
        tones = light + (tone(*points) if callable(tone) else tone)
        picture[np.flatnonzero(hit)[owner == number]] = paint(tones[None], palette)[
            0, owner == number
        ]
    return picture.reshape(height, width, 4)


def prop(parts, tilt=0.2):
    """Render a still sprite, cropped to its outline."""
    return autocrop(ray_march((56, 72), parts, tilt=tilt, ground=6))


def walk_sheet(model, size=(44, 52)):
    """Render `model(stride, bob)` as a sheet of four steps across and eight directions down."""
    poses = [model(stride, bob) for stride, bob in ((0, 1), (1, 0), (0, 1), (-1, 0))]
    turns = np.arange(8) * np.pi / 4
    return np.vstack([np.hstack([ray_march(size, pose, turn) for pose in poses]) for turn in turns])


def legs(stride, bob, hip, radius, cloth, boot, apart=3.5):
    """The parts of two legs in boots. `stride`, from −1 to 1, says which is ahead."""
    parts = []
    for side in -1, 1:
        x, z, lift = side * apart, 4.5 * stride * side, 2.0 * (stride * side > 0)
        parts.append((limb((x, hip + bob, 0), (x, 3 + lift, z), radius), cloth, 0.55))
        parts.append((ball((x * 1.15, 2 + lift, z + 1.5), radius + 0.9, 2.4, 4.4), boot, 0.55))
    return parts

"""Sprites modelled as solids and traced to pixels, so that they turn and share one light.

A shape is a function from points (3 × N) to distances. Lengths are in pixels: x runs to the right
as seen from the front, y up from the ground, and z ahead. A part is (shape, palette, tone), whose
tone is a number or a function of x, y and z.
"""

import numpy as np

from .brushes import paint, trimmed

LIGHT = np.array((-0.48, 0.66, 0.58))


def column(values):
    return np.reshape(values, (-1, 1)).astype(float)


def length(vectors):
    return np.sqrt((vectors * vectors).sum(axis=0))


def ball(at, *radii):
    at, radii = column(at), column(radii)
    return lambda p: (length((p - at) / radii) - 1) * radii.min()


def limb(start, end, radius, tip=None):
    """A rod with round ends, which tapers to the radius `tip`."""
    start, axis = column(start), column(end) - column(start)
    taper = 0 if tip is None else tip - radius

    def distance(p):
        along = np.clip((axis.T @ (p - start))[0] / (axis * axis).sum(), 0, 1)
        return length(p - start - axis * along) - radius - taper * along

    return distance


def box(at, half, rounding=0.6):
    at, half = column(at), column(half) - rounding

    def distance(p):
        beyond = np.abs(p - at) - half
        return length(np.maximum(beyond, 0)) + np.minimum(beyond.max(axis=0), 0) - rounding

    return distance


def hoop(at, radius, thickness, axis=2):
    at, others = column(at), [i for i in range(3) if i != axis]
    return lambda p: np.hypot(length((p - at)[others]) - radius, (p - at)[axis]) - thickness


def lathe(*profile, x=0, z=0, sides=None):
    """Turned from (height, radius) pairs, bottom first; with `sides`, cut in facets."""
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
    return lambda p: np.min([shape(p) for shape in shapes], axis=0)


def carved(shape, *holes):
    return lambda p: np.maximum(shape(p), -union(*holes)(p))


def paired(shape):
    """A shape on the right, and its mirror image."""
    return lambda p: shape(np.stack([np.abs(p[0]), p[1], p[2]]))


def rotation(turn=0.0, lean=0.0):
    """From the world into a thing that is turned about y, then leant to the right."""
    (c, k), (s, t) = np.cos((turn, lean)), np.sin((turn, lean))
    return np.array([[c, 0, -s], [0, 1, 0], [s, 0, c]]) @ [[k, -t, 0], [t, k, 0], [0, 0, 1]]


def moved(parts, to=(0, 0, 0), turn=0.0, lean=0.0, scale=1.0):
    matrix, to = rotation(turn, lean) / scale, column(to)

    def one(shape, palette, tone):
        def local_tone(*p):
            return tone(*(matrix @ (np.array(p) - to))) if callable(tone) else tone

        return lambda p: shape(matrix @ (p - to)) * scale, palette, local_tone

    return [one(*part) for part in parts]


def traced(size, parts, turn=0.0, tilt=0.0, ground=0):
    """The picture of a model, seen `tilt` from above, with y = 0 `ground` rows from the bottom."""
    width, height = size
    view = rotation(turn)
    solid = union(*(shape for shape, _, _ in parts))
    row, col = np.mgrid[:height, :width].reshape(2, -1)
    eye = view @ np.stack([col + 0.5 - width / 2, height - ground - row - 0.5, 0 * col])
    ray = view @ column((0, tilt, 1))
    depth, hit = np.full(len(col), width / 2 + 4), np.zeros(len(col), bool)
    flying = np.arange(len(col))
    for _ in range(40):
        gap = solid(eye[:, flying] + ray * depth[flying])
        hit[flying] = gap < 0.12
        depth[flying] -= gap
        flying = flying[(gap >= 0.12) & (depth[flying] > -width / 2)]
        if not len(flying):
            break

    points = (eye + ray * depth)[:, hit]
    normal = np.stack(
        [solid(points + 0.3 * e) - solid(points - 0.3 * e) for e in np.eye(3)[..., None]]
    )
    normal /= length(normal) + 1e-9
    hollow = 1 - np.clip(solid(points + 2 * normal) / 1.5, 0, 1)
    light = 0.42 * ((view @ LIGHT) @ normal - 0.5) - 0.16 * hollow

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
    """A still thing, cropped to its outline."""
    return trimmed(traced((56, 72), parts, tilt=tilt, ground=6))


def walker(model, size=(44, 52)):
    """Four steps across and eight directions down, of `model(stride, bob)`."""
    poses = [model(stride, bob) for stride, bob in ((0, 1), (1, 0), (0, 1), (-1, 0))]
    turns = np.arange(8) * np.pi / 4
    return np.vstack([np.hstack([traced(size, pose, turn) for pose in poses]) for turn in turns])


def legs(stride, bob, hip, radius, cloth, boot, apart=3.5):
    parts = []
    for side in -1, 1:
        x, z, lift = side * apart, 4.5 * stride * side, 2.0 * (stride * side > 0)
        parts.append((limb((x, hip + bob, 0), (x, 3 + lift, z), radius), cloth, 0.55))
        parts.append((ball((x * 1.15, 2 + lift, z + 1.5), radius + 0.9, 2.4, 4.4), boot, 0.55))
    return parts

"""A jointed figure and its poses, from which a foe's sheet is rendered.

Lengths are in pixels and axes are those of `sculpt`; a figure's right hand is at negative x.
"""

from typing import NamedTuple

import numpy as np

from .sculpt import column, ray_march, rotation, transform

SIZE = 88, 92  # of one picture
GLOW_ALPHA = 254  # marks a pixel that shines in the dark


class Build(NamedTuple):
    """A figure's proportions."""

    leg: float
    back: float  # from the hips to the shoulders
    arm: float
    shoulders: float  # half the width
    hips: float
    hunch: float = 0.1  # radians by which the back leans forwards
    head: tuple = (0, 9, 2)  # its middle, from between the shoulders
    crouch: float = 0.95  # the fraction of the legs' length at which the hips stand


class Pose(NamedTuple):
    """Where a figure's parts are. Angles are in radians."""

    right: tuple  # the hand, from its shoulder, in arm lengths
    left: tuple
    blade: tuple  # the direction in which the right hand's weapon points
    feet: tuple = ((-0.16, 0, 0.2), (0.16, 0, -0.2))  # from under their hips, in leg lengths
    hips: tuple = (0, 1, 0)  # x and z in pixels; y as a fraction of their standing height
    bend: float = 0  # of the back, forwards
    twist: float = 0
    lean: float = 0  # to the picture's right
    nod: float = 0
    jaw: float = 0.3  # how far the mouth is open, from 0 to 1
    stride: float = 0  # from −1 to 1, which foot is ahead
    fallen: float = 0  # from 0 to 1


def step(stride, lifted):
    """A pose of the walk. `lifted` is the side, −1 or 1, of a foot that is off the ground."""
    feet = [(0.09 * side, 0.17 * (side == lifted), 0.3 * stride * side) for side in (-1, 1)]
    return Pose(
        right=(-0.26, -0.68 + 0.04 * stride, 0.42 + 0.12 * stride),
        left=(0.24, -0.74 - 0.04 * stride, 0.34 - 0.2 * stride),
        blade=(-0.2 + 0.05 * stride, 0.9, 0.42),
        feet=feet,
        hips=(-1.2 * lifted, 1 - 0.05 * abs(stride), 0),
        twist=0.16 * stride,
        lean=0.04 * lifted,
        stride=stride,
    )


WALKING = step(1, 0), step(0, -1), step(-1, 0), step(0, 1)
STRIKING = (
    Pose((-0.55, 0.42, 0), (0.5, -0.3, 0.55), (0.9, 0.25, -0.3), bend=-0.15, twist=-0.4, jaw=0.7),
    Pose((-0.3, 0, 0.55), (0.55, -0.5, 0.1), (-0.3, 0.9, 0.3), hips=(3, 0.9, 2), bend=0.2, jaw=1),
    Pose(
        (0.1, -0.55, 0.5),
        (0.35, -0.4, -0.5),
        (0.9, -0.2, 0.15),
        hips=(-5, 0.82, 0),
        bend=0.38,
        twist=0.55,
        lean=0.1,
        jaw=1,
    ),
)
KNEELING = (-0.1, 0, -0.5), (0.1, 0, -0.42)
FALLING = (
    Pose(
        (-0.5, -0.45, 0.4),
        (0.6, 0.05, 0.4),
        (-0.1, 1, 0.2),
        bend=-0.5,
        lean=-0.08,
        nod=-0.5,
        jaw=1,
    ),
    Pose(
        (-0.35, -0.85, 0.2),
        (0.2, -0.8, 0.4),
        (-0.2, -0.4, 0.8),
        KNEELING,
        (-2, 0.58, 0),
        lean=0.18,
        nod=0.3,
        jaw=0.8,
        fallen=0.3,
    ),
    Pose(
        (-0.2, -0.7, 0.5),
        (0.3, -0.6, 0.4),
        (-0.9, -0.35, 0.2),
        ((-0.4, 0, -0.3), (-0.3, 0, -0.4)),
        (-9, 0.38, -4),
        lean=0.8,
        nod=0.3,
        jaw=0.8,
        fallen=0.7,
    ),
    Pose(
        (-0.3, -0.4, 0.6),
        (0.1, 0, 0.6),
        (-1, -0.04, 0.1),
        ((-0.66, 0, 0.1), (-0.6, 0, -0.3)),
        (-11, 0.13, -14),
        bend=-0.3,
        twist=0.9,
        lean=1.52,
        jaw=0.8,
        fallen=1,
    ),
)


def unit(vector):
    """A vector scaled to length 1."""
    return np.divide(vector, np.linalg.norm(vector))


def axes(bend=0.0, twist=0.0, lean=0.0):
    """The matrix from model to world space, for a model that is bent, twisted and then leant."""
    c, s = np.cos(bend), np.sin(bend)
    return rotation(twist, lean).T @ [[1, 0, 0], [0, c, -s], [0, s, c]]


def pointing(direction):
    """The matrix that turns a model's y to a direction, and keeps its front towards the viewer."""
    up = unit(direction)
    across = unit(np.cross(up, (0, -0.25, 1)))
    return np.column_stack([across, up, np.cross(across, up)])


def placed(parts, origin, matrix):
    """Parts turned by a matrix and moved to `origin`, with their tones."""

    def local(p):
        return matrix.T @ (np.array(p) - column(origin))

    def one(shape, palette, tone):
        moved_tone = (lambda *p: tone(*local(p))) if callable(tone) else tone
        return lambda p: shape(local(p)), palette, moved_tone

    return [one(*part) for part in parts]


def two_bone_ik(root, tip, reach, pole):
    """The root, joint and tip of a limb of two equal bones, whose joint bends towards `pole`."""
    along, span = unit(tip - root), min(np.linalg.norm(tip - root), reach)
    out = unit(pole - along * np.dot(pole, along))
    joint = root + along * span / 2 + out * np.sqrt(reach**2 - span**2) / 2
    return root, joint, root + along * span


class Figure:
    """The joints of a build in a pose. `arms` and `legs` are the right one, then the left."""

    def __init__(self, build, pose):
        self.pose = pose
        self._hips = np.multiply(pose.hips, (1, build.leg * build.crouch, 1)) + np.array((0, 2, 0))
        bend = pose.bend + build.hunch * (1 - pose.fallen)
        self._back = axes(bend, pose.twist, pose.lean)
        self._pelvis = axes(0, pose.twist / 2, pose.lean)
        self._face = axes(pose.nod + 0.1, pose.twist / 3, pose.lean * 0.9)
        self.neck = self._hips + self._back @ (0, build.back, 0)
        self.skull = self.neck + self._back @ build.head
        self.arms, self.legs = [], []
        for side, hand, foot in zip((-1, 1), (pose.right, pose.left), pose.feet, strict=True):
            shoulder = self.neck + self._back @ (side * build.shoulders, 0, 0)
            wrist = np.maximum(shoulder + np.multiply(hand, build.arm), (-99, 3, -99))
            self.arms.append(two_bone_ik(shoulder, wrist, build.arm, (side, -0.4, -0.7)))
            hip = self._hips + self._pelvis @ (side * build.hips, 0, 0)
            ankle = np.multiply(foot, build.leg) + np.array((side * build.hips, 3, 0))
            ankle += np.multiply(pose.hips, (1, 0, 1)) * pose.fallen
            self.legs.append(two_bone_ik(hip, ankle, build.leg, (0.35 * side, 0.1, 1)))

    def torso(self, *parts):
        """Parts that are modelled upright with the hips at the origin, placed on the back."""
        return placed(parts, self._hips, self._back)

    def waist(self, *parts):
        """Parts that hang from the hips, however the back bends."""
        return placed(parts, self._hips, self._pelvis)

    def head(self, *parts):
        """Parts that are modelled round the origin, placed as the head."""
        return placed(parts, self.skull, self._face)

    def weapon(self, *parts, length=0):
        """Parts that are modelled upright with their grip at the origin, in the right hand.

        They slide back through it until `length` of them stays below the top of the picture.
        """
        hand, along = self.arms[0][2], unit(self.pose.blade)
        excess = max(length - (SIZE[1] - 4 - hand[1]) / max(along[1], 0.01), 0)
        return placed(parts, hand - excess * along, pointing(along))

    def hand(self, side, *parts):
        """Parts that are modelled upright on the origin, in line with a forearm."""
        _, elbow, wrist = self.arms[side]
        return placed(parts, wrist, pointing(wrist - elbow))


def picture(model, glow, pose, turn=0.0):
    """Render `model(pose)`. What has the palette `glow` shines, until the foe lies dead."""
    parts = model(pose)
    if pose.fallen == 1:
        parts = [(shape, hues / 6 if hues is glow else hues, tone) for shape, hues, tone in parts]
    tilt = 0.3 * pose.fallen
    pixels = ray_march(SIZE, transform(parts, (0, 0, -3)), turn, tilt)
    shines = (pixels[..., None, :3] == glow.astype(np.uint8)).all(axis=-1).any(axis=-1)
    pixels[shines, 3] = GLOW_ALPHA
    return pixels


def foe_sheet(model, glow):
    """Render the walk from eight directions, and then the strike and the fall from the front."""
    turns = np.arange(8) * np.pi / 4
    walk = np.vstack([np.hstack([picture(model, glow, p, t) for p in WALKING]) for t in turns])
    rest = np.hstack([picture(model, glow, pose) for pose in (*STRIKING, *FALLING)])
    return np.hstack([walk, np.pad(rest, ((0, 7 * SIZE[1]), (0, 0), (0, 0)))])

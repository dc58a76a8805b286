"""The two foes of each theme. Each is a function from a pose to parts; see `rig`."""

from itertools import pairwise

import numpy as np

from .brushes import glyph, ramp
from .rig import Build, Figure, axes, foe_sheet, placed, two_bone_ik
from .sculpt import ball, box, carve, hoop, lathe, limb, mirror_x, transform, union

PLATE = ramp("07070C", "181A24", "30343F", "666C7C", "D0D4DC", steps=12)
EDGE = ramp("181820", "484C58", "8C929C", "D8DCE0", steps=8)
RUST = ramp("140A08", "3A2016", "5E4234", "8C8884", "D8D8D0", steps=9)
BLOOD = ramp("120406", "380A10", "6C1418", "A42820", steps=9)
LEATHER = ramp("0C0808", "261812", "463020", "705438", steps=9)
SOOT = ramp("050408", "121018", "26242E", "4A4856", steps=9)
FLESH = ramp("100A0C", "382424", "684C44", "9C806C", "D0B89C", steps=12)
OLD_BONE = ramp("14100E", "484032", "8C8264", "C4BA98", "ECE6CC", steps=11)
SHROUD = ramp("040408", "0E1018", "20242E", "444C5C", "8C9CA8", steps=11)
MOULD = ramp("080C0A", "1A241C", "344030", "5C684C", steps=9)
PALLOR = ramp("08080E", "20222C", "464E54", "7C8880", "C4CCB4", steps=12)
CHITIN = ramp("07050A", "1A141E", "382C3A", "6C5860", "C0A8A0", steps=12)
SACKING = ramp("1A120A", "4C3A20", "86703F", "BCA468", steps=9)
STRAW = ramp("30200C", "806028", "C8A448", "ECD880", steps=7)
BARK = ramp("0A0806", "241C14", "46382A", "766248", "A89470", steps=12)
VOID = ramp("030205", "08060A", steps=2)
# What shines. No other palette may share a colour with these.
EMBER = ramp("C81806", "FF4A12", "FFB050", steps=4)
AMBER = ramp("E05A04", "FFA01A", "FFF08A", steps=4)
BALEFIRE = ramp("10A838", "30F050", "98FF70", steps=4)
FROST = ramp("1868E8", "30B0FF", "90F0FF", steps=4)

KNIGHT = Build(36, 22, 27, 9.5, 4.2, hunch=0.12, head=(0, 8.5, 1.5))
SKELETON = Build(37, 23, 29, 8.5, 3.8, hunch=0.24, head=(0, 10, 2.5), crouch=0.92)


def grain(tone, amount=0.06, scale=1.0):
    """A tone that is mottled, as by dirt and wear."""

    def mottled(x, y, z):
        x, y, z = x * scale, y * scale, z * scale
        return tone + amount * np.sin(1.3 * x + 2 * np.sin(0.9 * y)) * np.sin(1.1 * y + 1.7 * z)

    return mottled


def creases(tone, count=11, amount=0.11):
    """The tone of cloth or bark that runs in uneven lines along the y axis."""
    return lambda x, y, z: tone + amount * np.sin(count * np.arctan2(x, z) + np.sin(0.3 * y))


def blend(softness, *shapes):
    """The union of shapes, with the creases between them filled as flesh does."""
    return lambda p: (
        -softness * np.log(sum(np.exp(-np.minimum(each(p), 60) / softness) for each in shapes))
    )


def flattened(shape, by):
    """A shape made thinner along z."""
    return lambda p: shape(p * np.array([[1], [1], [1 / by]])) * by


def tattered(shape, hem, depth, sway=0.0):
    """A shape that ends in rags below the height `hem`, which swing sideways by `sway`."""

    def distance(p):
        x = p[0] + sway * np.minimum(p[1], 0) / 12
        tears = np.abs(np.sin(0.62 * x + 0.4 * p[2])) + 0.5 * np.sin(0.27 * x + 1)
        return np.maximum(shape(np.stack([x, p[1], p[2]])), 0.35 * (hem + depth * tears - p[1]))

    return distance


def spike(*points, radius, tip=0.35):
    """A horn, claw or branch that tapers along some points."""
    radii = pairwise(np.linspace(radius, tip, len(points)))
    return union(*(limb(*ends, *each) for ends, each in zip(pairwise(points), radii, strict=True)))


def limbs(joints, *radii):
    """Both arms or both legs, with their radii at the root, the joint and the tip."""
    upper = (limb(root, joint, *radii[:2]) for root, joint, _ in joints)
    return union(*upper, *(limb(joint, tip, *radii[1:]) for _, joint, tip in joints))


def knobs(joints, which, radius):
    """A ball at one joint of both arms or both legs."""
    return union(*(ball(each[which], radius) for each in joints))


def feet(figure, radius, reach):
    """Two feet that point ahead and a little outwards."""
    ends = zip((-1, 1), figure.legs, strict=True)
    return union(
        *(limb(leg[2], leg[2] + (2 * side, -1.6, reach), radius, radius / 2) for side, leg in ends)
    )


def claws(figure, palette, reach, sides=(0, 1), radius=1.1):
    """The parts of hands with three long, hooked fingers."""
    fingers = (
        spike((0, 0, 0), (2.8 * n, 0.55 * reach, 1.5), (3.2 * n, reach, -1), radius=radius)
        for n in (-1, 0, 1)
    )
    hand = union(*fingers), palette, lambda x, y, z: 0.5 + 0.4 * y / reach
    return [part for side in sides for part in figure.hand(side, hand)]


def eyes(glow, x, y, z, width=1.6, radius=0.75):
    """One part: two narrow eyes that slant down towards the nose."""
    slit = limb((x - width / 2, y - 0.3, z), (x + width / 2, y + 0.5, z - 0.5), radius)
    return mirror_x(slit), glow, 0.75


def fangs(y, z, xs, reach, radius=0.7):
    """One part: a row of teeth, which point down if `reach` is negative."""
    teeth = (limb((x, y, z - 0.25 * x), (x, y + reach, z - 0.25 * x), radius, 0.3) for x in xs)
    return mirror_x(union(*teeth)), OLD_BONE, 0.95


def black_knight(pose):
    """Blackened plate, a horned helm and a longsword, which is the last two parts."""
    figure = Figure(KNIGHT, pose)
    helm = lathe((-6, 4.2), (-3, 5), (3, 4.9), (6, 2.4), sides=6)
    visor = union(mirror_x(limb((0, 0, 5), (4, 1, 3.6), 1.3)), box((0, -3, 5), (0.7, 3, 2), 0.2))
    horns = mirror_x(spike((4, 3, 0), (9, 4.5, 0), (11, 9, 1), (9.5, 14, 2), radius=2))
    breast = blend(1, ball((0, 16, 1), 8.6, 8, 6.2), ball((0, 6, 0), 5.6, 7, 4.4))
    pauldron = union(ball((10.5, 22, 0), 5.2, 3.6, 5), ball((12.5, 19, 0), 3.8, 2.6, 4.4))
    studs = spike((11, 24, 0), (15.5, 30, 0), radius=1.8)
    cloak = carve(
        flattened(lathe((-30, 15), (20, 10), (24, 6), z=-9), 0.5), ball((0, -8, 9), 14, 40, 13)
    )
    tabard = box((0, -10, 4.5), (4.2, 13, 1.2))
    shield = flattened(lathe((-15, 0.5), (-4, 6.4), (7, 7.6), (9, 5)), 0.25)

    def device(x, y, z):
        return 0.48 + 0.3 * (np.abs(x) > np.interp(y, (-15, -4, 7), (-1, 5, 6.2))) + 0.3 * (y > 7)

    cross = union(box((0, -1, 1.8), (1, 8, 0.8), 0.2), box((0, 2, 1.6), (4.6, 1, 0.8), 0.2))
    return [
        *figure.head(
            (carve(helm, visor), PLATE, 0.68),
            (ball((0, -0.5, 0), 3.7), VOID, 0),
            eyes(EMBER, 2.1, 0.4, 3.7),
            (horns, OLD_BONE, lambda x, y, z: 0.4 + y / 36),
        ),
        *figure.torso(
            (breast, PLATE, lambda x, y, z: 0.64 - 0.22 * (y < 11) * (y % 3 < 1) - 0.15 * (x > 0)),
            (mirror_x(union(pauldron, studs)), PLATE, grain(0.68, 0.04)),
            (tattered(cloak, -28, 6, pose.stride), BLOOD, creases(0.5)),
            (hoop((0, 23.5, 0.5), 4, 1.8, axis=1), BLOOD, 0.55),
        ),
        *figure.waist(
            (tattered(tabard, -22, 5, -pose.stride), BLOOD, creases(0.62, 7)),
            (flattened(lathe((-7, 8.6), (2, 6)), 0.62), PLATE, lambda x, y, z: 0.5 + y % 3 / 14),
            (flattened(hoop((0, 2, 0), 5.8, 1.2, axis=1), 0.8), LEATHER, 0.7),
        ),
        (union(limbs(figure.legs, 3.9, 2.8, 2.2), limbs(figure.arms, 2.8, 2.4, 2)), PLATE, 0.58),
        (union(knobs(figure.legs, 1, 3.4), knobs(figure.arms, 1, 3)), PLATE, 0.72),
        (union(feet(figure, 2.8, 6), knobs(figure.arms, 2, 2.7)), PLATE, 0.62),
        *placed(
            [(shield, PLATE, device), (cross, BLOOD, 0.8)],
            figure.arms[1][2] + (1, 1, 3),
            axes(-1.3 * pose.fallen, 0.45),
        ),
        *figure.weapon(
            (
                flattened(lathe((3, 2.1), (27, 1.7), (33, 0.2)), 0.6),
                EDGE,
                lambda x, y, z: 0.7 - x / 8,
            ),
            (union(limb((-5, 4, 0), (5, 4, 0), 1), limb((0, -5, 0), (0, 3, 0), 1.1)), PLATE, 0.75),
        ),
    ]


def headsman(pose):
    """A scarred giant in an iron mask and a butcher's apron, with an axe."""
    pose = pose._replace(right=np.minimum(pose.right, (1, 0.3, 1)))  # or his axe leaves the picture
    figure = Figure(Build(33, 27, 30, 13.5, 5.5, hunch=0.22, head=(0, 8.5, 4)), pose)
    trunk = blend(
        1.1,
        ball((0, 8, 1.5), 9.6, 10, 8),
        ball((0, 22, -2), 12.5, 9, 7),
        mirror_x(ball((5.6, 20.5, 4), 6, 4.6, 4)),
        mirror_x(ball((13.5, 26, 0), 5.6)),
    )

    def scars(x, y, z):
        cuts = (np.abs(y - 0.9 * x - 15) < 0.6) | (np.abs(y - 0.9 * x - 11.5) < 0.5)
        return grain(0.6, 0.04)(x, y, z) - 0.28 * (cuts & (x > 3))

    def strap(p):
        return np.maximum(trunk(p) - 0.6, 0.7 * (np.abs(p[1] + 1.1 * p[0] - 16) - 2.2))

    mask = union(ball((0, 1, 0), 5.4, 6, 5.4), box((0, -3.5, 2), (4, 3.4, 3.6), 1.5))
    crest = (
        spike((x, 5 - abs(x) / 3, 0), (1.4 * x, 10 - abs(x) / 2, 0), radius=2) for x in (-4, 0, 4)
    )
    mantle = tattered(ball((0, -7, -4), 13, 6.5, 9), -13, 4)

    def grille(x, y, z):
        return 0.66 - 0.7 * (y < -2) * (y > -6) * (np.abs(x) % 2 > 1) * (z > 3)

    apron = tattered(flattened(lathe((-23, 12), (-4, 10.8), (3, 9.6)), 0.85), -22, 3, pose.stride)

    def stains(x, y, z):
        return grain(0.58, 0.09, 0.6)(x, y, z)

    bit = carve(ball((-3, 22, 0), 11, 11.5, 2), ball((0, 33, 0), 7.6), ball((-0.5, 11, 0), 7.6))
    bit = carve(bit, box((10, 22, 0), (8, 14, 5)))
    muscles = (limb(a, b, 4.8, 3.4) for a, b, _ in figure.arms)
    forearms = (limb(0.7 * b + 0.3 * c, c, 4.1, 2.8) for _, b, c in figure.arms)
    cuffs = (limb(0.35 * b + 0.65 * c, 0.15 * b + 0.85 * c, 3.9, 3.6) for _, b, c in figure.arms)
    return [
        *figure.head(
            (carve(union(mask, *crest), mirror_x(ball((2.4, 0.6, 5.4), 2.1))), PLATE, grille),
            (mantle, BLOOD, creases(0.5, 13)),
            (ball((0, 0.4, 0.6), 4.2), VOID, 0),
            eyes(AMBER, 2.3, 0.4, 4.5, 1.2),
        ),
        *figure.torso(
            (trunk, FLESH, scars),
            (
                strap,
                LEATHER,
                lambda x, y, z: 0.4 + 0.6 * (y % 4 < 1) * (np.abs(y + 1.1 * x - 16) < 0.9),
            ),
        ),
        *figure.waist(
            (apron, LEATHER, stains),
            (
                union(ball((3, -9, 7.4), 3.4, 5, 2.2), ball((-4, -14, 7.8), 2, 4, 2)),
                BLOOD,
                grain(0.6),
            ),
            (flattened(hoop((0, 3, 1), 9.4, 1.8, axis=1), 0.88), SOOT, 0.55),
            (ball((0, 3, 10), 2.6, 2.6, 1.4), EDGE, 0.6),
        ),
        (blend(1, *muscles, *forearms), FLESH, grain(0.58, 0.04)),
        (knobs(figure.arms, 2, 3.5), FLESH, 0.52),
        (union(*cuffs), PLATE, 0.58),
        (union(limbs(figure.legs, 5.4, 4.2, 3.4), feet(figure, 3.8, 6)), SOOT, grain(0.6)),
        *figure.weapon(
            (limb((0, -10, 0), (0, 28, 0), 1.3), LEATHER, 0.75),
            (bit, PLATE, lambda x, y, z: 0.55 + 0.4 * (np.hypot(x + 3, y - 22) > 8.6)),
            (spike((0, 22, 0), (8, 21, 0), radius=2.2), PLATE, 0.7),
        ),
    ]


def skull(glow, jaw):
    """The parts of a skull with a hanging jaw, and a light in each socket."""
    drop = 1 + 2.5 * jaw
    cranium = union(ball((0, 1.4, 0), 6, 4.8, 5.4), box((0, -3, 2.4), (3.4, 2.4, 2.6), 1))
    mandible = spike((4, -2, 0), (3, -6.4 - drop, 3), (0, -7 - drop, 4), radius=1, tip=1.1)
    hollows = glyph((8, 10), 0, 1, "...##. .####. .####. .###.. #..... ...... .#.#..")

    def face(x, y, z):
        row, col = np.clip(3.5 - y, 0, 9).astype(int), np.minimum(np.abs(x), 7).astype(int)
        cheeks = (y < -1.5) & (np.abs(x) > 3)
        return grain(0.66)(x, y, z) - (z > 1.5) * hollows[row, col] - 0.3 * cheeks

    return [
        (cranium, OLD_BONE, face),
        (mirror_x(mandible), OLD_BONE, 0.52),
        (ball((0, -5, 0), 3, 1.5 + drop, 2), VOID, 0),
        (mirror_x(ball((2.4, 0.6, 4.9), 0.95)), glow, 0.7),
    ]


def skeleton(pose):
    """A dead soldier in what is left of his armour, with a notched falchion."""
    figure = Figure(SKELETON, pose)
    hoops = (hoop((0, y, 1), r, 0.75, axis=1) for y, r in ((11, 4.6), (14, 6), (17, 6.6), (20, 6)))
    cage = flattened(carve(union(*hoops), ball((0, 9, 7), 3.4, 6, 5)), 0.85)
    spine = union(limb((0, 0, -2), (0, 28, -1), 1.3), limb((0, 15, 6), (0, 22, 5), 1))
    collar = mirror_x(limb((0, 22, 4.5), (8.5, 23.5, 0), 1))
    cape = carve(
        flattened(lathe((-16, 12), (18, 9.5), (25, 5), z=-7), 0.55), ball((0, 2, 7), 13, 34, 11)
    )
    pauldron = union(ball((9.5, 24, 0), 4.8, 3.2, 4.4), spike((10, 25, 0), (13, 31, 0), radius=1.5))
    blade = flattened(spike((0, 4, 0), (-0.5, 15, 0), (1, 24, 0), radius=1.6, tip=3.2), 0.45)
    point = flattened(spike((1, 24, 0), (5, 32, 0), radius=3.2), 0.45)
    notched = carve(union(blade, point), ball((-3.4, 17, 0), 1.6), ball((-2.6, 23, 0), 1.3))
    joints = [knobs(figure.legs, 1, 2.2), knobs(figure.arms, 1, 1.8), knobs(figure.arms, 0, 2.2)]
    return [
        *figure.head(*skull(BALEFIRE, pose.jaw)),
        *figure.torso(
            (union(cage, spine, collar), OLD_BONE, grain(0.6, 0.09)),
            (ball((0, 16, 0), 4.6, 6, 3), VOID, 0),
            (ball((0.5, 15.5, 2.4), 2), BALEFIRE, 0.3),
            (tattered(cape, -16, 9, pose.stride), MOULD, creases(0.5)),
            (pauldron, PLATE, grain(0.62, 0.08)),
        ),
        *figure.waist(
            (mirror_x(limb((1, 0, 0), (5, 3.5, 0), 1.3)), OLD_BONE, 0.55),
            (flattened(hoop((0, -0.5, 0), 5.6, 1.1, axis=1), 0.75), LEATHER, 0.7),
            (tattered(flattened(lathe((-17, 9.5), (0, 6.4)), 0.9), -16, 8), MOULD, creases(0.65)),
        ),
        (
            union(limbs(figure.legs, 1.8, 1.3, 1.2), limbs(figure.arms, 1.4, 1.1, 1), *joints),
            OLD_BONE,
            grain(0.58, 0.09),
        ),
        (union(feet(figure, 1.8, 6), ball(figure.arms[0][2], 2.1)), OLD_BONE, 0.6),
        *claws(figure, OLD_BONE, 8, sides=[1], radius=0.9),
        *figure.weapon(
            (notched, RUST, lambda x, y, z: grain(0.62, 0.1)(x, y, z) - x / 14),
            (union(limb((-3.5, 3, 0), (3.5, 4, 0), 1), limb((0, -4, 0), (0, 3, 0), 1)), RUST, 0.4),
        ),
    ]


def reaper(pose):
    """An empty shroud that never touches the ground, with a scythe."""
    pose = pose._replace(blade=np.add(pose.blade, (-0.25, 0, -0.15)))  # clear of its face
    figure = Figure(Build(39, 22, 28, 8.5, 3, hunch=0.26, head=(0, 8, 3.5)), pose)
    cowl = blend(1, ball((0, 0.5, -1), 7.8, 8.6, 7.6), spike((0, 5, 0), (0, 11, -5), radius=4))
    opening = union(ball((0, -1.5, 6), 5.8, 7.2, 7), limb((0, 1, 6), (0, 4.5, 6.5), 3, 0.6))
    robe = flattened(lathe((-37, 13), (-18, 10), (0, 6.4), (3, 6)), 0.75)
    chest = blend(1.5, ball((0, 12, 0), 7, 13, 5), ball((0, 21, -1), 11.5, 4.6, 5.6))
    sleeves = [limb(a, b, 3.2, 3.4) for a, b, _ in figure.arms]
    sleeves += [limb(b, 0.25 * b + 0.75 * c, 3.4, 3.8) for _, b, c in figure.arms]
    rags = [
        spike(at, np.add(at, (pose.stride, -reach * (1 - pose.fallen) - 1, -2)), radius=3)
        for _, b, c in figure.arms
        for at, reach in ((b, 17), (0.4 * b + 0.6 * c, 13))
    ]
    crescent = carve(
        ball((6, 26, 0), 24, 11, 1.8), ball((9, 21, 0), 22, 11, 9), box((9, 14, 0), (30, 9, 5))
    )
    crescent = carve(crescent, box((-11, 26, 0), (10, 14, 5)))
    return [
        *figure.head(
            (carve(cowl, opening), SHROUD, creases(0.6, 7, 0.07)),
            (ball((0, -1, 0), 6.2, 7.6, 4), VOID, 0),
            eyes(FROST, 2.6, 0, 3.8, 1.8),
        ),
        *figure.torso(
            (chest, SHROUD, creases(0.5)),
            (mirror_x(limb((5, 22, 4), (0, 13, 5.4), 0.7)), EDGE, 0.5),
            (ball((0, 12, 5.4), 1.5, 2.2, 1.5), FROST, 0.4),
        ),
        *figure.waist(
            (tattered(robe, -37, 10, 1.2 * pose.stride), SHROUD, creases(0.5, 9, 0.15)),
            (flattened(hoop((0, 2, 0), 6.2, 0.9, axis=1), 0.8), OLD_BONE, grain(0.45, 0.2, 2)),
        ),
        (blend(0.8, *sleeves, *rags), SHROUD, grain(0.52, 0.05, 0.6)),
        (ball(figure.arms[0][2], 2.1), OLD_BONE, 0.7),
        *claws(figure, OLD_BONE, 9, sides=[1], radius=0.9),
        *figure.weapon(
            (spike((1, -22, 0), (0, 4, 0), (-1, 37, 0), radius=1, tip=1.2), BARK, 0.6),
            (crescent, EDGE, grain(0.72)),
            length=46,
        ),
    ]


def ghoul(pose):
    """A starved thing of the deep, all ribs, claws and teeth."""
    figure = Figure(Build(40, 25, 35, 9.5, 3.8, hunch=0.55, head=(0, 8, 1.5), crouch=0.8), pose)
    drop = 4 + 3.5 * pose.jaw
    trunk = blend(
        1.2,
        ball((0, 18, 0), 8.2, 8, 6.4),
        limb((0, 0, 0), (0, 12, -1), 3.6, 2.8),
        ball((0, 0, 0), 5.6, 3.4, 3.6),
        mirror_x(ball((8.5, 24.5, -1), 3.6)),
        limb((0, 23, -1), (0, 31, 1), 3),
    )
    quills = (
        spike((x, y, -4), (2.3 * x, y + 7, -14 + x / 2), radius=1.7)
        for x, y in ((0, 8), (0, 15), (2, 22), (6, 24))
    )
    cranium = blend(0.8, ball((0, 1.6, 0), 5, 4.6, 5.6), ball((0, -1, 3), 4.2, 2.2, 3.4))
    jaw = mirror_x(spike((4, -1, 1), (3, -2 - drop, 4), (0, -3 - drop, 5.4), radius=1.3, tip=1.2))
    ears = mirror_x(flattened(spike((4, 1.5, 0), (11, 6, -3), radius=2.2), 0.6))
    sockets = mirror_x(limb((1.6, 1, 5.6), (3.6, 2.2, 4.4), 1.5))

    def ribs(x, y, z):
        is_gap = ((y + 0.4 * np.abs(x)) % 3 < 1.1) & (y > 10) & (y < 22)
        return 0.66 - 0.24 * is_gap

    return [
        *figure.head(
            (union(carve(cranium, sockets), jaw, ears), PALLOR, grain(0.72, 0.04)),
            (ball((0, 1.4, 1.4), 4, 2, 3.2), VOID, 0),
            (ball((0, -2 - drop / 2, 2), 3.2, 1 + drop / 2, 2.6), BLOOD, 0.42),
            eyes(AMBER, 2.4, 1.5, 4.6, 1.3),
            fangs(-2.4, 6.2, (1.5, 3.4), -2.8, 0.5),
            fangs(-2.4 - drop, 6, (0.5, 2.5), 1.8, 0.45),
        ),
        *figure.torso((trunk, PALLOR, ribs), (mirror_x(union(*quills)), OLD_BONE, 0.5)),
        *figure.waist(
            (tattered(flattened(lathe((-12, 6), (1, 5.8)), 0.75), -12, 6), LEATHER, creases(0.5))
        ),
        (
            union(limbs(figure.legs, 3.4, 2.1, 1.4), limbs(figure.arms, 2.6, 1.7, 1.6)),
            PALLOR,
            grain(0.6, 0.05),
        ),
        (
            union(knobs(figure.legs, 1, 2.5), knobs(figure.arms, 1, 2.2), feet(figure, 2, 8)),
            PALLOR,
            0.64,
        ),
        (knobs(figure.arms, 2, 2.1), PALLOR, 0.55),
        *claws(figure, BLOOD, 13),
    ]


def spider(pose):
    """A spider as high as a man, which rears to strike and curls up as it dies."""
    rear = (1 - pose.fallen) * max(pose.right[1] + 0.62, 0)  # as far as a figure lifts its hand
    y = 23 * pose.hips[1] + 9 * rear + 4 * pose.fallen
    body = axes(-0.55 * rear, 0, 0.4 * pose.fallen)
    legs = []
    for side in -1, 1:
        for n, (x, z) in enumerate(((14, 27), (29, 15), (39, -4), (22, -27))):
            beat = side * (-1) ** n
            lift = 4 * (beat * pose.hips[0] > 0) + 42 * rear * (n == 0) + 14 * rear * (n == 1)
            foot = np.array([side * x, lift, z + 4 * beat * pose.stride], float)
            foot += pose.fallen**2 * (np.array([side * (5 + 3 * n), 24 - n, z / 3]) - foot)
            hip = np.array([side * 5, y, 8 - 3.5 * n])
            pole = side * pose.fallen, 1.2 - pose.fallen, z / 200
            hip, knee, foot = two_bone_ik(hip, foot, 68 - 30 * pose.fallen, pole)
            legs += [limb(hip, knee, 2.2, 1.6), limb(knee, foot, 1.9, 0.5)]
            legs.append(spike(knee, np.add(knee, (side, 5, 0)), radius=2.2))
    spread = 2.5 * pose.jaw
    jaws = mirror_x(limb((2.6, -2, 14), (3 + spread / 2, -6, 17), 2.6, 2))
    tusks = spike(
        (3 + spread / 2, -7, 17), (3.4 + spread, -12, 18), (1 + spread, -16, 17), radius=1.5
    )
    lights = ball((2.4, 1.4, 15.6), 1.4), ball((5.8, 3, 13), 0.9), ball((1.6, 5.4, 13), 0.75)
    belly = 0, 13 - 11 * pose.fallen, -13

    def chevrons(p):
        stripes = np.abs((p[1] - 0.9 * np.abs(p[0])) % 7 - 3.5) - 1
        shell = ball(belly, 13.3, 15.3, 16.3)(p)
        return np.maximum.reduce([shell, 0.7 * stripes, np.abs(p[0]) - 6])

    parts = [
        (blend(1, ball((0, 0, 3), 8, 6, 9), ball((0, 1, 10), 6.6, 5.4, 6)), CHITIN, grain(0.58)),
        (ball(belly, 13, 15, 16), CHITIN, grain(0.56, 0.05, 1.6)),
        (chevrons, BLOOD, 0.85),
        (jaws, CHITIN, 0.7),
        (mirror_x(tusks), OLD_BONE, 0.85),
        (mirror_x(union(*lights)), EMBER, 0.6),
    ]
    return [
        *placed(parts, (0, y, 0), body),
        (union(*legs), CHITIN, lambda x, y, z: 0.62 + 0.2 * (y % 11 < 2)),
    ]


def scarecrow(pose):
    """Sticks and sacking under a broad hat, with a fire inside and a sickle."""
    pose = pose._replace(lean=pose.lean - 0.07 * (1 - pose.fallen))
    figure = Figure(Build(38, 22, 32, 10, 3.4, hunch=0.2, head=(1, 8.5, 3)), pose)

    def grin(p):
        line = np.abs(p[1] + 3.6 - p[0] ** 2 / 14) - 0.4 - 0.4 * pose.jaw
        stitches = 0.4 - np.abs((p[0] + 1.5) % 3 - 1.5)
        return np.maximum.reduce([ball((0, 0, 0), 5.6, 6.4, 5.6)(p), line, stitches, 3 - p[2]])

    hat = union(ball((0, 4.4, 0), 12, 1.2, 10), lathe((4, 5.4), (10, 4.2)))
    hat = carve(hat, ball((-10, 4, 4), 2.4), ball((7, 4, 8), 2))
    coat = blend(1.2, ball((0, 13, 0), 6, 11, 4.4), limb((-11, 22, 0), (11, 22, 0), 2.8))
    tails = carve(flattened(lathe((-25, 11), (3, 5)), 0.7), ball((0, -17, 7), 4.4, 19, 10))
    wisps = [
        spike((x, y, z), (x + dx, y + dy, z + 1), radius=1)
        for x, y, z, dx, dy in (
            (12, 23, 0, 6, 4),
            (12, 22, 1, 7, 0),
            (2, 24, 4, 3, -6),
            (0, 24, 4, 0, -7),
            (3, 9, 3, 5, -4),
        )
    ]
    hook = carve(
        ball((4, 19, 0), 10.5, 11.5, 1.8), ball((6.5, 17.5, 0), 9, 9.4, 9), ball((13, 11, 0), 9)
    )
    return [
        *figure.head(
            *transform(
                [
                    (ball((0, 0, 0), 5.4, 6.2, 5.4), SACKING, grain(0.5, 0.1, 2)),
                    (mirror_x(limb((1.7, 0.6, 3.6), (3, 1.4, 3), 1.9)), VOID, 0),
                    eyes(AMBER, 2.4, 0.9, 5.1, 1.5, 0.85),
                    (grin, AMBER, 0.5),
                    (hat, SOOT, grain(0.62)),
                ],
                lean=0.16,
            )
        ),
        *figure.torso(
            (coat, MOULD, creases(0.6, 7)),
            (mirror_x(union(*wisps)), STRAW, 0.6),
            (hoop((0, 25, 1.5), 3, 1.5, axis=1), BLOOD, 0.75),
        ),
        *figure.waist(
            (tattered(tails, -25, 9, 1.2 * pose.stride), MOULD, creases(0.55)),
            (flattened(hoop((0, 3, 0), 5, 1, axis=1), 0.8), STRAW, grain(0.4, 0.15, 2)),
        ),
        (union(*(limb(a, b, 2.6, 2.9) for a, b, _ in figure.arms)), MOULD, grain(0.6)),
        (
            union(limbs(figure.legs, 2.2, 1.6, 1.1), limbs(figure.arms, 1.4, 1.3, 1.1)),
            BARK,
            grain(0.6, 0.1),
        ),
        (union(feet(figure, 1.6, 5), ball(figure.arms[0][2], 2)), BARK, 0.55),
        *claws(figure, BARK, 11, sides=[1]),
        *figure.weapon(
            (limb((0, -4, 0), (0, 9, 0), 1.2), LEATHER, 0.8), (hook, RUST, grain(0.8, 0.1))
        ),
    ]


def leshy(pose):
    """A walking tree with a stag's skull and thorns for fingers."""
    figure = Figure(Build(35, 25, 35, 12, 4.6, hunch=0.3, head=(0, 7, 5), crouch=0.92), pose)
    trunk = blend(
        1.4,
        ball((0, 19, -1), 10.5, 8.6, 6.6),
        limb((0, -1, 0), (0, 14, 0), 5.4, 4),
        mirror_x(ball((11.5, 25, 0), 4.6)),
    )
    thorns = union(
        spike((12, 27, 0), (16, 33, -1), (15.5, 38, -1), radius=2),
        spike((14, 25, 0), (21, 28, 0), radius=1.8),
    )
    moss = tattered(ball((0, 24, -1.5), 13, 7.5, 8), 17, 5)
    antlers = union(
        spike((2.5, 3, 0), (7, 7, -1), (11, 12, -1), (11, 19, 0), radius=1.4),
        spike((6, 6, -1), (4.5, 13, 1), radius=1),
        spike((10, 11, -1), (17, 14, 0), radius=1),
    )
    face = blend(0.8, ball((0, 1, 0), 4.8, 4, 4.4), limb((0, 0, 2), (0, -8, 6), 3, 1.6))
    holes = mirror_x(union(limb((2, 0.2, 4.2), (3.6, 1.4, 3), 1.6), ball((0.8, -7, 7.4), 0.8)))
    barbs = [
        spike(joint, np.add(joint, (7 * side, 4, -2)), radius=2)
        for pair in (figure.arms, figure.legs)
        for side, (_, joint, _) in zip((-1, 1), pair, strict=True)
    ]
    roots = [
        spike(np.add(ankle, (0, 3, 0)), np.add(ankle, (x, -2.6, z)), radius=2.4)
        for _, _, ankle in figure.legs
        for x, z in ((-6, 3), (0, 8), (6, 3))
    ]
    return [
        *figure.head(
            (
                carve(face, holes),
                OLD_BONE,
                lambda x, y, z: (
                    0.72 - 0.8 * (np.hypot(np.abs(x) - 3, y - 0.6) < 2) * (y < 0.6 * np.abs(x))
                ),
            ),
            (ball((0, 0.8, 0.6), 4, 2, 2.9), VOID, 0),
            eyes(BALEFIRE, 2.6, 0.8, 3.4, 0.9, 0.65),
            (mirror_x(antlers), OLD_BONE, 0.58),
        ),
        *figure.torso(
            (carve(trunk, ball((0, 12, 5), 2.6, 5, 3)), BARK, creases(0.56, 13, 0.16)),
            (ball((0, 12, 2), 1.1, 3.4, 1.6), BALEFIRE, 0.45),
            (mirror_x(thorns), BARK, 0.62),
            (moss, MOULD, grain(0.7, 0.14, 1.6)),
        ),
        *figure.waist(
            (tattered(flattened(lathe((-15, 8), (2, 6)), 0.8), -15, 9), MOULD, creases(0.65))
        ),
        (
            union(
                limbs(figure.legs, 4, 2.9, 2.6), limbs(figure.arms, 3.4, 2.3, 2.8), *barbs, *roots
            ),
            BARK,
            lambda x, y, z: 0.56 + 0.12 * np.sin(2 * x + 1.5 * np.sin(0.4 * y) + z),
        ),
        *claws(figure, BARK, 13, radius=1.6),
    ]


# Each theme's `monster` and `fiend`, with the palette that shines in each.
FOES = {
    "castle": ((black_knight, EMBER), (headsman, AMBER)),
    "crypt": ((skeleton, BALEFIRE), (reaper, FROST)),
    "cave": ((ghoul, AMBER), (spider, EMBER)),
    "garden": ((scarecrow, AMBER), (leshy, BALEFIRE)),
}


def pictures(theme):
    """A theme's two sheets, by file name."""
    monster, fiend = FOES[theme]
    return {"monster": foe_sheet(*monster), "fiend": foe_sheet(*fiend)}

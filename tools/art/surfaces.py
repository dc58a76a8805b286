"""Wall and floor textures. The variants of a texture share a border, so they tile in any order."""

import numpy as np

from .brushes import (
    SIZE,
    X,
    Y,
    block_depths,
    composite,
    cut_out,
    darken,
    lines,
    noise,
    over,
    paint,
    slope_light,
)
from .palettes import TURF

TILE = SIZE, SIZE
# Each pixel's distance from the texture's border, in pixels.
INSET = np.minimum(np.minimum(X, SIZE - 1 - X), np.minimum(Y, SIZE - 1 - Y))
LUMA = 0.299, 0.587, 0.114  # the weights of red, green and blue in brightness


def set_brightness(picture, mean):
    """Scale a picture to this mean luma, from 0 to 255. Lighting can only darken a texture."""
    gain = mean / (picture[..., :3] @ LUMA).mean()
    return np.minimum(picture * (gain, gain, gain, 1), 255).astype(np.uint8)


def variants(draw, mean, count=4):
    """Put `count` pictures of `draw(variant)` side by side, with one border and this mean luma."""
    tiles = [draw(variant) for variant in range(count)]
    return set_brightness(np.hstack([over(tiles[0], tile, INSET > 0) for tile in tiles]), mean)


def variant_noise(seed, variant, grain, stretch=1.0):
    """Noise that differs between variants, except at the border."""
    own = np.clip((INSET - 1) / 9, 0, 1) * np.pi / 2
    inner = noise(seed + 1000 * (variant + 1), grain, stretch)
    return np.cos(own) * noise(seed, grain, stretch) + np.sin(own) * inner


def stain(seed, variant, grain=12):
    """Noise whose values above 0 form ragged stains that keep clear of the border."""
    return (
        variant_noise(seed, variant, grain)
        + 0.45 * noise(seed + 1, 3)
        - np.maximum(9 - INSET, 0) / 3
    )


def bond(seed, variant, heights, width):
    """Lay out courses of blocks about `width` long; the border's are alike in all variants."""
    shared, own = np.random.default_rng(seed), np.random.default_rng((seed, variant))
    rects, top = [], 0
    count = round(SIZE / width)
    for row, height in enumerate(heights):
        joints = (np.arange(count) + 0.25 + row % 2 / 2) * SIZE / count
        joints += shared.uniform(-0.1, 0.1, count) * width
        joints[1:-1] += own.uniform(-0.2, 0.2, max(count - 2, 0)) * width
        joints = np.round(np.append(joints, joints[0] + SIZE))
        rects += [(x, top, w, height) for x, w in zip(joints, np.diff(joints), strict=False)]
        top += height
    return rects


def ashlar(rects, seed, variant, wobble=0.35, rounding=2.2, bevel=2.0, variety=0.07, wear=1.0):
    """Shade blocks as cut stone; return the tones, the joints and a random 0 to 1 for each stone.

    All three are arrays over the pixels.
    """
    depth, block = block_depths(rects, seed, wobble, rounding)
    shared = np.array([x < 0 or y < 0 or x + w > SIZE or y + h > SIZE for x, y, w, h in rects])
    common, own = (np.random.default_rng((seed, n)).random(len(rects)) for n in (9, variant))
    rand = np.where(shared, 0.15 + 0.7 * common, own)[block]
    depth = depth - wear * 1.1 * (variant_noise(seed + 2, variant, 6) > 1.25) * (INSET > 1)
    flakes = variant_noise(seed + 3, variant, 13, 1.5) + 4 * rand
    flakes = 0.2 * wear * (np.floor(flakes / 1.5) % 2)
    height = np.sqrt(np.clip((depth - 0.4) / bevel, 0, 1)) * (1 + flakes)
    tone = 0.56 + variety * (2 * rand - 1) + 0.19 * slope_light(height) + 0.12 * flakes
    tone += 0.016 * variant_noise(seed + 4, variant, 2.4, 1.6) - 0.04 * (depth < 2.2)
    pits = variant_noise(seed + 5, variant, 2.5) > 3.6 - wear
    tone += 0.07 * np.roll(pits, 1, 0) - 0.12 * pits
    joints = depth < 0.7
    mortar = 0.22 + 0.1 * np.roll(joints, 1, 0) * np.roll(joints, 1, 1) + 0.04 * noise(seed + 6, 9)
    return np.where(joints, mortar, tone), joints, rand


def crack(seed, start=(26, 10), end=(40, 50)):
    """The tones to add for a forked crack."""
    rng = np.random.default_rng(seed)
    path = np.linspace(start, end, 8) + rng.uniform(-3, 3, (8, 2))
    split = lines(
        TILE, path, path[3] + np.linspace((0, 0), (-11, 7), 3) + [(0, 0), (0, -2), (0, 0)]
    )
    return 0.09 * (np.roll(split, (1, 1), (0, 1)) & ~split) - 0.26 * split


def jittered_grid(seed, variant, across, down, reach):
    """Yield, for each point of a jittered grid, every pixel's dx and dy from it, and an rng.

    Points within `reach` pixels of the border are the same in every variant.
    """
    for row, col in np.ndindex(down, across):
        at = np.array(((col + row % 2 / 2) / across, (row + 0.5) / down)) * SIZE
        jitter = 0.42 * SIZE / np.array((across, down))
        inside = (np.minimum(at, SIZE - at) > reach + jitter / 2).all()
        rng = np.random.default_rng((seed, row, col, (variant + 1) * int(inside)))
        x, y = np.round(at + rng.uniform(-jitter, jitter))
        yield (X - x + 32) % SIZE - 32, (Y - y + 32) % SIZE - 32, rng


def crags(seed, variant, across, down, steep=0.8, flat=3.0):
    """Broken rock with flat facets: its tones, its heights and a random 0 to 1 for each rock."""
    wide, tall = 0.72 * SIZE / across, 0.72 * SIZE / down
    heights, rands = [], []
    for dx, dy, rng in jittered_grid(seed, variant, across, down, np.array((wide, tall)) * 0.8):
        dx, dy = dx + 0.5 * noise(seed, 8), dy + 0.5 * noise(seed + 1, 8)
        angles = (np.arange(6) + rng.uniform(-0.35, 0.35, 6) + rng.random()) * np.pi / 3
        sides = [
            rng.uniform(0.8, 1.15) - dx * np.cos(a) / wide - dy * np.sin(a) / tall for a in angles
        ]
        top = (
            flat + rng.uniform(-1, 1) + rng.uniform(-0.12, 0.12) * dx + rng.uniform(-0.1, 0.2) * dy
        )
        heights.append(np.minimum(steep * min(wide, tall) * np.min(sides, axis=0), top))
        rands.append(rng.random())
    height, owner = np.max(heights, axis=0), np.argmax(heights, axis=0)
    rand = np.array(rands)[owner]
    seam = (owner != np.roll(owner, 1, 0)) | (owner != np.roll(owner, 1, 1))
    tone = 0.52 + 0.11 * np.clip(slope_light(height), -1.7, 1.7) + 0.02 * (height - flat)
    tone += 0.08 * (rand - 0.5) + 0.014 * variant_noise(seed + 2, variant, 2.6, 2)
    return tone - 0.13 * (seam & (height < flat)), height, rand


def bedrock(seed, variant, slant=0.22):
    """Tones and heights of a cliff: slanting beds, broken into slabs of very different sizes."""
    heights, facets = [np.zeros(TILE)], [np.full(TILE, -0.07)]
    for layer, (count, wide, tall, rise) in enumerate(
        [(6, 8, 6, 2), (4, 11, 7, 4), (2, 15, 10, 6)]
    ):
        for dx, dy, rng in jittered_grid(seed + layer, variant, count, count, tall):
            dx, dy = dx + 0.6 * noise(seed, 9), dy + slant * dx + 0.5 * noise(seed + 1, 9)
            angles = (np.arange(6) + rng.uniform(-0.4, 0.4, 6)) * np.pi / 3 + 0.5
            sides = [
                rng.uniform(0.7, 1.15) - dx * np.cos(a) / wide - dy * np.sin(a) / tall
                for a in angles
            ]
            inside, facing = np.min(sides, axis=0), angles[np.argmin(sides, axis=0)]
            # Each slab has a flat top with one ridge, and a flat facet to each of its sides.
            ridge = 0.05 * (dx * rng.normal() + dy < rng.uniform(-2, 2))
            rim = -0.14 * np.sin(facing) - 0.06 * np.cos(facing)
            facets.append(
                np.where(inside > rng.uniform(0.2, 0.5), ridge - 0.02, rim)
                + rng.uniform(-0.04, 0.04)
            )
            heights.append((inside > 0) * (rise + rng.random() + np.minimum(inside, 0.5)))
    height, owner = np.max(heights, axis=0), np.argmax(heights, axis=0)

    def under(*shift):
        return (np.roll(owner, shift, (0, 1)) != owner) & (np.roll(height, shift, (0, 1)) > height)

    tone = 0.47 + 0.022 * height + np.take_along_axis(np.array(facets), owner[None], 0)[0]
    tone += (
        -0.05 * under(-1, 0)
        - 0.13 * (under(1, 0) | under(0, 1))
        - 0.06 * (under(2, 0) | under(0, -1))
    )
    return tone + 0.016 * variant_noise(seed + 3, variant, 2.8, 2.5), height


def pebbles(picture, seed, variant, count, radius, palette, fraction=1.0, tone=0.58):
    """Lay round stones on a picture, at `fraction` of the points of a count × count grid."""
    for dx, dy, rng in jittered_grid(seed, variant, count, count, radius):
        wide, tall = radius * rng.uniform(0.75, 1.15, 2)
        if rng.random() < fraction:
            stone = np.hypot((dx + 0.4) / wide, (dy + 0.4) / tall) < 1
            shade = tone + rng.uniform(-0.09, 0.09) - 0.07 * (dx / wide + dy / tall)
            picture = darken(picture, np.roll(stone, (1, 1), (0, 1)), 0.76)
            picture = over(picture, paint(shade, palette), stone)
    return picture


def leaf(dx, dy, angle, size):
    """The mask of a pointed leaf, and the tones to add for its fold and its tip."""
    along = (dx * np.sin(angle) + dy * np.cos(angle)) / size
    aside = (dx * np.cos(angle) - dy * np.sin(angle)) / size
    return np.abs(aside) < 0.62 * (1 - along**2), 0.07 * (aside < 0) + 0.05 * along


def foliage(seed, variant):
    """Tones of a clipped hedge: three layers of leaves, the outermost in clumps."""
    tone = np.full(TILE, 0.2)
    clumps = variant_noise(seed, variant, 24)
    clumps = 0.04 * clumps + 0.13 * slope_light(clumps)
    for layer, (count, base) in enumerate([(11, 0.38), (10, 0.48), (7, 0.57)]):
        for dx, dy, rng in jittered_grid(seed + layer, variant, count, count, 4):
            shape, fold = leaf(dx, dy, rng.normal(0, 0.8), rng.uniform(3, 4.2))
            shade = base + rng.uniform(-0.04, 0.04) + clumps[(dx == 0) & (dy == 0)][0]
            tone = np.where(
                shape, shade + fold, np.maximum(tone - 0.11 * np.roll(shape, 1, 0), 0.18)
            )
    return tone


def flowers(picture, seed, variant, fraction, petals, heart, count=5):
    """Dot a picture with small flowers, at `fraction` of the points of a count × count grid."""
    for dx, dy, rng in jittered_grid(seed, variant, count, count, 2):
        reach = np.abs(dx) + np.abs(dy)
        if rng.random() < fraction and INSET[reach == 0][0] > 3:
            picture = over(picture, paint(0.8 - 0.15 * dy, petals), reach == 1)
            picture = over(picture, paint(0.7 + 0 * dy, heart), reach == 0)
    return picture


def turf(seed, variant, palette=TURF):
    """A texture of grass with tufts."""
    tone = (
        0.5
        + 0.03 * variant_noise(seed, variant, 16)
        + 0.022 * variant_noise(seed + 1, variant, 2, 0.4)
    )
    for dx, dy, rng in jittered_grid(seed, variant, 8, 8, 4):
        tall = rng.integers(2, 5)
        blades = (dy <= 0) & (dy > -tall) & (np.abs(dx) == 1 - dy // 2) | (dx == 0) & (
            np.abs(dy + 2) < tall - 1
        )
        tone += rng.uniform(0.4, 1) * (
            blades * (0.06 - 0.03 * dy) - 0.12 * (dy == 1) * (np.abs(dx) < 3)
        )
    return paint(tone, palette)


def water(seed, palette):
    """A texture of dark swell, with a few thin crests that catch the light."""
    swell = noise(seed, 12, 1.7)
    crests = (np.abs(swell - 0.55) < 0.17) & (slope_light(swell) > 0.12)
    tone = 0.34 + 0.045 * swell + 0.06 * slope_light(swell) - 0.07 * np.roll(crests, 1, 0)
    return paint(tone + crests * (0.19 + 0.09 * noise(seed + 1, 12)), palette)


def worn_stone(seed, stretch=2.0):
    """Tones of plain stone, with shallow flakes and pits."""
    flakes = 1.0 * (noise(seed, 11, stretch) > 0.6)
    pits = noise(seed + 1, 2.4) > 2.5
    tone = 0.56 + 0.02 * noise(seed + 2, 14) + 0.016 * noise(seed + 3, 2.4, stretch)
    return (
        tone + 0.045 * slope_light(flakes) + 0.02 * flakes - 0.1 * pits + 0.06 * np.roll(pits, 1, 0)
    )


def moulding(seed):
    """Tones of long dressed stones, of which any strip looks alike."""
    return worn_stone(seed, 4) + 0.04 - 0.2 * (X % 32 == 15) + 0.08 * (X % 32 == 16)


def fluted_stone(seed):
    """Tones of a column's shaft, with upright grooves."""
    flutes = np.array((0.1, 0.06, -0.15, -0.1, -0.04, 0.01, 0.06, 0.12))[X % 8]
    return worn_stone(seed, 0.5) + flutes - 0.18 * (Y % 32 == 31) + 0.07 * (Y % 32 == 0)


def timber(seed):
    """Tones of wood whose grain runs across."""
    rings = noise(seed, 6, 9)
    splits = noise(seed + 1, 1.6, 22) > 2.1
    tone = 0.56 + 0.025 * rings - 0.08 * (rings % 1.3 < 0.3) + 0.018 * noise(seed + 2, 1.6, 8)
    return tone - 0.18 * splits + 0.07 * np.roll(splits, 1, 0)


def boards(seed, variant, width=16):
    """Tones of boards that run across, with butt joints and a knot in some variants."""
    rng = np.random.default_rng((seed, variant))
    board = Y // width
    tone = timber(seed)[Y, (X + 23 * board) % SIZE] + 0.035 * np.sin(board * 2.4)
    for number in rng.choice(SIZE // width, 2, replace=False):
        butt = rng.integers(10, 54)
        nails = (np.abs(X - butt) == 3) & np.isin(Y % width, (2, width - 4))
        tone -= (board == number) * (0.22 * (butt == X) + 0.25 * nails)
    knot = np.hypot((X - rng.integers(14, 50)) / 2, Y - width * 1.5)
    tone -= variant % 2 * (0.17 * (knot < 1.2) + 0.1 * (np.abs(knot - 2.6) < 0.5))
    return tone - 0.24 * (Y % width == width - 1) + 0.07 * (Y % width == 0)


def shingles(seed, variant, width=8, rounded=0.0):
    """Tones of a roof's overlapping courses, whose lower ends are `rounded` by that many pixels."""
    rows, down = np.divmod(Y, 8)
    cols, across = np.divmod((X + rows % 2 * width // 2) % SIZE, width)
    shared, own = (
        np.random.default_rng((seed, n)).random((8, SIZE // width)) for n in (9, variant)
    )
    is_shared = (rows % 7 == 0) | (cols == 0) | (cols == SIZE // width - 1)
    rand = np.where(is_shared, shared[rows, cols], own[rows, cols])
    end = 7 - rounded * (2 * (across + 0.5) / width - 1) ** 2
    tone = 0.36 + 0.03 * down + 0.16 * rand + 0.02 * variant_noise(seed + 1, variant, 14)
    return tone - 0.14 * (across == 0) - 0.3 * (down >= end)


def add_moss(picture, tone, where, palette):
    """Repaint the mask `where` in a plant's palette, keeping the tones beneath."""
    return composite(
        picture, cut_out(paint(0.2 + 0.6 * tone + 0.1 * slope_light(1.0 * where), palette), where)
    )

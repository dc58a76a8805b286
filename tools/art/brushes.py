"""2D drawing: palettes, noise, masks and compositing. Noise and shading wrap, so textures tile."""

import numpy as np
from PIL import Image, ImageDraw

SIZE = 64  # pixels a side of a texture
FRAMES = 8  # in an animation
Y, X = np.mgrid[:SIZE, :SIZE]  # the row and column of each pixel of a texture


def ramp(*codes, steps=14):
    """A (steps, 3) palette interpolated through these hex colours, dark to light."""
    stops = np.array([list(bytes.fromhex(code)) for code in codes])
    at = np.linspace(0, len(stops) - 1, steps)
    return np.stack([np.interp(at, range(len(stops)), channel) for channel in stops.T], axis=1)


def paint(tone, palette):
    """Turn tones into an opaque picture, by looking them up in a palette."""
    rgb = palette[np.clip((tone * len(palette)).astype(int), 0, len(palette) - 1)]
    return np.dstack([rgb, np.full(tone.shape, 255)]).astype(np.uint8)


def over(below, above, mask):
    """The picture `above` where the mask is true, and `below` elsewhere."""
    return np.where(mask[..., None], above, below)


def noise(seed, grain, stretch=1.0, shape=(SIZE, SIZE)):
    """Smooth noise of deviation 1, with blobs of about `grain` pixels, `stretch` times wider."""
    white = np.random.default_rng(seed).normal(size=shape)
    fy, fx = np.meshgrid(*map(np.fft.fftfreq, shape), indexing="ij")
    field = np.fft.ifft2(np.fft.fft2(white) * np.exp(-(fy**2 + (fx * stretch) ** 2) * grain**2))
    return (field.real - field.real.mean()) / field.real.std()


def slope_light(height):
    """The tone that a height field gains or loses under light from above and a little left."""
    down = np.roll(height, -1, 0) - np.roll(height, 1, 0)
    across = np.roll(height, -1, 1) - np.roll(height, 1, 1)
    return 0.8 * down + 0.45 * across


def block_depths(rects, seed, wobble, rounding):
    """For rounded blocks (x, y, w, h): each pixel's depth inside its block, and its index.

    The depth is a signed distance in pixels, negative between blocks.
    """
    x, y = X + 0.5 + wobble * noise(seed, 9), Y + 0.5 + wobble * noise(seed + 1, 9)
    depths = []
    for left, top, width, height in rects:
        dx = np.abs((x - left - width / 2 + SIZE / 2) % SIZE - SIZE / 2) - width / 2 + rounding
        dy = np.abs((y - top - height / 2 + SIZE / 2) % SIZE - SIZE / 2) - height / 2 + rounding
        outside = np.hypot(np.maximum(dx, 0), np.maximum(dy, 0))
        depths.append(rounding - outside - np.minimum(np.maximum(dx, dy), 0))
    return np.max(depths, axis=0), np.argmax(depths, axis=0)


def courses(*rows):
    """Lay rows of (height, shift, widths) one below another, as blocks (x, y, w, h)."""
    rects, top = [], 0
    for height, shift, widths in rows:
        rects += [(shift + sum(widths[:i]), top, width, height) for i, width in enumerate(widths)]
        top += height
    return rects


def masonry(rects, seed, wobble=0.5, rounding=3.0, bevel=2.5, rough=1.0, variety=0.07):
    """Shade blocks as worn stone; return the tones, the mask of joints and each pixel's block."""
    depth, block = block_depths(rects, seed, wobble, rounding)
    rng = np.random.default_rng(seed)
    chips = np.round(noise(seed + 2, 11) * 0.9) * 0.16 * rough
    height = np.sqrt(np.clip((depth - 0.5) / bevel, 0, 1)) * (1 + chips)
    tone = 0.56 + rng.uniform(-variety, variety, len(rects))[block] + 0.24 * slope_light(height)
    tone += 0.028 * noise(seed + 3, 12) + 0.022 * rough * noise(seed + 4, 2.2)
    pits = noise(seed + 5, 2.5) > 2.5
    tone += 0.09 * np.roll(pits, 1, 0) - 0.15 * pits
    joints = depth < 0.75
    return np.where(joints, 0.13 + 0.04 * noise(seed + 6, 3), tone), joints, block


def mask(size, *shapes):
    """A mask from shapes such as ("ellipse", box) or ("polygon", points)."""
    image = Image.new("1", size)
    for shape, where in shapes:
        getattr(ImageDraw.Draw(image), shape)(where, fill=1)
    return np.array(image)


def shade_round(shape, palette, base=0.5, curve=0.3):
    """Paint a mask as if it were round, shading each row like a cylinder."""
    cols = np.arange(shape.shape[1])
    left = np.where(shape, cols, 999).min(axis=1, keepdims=True)
    right = np.where(shape, cols, -1).max(axis=1, keepdims=True)
    across = (cols - left + 0.5) / np.maximum(right - left + 1, 1)
    tone = base + curve * (0.6 - 2.2 * np.abs(across - 0.36))
    tone = tone + 0.2 * ~np.roll(shape, 1, 0) - 0.16 * ~np.roll(shape, -1, 0)
    return paint(tone, palette) * shape[..., None]


def composite(*layers):
    """Stack pictures, first at the bottom; any pixel that is not clear hides those below."""
    picture = layers[0]
    for layer in layers[1:]:
        picture = over(picture, layer, layer[..., 3] > 0)
    return picture


def planks(seed, widths):
    """Tones of upright boards."""
    edges = np.cumsum(widths)
    board = np.searchsorted(edges, X, "right")
    grain = noise(seed, 2.4, stretch=14).T[(Y + 23 * board) % SIZE, X]
    tone = 0.5 + np.random.default_rng(seed).uniform(-0.06, 0.06, len(widths))[board]
    return tone + 0.045 * grain - 0.3 * np.isin(X, edges - 1) + 0.08 * np.isin(X, edges % SIZE)


def flame(size, foot, height, width, frame, palette):
    """One frame of a looping fire, `height` pixels tall, that stands on the row `foot`."""
    y, x = np.mgrid[: size[1], : size[0]]
    up = (foot - y) / height
    wisps = np.roll(noise(21, 5, stretch=0.55, shape=(32, size[0])), -4 * frame, 0)[y % 32, x]
    sway = 1.6 * up * np.sin(2 * np.pi * frame / FRAMES - 4 * up)
    heat = 1.08 - (np.abs(x + 0.5 - size[0] / 2 + sway) / width) ** 1.5 - up + 0.22 * up * wisps
    return paint(heat, palette) * ((heat > 0.06) & (up >= 0))[..., None]


def sprite_sheet(draw):
    """Put the FRAMES pictures of `draw(frame)` side by side."""
    return np.hstack([draw(frame) for frame in range(FRAMES)])


def cut_out(picture, shape):
    """Make the picture clear outside the mask `shape`."""
    return picture * shape[..., None]


def darken(picture, where=np.True_, by=0.62):
    """Multiply the picture by `by` within a mask, leaving it a little bluer, as shadows are."""
    return over(picture, (picture * (by, by, by + 0.06, 1)).astype(np.uint8), where)


def attach(picture, *parts):
    """Lay parts over a picture, each with a drop shadow of one pixel."""
    for part in parts:
        picture = composite(darken(picture, np.roll(part[..., 3] > 0, 1, 0)), part)
    return picture


def emboss(shape, palette, tone=0.55):
    """Paint a mask as a flat raised part whose upper edges catch the light."""
    return cut_out(paint(tone + 0.2 * slope_light(1.0 * shape), palette), shape)


def lines(size, *paths, width=1):
    """A mask of polylines."""
    image = Image.new("1", size)
    for path in paths:
        ImageDraw.Draw(image).line([tuple(point) for point in path], fill=1, width=width)
    return np.array(image)


def glyph(size, left, top, rows):
    """A mask from rows of # and . with spaces between them."""
    shape = np.zeros(size[::-1], bool)
    bits = np.array([[char == "#" for char in row] for row in rows.split()])
    shape[top : top + len(bits), left : left + bits.shape[1]] = bits
    return shape


def mirror(shape):
    """The union of a mask and its left-right mirror image."""
    return shape | shape[:, ::-1]


def erode(shape, by=1):
    """Shrink a mask by `by` pixels (morphological erosion with four neighbours)."""
    for _ in range(by):
        wide = np.pad(shape, 1)
        shape = shape & wide[2:, 1:-1] & wide[:-2, 1:-1] & wide[1:-1, 2:] & wide[1:-1, :-2]
    return shape


def dilate(shape, by=1):
    """Grow a mask by `by` pixels (morphological dilation with four neighbours)."""
    return ~erode(np.pad(~shape, by, constant_values=True), by)[by:-by, by:-by]


def place(size, picture, left, top):
    """Paste a picture at left, top on a clear canvas of this size."""
    ground = Image.new("RGBA", size)
    ground.paste(Image.fromarray(picture), (int(left), int(top)))
    return np.array(ground)


def autocrop(picture):
    """Crop away a picture's clear margins."""
    image = Image.fromarray(picture)
    return np.array(image.crop(image.getbbox()))

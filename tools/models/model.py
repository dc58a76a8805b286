"""A grid of voxels to build in, and its MagicaVoxel file."""

import struct

import numpy as np

at = np.s_  # at[x0:x1, y0:y1, z0:z1] is a box


class Model:
    """x runs to the right, y from the back to the front, and z up.

    A voxel has a ramp, and a tone from 0 to 1 on it. `where` is a box or a mask, and a `tone` is a
    number or an array like `x`.
    """

    def __init__(self, wide, deep, high):
        self.shape = wide, deep, high
        self.x, self.y, self.z = np.indices(self.shape)
        self.ramps = []  # pairs: colours, and whether they glow
        self.materials = np.zeros(self.shape, int)  # 1 + an index into `ramps`; 0 is empty
        self.tones = np.zeros(self.shape)

    def mask(self, *wheres):
        """The union of boxes and masks."""
        mask = np.zeros(self.shape, bool)
        for where in wheres:
            mask[where] = True
        return mask

    def add(self, where, ramp, tone=0.5, glows=False):
        """Fill voxels."""
        mask = self.mask(where)
        known = [each is ramp and lit == glows for each, lit in self.ramps]
        if not any(known):
            self.ramps.append((ramp, glows))
        self.materials[mask] = 1 + [*known, True].index(True)
        self.tones = np.where(mask, tone, self.tones)

    def paint(self, where, ramp, tone=0.5, glows=False):
        """Recolour the voxels that are filled."""
        self.add(self.mask(where) & (self.materials > 0), ramp, tone, glows)

    def shade(self, where, by):
        """Lighten or darken voxels."""
        self.tones += self.mask(where) * by

    def cut(self, where):
        """Empty voxels."""
        self.materials[where] = 0

    def put(self, other, x, y, z):
        """Copy another model in, with its first voxel here."""
        box, placed = at[x:, y:, z:], Model(*self.shape)
        size = tuple(map(slice, other.shape))
        placed.materials[box][size], placed.tones[box][size] = other.materials, other.tones
        for number, (ramp, glows) in enumerate(other.ramps, 1):
            self.add(placed.materials == number, ramp, placed.tones, glows)

    def decal(self, picture, x, z, where, ramp):
        """Recolour voxels with the light and shade of a picture whose bottom left is here."""
        pixels = picture[::-1].swapaxes(0, 1)[:, None]
        box, tones = at[x : x + len(pixels), :, z : z + pixels.shape[2]], np.full(self.shape, -1.0)
        tones[box] = np.where(pixels[..., 3] > 0, pixels[..., :3].mean(axis=-1) / 255, -1)
        self.paint(self.mask(where) & (tones >= 0), ramp, tones)

    def doubled(self):
        """The same shape in voxels of half the size, for finer painting with no more faces."""
        m = Model(*(2 * side for side in self.shape))
        coarse = m.x // 2, m.y // 2, m.z // 2
        m.ramps, m.materials, m.tones = self.ramps, self.materials[coarse], self.tones[coarse]
        return m

    def stencil(self, rows, x, z):
        """The mask, through all depths, of the #s in rows of text whose bottom left is here."""
        marks = np.array([[each == "#" for each in row] for row in rows.split()])[::-1].T
        mask = self.mask()
        mask[x : x + marks.shape[0], :, z : z + marks.shape[1]] = marks[:, None]
        return mask

    def drum(self, x, y, radius, low, high):
        """The mask of an upright cylinder: a square with its corners notched once or twice."""
        across, along = np.abs(self.x + 0.5 - x), np.abs(self.y + 0.5 - y)
        steps = [(1, 0.42), (0.8, 0.8)] if radius > 7 else [(1, 0.66 if radius > 1.5 else 1)]
        far, near = np.maximum(across, along), np.minimum(across, along)
        inside = np.any([(far < a * radius) & (near < b * radius) for a, b in steps], axis=0)
        return inside & (self.z >= low) & (self.z < high)

    def noise(self, wide=1, deep=1, high=1, seed=0):
        """A random number from −1 to 1 for each block of this size."""
        return scramble(self.x // wide, self.y // deep, self.z // high, seed)

    def planks(self, across, along, width=4, tone=0.5):
        """The tones of boards with grain and dark joints. Both axes are arrays like `x`."""
        grain = 0.05 * scramble(across, (along + 3 * across) // 5)
        return tone + grain + 0.07 * scramble(across // width) - 0.17 * (across % width == 0)

    def masonry(self, long=8, high=4, tone=0.55):
        """The tones of coursed stones."""
        course = self.z // high
        along = self.x + self.y + course * (long // 2)
        is_joint = (self.z % high == 0) | (along % long == 0)
        return tone + 0.07 * scramble(along // long, course) - 0.17 * is_joint

    def mottled(self, tone=0.5, size=3):
        """The tones of weathered stone."""
        return tone + 0.05 * self.noise(size, size, size) + 0.03 * self.noise(2, 2, 1, seed=1)

    def colors(self):
        """Return (x, y, z, RGBA), with worn edges and grime at the foot. An alpha of 1 glows."""
        is_filled = np.pad(self.materials > 0, 1)
        open_sides = sum(
            ~(np.roll(is_filled, 1, axis) & np.roll(is_filled, -1, axis)) for axis in range(3)
        )[1:-1, 1:-1, 1:-1]
        wear = 0.06 * (open_sides > 1) - 0.1 * np.exp(-self.z / 2) + 0.015 * self.noise(seed=7)
        colors = np.zeros((*self.shape, 4), np.uint8)
        for number, (ramp, glows) in enumerate(self.ramps, 1):
            own = self.materials == number
            steps = ((self.tones + wear * (not glows))[own] * len(ramp)).astype(int)
            colors[own] = np.c_[ramp.take(steps, axis=0, mode="clip"), np.full(len(steps), glows)]
        return colors

    def file(self):
        """Return the bytes of its .vox file."""
        is_filled = self.materials > 0
        palette, indices = np.unique(self.colors()[is_filled], axis=0, return_inverse=True)
        assert len(palette) < 256
        x, y, z = np.nonzero(is_filled)
        voxels = np.stack([x, self.shape[1] - 1 - y, z, indices.ravel() + 1], axis=1)
        rgba = np.full((256, 4), 255, np.uint8)
        rgba[: len(palette), :3] = palette[:, :3]
        emissive = _ints(1, 5) + b"_type" + _ints(5) + b"_emit"
        chunks = [
            _chunk(b"SIZE", _ints(*self.shape)),
            _chunk(b"XYZI", _ints(len(voxels)) + voxels.astype(np.uint8).tobytes()),
            _chunk(b"RGBA", rgba.tobytes()),
            *(_chunk(b"MATL", _ints(n + 1) + emissive) for n in np.flatnonzero(palette[:, 3])),
        ]
        return b"VOX " + _ints(150) + _chunk(b"MAIN", b"", b"".join(chunks))


def scramble(*keys):
    """A number from −1 to 1 that looks random, for each combination of whole numbers."""
    mixed = np.int64(12345)
    for key in keys:
        mixed = ((mixed + key) * 48271 + 11) % 65521
        mixed = mixed * (mixed + 7) % 65521
    return mixed / 32760 - 1


def _ints(*numbers):
    return struct.pack(f"<{len(numbers)}i", *numbers)


def _chunk(name, content, children=b""):
    return name + _ints(len(content), len(children)) + content + children

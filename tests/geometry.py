"""Slow, simple geometry for checking meshes. `corners` is (triangles, 3, xyz), in world units."""

import numpy as np

from dungeon3d import build_mesh
from dungeon3d.level.sector_map import build_sector_map


def triangles(level, mode="merged"):
    """The corners of the level's mesh."""
    mesh = build_mesh(level, mode)
    return mesh.positions[mesh.indices].astype(float)


def normals(corners):
    """(triangles, 3) normals, each as long as twice its triangle's area."""
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def area(corners):
    """The total area of the triangles."""
    return np.linalg.norm(normals(corners), axis=1).sum() / 2


def loose_sides(corners):
    """(n, 2, 3) edges that have no opposite half-edge: gaps, T-junctions or an open border."""
    corners = np.ascontiguousarray(corners, float) + 0.0  # compared as bytes, so no minus zero
    sides = np.concatenate([np.roll(corners, 1, axis=1), corners], axis=2).reshape(-1, 6)
    both_ways = np.concatenate([sides, np.roll(sides, 3, axis=1)])
    _, firsts, numbers = np.unique(both_ways.view("V48").ravel(), True, True)
    surplus = np.bincount(numbers, np.repeat([1, -1], len(sides)))
    return both_ways[firsts[surplus > 0]].reshape(-1, 2, 3)


def cast(corners, origin, directions):
    """Cast rays from one origin; return each hit's distance, and whether it is a front face."""
    directions, facing = np.atleast_2d(directions).astype(float), normals(corners)
    with np.errstate(all="ignore"):
        distances = ((corners[:, 0] - origin) * facing).sum(axis=1) / (directions @ facing.T)
    spokes = corners - origin
    turns = np.stack([directions @ np.cross(spokes[:, n - 1], spokes[:, n]).T for n in range(3)])
    inside = (turns >= -1e-9).all(axis=0) | (turns <= 1e-9).all(axis=0)
    distances = np.where(inside & (distances > 1e-6), distances, np.inf)
    return distances.min(axis=1), (facing[distances.argmin(axis=1)] * directions).sum(axis=1) < 0


def point(level, col, row, y):
    """The world position of a column and row, at the height `y`."""
    x, z = level.to_world(col, row)
    return np.array([x, y, z], float)


def span(level, col, row, y):
    """The heights of the mesh's floor below a point and of its ceiling above it."""
    (down, up), _ = cast(triangles(level), point(level, col, row, y), [(0, -1, 0), (0, 1, 0)])
    return round(y - down, 3), round(y + up, 3)


def solid_intervals(level, cols, rows):
    """The low and high y of all storeys' solids at points in grid space.

    Both are (n, 2 × storeys), in rising order: each storey's floor or wall, then its roof. One that
    is not there is from −inf to −inf. Treads and smooth walls count; gates and things do not.
    """
    maps = [build_sector_map(storey, level.box) for storey in level.all_storeys]
    solids = [each.sectors.take(each.locate(cols, rows)).solids for each in maps]
    low, high = (np.concatenate(ends, axis=1) for ends in zip(*solids, strict=True))
    return low, high

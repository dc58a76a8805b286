"""Light baked into vertex colours."""

import numpy as np
import pytest
import trimesh
from kit import themed

from dungeon3d import export


@pytest.mark.parametrize("theme", ["castle", "crypt"])
def test_baked_triangles_are_wound_as_their_normals_point(theme):
    level = themed("@..... ...... ...... ...... .....L ##D### ##.###", theme)
    scene = trimesh.load_scene(export(level, "a.glb", lights="baked")[0], process=False)
    downwards = 0
    for mesh in scene.geometry.values():
        normals = mesh.vertex_normals[mesh.faces[:, 0]]
        assert ((mesh.triangles_cross * normals).sum(axis=1) > 0).all()
        downwards += np.count_nonzero(normals[:, 1] < 0)
    assert downwards

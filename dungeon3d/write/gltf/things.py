"""GLB nodes for gates (with door animations), sprites, scatter and the start camera."""

import math
from typing import NamedTuple

import numpy as np

from ...grid import Array
from ...level import SQUARE
from ...level.body import FIELD_OF_VIEW, eye_y
from ...level.decor.scatter import Scatter
from ...level.gates import DOOR_SECONDS, Gates, door_travel
from ...level.navigation.start import Start
from ...level.sector_map import y_range
from ...level.things import home_cells, painted_yaws, things_of
from ...light.bake import subdivide
from ...light.shading import side_shade
from ...mesh.buffers import UP, MaterialId, repeat_normal
from ...mesh.shapes import gate_shape, instance_shape, sprite_shape
from ..columns import join_columns
from ..names import place_names, safe_name
from .builder import Builder, rule_extras
from .container import Entry


class _Places(NamedTuple):
    """Where the nodes of things or gates stand, and the anchor cells that they are named after."""

    cols: Array
    rows: Array
    feet: Array  # (n, 3) scaled world positions
    leaves: Array | int = 0  # as in Gates


def gate_nodes(glb: Builder, gates: Gates) -> list[Array]:
    """Add a node for each secret or leaf, and an animation for each door; return node indices."""
    level, nodes, node_of = glb.level, [], np.zeros(len(gates.cols), int)
    for which in gates.by_shape(level):
        alike = gates.take(which)
        shape, is_door = gate_shape(level, alike), alike.is_door[0]
        material = MaterialId(int(alike.texture_tiles[0]))
        if glb.baked:  # each has its own light, and so its own mesh
            shape, inner = subdivide(level, shape, glb.density)
            centres = alike.feet(level)
            placed = instance_shape(shape, centres)
            inner = (centres[:, None] + inner).reshape(-1, 3)
            light = glb.light_at(placed.positions, inner, placed.normals)
            copies = instance_shape(shape, np.zeros((len(which), 3), np.float32))
            copies = copies._replace(indices=np.tile(shape.indices, (len(which), 1)))
            counts = (
                np.full(len(which), len(shape.positions)),
                np.full(len(which), len(shape.indices)),
            )
            template = glb.meshes.primitives(material, copies, light, counts)
        else:
            template = glb.meshes.primitives(material, shape)
        entry = {"name": "door" if is_door else "secret", "primitives": [template]}
        meshes = np.broadcast_to(glb.document.add_many("meshes", entry), len(which))
        tiles = level.grid[alike.rows, alike.cols]
        for tile in np.unique(tiles).tolist():
            own = alike.take(mine := tiles == tile)
            places = _Places(own.cols, own.rows, _scaled_feet(glb, own), own.leaves)
            nodes.append(_thing_nodes(glb, tile, places, meshes[mine], b"-col"))
            node_of[which[mine]] = nodes[-1]
            if is_door and not own.leaves[0]:
                _add_door_animations(glb, own, nodes[-1][:, None])
    if (is_paired := gates.leaves != 0).any():
        _add_door_animations(glb, gates.take(is_paired), node_of[is_paired].reshape(-1, 2))
    return nodes


def sprite_nodes(glb: Builder, index: int) -> Array:
    """Add a node for each painted sprite of the tile `index`, and return the node indices."""
    things = things_of(glb.level, index)
    mesh = _sprite_mesh(glb, index, glb.sector_map.floor_points(things["col"], things["row"]))
    places = _Places(*home_cells(things), glb.positions(things["home"]))
    hint = b"" if glb.level.is_passable[index] else b"-convcol"
    return _thing_nodes(glb, index, places, mesh, hint)


def scatter_nodes(glb: Builder, tile_index: int, found: Scatter) -> Array:
    """Add a node for each scattered sprite of one kind, and return the node indices."""
    name = glb.escape_name(safe_name(glb.level.settings.tiles_and_decor[tile_index].name)).encode()
    node: Entry = {
        "name": join_columns(name, b"_", place_names(glb.level, found.cols, found.rows)),
        "mesh": _sprite_mesh(glb, tile_index, found.feet),
        "translation": list(found.feet.T.astype(float) * glb.scale),
    }
    if glb.level.settings.tiles_and_decor[tile_index].is_solid:
        node["rotation"] = _rotations(found.yaws)
    return glb.document.add_many("nodes", node)


def start_node(glb: Builder, start: Start) -> int:
    """Add a camera at the player's start, and return its node's index."""
    level = glb.level
    diagonal = math.hypot(level.width, level.height) / level.square_cells
    lens = {"yfov": math.radians(FIELD_OF_VIEW), "znear": 0.08 * glb.scale}
    lens["zfar"] = (diagonal + 10) * SQUARE * glb.scale
    lens["zfar"] += (float(np.ptp(y_range(level))) if level.has_heights else 0) * glb.scale
    half_angle = -math.radians(start.yaw) / 2
    cell = np.array([start.col]), np.array([start.row])
    painted = level.tile_at(start.col, start.row)
    under = glb.sector_map.at(*cell)
    place = glb.positions(
        np.array([start.point]), eye_y(0, float(under.ceiling[0] - under.floor[0]))
    )
    node = {
        "name": "start",
        "camera": glb.document.add("cameras", {"type": "perspective", "perspective": lens}),
        "translation": place[0].tolist(),
        "rotation": [0, math.sin(half_angle), 0, math.cos(half_angle)],
        "extras": {"tile": "start", **glb.place_extras(start.col, start.row), "yaw": start.yaw}
        | rule_extras(painted),
    }
    return glb.document.add("nodes", node)


def _thing_nodes(glb: Builder, tile: int, places: _Places, mesh: int | Array, hint: bytes) -> Array:
    """Add a node of one tile at each place. `hint` is Godot's name suffix for its collision."""
    name, (cols, rows, feet, leaves) = glb.level.tiles[tile].name, places
    endings = place_names(glb.level, cols, rows, leaves)
    names = join_columns(glb.escape_name(safe_name(name)).encode(), b"_", endings)
    node: Entry = {"name": names, "mesh": mesh}
    if hint and glb.for_godot:
        # Godot strips the hint from a node's name, and its animations then miss the node.
        body = {"name": join_columns(b"body_", endings, hint), "mesh": mesh}
        node = {"name": names, "children": [glb.document.add_many("nodes", body)]}
    node["translation"] = list(feet.T)
    if glb.level.tiles[tile].is_solid:
        node["rotation"] = _rotations(painted_yaws(glb.level, cols, rows))
    rules = rule_extras(glb.level.tiles[tile])
    node["extras"] = {"tile": name, **glb.place_extras(cols, rows)} | rules
    return glb.document.add_many("nodes", node)


def _rotations(yaws: Array) -> list[Array | int]:
    """Return the quaternions that turn a mesh from facing south to these yaws, in degrees."""
    half_angles = np.radians(180 - yaws) / 2
    return [0, np.sin(half_angles), 0, np.cos(half_angles)]


def _scaled_feet(glb: Builder, gates: Gates) -> Array:
    """Return (n, 3): the translation of each gate's node when it is shut."""
    return np.asarray(gates.feet(glb.level).astype(float) * glb.scale)


def _add_door_animations(glb: Builder, leaves: Gates, nodes: Array) -> None:
    """Add an animation for each door, which slides it open.

    `nodes` is (doors, leaves to a door), in the order of `leaves`.
    """
    document, per_door = glb.document, nodes.shape[1]
    times = np.array([0, DOOR_SECONDS], np.float32)
    shut = _scaled_feet(glb, leaves)
    keyframes = np.stack([shut, shut + door_travel(glb.level, leaves) * glb.scale], axis=1)
    clock = int(document.add_accessors(times, np.array([2]), bounded=True)[0])
    tracks = document.add_accessors(keyframes.reshape(-1, 3).astype("f4"), np.full(nodes.size, 2))
    animation = {
        "name": join_columns(
            b"open_", place_names(glb.level, leaves.cols[::per_door], leaves.rows[::per_door])
        ),
        "samplers": [{"input": clock, "output": each} for each in tracks.reshape(nodes.shape).T],
        "channels": [
            {"sampler": number, "target": {"node": each, "path": "translation"}}
            for number, each in enumerate(nodes.T)
        ],
    }
    document.add_many("animations", animation)


def _sprite_mesh(glb: Builder, tile_index: int, feet: Array) -> int:
    """Add the mesh that the sprites at the (n, 3) positions `feet` share; return its index."""
    tile = glb.level.settings.tiles_and_decor[tile_index]
    shape, light = sprite_shape(tile), None
    if glb.baked and not tile.glows:  # the sprites share a mesh, so bake their mean light
        each = glb.light_at(feet, feet, repeat_normal(UP, len(feet)))
        light = np.tile(each.mean(axis=0, dtype=np.float32), (len(shape.positions), 1))
        if tile.has_voxels or tile.shape == "spikes":
            light *= side_shade(shape.normals)[:, None]
    primitive = glb.meshes.primitives(MaterialId(tile_index), shape, light)
    name = glb.escape_name(f"_{tile.name}")[1:]  # Godot puts the scene's name and _ before it
    return glb.document.add("meshes", {"name": name, "primitives": [primitive]})

"""Meshing: the triangles of a level's walls, floors, ceilings, gates, sprites and trim."""

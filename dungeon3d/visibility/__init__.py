"""Cameras, culling and level of detail. No OpenGL."""

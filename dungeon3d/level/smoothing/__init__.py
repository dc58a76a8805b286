"""Smooth and organic walls, made by moving the corners of cells."""

"""Lamplight for a flat level with square walls: a 2D lightmap and 2D shadows."""

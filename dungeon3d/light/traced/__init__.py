"""Lamplight and daylight for any level, traced over a heightfield."""

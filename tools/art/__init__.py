"""The procedural pixel art that make_art.py writes.

`brushes`, `sculpt`, `surfaces`, `fittings` and `palettes` are shared; each other module draws one
set of pictures. A picture is a (height, width, 4) uint8 array. A tone is a brightness from 0 to 1,
which `paint` looks up in a palette. Sizes are (width, height), in pixels.
"""

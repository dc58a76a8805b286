"""The themes' solids, built of voxels. Most have 16 to a world unit.

Colours are free, and every step in a surface costs triangles. So a model is a few boxes, and its
planks, hoops and carvings are painted on.
"""

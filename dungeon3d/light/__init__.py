"""Lightmaps and baked light, computed on the CPU for the viewer and the exports alike."""

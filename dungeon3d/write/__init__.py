"""Exporters and file output. Nothing here needs OpenGL, and the same input gives the same bytes."""

"""Drawing with OpenGL, into any framebuffer. The window is in `viewer/`."""

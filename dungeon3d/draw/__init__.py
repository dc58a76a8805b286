"""Drawing with OpenGL. It knows a framebuffer, a camera and a time, never a window."""

"""What is to be drawn, as arrays and materials, for the renderer and the web page. No OpenGL."""

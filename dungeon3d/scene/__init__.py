"""What is to be drawn, as arrays and names, for the renderer and the web page alike. No OpenGL."""

"""Sound: what the player hears of a world, and how the window mixes and plays it. No OpenGL."""

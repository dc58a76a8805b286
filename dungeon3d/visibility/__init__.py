"""What a camera sees, and in how much detail. No OpenGL."""

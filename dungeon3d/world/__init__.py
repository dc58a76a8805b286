"""The simulation: walking, doors, pickups, dangers and chasers. No OpenGL and no clock."""

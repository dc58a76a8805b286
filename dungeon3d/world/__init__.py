"""The rules: walking, doors, secrets, treasure and sprites. No OpenGL and no clock."""

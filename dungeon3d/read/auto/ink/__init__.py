"""Analysis of line drawings: their grid, walls, door symbols and floor."""

"""Light over the grid, computed on the CPU for the viewer and the exports alike."""

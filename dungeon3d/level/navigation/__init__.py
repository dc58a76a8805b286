"""Where the player starts, and where they can get to."""

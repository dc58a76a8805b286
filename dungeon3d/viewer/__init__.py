"""The interactive viewer: window, input, main loop and HUD. The game's rules are in `world`."""

"""The window: input, the loop and what is written on the screen. It holds no rules."""

"""The lists of keys and the one-line hints that the HUD and the cards show."""

KEYS = (
    ("W A S D, arrows", "walk and turn"),
    ("mouse", "look"),
    ("Shift", "run"),
    ("E, Space", "open, use, strike"),
    ("M", "large map"),
    ("N", "sound off or on"),
    ("F", "fly through walls"),
    ("O", "orbit above the level"),
    ("wheel, Page Up/Down", "zoom while orbiting"),
    ("T", "try the next theme"),
    ("Enter", "show the story's cards"),
    ("Tab", "free or capture the mouse"),
    ("F11", "full screen"),
    ("F12", "save a screenshot"),
    ("Esc", "quit"),
)
PLAYER_KEYS = (*KEYS[:6], ("F11", "full screen"))
PAD_KEYS = (
    ("left stick", "walk"),
    ("right stick", "look"),
    ("left bumper", "run"),
    ("A", "open, use, strike"),
    ("Back", "large map"),
    ("Start", "pause"),
)

WALKING_HINT = "WASD walk  |  mouse look  |  E open  |  Tab mouse  |  H all keys  |  Esc quit"
STORY_HINT = "WASD walk  |  mouse look  |  E use  |  Enter story  |  H all keys  |  Esc quit"
PLAYING_HINT = "WASD walk  |  mouse look  |  E open  |  M map  |  Esc pause"
PAD_HINT = "sticks walk and look  |  A use  |  Back map  |  Start pause"
FLYING_HINT = "Flying: WASD and mouse  |  F land"
ORBITING_HINT = "mouse orbit  |  wheel zoom  |  WASD pan  |  O back"

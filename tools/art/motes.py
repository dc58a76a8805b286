"""The pictures of motes, a few pixels each. Frames lie side by side."""

import numpy as np

from .rig import GLOW_ALPHA


def pixels(rows, *codes, alpha=255):
    """A picture from rows of digits, with spaces between them. 0 is clear, and 1 the first code."""
    palette = np.array([(0, 0, 0, 0), *((*bytes.fromhex(code), alpha) for code in codes)], np.uint8)
    return palette[[[int(digit) for digit in row] for row in rows.split()]]


SPARK = pixels("1232", "FFFCD8", "FFE870", "FFB030", alpha=GLOW_ALPHA)
DUST = pixels("1", "F0E4C8")
THEMES = {
    "castle": {"spark": SPARK, "dust": DUST},
    "crypt": {
        "spark": SPARK,
        "dust": DUST,
        "wisp": pixels("1232", "D0FFE0", "70F0B0", "30D090", alpha=GLOW_ALPHA),
    },
    "cave": {
        "spark": SPARK,
        "drip": pixels("1 1 2 2 3", "58809C", "90C0DC", "E0F4FF"),
        "spore": pixels("1232", "C8FFF0", "70F0D0", "40C8E0", alpha=GLOW_ALPHA),
    },
    "garden": {
        "petal": pixels("011000110010 112111211010 120022012020", "F8A8C0", "D86088"),
        "butterfly": pixels(
            "11011010100000000000 12321013101131101310 01310023202232212321 02020000000202002020",
            "FFD030",
            "F07818",
            "302018",
        ),
    },
}

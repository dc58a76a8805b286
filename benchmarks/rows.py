"""Rows of the table: what was measured, its figures and their ratio."""

import numpy as np


def speedup_row(what, ours, theirs):
    """A row that says how many times faster we are than a peer."""
    return what, times(ours, theirs), f"{theirs / ours:.1f}× faster"


def ratio_row(what, ours, base, figures=None):
    """A row that gives `ours` over `base`; its figures are the two times, unless given."""
    return what, figures or times(ours, base), f"{ours / base:.2f}×"


def times(*seconds):
    """Format seconds as milliseconds, such as "12.4 / 105 ms"."""
    return " / ".join(f"{1000 * each:,.{int(each < 0.1)}f}" for each in seconds) + " ms"


def against_baseline(measure, baseline, others, runs=5):
    """Return (name, seconds, baseline's seconds) for each of `others`, the best of `runs`.

    The measurements take turns, so that a busy machine slows them alike.
    """
    base, *seconds = np.min(
        [list(map(measure, (baseline, *others.values()))) for _ in range(runs)], 0
    )
    return [(name, each, base) for name, each in zip(others, seconds, strict=True)]

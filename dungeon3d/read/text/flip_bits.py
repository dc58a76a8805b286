"""Ignore the bits with which Tiled marks a flipped or rotated tile in its number."""

import re
from collections.abc import Container

import numpy as np

from .plain import SymbolGrid

_TILE_BITS = (1 << 28) - 1  # the four above them are the flips
_MAX_TILE = 1 << 24  # a larger rest is no tile's number, but a colour, say, or a small negative


def without_flip_bits(parsed: SymbolGrid, named: Container[str]) -> SymbolGrid:
    """Merge the numbers of flipped tiles with the plain ones, but for those that are `named`."""
    plain = [symbol if symbol in named else _unflipped(symbol) for symbol in parsed.symbols]
    if plain == parsed.symbols:
        return parsed
    indices = {symbol: index for index, symbol in enumerate(dict.fromkeys(plain))}
    merged = np.array([indices[symbol] for symbol in plain], parsed.cells.dtype)
    return parsed._replace(symbols=list(indices), cells=merged[parsed.cells])


def _unflipped(symbol: str) -> str:
    """Clear the flip bits of a signed or unsigned 32-bit number; return other symbols unchanged."""
    if not re.fullmatch(r"-?[0-9]{9,10}", symbol) or not -(1 << 31) <= int(symbol) < 1 << 32:
        return symbol
    tile = int(symbol) & _TILE_BITS
    return str(tile) if tile < _MAX_TILE else symbol

"""Grouping, deduplicating and hashing the rows of flat arrays, without Python loops over them."""

import numpy as np

from .arrays import STRIP_LENGTH, Array

_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio
_FEW_KEYS = 2048  # so few sort faster than they are packed
_DENSE_RANGE = 48  # possible values for each key; a table of more takes more memory than a sort


def group_starts(sizes: Array) -> Array:
    """Return where each group begins if they are laid end to end: an exclusive prefix sum.

    >>> group_starts(np.array([2, 0, 3]))
    array([0, 2, 2], dtype=int32)
    """
    starts = np.zeros(len(sizes), np.int32)
    np.cumsum(sizes[:-1], out=starts[1:])
    return starts


def expand_groups(sizes: Array) -> tuple[Array, Array]:
    """List the members of groups of these sizes: each one's group, and its index within that.

    >>> expand_groups(np.array([2, 0, 3]))
    (array([0, 0, 2, 2, 2], dtype=int32), array([0, 1, 0, 1, 2], dtype=int32))
    """
    owners = np.arange(len(sizes), dtype=np.int32).repeat(sizes)
    return owners, np.arange(len(owners), dtype=np.int32) - group_starts(sizes).take(owners)


def stable_order(keys: Array) -> Array:
    """Return the stable argsort of (n,) non-negative integers, faster than numpy's own.

    >>> stable_order(np.array([7, 0, 7, 0])).tolist()
    [1, 3, 0, 2]
    """
    highest, shift = int(keys.max(initial=0)), len(keys).bit_length()
    bits = highest.bit_length() + shift
    if highest < 1 << 16 and (bits > 32 or len(keys) < _FEW_KEYS):  # numpy then uses a radix sort
        return np.argsort(keys.astype(np.min_scalar_type(highest)), kind="stable")
    if bits > 64:
        return np.argsort(keys, kind="stable")
    # numpy sorts values many times faster than indices, so each key carries its index along.
    packed: Array = keys.astype(np.uint32 if bits <= 32 else np.uint64)
    packed <<= shift
    packed |= np.arange(len(keys), dtype=packed.dtype)
    packed.sort()
    packed &= (1 << shift) - 1
    return packed.astype(np.intp)


def group_by(keys: Array) -> list[tuple[int, Array]]:
    """Return each distinct value of (n,) non-negative integers, with the indices where it occurs.

    >>> [(key, where.tolist()) for key, where in group_by(np.array([7, 0, 7]))]
    [(0, [1]), (7, [0, 2])]
    """
    if len(keys) and keys.min() == keys.max():
        return [(int(keys[0]), np.arange(len(keys)))]
    order = stable_order(keys)
    ordered = keys.take(order)
    firsts = np.flatnonzero(run_begins(ordered))
    return list(zip(ordered[firsts].tolist(), np.split(order, firsts[1:]), strict=False))


def run_begins(*columns: Array) -> Array:
    """Return whether each row of (n,) columns differs from the row before. The first does.

    >>> run_begins(np.array([4, 4, 4, 5]), np.array([0, 0, 1, 1])).tolist()
    [True, False, True, True]
    """
    begins = np.zeros(len(columns[0]), bool)
    begins[:1] = True
    for column in columns:
        begins[1:] |= column[1:] != column[:-1]
    return begins


def distinct(values: Array) -> Array:
    """Return the distinct values, sorted. For integers, `np.unique` is several times slower.

    >>> distinct(np.array([7, 0, 7])).tolist()
    [0, 7]
    """
    values = np.sort(values)
    return np.asarray(values[run_begins(values)])


def distinct_rows(*columns: Array) -> tuple[Array, Array]:
    """Deduplicate the rows of (n,) columns, like `np.unique` with its index and inverse.

    Returns the index at which each distinct row first occurs, in sorted order, and (n,) the number
    of each row among the distinct ones.

    >>> [each.tolist() for each in distinct_rows(np.array([0.5, 0, 0.5]), np.array([1, 1, 1]))]
    [[1, 0], [1, 0, 1]]
    """
    return _number_sorted_rows(np.lexsort(columns[::-1]), *columns)


def distinct_keys(keys: Array) -> tuple[Array, Array]:
    """Deduplicate (n,) non-negative integers: `distinct_rows` for one column, but faster.

    >>> [each.tolist() for each in distinct_keys(np.array([7, 0, 7]))]
    [[1, 0], [1, 0, 1]]
    """
    return _number_sorted_rows(stable_order(keys), keys)


def key_ranks(keys: Array) -> Array:
    """Return the number of each of (n,) non-negative integers among the distinct ones, in order.

    >>> key_ranks(np.array([70, 0, 70, 3])).tolist()
    [2, 0, 2, 1]
    """
    highest = int(keys.max(initial=0))
    if highest >= _DENSE_RANGE * len(keys):
        return distinct_keys(keys)[1]
    # In a bitset of all the keys, a key's rank is the count of the set bits before its own.
    is_used = np.zeros((highest | 63) + 1, bool)
    is_used[keys] = True
    words = np.packbits(is_used, bitorder="little").view("<u8")
    before, ranks = group_starts(np.bitwise_count(words)), np.empty(len(keys), np.int32)
    for first in range(0, len(keys), STRIP_LENGTH):
        strip = keys[first : first + STRIP_LENGTH]
        own, lower = strip >> 6, (1 << (strip & 63).astype(np.uint64)) - 1
        ranks[first : first + STRIP_LENGTH] = before[own] + np.bitwise_count(words[own] & lower)
    return ranks


def _number_sorted_rows(order: Array, *columns: Array) -> tuple[Array, Array]:
    """Return the result of `distinct_rows`, given the order that sorts the rows."""
    begins = run_begins(*(column.take(order) for column in columns))
    numbers = np.empty(len(order), np.int32)
    numbers[order] = np.cumsum(begins, dtype=np.int32) - 1
    return order.compress(begins), numbers


def weld(rows: Array) -> tuple[Array, Array]:
    """Merge identical rows of an (n, k) float32 array, as in vertex welding.

    Returns the indices of the rows to keep, ascending, and (n,) each row's number among those.

    It sorts the rows' hashes, which is far quicker than sorting rows. After a hash collision a
    duplicate may be kept, but different rows are never merged.

    >>> [each.tolist() for each in weld(np.float32([(1, 2), (0, 2), (1, 2)]))]
    [[0, 1], [0, 1, 0]]
    """
    keys, shift = np.zeros(len(rows), np.uint64), np.uint64(len(rows).bit_length())
    words, own = rows.view(np.uint32), np.arange(len(rows))
    for column in words.T:
        keys ^= column
        keys *= _HASH_MULTIPLIER
    index_bits = (np.uint64(1) << shift) - np.uint64(1)
    keys &= ~index_bits
    keys |= own.view(np.uint64)
    keys.sort()
    order, starts = (keys & index_bits).view(np.int64), np.flatnonzero(run_begins(keys >> shift))
    firsts = np.empty_like(own)
    firsts[order] = order.take(starts).repeat(np.diff(starts, append=len(rows)))
    collided = np.flatnonzero(words.take(firsts, axis=0) != words) // rows.shape[1]
    firsts[collided] = collided
    kept, numbers = np.flatnonzero(firsts == own), np.empty(len(rows), np.int32)
    numbers[kept] = np.arange(len(kept), dtype=np.int32)
    return kept, numbers.take(firsts)


def hash_rows(*columns: Array | int) -> Array:
    """Hash each row of integer columns, which are broadcast together, to a uint32."""
    keys = np.zeros(np.broadcast_shapes(*map(np.shape, columns)), np.uint64)
    for column in columns:
        keys += np.asarray(column).astype(np.uint64)
        keys *= _HASH_MULTIPLIER
        keys ^= keys >> np.uint64(29)
    return np.asarray((keys * _HASH_MULTIPLIER >> np.uint64(32)).astype(np.uint32))


def conflict_free_batches(values: Array) -> list[Array]:
    """Split the indices of (n,) values into the fewest batches in which no value repeats.

    `totals[values] += ...` counts a repeated value once, but is right for each of these groups.

    >>> [group.tolist() for group in conflict_free_batches(np.array([7, 0, 7]))]
    [[1, 0], [2]]
    """
    order = stable_order(values)
    earlier = np.arange(len(values)) - np.searchsorted(values[order], values[order])
    return [order[where] for _, where in group_by(earlier)]

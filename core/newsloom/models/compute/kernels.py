"""The inner loops of training, compiled by Numba. Each works on a range of rows.

An index that is read from an array is made unsigned, or Numba would test it for being negative.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit

from newsloom.arrays import Floats, Ints

Loop = TypeVar("Loop", bound=Callable[..., object])

# Wrappers that nothing calls would take a good part of the time to compile.
_OPTIONS: dict[str, Any] = {"fastmath": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_BLOCK = 16  # words


def kernel(loop: Loop) -> Loop:
    return cast(Loop, njit(cache=True, nogil=True, **_OPTIONS)(loop))


def inner_kernel(loop: Loop) -> Loop:
    """For other kernels only: Python cannot call it."""
    options: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True}
    return cast(Loop, njit(**options)(loop))


@inner_kernel
def _add_rows(
    total: Floats, indices: Ints, data: Floats, first: int, last: int, dense: Floats
) -> None:
    """Add one sparse row times `dense`. Four entries at once touch `total` a quarter as often."""
    fours = last - (last - first) % 4
    for entry in range(first, fours, 4):
        a, b, c, d = data[entry], data[entry + 1], data[entry + 2], data[entry + 3]
        w, x = np.uintp(indices[entry]), np.uintp(indices[entry + 1])
        y, z = np.uintp(indices[entry + 2]), np.uintp(indices[entry + 3])
        for j in range(len(total)):
            total[j] += a * dense[w, j] + b * dense[x, j] + c * dense[y, j] + d * dense[z, j]
    for entry in range(fours, last):
        a, w = data[entry], np.uintp(indices[entry])
        for j in range(len(total)):
            total[j] += a * dense[w, j]


@inner_kernel
def _sum(line: Floats) -> np.float32:
    total = np.float32(0)
    for column in range(len(line)):
        total += line[column]
    return total


@kernel
def add_product(
    indptr: Ints, indices: Ints, data: Floats, dense: Floats, out: Floats, start: int, stop: int
) -> None:
    """Rows of `out += csr @ dense`."""
    for row in range(start, stop):
        _add_rows(out[row], indices, data, indptr[row], indptr[row + 1], dense)


@kernel
def product_by_transpose(
    indptr: Ints,
    indices: Ints,
    data: Floats,
    centre: float,
    dense: Floats,
    bias: Floats,
    out: Floats,
    tile: Floats,
    start: int,
    stop: int,
) -> None:
    """Columns of `(csr - centre) @ dense.T + bias`. `dense` is turned a `tile` at a time."""
    usual = np.empty(tile.shape[1], out.dtype)
    for first in range(start, stop, tile.shape[1]):
        part = dense[first : min(first + tile.shape[1], stop)]
        last = len(part) - 1
        for a in range(len(part)):
            usual[a] = bias[first + a] - centre * _sum(part[a])
        for a in range(0, len(part), 4):  # Four at once: a plain loop becomes slow gathers.
            b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
            w, x, y, z = part[a], part[b], part[c], part[d]
            for unit in range(len(tile)):
                tile[unit, a], tile[unit, a + 1] = w[unit], x[unit]
                tile[unit, a + 2], tile[unit, a + 3] = y[unit], z[unit]
        for row in range(len(out)):
            total = out[row][first : first + len(part)]
            for a in range(len(total)):
                total[a] = usual[a]
            _add_rows(total, indices, data, indptr[row], indptr[row + 1], tile)


@kernel
def sigmoid_in_place(drive: Floats, bias: Floats, limit: float, start: int, stop: int) -> None:
    """`1 / (1 + exp(-(drive + bias)))`, with the sum held within `limit` of zero.

    Numba cannot vectorise `exp`, so it is a series for a 64th of the argument, squared six times.
    """
    for row in range(start, stop):
        line = drive[row]
        for column in range(len(line)):
            x = min(max(np.float64(line[column] + bias[column]), -limit), limit) / -64
            e = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120 + x / 720)))))
            for _ in range(6):
                e *= e
            line[column] = 1 / (1 + e)


@kernel
def signed_rows(above: Floats, below: Floats, centre: Floats, scale: float, sign: int) -> Floats:
    """`scale * vstack([above - centre, sign * (below - centre)])`, in one pass."""
    out = np.empty((2 * len(above), len(centre)), above.dtype)
    for row in range(len(above)):
        for column in range(len(centre)):
            out[row, column] = scale * (above[row, column] - centre[column])
        for column in range(len(centre)):
            out[len(above) + row, column] = sign * scale * (below[row, column] - centre[column])
    return out


@inner_kernel
def _climb_row(
    weights: Floats, gradient: Floats, state: Floats, rate: float, decay: float, memory: float
) -> None:
    """Step one row of weights, scaled by a running mean of its squared gradient."""
    square = np.float32(0)
    for column in range(len(weights)):
        square += gradient[column] * gradient[column]
    state[0] = memory * state[0] + (1 - memory) * square / len(weights)
    state[1] = memory * state[1] + (1 - memory)
    step = np.float32(rate / (np.sqrt(state[0] / state[1]) + 1e-12))
    keep = np.float32(1 - rate * decay)
    for column in range(len(weights)):
        weights[column] = keep * weights[column] + step * gradient[column]


@inner_kernel
def _shrink_row(weights: Floats, amount: float) -> None:
    """Take any amount off the weights, and then raise those below zero to it."""
    if amount:
        for column in range(len(weights)):
            weights[column] = max(weights[column] - np.float32(amount), np.float32(0))


@kernel
def climb_dense(
    weights: Floats, gradient: Floats, state: Floats, rule: tuple[float, float, float]
) -> None:
    for row in range(len(weights)):
        _climb_row(weights[row], gradient[row], state[row], *rule)
        _shrink_row(weights[row], state[row, 2] * rule[0])


@kernel
def climb_sparse(
    weights: Floats,
    indptr: Ints,
    indices: Ints,
    data: Floats,
    signals: Floats,
    state: Floats,
    rule: tuple[float, float, float],
    start: int,
    stop: int,
) -> None:
    """Climb the gradient `csr @ signals` without storing it, and skip the rows that it misses."""
    gradient = np.empty(weights.shape[1], weights.dtype)
    for row in range(start, stop):
        if indptr[row] < indptr[row + 1]:
            for column in range(len(gradient)):
                gradient[column] = 0
            _add_rows(gradient, indices, data, indptr[row], indptr[row + 1], signals)
            _climb_row(weights[row], gradient, state[row], *rule)
        _shrink_row(weights[row], state[row, 2] * rule[0])


@kernel
def draw_words(
    odds: Floats, starts: Ints, chances: Floats, out: Ints, start: int, stop: int
) -> None:
    """Turn uniform `chances` into words. From `starts[row]` on, they go by that row's `odds`.

    `out` begins as zeros. Summing blocks first vectorises, where a running total would not.
    """
    words = odds.shape[1]
    whole, blocks = words // _BLOCK, (words + _BLOCK - 1) // _BLOCK
    ends = np.zeros(blocks + 1)
    for row in range(start, stop):
        line, total = odds[row], 0.0
        for index in range(whole):
            part = np.float32(0)
            for word in range(_BLOCK):
                part += line[index * _BLOCK + word]
            total += np.float64(part)
            ends[index + 1] = total
        for word in range(whole * _BLOCK, words):
            total += line[word]
        ends[-1] = total
        own, found = chances[starts[row] : starts[row + 1]], out[starts[row] : starts[row + 1]]
        left = blocks
        while left > 1:  # A binary search, by all the draws in step, so that none waits.
            half = left // 2
            for draw in range(len(own)):
                found[draw] += half * (ends[np.uintp(found[draw] + half)] <= own[draw] * total)
            left -= half
        for draw in range(len(own)):
            first = word = found[draw] * _BLOCK
            rest = own[draw] * total - ends[found[draw]]
            for passed in range(first, min(first + _BLOCK, words) - 1):
                rest -= line[np.uintp(passed)]
                word += rest >= 0
            while line[word] == 0 and word < words - 1:  # Rounding can overshoot.
                word += 1
            found[draw] = word


@kernel
def sum_of_active(
    indptr: Ints, words: Ints, states: Floats, table: Floats, out: Floats, start: int, stop: int
) -> None:
    """For each of several draws of sparse states, add `states @ table` at a matrix's entries."""
    for row in range(start, stop):
        own = words[indptr[row] : indptr[row + 1]]
        for unit in range(len(table)):
            for draw in range(len(states)):
                state = states[draw, row, unit]
                if state != 0:
                    totals = out[draw][indptr[row] : indptr[row + 1]]
                    for entry in range(len(own)):
                        totals[entry] += state * table[unit, np.uintp(own[entry])]


@kernel
def add_to_active(indptr: Ints, words: Ints, values: Floats, states: Floats, out: Floats) -> None:
    """`out += states.T @ csr`, for sparse states."""
    for unit in range(len(out)):
        for row in range(len(states)):
            state = states[row, unit]
            if state != 0:
                for entry in range(np.uintp(indptr[row]), np.uintp(indptr[row + 1])):
                    out[unit, np.uintp(words[entry])] += state * values[entry]

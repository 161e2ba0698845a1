"""The inner loops of training, compiled by Numba. Each works on a range of rows."""

import numpy as np
from numba import njit

from newsloom.arrays import Floats, Ints

kernel = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")


@kernel
def sparse_product(
    indptr: Ints, indices: Ints, data: Floats, dense: Floats, out: Floats, start: int, stop: int
) -> None:
    """Rows of `csr @ dense`."""
    for row in range(start, stop):
        total = out[row]
        total[:] = 0
        fours = indptr[row + 1] - (indptr[row + 1] - indptr[row]) % 4
        for entry in range(indptr[row], fours, 4):  # Four at once touch `total` a quarter as often.
            a, b, c, d = data[entry], data[entry + 1], data[entry + 2], data[entry + 3]
            w, x = dense[indices[entry]], dense[indices[entry + 1]]
            y, z = dense[indices[entry + 2]], dense[indices[entry + 3]]
            for column in range(len(total)):
                total[column] += a * w[column] + b * x[column] + c * y[column] + d * z[column]
        for entry in range(fours, indptr[row + 1]):
            value, source = data[entry], dense[indices[entry]]
            for column in range(len(total)):
                total[column] += value * source[column]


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


@kernel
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


@kernel
def climb_dense(
    weights: Floats,
    gradient: Floats,
    state: Floats,
    rule: tuple[float, float, float],
    start: int,
    stop: int,
) -> None:
    for row in range(start, stop):
        _climb_row(weights[row], gradient[row], state[row], *rule)


@kernel
def climb_sparse(
    weights: Floats,
    indptr: Ints,
    indices: Ints,
    data: Floats,
    signals: Floats,
    state: Floats,
    rule: tuple[float, float, float],
    first: int,
    stride: int,
) -> None:
    """Climb the gradient `csr @ signals` without storing it, and skip the rows that it misses."""
    gradient = np.empty((1, weights.shape[1]), weights.dtype)
    for row in range(first, len(weights), stride):
        if indptr[row] < indptr[row + 1]:
            sparse_product(indptr[row:], indices, data, signals, gradient, 0, 1)
            _climb_row(weights[row], gradient[0], state[row], *rule)


@kernel
def shrink_to_zero(weights: Floats, amounts: Floats) -> None:
    """Take each row's amount off its weights, and raise any below zero to it."""
    for row in range(len(weights)):
        line, amount = weights[row], amounts[row]
        for column in range(len(line)):
            line[column] = max(line[column] - amount, np.float32(0))


@kernel
def draw_words(odds: Floats, chances: Floats, out: Ints, start: int, stop: int) -> None:
    """For each row, turn uniform `chances` into words drawn in proportion to `odds`.

    Summing blocks first vectorises, where a running total over every word would not.
    """
    block = 32
    words = odds.shape[1]
    blocks = (words + block - 1) // block
    ends = np.empty(blocks)
    for row in range(start, stop):
        total = 0.0
        for index in range(blocks):
            part = np.float32(0)
            piece = odds[row, index * block : (index + 1) * block]
            for word in range(len(piece)):
                part += piece[word]
            total += float(part)
            ends[index] = total
        for draw in range(chances.shape[1]):
            target = chances[row, draw] * total
            index = min(np.searchsorted(ends, target, side="right"), blocks - 1)
            word = min((index + 1) * block, words) - 1
            reached = ends[index] - odds[row, word]
            while reached > target and word > index * block:
                word -= 1
                reached -= odds[row, word]
            out[row, draw] = word


@kernel
def sum_of_active(
    starts: Ints, units: Ints, states: Floats, rows: Ints, words: Ints, table: Floats
) -> Floats:
    """`(states @ table)[rows, words]`, for sparse states."""
    out = np.zeros(len(rows), table.dtype)
    for entry, row in enumerate(rows):
        for active in range(starts[row], starts[row + 1]):
            out[entry] += states[active] * table[units[active], words[entry]]
    return out


@kernel
def add_to_active(
    starts: Ints, units: Ints, states: Floats, rows: Ints, words: Ints, values: Floats, out: Floats
) -> None:
    """The transpose of `sum_of_active`: add each value to its word under its row's active units."""
    for entry, row in enumerate(rows):
        for active in range(starts[row], starts[row + 1]):
            out[units[active], words[entry]] += states[active] * values[entry]

"""Gradient ascent with a step size for each row of weights.

This is RMSProp with one running mean a row instead of one a weight. Rare words get steps as large
as common ones, as under Adam, but an update touches a third of the memory, and only the rows of
the words in the batch.
"""

from collections.abc import Sequence

import numpy as np

from newsloom.arrays import Floats, Sparse
from newsloom.models.compute import kernels
from newsloom.models.compute.algebra import Outer
from newsloom.models.compute.threads import share

_MEMORY = 0.99
_ENTRIES_A_STEP = 6  # A row's step takes as long as adding up so many entries of its gradient.


class Optimiser:
    """Moves `parameters` in place. In a vector, every element counts as a row."""

    def __init__(self, parameters: Sequence[Floats], decay: float = 0.0) -> None:
        self._rows = [each.reshape(len(each), -1) for each in parameters]
        self._decays = [decay if each.ndim == 2 else 0.0 for each in parameters]
        # A row's running mean, the weight of that mean's past, and its shrinking.
        self._states = [np.zeros((len(each), 3), np.float32) for each in parameters]

    def shrink(self, amounts: Floats) -> None:
        """From now on each row of the first parameter also falls by its amount times the rate.

        It stops at zero. This is done during each step, while the row is in the cache.
        """
        self._states[0][:, 2] = amounts

    def climb(self, gradients: Sequence[Floats | Outer], rate: float) -> None:
        for rows, gradient, state, decay in zip(
            self._rows, gradients, self._states, self._decays, strict=True
        ):
            rule = (float(rate), decay, _MEMORY)
            if not isinstance(gradient, Outer):
                whole = np.ascontiguousarray(gradient.reshape(rows.shape), rows.dtype)
                kernels.climb_dense(rows, whole, state, rule)
            elif isinstance(gradient.inputs, np.ndarray):
                _climb_outer(rows, gradient.inputs, gradient.signals, state, rule)
            else:
                _climb_sparse(rows, gradient.inputs.T.tocsr(), gradient.signals, state, rule)


def _climb_outer(
    rows: Floats, inputs: Floats, signals: Floats, state: Floats, rule: tuple[float, float, float]
) -> None:
    def part(start: int, stop: int) -> None:
        gradient = inputs[:, start:stop].T @ signals
        kernels.climb_dense(rows[start:stop], gradient, state[start:stop], rule)

    share(part, len(rows), cost=len(inputs) * rows.size / 4)


def _climb_sparse(
    rows: Floats, by_word: Sparse, signals: Floats, state: Floats, rule: tuple[float, float, float]
) -> None:
    """Common words come first, so the rows are shared out by their work and not by their number."""
    steps = _ENTRIES_A_STEP * (np.diff(by_word.indptr) > 0) + 1  # Any row may have to shrink.
    work = by_word.indptr + np.append(0, np.cumsum(steps))
    parts = (rows, by_word.indptr, by_word.indices, by_word.data, signals, state, rule)
    share(
        lambda a, b: kernels.climb_sparse(*parts, *np.searchsorted(work, (a, b))),
        int(work[-1]),
        cost=work[-1] * rows.shape[1],
    )

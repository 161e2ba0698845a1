"""A story's turning points: the days on which its words change most."""

from itertools import pairwise

import numpy as np

from newsloom.arrays import Ints, Sparse, membership

_MOST = 5
_FEWEST_ARTICLES = 3  # on each side of a turn
# A cut at random explains as much as one article scatters. A turn must explain this much more.
_BEYOND_CHANCE = 1.7
_MOST_STEPS = 400  # A longer story is cut into this many stretches of days.


def turning_points(words: Sparse, days: Ints) -> list[int]:
    """The rows at which a new phase starts, for articles in order of their days.

    The story is cut where the two sides' mean words differ most, and the pieces again, for as long
    as a cut explains more than chance would (binary segmentation).
    """
    day_of = np.unique(days, return_inverse=True)[1]
    step_of = day_of // -(-(day_of.max() + 1) // _MOST_STEPS)
    steps = membership(step_of) @ words
    before = np.append(0, np.cumsum(np.bincount(step_of)))
    products = np.pad((steps @ steps.T).toarray().cumsum(0, float).cumsum(1), ((1, 0), (1, 0)))

    def explained(start: int, stop: int) -> float:
        total = products[stop, stop] - 2 * products[start, stop] + products[start, start]
        return float(total / (before[stop] - before[start]))

    cuts = [0, len(before) - 1]
    scatter = (len(days) - explained(*cuts)) / max(len(days) - 1, 1)
    for _ in range(_MOST):
        gains = {
            cut: explained(start, cut) + explained(cut, stop) - explained(start, stop)
            for start, stop in pairwise(cuts)
            for cut in range(start + 1, stop)
            if min(before[cut] - before[start], before[stop] - before[cut]) >= _FEWEST_ARTICLES
        }
        if max(gains.values(), default=0) <= _BEYOND_CHANCE * scatter + 1e-4:
            break
        cuts = sorted([*cuts, max(gains, key=gains.__getitem__)])
    return [int(before[cut]) for cut in cuts[1:-1]]

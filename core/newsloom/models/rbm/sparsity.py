"""What makes an RBM's units readable: each is rarely on, and only ever raises words.

A unit starts as a small group of like articles, and CD-1 trains it from there. After each update
the weights shrink towards zero and stop at it, and each unit's bias is nudged so that it stays on
for its share of the articles. The paper has none of this.
"""

import numpy as np

from newsloom.arrays import Floats, Ints, Sparse
from newsloom.models.compute.algebra import product, sigmoid
from newsloom.models.rbm.rbm import RBM, Chain, RBMTrainer
from newsloom.models.training import annealed
from newsloom.models.weighting import column_means

WIDEST_SHARE = 0.4  # At a half, a unit is no longer sparse.
_BROADER = 2  # Each RBM's units are on for this many times the articles of those below.
_FEWEST_ON = 1.5  # units an article: in a narrow layer, fewer would leave many articles with none
# A seed group holds the core of a unit's articles: this part of its share, of at most so many.
_CORE, _MOST_ARTICLES = 0.75, 1000
_WORD_SEED, _UNIT_SEED = 0.15, 0.3  # the first weights' scale: a group's own articles just saturate
# A word starts with weight if its group uses it several times as much as the corpus does, and
# more than chance would give a rare word.
_TIMES_USUAL, _CHANCE_USE = 3, 0.03
_BIAS_ARTICLES, _BIAS_ROUNDS = 3000, 4
# The shrinking of a weight, as a share of the learning rate. A word's grows with the root of its
# frequency, or every unit would take up the commonest words.
_WORD_SHRINK, _UNIT_SHRINK = 0.4, 0.1
_NUDGE = 0.3  # of the gap to the share, an update. More would chase each batch's noise.
_LARGEST_EXCESS = 3  # One batch full of a unit's subject must not switch it off.


def share_of(sparsity: float, depth: int, units: int) -> float:
    """The share of the articles for which a unit of the RBM at `depth` is on."""
    return float(min(max(sparsity * _BROADER**depth, _FEWEST_ON / units), WIDEST_SHARE))


def group_size(share: float, articles: int) -> int:
    return min(max(round(_CORE * share * min(articles, _MOST_ARTICLES)), 2), articles)


def seed(rbm: RBM, data: Sparse | Floats, groups: Sparse) -> None:
    """Start each unit from the mean of its row of `groups`, on for `rbm.share` of the articles."""
    means = groups @ data
    means = means if isinstance(means, np.ndarray) else means.toarray()
    if rbm.length:
        usual = _TIMES_USUAL * column_means(data) + _CHANCE_USE
        rbm.weights[:] = _WORD_SEED * np.log1p(means / usual).T
    else:
        rbm.weights[:] = _UNIT_SEED * means.T
    if rbm.linear:
        return
    drive = product(data[:_BIAS_ARTICLES], rbm.weights) - rbm.visible_centre @ rbm.weights
    rbm.hidden_bias[:] = -np.quantile(drive, 1 - rbm.share, axis=0)
    for _ in range(_BIAS_ROUNDS):
        rbm.hidden_bias += np.log(rbm.share / sigmoid(drive.copy(), rbm.hidden_bias).mean(axis=0))


class SparseTrainer(RBMTrainer):
    """CD-1, with the weights kept few and positive, and the units kept to their share."""

    def __post_init__(self) -> None:
        super().__post_init__()
        use = column_means(self.data)
        by_word = _WORD_SHRINK * np.sqrt(use / use.mean())
        self._optimiser.shrink(by_word if self.rbm.length else np.full_like(use, _UNIT_SHRINK))

    def step(self, rows: Ints | None = None, gibbs_steps: int = 1) -> Chain:
        rbm, pace = self.rbm, annealed(1, self.done, self.steps)
        chain = super().step(rows, gibbs_steps)
        if not rbm.linear:
            excess = chain.hidden.mean(axis=0) / rbm.share - 1
            rbm.hidden_bias -= _NUDGE * pace * np.minimum(excess, _LARGEST_EXCESS)
        return chain

"""The two networks of a Helmholtz machine and their wake and sleep updates (Chang and Zhang).

Generation: each hidden unit j is on with its own probability. The units that are on add their odds
exp(w_ji) for word i, S_i, and each of the word's replicas is on with probability S_i / (1 + S_i)
(equation 4). Recognition: a sigmoid of the word counts (equation 3).

One thing is added to the paper: a background unit, always on, for the words that all topics share.
`reweighting.py` holds the other wake phase, which the defaults use.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import gammaln

from newsloom.arrays import Floats, Ints, Sparse
from newsloom.models.compute import kernels
from newsloom.models.compute.algebra import Outer, coin_flips, draw_words, product, sigmoid
from newsloom.models.compute.optimiser import Optimiser
from newsloom.models.compute.threads import matmul, share
from newsloom.models.weighting import row_sums, with_values

_LEAST_ODDS = 1e-12
_LEAST_PRIOR = 1e-3
# With every unit on, most words' odds stay below this, where a series is right to 1 part in 2,500.
_RARE_ODDS = 0.02
_BOUND_DRAWS = 4
# At full pace, a unit that is slow to find its words is dreamt of less and less, and dies.
_PRIOR_PACE = 0.03


@dataclass(frozen=True)
class Phase:
    """What one phase saw, a row for each article or dream."""

    counts: Sparse
    recognised: Floats  # q(z = 1 | counts)
    states: Floats  # z: drawn for the article when awake, and from the prior when asleep


@dataclass
class Networks:
    prior: Floats  # (units,) p(z = 1)
    odds: Floats  # (units + 1, words) exp of the generative weights; the background is last
    weights: Floats  # (words, units) recognition
    bias: Floats  # (units,) recognition
    replicas: int
    learns_background: bool = True  # if not, it is only a leak that keeps every word possible

    @property
    def recognition_parameters(self) -> list[Floats]:
        return [self.weights, self.bias]

    def recognise(self, counts: Sparse) -> Floats:
        """q(z = 1 | counts)."""
        return sigmoid(product(counts, self.weights), self.bias)

    def expected_counts(self, states: Floats) -> Floats:
        """The mean number of each word's replicas that these states switch on."""
        total = _with_background(states) @ self.odds
        return self.replicas * total / (1 + total)

    def dream(self, states: Floats, rng: np.random.Generator) -> Sparse:
        """Word counts drawn from the generative network, in time that goes with the words drawn.

        A replica hit by a Poisson(log(1 + S)) number of darts is hit at least once with probability
        S / (1 + S). So each active unit throws darts at the rate of its odds, and they are thinned.
        """
        on = _with_background(states)
        thrown = rng.poisson(on.T * (self.replicas * self._odds_sums()[:, None]))
        rows = np.repeat(np.tile(np.arange(len(on)), len(thrown)), thrown.ravel())
        words = draw_words(self.odds, thrown.sum(axis=1), rng)
        throwers = np.nonzero(thrown)
        starts = np.append(0, np.cumsum(thrown[throwers])).astype(np.int32)
        total = self._odds_at(starts, words, on[None, throwers[1]])[0]
        kept = rng.random(len(rows)) * total < np.log1p(total)
        cells = rows[kept] * self.odds.shape[1] + words[kept]
        hit = np.sort(cells * self.replicas + rng.integers(self.replicas, size=len(cells)))
        cells, counts = np.unique(
            hit[np.diff(hit, prepend=-1) > 0] // self.replicas, return_counts=True
        )
        shape = (len(on), self.odds.shape[1])
        starts = np.searchsorted(cells, np.arange(len(on) + 1) * shape[1])
        return sparse.csr_matrix((counts.astype(on.dtype), cells % shape[1], starts), shape=shape)

    def wake(self, counts: Sparse, rate: float, rng: np.random.Generator) -> Phase:
        """Recognise real articles, and make the generative network likelier to produce them."""
        recognised = self.recognise(counts)
        states = coin_flips(recognised, rng)
        self.learn_to_generate(counts, states, rate)
        return Phase(counts, recognised, states)

    def learn_to_generate(self, counts: Sparse, states: Floats, rate: float) -> None:
        """Climb log p(counts, states).

        The gradient for exp(w) is divided by each unit's exposure, which gives rare and common
        words alike a step of `rate` times the way to the batch's own best value.
        """
        usual = np.append(self.prior, 1) * len(states)
        steps = rate / (self.replicas * np.maximum(usual, _with_background(states).sum(axis=0)))
        steps[-1] *= self.learns_background
        factors = self.generative_gradient(counts, states, steps)
        factors += 1
        self.odds *= factors
        np.maximum(self.odds, _LEAST_ODDS, out=self.odds)
        self.prior += _PRIOR_PACE * rate * (states.mean(axis=0) - self.prior)
        np.clip(self.prior, _LEAST_PRIOR, 1 - _LEAST_PRIOR, out=self.prior)

    def sleep(
        self, dreams: int, optimiser: Optimiser, rate: float, rng: np.random.Generator
    ) -> Phase:
        """Dream articles, and make the recognition network likelier to name their true causes."""
        states = coin_flips(np.tile(self.prior, (dreams, 1)), rng)
        counts = self.dream(states, rng)
        phase = Phase(counts, self.recognise(counts), states)
        optimiser.climb(self.recognition_gradient(phase), rate)
        return phase

    def generative_gradient(
        self, counts: Sparse, states: Floats, steps: Floats | float = 1.0
    ) -> Floats:
        """d log p(counts | states) / d odds, over the batch, times each unit's step.

        It is z n / S, which is sparse, less the exposure z replicas / (1 + S). That covers every
        word, but depends on the state alone, and a batch holds few distinct states.
        """
        on = _with_background(states)
        distinct, _, repeats = _distinct(on)
        weighted = (distinct * steps * (self.replicas * repeats)[:, None]).T.astype(on.dtype)
        # For a rare word 1 / (1 + S) is 1 - S, which can be summed over the states first.
        gradient = matmul(weighted @ distinct, self.odds)
        gradient -= weighted.sum(axis=1, keepdims=True)
        common = self._common_words()
        gradient[:, common] = weighted @ (-1 / (1 + distinct @ self.odds[:, common]))
        shares = counts.data / self._odds_at(counts.indptr, counts.indices, on[None])[0]
        stepped = (on * steps).astype(on.dtype)
        kernels.add_to_active(counts.indptr, counts.indices, shares, stepped, gradient)
        return gradient

    @staticmethod
    def recognition_gradient(phase: Phase) -> tuple[Outer, Floats]:
        """d log q(states | counts), a mean over the rows: the delta rule."""
        errors = (phase.states - phase.recognised) / len(phase.states)
        return Outer(phase.counts, errors), errors.sum(axis=0)

    def log_likelihood(self, counts: Sparse, states: Floats) -> Floats:
        """log p(counts | states), for each row. `states` may be (draws, rows, units)."""
        n = counts.data
        orders = gammaln(self.replicas + 1) - gammaln(n + 1) - gammaln(self.replicas - n + 1)
        return np.asarray(self.log_fit(counts, states) + row_sums(with_values(counts, orders)))

    def log_fit(self, counts: Sparse, states: Floats) -> Floats:
        """The part of `log_likelihood` that depends on the states."""
        on = _with_background(states.reshape(-1, states.shape[-1]))
        draws = on.reshape(-1, counts.shape[0], on.shape[1])
        odds = self._odds_at(counts.indptr, counts.indices, draws)
        entries = np.arange(counts.nnz, dtype=counts.indices.dtype)
        by_entry = sparse.csr_matrix(
            (counts.data, entries, counts.indptr), (len(draws[0]), counts.nnz)
        )
        present = np.concatenate([by_entry @ own for own in np.log(odds, out=odds)])
        distinct, which, _ = _distinct(on)
        # For a rare word log(1 + S) is S - S^2 / 2, which can be summed over the words first.
        common = self.odds[:, self._common_words()]
        sums = self._odds_sums() - common.sum(axis=1)
        products = self.odds @ self.odds.T - common @ common.T
        absent = np.log1p(distinct @ common).sum(axis=1)
        absent += ((sums - distinct @ products / 2) * distinct).sum(axis=1)
        return np.asarray(present - self.replicas * absent[which]).reshape(states.shape[:-1])

    def _common_words(self) -> Ints:
        return np.flatnonzero(np.ones(len(self.odds), self.odds.dtype) @ self.odds > _RARE_ODDS)

    def _odds_sums(self) -> Floats:
        """Each unit's. A product is several times as fast as `sum`."""
        return np.asarray(self.odds @ np.ones(self.odds.shape[1], self.odds.dtype))

    def free_energy(self, counts: Sparse, rng: np.random.Generator, draws: int = 1) -> Floats:
        """An estimate, for each row, of the upper bound on -log p(counts) (equation 2)."""
        q = np.clip(self.recognise(counts), 1e-6, 1 - 1e-6)
        divergence = q * np.log(q / self.prior) + (1 - q) * np.log((1 - q) / (1 - self.prior))
        states = coin_flips(np.tile(q, (draws, 1, 1)), rng)
        return np.asarray(divergence.sum(axis=1) - self.log_likelihood(counts, states).mean(axis=0))

    def bound(self, counts: Sparse) -> float:
        """The free energy in nats a word, always from the same draws, to be comparable."""
        energy = self.free_energy(counts, np.random.default_rng(0), _BOUND_DRAWS)
        return float(energy.sum() / counts.sum())

    def reconstruction_error(self, counts: Sparse) -> float:
        """Cross-entropy, in nats a word, of articles under the words of their recognised units."""
        on = _with_background(self.recognise(counts))
        totals = np.repeat(on @ self._odds_sums(), np.diff(counts.indptr))
        chances = self._odds_at(counts.indptr, counts.indices, on[None])[0] / totals
        return float(-counts.data @ np.log(chances) / row_sums(counts).sum())

    def _odds_at(self, starts: Ints, words: Ints, on: Floats) -> Floats:
        """S for each draw of (draws, rows, units) states, at each row's words."""
        out = np.zeros((len(on), len(words)), self.odds.dtype)
        share(
            lambda a, b: kernels.sum_of_active(starts, words, on, self.odds, out, a, b),
            on.shape[1],
            cost=10 * out.size,
        )
        return out


def _with_background(states: Floats) -> Floats:
    return np.column_stack([states, np.ones(len(states), states.dtype)])


def _distinct(on: Floats) -> tuple[Floats, Ints, Ints]:
    """The distinct rows of binary states, which of them each row is, and how often each occurs."""
    packed = np.packbits(on > 0, axis=1)
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    _, first, which, repeats = np.unique(keys, True, True, True)
    return on[first], which, repeats

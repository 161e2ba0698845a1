"""One restricted Boltzmann machine and its CD-1 update, as in Yanagimoto's Figure 3.

With visible units v and hidden units h, the energy is

    E(v, h) = -b.v - c.h - (v - visible_centre) W (h - hidden_centre)

plus h.h / 2 where the hidden units are linear. Centring leaves the family of distributions as it
is, but makes the gradient far better conditioned. Softmax visible units (Salakhutdinov and
Hinton's replicated softmax) hold `length` words, and are not centred, so that they stay sparse.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_matrix, csr_matrix, issparse, vstack

from newsloom.arrays import Floats, Ints, Sparse
from newsloom.models.compute import kernels
from newsloom.models.compute.algebra import (
    Outer,
    coin_flips,
    draw_words,
    ones_at,
    product,
    product_by_transpose,
    sigmoid,
    softmax,
    sparse_coin_flips,
)
from newsloom.models.compute.optimiser import Optimiser
from newsloom.models.compute.threads import matmul
from newsloom.models.training import annealed, batches
from newsloom.models.weighting import column_means

_FEW_ON = 0.1  # Up to this share, adding up the units that are on beats a dense product.


@dataclass(frozen=True)
class Chain:
    """One pass through the loop of Figure 3, a row an article."""

    data: Sparse | Floats  # x
    hidden: Floats  # mu = E[h | x]
    states: Floats  # h ~ p(h | x)
    expected: Floats  # p(x | h)
    reconstruction: Sparse | Floats  # x' ~ p(x | h)
    hidden_again: Floats  # mu' = E[h | x']


@dataclass
class RBM:
    weights: Floats  # (visible, hidden)
    visible_bias: Floats
    hidden_bias: Floats
    visible_centre: Floats
    length: int = 0  # words in a softmax visible layer; 0 for binary visible units
    linear: bool = False  # Gaussian hidden units in place of binary ones
    # The data are a lower RBM's probabilities, so the reconstruction is left as probabilities too.
    mean_field: bool = False
    share: float = 0.5  # of the articles, for which a binary hidden unit is meant to be on

    @classmethod
    def untrained(
        cls,
        data: Sparse | Floats,
        units: int,
        rng: np.random.Generator,
        length: int = 0,
        linear: bool = False,
        mean_field: bool = False,
    ) -> "RBM":
        """Small random weights, and visible biases that already give the data's means."""
        mean = column_means(data)
        if length:
            bias, centre = np.log(mean + 0.01 * mean.mean()), np.zeros_like(mean)
        else:
            on = np.clip(mean, 1e-4, 1 - 1e-4)
            bias, centre = np.log(on / (1 - on)), mean
        weights = rng.random((len(mean), units), np.float32)
        weights -= 0.5
        weights *= 0.035  # a standard deviation of 0.01
        return cls(weights, bias, np.zeros(units, np.float32), centre, length, linear, mean_field)

    @property
    def parameters(self) -> list[Floats]:
        return [self.weights, self.visible_bias, self.hidden_bias]

    @property
    def hidden_centre(self) -> float:
        return 0.0 if self.linear else self.share

    @property
    def sparse(self) -> bool:
        return self.share < 0.5

    def hidden_means(self, visible: Sparse | Floats) -> Floats:
        """E[h | v]."""
        drive, bias = product(visible, self.weights), self.hidden_bias
        if not self.length:  # The centre goes into the bias, so that sparse inputs stay sparse.
            bias = bias - self.visible_centre @ self.weights
        return drive + bias if self.linear else sigmoid(drive, bias)

    def sample_hidden(self, means: Floats, rng: np.random.Generator) -> Floats:
        if self.linear:
            return means + rng.standard_normal(means.shape, np.float32)
        return coin_flips(means, rng)

    def visible_probabilities(self, hidden: Sparse | Floats) -> Floats:
        """p(v | h): each binary unit's chance of being on, or one distribution over the words."""
        if isinstance(hidden, np.ndarray):
            drive = matmul(hidden - self.hidden_centre, self.weights.T)
            drive += self.visible_bias
        else:
            drive = product_by_transpose(hidden, self.share, self.weights, self.visible_bias)
        return softmax(drive) if self.length else sigmoid(drive, np.zeros_like(self.visible_bias))

    def sample_visible(
        self, probabilities: Floats, rng: np.random.Generator, as_sparse: bool = True
    ) -> Sparse | Floats:
        if not self.length:
            return (sparse_coin_flips if as_sparse else coin_flips)(probabilities, rng)
        rows = len(probabilities)
        words = draw_words(probabilities, np.full(rows, self.length), rng)
        ones = np.ones(words.size, probabilities.dtype)
        starts = np.arange(rows + 1, dtype=np.int32) * self.length
        return csr_matrix((ones, words, starts), shape=probabilities.shape)

    def chain(self, data: Sparse | Floats, rng: np.random.Generator, gibbs_steps: int = 1) -> Chain:
        """Go up, down and up again. With more Gibbs steps, the last reconstruction is kept."""
        hidden = hidden_again = self.hidden_means(data)
        for _ in range(gibbs_steps):
            states = self.sample_hidden(hidden_again, rng)
            few_on = self.hidden_centre and self.share <= _FEW_ON
            expected = self.visible_probabilities(
                ones_at(states > 0, states.dtype) if few_on else states
            )
            reconstruction: Sparse | Floats = expected
            if not self.mean_field:
                reconstruction = self.sample_visible(expected, rng, issparse(data))
            hidden_again = self.hidden_means(reconstruction)
        return Chain(data, hidden, states, expected, reconstruction, hidden_again)

    def gradient(self, chain: Chain) -> tuple[Outer, Floats, Floats]:
        """x mu - x' mu', as a mean over the batch, for each of `parameters`."""
        size, centre = len(chain.hidden), np.full_like(self.hidden_bias, self.hidden_centre)
        hidden = kernels.signed_rows(chain.hidden, chain.hidden_again, centre, 1 / size, -1)
        signs = np.repeat(np.array([1, -1], hidden.dtype) / size, size)
        hidden_sum = np.ones_like(signs) @ hidden
        if not issparse(chain.data):
            centred = kernels.signed_rows(
                chain.data, chain.reconstruction, self.visible_centre, 1.0, 1
            )
            return Outer(centred, hidden), signs @ centred, hidden_sum
        parts = [chain.data, chain.reconstruction]
        if not self.length:
            # The centre is the same for every article, so one more row subtracts it from them all.
            parts.append(csr_matrix(-self.visible_centre))
            hidden, signs = np.vstack([hidden, hidden_sum]), np.pad(signs, (0, 1))
        words = vstack(parts, format="csr")
        return Outer(words, hidden), signs @ words, hidden_sum

    def reconstruction_error(self, data: Sparse | Floats) -> float:
        """Cross-entropy of the data under its mean-field reconstruction, in nats a word or unit."""
        expected = self.visible_probabilities(self.hidden_means(data))
        if self.length:
            words = coo_matrix(data)
            return float(-words.data @ np.log(expected[words.row, words.col]) / words.data.sum())
        on, target = np.clip(expected, 1e-6, 1 - 1e-6), _dense(data)
        return float(-np.mean(target * np.log(on) + (1 - target) * np.log(1 - on)))


def _dense(batch: Sparse | Floats) -> Floats:
    return batch if isinstance(batch, np.ndarray) else np.asarray(batch.toarray())


@dataclass(eq=False)
class RBMTrainer:
    """Feeds an RBM its batches. Training is `step()`, over and over."""

    rbm: RBM
    data: Sparse | Floats
    batch_size: int
    rate: float
    steps: int | None  # over which the rate falls to zero; None keeps it constant
    rng: np.random.Generator

    def __post_init__(self) -> None:
        self.done = 0
        self._batches = batches(self.data.shape[0], self.batch_size, self.rng)
        self._optimiser = Optimiser(self.rbm.parameters, decay=0.05)

    def step(self, rows: Ints | None = None, gibbs_steps: int = 1) -> Chain:
        """One contrastive-divergence update, on the next batch or on these rows."""
        batch = self.data[next(self._batches) if rows is None else rows]
        chain = self.rbm.chain(batch, self.rng, gibbs_steps)
        self._optimiser.climb(self.rbm.gradient(chain), annealed(self.rate, self.done, self.steps))
        self.done += 1
        return chain

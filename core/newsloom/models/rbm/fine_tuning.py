"""Fine-tune the unrolled stack, without labels, so that articles with shared words get close codes.

Each article is paired with one of its TF-IDF or LSA neighbours, about half of the words of both are
dropped, and the network must find the partner among the rest of the batch by cosine (the NT-Xent
loss). With half of its words gone, an article can be placed only by what those words imply.
"""

from collections.abc import Sequence

import numpy as np

from newsloom.arrays import Floats, Ints, Sparse
from newsloom.models.compute.algebra import Outer, softmax
from newsloom.models.compute.optimiser import Optimiser
from newsloom.models.compute.threads import matmul
from newsloom.models.lsa import lsa
from newsloom.models.neighbours import dense_neighbours, or_self, sparse_neighbours
from newsloom.models.rbm.network import Layer
from newsloom.models.training import annealed, batches
from newsloom.models.weighting import row_sums, with_values

_PAIRS = 128
_TEMPERATURE = 0.35
_DROPPED = 0.55
_RATE = 0.0022


def contrastive_loss(codes: Floats) -> tuple[float, Floats]:
    """The loss, where the second half of the rows partners the first, and its downhill gradient."""
    rows = np.arange(len(codes))
    partners = np.roll(rows, len(codes) // 2)
    lengths = np.linalg.norm(codes, axis=1, keepdims=True) + 1e-12
    units = codes / lengths
    logits = units @ units.T / _TEMPERATURE
    logits[rows, rows] = -np.inf
    chances = softmax(logits)
    loss = -np.log(chances[rows, partners]).mean()
    chances[rows, partners] -= 1
    pull = (chances + chances.T) @ units / (-_TEMPERATURE * len(codes))
    return float(loss), (pull - units * (pull * units).sum(axis=1, keepdims=True)) / lengths


def backpropagate(layers: Sequence[Layer], inputs: Sparse) -> tuple[float, list[Outer | Floats]]:
    """The loss, and its downhill gradient for each layer's weights and bias."""
    signals: list[Sparse | Floats] = [inputs]
    for layer in layers:
        signals.append(layer(signals[-1]))
    loss, error = contrastive_loss(signals[-1])
    gradients: list[Outer | Floats] = []
    for depth, layer in reversed(list(enumerate(layers))):
        if not layer.linear:
            on = signals[depth + 1] + layer.centre
            error = error * on * (1 - on)
        gradients[:0] = [Outer(signals[depth], error), error.sum(axis=0)]
        if depth:
            error = matmul(error, layer.weights.T)
    return loss, gradients


def likely_partners(vectors: Sparse, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """Each article's possible partners, and the chance of each column. Nearer ones are likelier."""
    most = max(1, vectors.shape[0] // 8)
    by_words = sparse_neighbours(vectors, min(8, most))[0]
    by_lsa = dense_neighbours(lsa(vectors, 100, rng), min(20, most))[0]
    near, far = 0.6 ** np.arange(by_words.shape[1]), 0.87 ** np.arange(by_lsa.shape[1])
    chances = np.concatenate([0.65 * near / near.sum(), 0.35 * far / far.sum()])
    return or_self(np.hstack([by_words, by_lsa])), chances


class FineTuner:
    def __init__(
        self,
        layers: Sequence[Layer],
        inputs: Sparse,
        vectors: Sparse,
        steps: int,
        rng: np.random.Generator,
    ) -> None:
        """`inputs` are the articles as the network takes them, and `vectors` their TF-IDF."""
        self._layers, self._inputs, self._steps, self._rng = layers, inputs, steps, rng
        self._partners, self._chances = likely_partners(vectors, rng)
        self._batches = batches(inputs.shape[0], _PAIRS, rng)
        self._optimiser = Optimiser([each for own in layers for each in (own.weights, own.bias)])
        self._probe = self._draw_pairs()
        self.done = 0

    def _draw_pairs(self) -> Sparse:
        rows = next(self._batches)
        columns = self._rng.choice(len(self._chances), len(rows), p=self._chances)
        whole = self._inputs[np.concatenate([rows, self._partners[rows, columns]])]
        kept = self._rng.random(whole.nnz, np.float32) > _DROPPED
        lengths = np.diff(whole.indptr)
        kept[whole.indptr[:-1] + self._rng.integers(lengths)] = True  # at least one word
        part = with_values(whole, whole.data * kept)
        part.data *= np.repeat(row_sums(whole) / row_sums(part), lengths)
        part.eliminate_zeros()
        return part

    def step(self) -> None:
        _, gradients = backpropagate(self._layers, self._draw_pairs())
        self._optimiser.climb(gradients, annealed(_RATE, self.done, self._steps))
        self.done += 1

    def loss(self) -> float:
        """The loss on one fixed batch, so that the curve shows learning and not the batches."""
        return backpropagate(self._layers, self._probe)[0]


def varimax(codes: Floats, rounds: int = 30) -> Floats:
    """A rotation after which each unit is large for few articles, and mostly at its high end."""
    turn = np.eye(codes.shape[1], dtype=codes.dtype)
    for _ in range(rounds):
        turned = codes @ turn
        squares = turned * turned
        left, _, right = np.linalg.svd(codes.T @ (turned * (squares - squares.mean(axis=0))))
        turn = left @ right
    turned = codes @ turn
    turn *= np.where((turned**3).sum(axis=0) < 0, -1, 1).astype(turn.dtype)
    return turn[:, np.argsort(-turned.var(axis=0), kind="stable")]

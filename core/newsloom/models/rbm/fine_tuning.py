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
from newsloom.models.rbm.network import Layer, StackedNetwork, forward
from newsloom.models.training import annealed, batches
from newsloom.models.weighting import row_sums

_PAIRS = 128
_DROPPED = 0.55
_MOST_KEPT = 100  # words, on average: a long article loses more
_RATE = 0.0022
# A small corpus's neighbours are less sure and soon learned by heart, so it is trained more gently.
# Each pair below is for these two numbers of articles, and in between the values are interpolated.
_ARTICLES = (500, 2000)
_TEMPERATURES = (0.35, 0.25)  # Higher merges neighbouring subjects; lower splits one by wording.
_WORDS_RATES = (0.0006, 0.0014)  # for the first layer and the shortcut, which hold the detail


def contrastive_loss(codes: Floats, temperature: float) -> tuple[float, Floats]:
    """The loss, where the second half of the rows partners the first, and its downhill gradient."""
    rows = np.arange(len(codes))
    partners = np.roll(rows, len(codes) // 2)
    lengths = np.linalg.norm(codes, axis=1, keepdims=True) + 1e-12
    units = codes / lengths
    logits = units @ units.T / temperature
    logits[rows, rows] = -np.inf
    chances = softmax(logits)
    loss = -np.log(chances[rows, partners]).mean()
    chances[rows, partners] -= 1
    pull = (chances + chances.T) @ units / (-temperature * len(codes))
    return float(loss), (pull - units * (pull * units).sum(axis=1, keepdims=True)) / lengths


def backpropagate(
    layers: Sequence[Layer], shortcut: Floats | None, inputs: Sparse, temperature: float
) -> tuple[float, list[Outer | Floats]]:
    """The loss, and its downhill gradient for any shortcut, then each layer's weights and bias."""
    outputs = forward(layers, shortcut, inputs)
    loss, at_code = contrastive_loss(outputs[-1], temperature)
    error, gradients = at_code, list[Outer | Floats]()
    for depth, layer in reversed(list(enumerate(layers))):
        if not depth and shortcut is not None:
            error = error + matmul(at_code, shortcut.T)
        if not layer.linear:
            on = outputs[depth] + layer.centre
            error = error * on * (1 - on)
        gradients[:0] = [Outer(outputs[depth - 1] if depth else inputs, error), error.sum(axis=0)]
        if depth:
            error = matmul(error, layer.weights.T)
    return loss, gradients if shortcut is None else [Outer(outputs[0], at_code), *gradients]


class FineTuner:
    def __init__(
        self,
        model: StackedNetwork,
        counts: Sparse,
        partners: tuple[Ints, Floats],
        steps: int,
        rng: np.random.Generator,
    ) -> None:
        """`partners` are each article's possible partners, and the chance of each column."""
        self._model, self._inputs, self._steps, self._rng = model, model.inputs(counts), steps, rng
        self._partners, self._chances = partners
        self._batches = batches(counts.shape[0], _PAIRS, rng)
        self._temperature = float(np.interp(counts.shape[0], _ARTICLES, _TEMPERATURES))
        self._words_rate = float(np.interp(counts.shape[0], _ARTICLES, _WORDS_RATES))
        first, *upper = ([layer.weights, layer.bias] for layer in model.layers)
        first = first if model.shortcut is None else [model.shortcut, *first]
        self._lower, self._lower_parts = Optimiser(first), len(first)
        self._upper = Optimiser([each for own in upper for each in own])
        self._probe = self._draw_pairs()
        self.done = 0

    def _draw_pairs(self) -> Sparse:
        rows = next(self._batches)
        columns = self._rng.choice(len(self._chances), len(rows), p=self._chances)
        whole = self._inputs[np.concatenate([rows, self._partners[rows, columns]])]
        lengths = np.diff(whole.indptr)
        chances = np.minimum(1 - _DROPPED, _MOST_KEPT / lengths).astype(np.float32)
        kept = self._rng.random(whole.nnz, np.float32) < np.repeat(chances, lengths)
        kept[whole.indptr[:-1] + self._rng.integers(lengths)] = True  # at least one word
        places = np.flatnonzero(kept)
        starts = np.searchsorted(places, whole.indptr).astype(whole.indptr.dtype)
        part = Sparse((whole.data.take(places), whole.indices.take(places), starts), whole.shape)
        part.data *= np.repeat(row_sums(whole) / row_sums(part), np.diff(starts))
        return part

    def step(self) -> None:
        layers, shortcut = self._model.layers, self._model.shortcut
        _, gradients = backpropagate(layers, shortcut, self._draw_pairs(), self._temperature)
        pace = annealed(1, self.done, self._steps)
        self._lower.climb(gradients[: self._lower_parts], pace * self._words_rate)
        self._upper.climb(gradients[self._lower_parts :], pace * _RATE)
        self.done += 1

    def loss(self) -> float:
        """The loss on one fixed batch, so that the curve shows learning and not the batches."""
        codes = forward(self._model.layers, self._model.shortcut, self._probe)[-1]
        return contrastive_loss(codes, self._temperature)[0]


def varimax(codes: Floats, rounds: int = 30) -> Floats:
    """A rotation after which each unit is large for few articles, and mostly at its high end."""
    turn = np.eye(codes.shape[1], dtype=codes.dtype)
    for _ in range(rounds):
        turned = codes @ turn
        squares = turned * turned
        left, _, right = np.linalg.svd(codes.T @ (turned * (squares - squares.mean(axis=0))))
        turn = left @ right
    turned = codes @ turn
    turn *= np.where((turned * turned * turned).sum(axis=0) < 0, -1, 1).astype(turn.dtype)
    return turn[:, np.argsort(-turned.var(axis=0), kind="stable")]

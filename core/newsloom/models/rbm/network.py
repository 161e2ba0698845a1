"""A trained stack: the RBMs as CD-1 left them, and the feed-forward network made from them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from newsloom.arrays import Floats, Ints, Sparse, stored_fields, unit_rows
from newsloom.models.blocks import by_rows, stacked
from newsloom.models.compute.algebra import product, sigmoid
from newsloom.models.compute.threads import own_threads
from newsloom.models.rbm.rbm import RBM
from newsloom.models.weighting import has_words, presence, tfidf, to_length

# Every article is scaled to this many words, and a reconstruction draws as many.
LENGTH = 100


@dataclass
class Layer:
    """`sigmoid(inputs @ weights + bias) - centre`, or the same without the sigmoid."""

    weights: Floats
    bias: Floats
    centre: Floats
    linear: bool

    def __call__(self, inputs: Sparse | Floats) -> Floats:
        drive = product(inputs, self.weights)
        out = drive + self.bias if self.linear else sigmoid(drive, self.bias)
        out -= self.centre
        return out


def forward(layers: Sequence[Layer], shortcut: Floats | None, inputs: Sparse) -> list[Floats]:
    """Each layer's output. The last has the first's added to it, through `shortcut`."""
    signals = [layers[0](inputs)]
    for layer in layers[1:]:
        signals.append(layer(signals[-1]))
    if shortcut is not None:
        signals[-1] += product(signals[0], shortcut)
    return signals


@dataclass
class Blend:
    """The code as a weighted sum of the network's output and the article's own words."""

    from_network: Floats  # (code, code)
    from_words: Floats  # (words, code)
    centre: Floats
    word_weights: Floats
    emphasis: float

    def __call__(self, outputs: Floats, counts: Sparse) -> Floats:
        words = product(tfidf(counts, self.word_weights, self.emphasis), self.from_words)
        return product(unit_rows(outputs), self.from_network) + words - self.centre


@dataclass
class StackedNetwork:
    word_weights: Floats  # (words,)
    binary: bool  # the paper's units: a word is present or absent, and every layer is binary
    rbm_words: Ints  # the columns that the first RBM sees
    rbms: list[RBM]
    layers: list[Layer]
    emphasis: float = 1  # on the words that an article repeats; see `tfidf`
    shortcut: Floats | None = None  # (first layer, code)
    blend: Blend | None = None

    def inputs(self, counts: Sparse) -> Sparse:
        """Counts as the first layer takes them."""
        if self.binary:
            return presence(counts)
        return to_length(tfidf(counts, self.word_weights, self.emphasis), LENGTH)

    def rbm_inputs(self, counts: Sparse) -> Sparse:
        """The same for the first RBM, which sees the most informative words only."""

        def seen(block: Sparse) -> Sparse:
            inputs = self.inputs(block)[:, self.rbm_words]
            return inputs if self.binary else to_length(inputs, LENGTH)

        return stacked(seen, counts)

    def encode(self, counts: Sparse) -> Floats:
        """Each article's code; zero for one with no known words."""

        def encoded(block: Sparse) -> Floats:
            codes = forward(self.layers, self.shortcut, self.inputs(block))[-1]
            codes = self.blend(codes, block) if self.blend else codes
            codes[~has_words(block)] = 0
            return codes.astype(np.float32, copy=False)

        with own_threads():
            return by_rows(encoded, counts)

    def turn(self, rotation: Floats) -> None:
        """Rotate a linear code's axes, which changes no cosine."""
        top = self.layers[-1]
        last: list[Floats | None]
        if blend := self.blend:
            last = [blend.from_network, blend.from_words, blend.centre]
        else:
            last = [top.weights, top.bias, top.centre, self.shortcut]
        for values in last:
            if values is not None:
                values[:] = values @ rotation

    def rbm_means(
        self, counts: Sparse, depth: int, units: slice = slice(None), log_odds: bool = False
    ) -> Floats:
        """E[h | article] or its log-odds, for units of the RBM at `depth` (0 is the first)."""
        top = replace(self.rbms[depth], linear=True) if log_odds else self.rbms[depth]
        top = replace(top, weights=top.weights[:, units].copy(), hidden_bias=top.hidden_bias[units])

        def passed_up(block: Sparse) -> Floats:
            means = self.rbm_inputs(block)
            for rbm in (*self.rbms[:depth], top):
                means = rbm.hidden_means(means)
            return np.asarray(means)

        return by_rows(passed_up, counts)

    def generate(self, hidden: Floats, depth: int) -> Floats:
        """Pass states of the RBM at `depth` down to a distribution over all the words."""
        for rbm in self.rbms[depth::-1]:
            hidden = rbm.visible_probabilities(hidden)
        words = np.zeros((len(hidden), len(self.word_weights)), np.float32)
        words[:, self.rbm_words] = hidden / hidden.sum(axis=1, keepdims=True)
        return words

    def generate_alone(self, units: Ints, states: Floats, resting: Floats, depth: int) -> Floats:
        """The same for each of `units` in turn: it is at its state, and the others rest."""
        return self.generate(
            np.where(np.arange(len(resting)) == units[:, None], states, resting), depth
        )

    def to_arrays(self) -> dict[str, Any]:
        names = ("word_weights", "binary", "rbm_words", "emphasis", "shortcut")
        arrays = {name: value for name in names if (value := getattr(self, name)) is not None}
        if self.blend:
            arrays |= {f"blend.{name}": value for name, value in vars(self.blend).items()}
        for depth, (rbm, layer) in enumerate(zip(self.rbms, self.layers, strict=True)):
            arrays |= {f"rbm{depth}.{name}": value for name, value in vars(rbm).items()}
            arrays |= {f"layer{depth}.{name}": value for name, value in vars(layer).items()}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> "StackedNetwork":
        depths = range(sum(name.endswith(".hidden_bias") for name in arrays))
        blend = stored_fields(arrays, "blend.")
        return cls(
            arrays["word_weights"],
            bool(arrays["binary"]),
            arrays["rbm_words"],
            [RBM(**stored_fields(arrays, f"rbm{depth}.")) for depth in depths],
            [Layer(**stored_fields(arrays, f"layer{depth}.")) for depth in depths],
            float(arrays.get("emphasis", 1)),
            arrays.get("shortcut"),
            Blend(**blend) if blend else None,
        )

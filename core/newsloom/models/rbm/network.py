"""A trained stack: the RBMs as CD-1 left them, and the feed-forward network made from them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from newsloom.arrays import Floats, Ints, Sparse, stored_fields
from newsloom.models.compute.algebra import product, sigmoid
from newsloom.models.rbm.rbm import RBM
from newsloom.models.weighting import has_words, presence, tfidf, to_length

# Every article is scaled to this many words, and a reconstruction draws as many.
LENGTH = 100
_CHUNK = 4096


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


@dataclass
class StackedNetwork:
    word_weights: Floats  # (words,)
    binary: bool  # the paper's units: a word is present or absent, and every layer is binary
    rbm_words: Ints  # the columns that the first RBM sees
    rbms: list[RBM]
    layers: list[Layer]

    def inputs(self, counts: Sparse) -> Sparse:
        """Counts as the first layer takes them."""
        if self.binary:
            return presence(counts)
        return to_length(tfidf(counts, self.word_weights), LENGTH)

    def rbm_inputs(self, counts: Sparse) -> Sparse:
        """The same for the first RBM, which sees the most informative words only."""
        inputs = self.inputs(counts)[:, self.rbm_words]
        return inputs if self.binary else to_length(inputs, LENGTH)

    def encode(self, counts: Sparse) -> Floats:
        """Each article's code; zero for one with no known words."""
        codes = np.empty((counts.shape[0], len(self.layers[-1].bias)), np.float32)
        for start in range(0, len(codes), _CHUNK):
            signal: Sparse | Floats = self.inputs(counts[start : start + _CHUNK])
            for layer in self.layers:
                signal = layer(signal)
            codes[start : start + _CHUNK] = signal
        codes[~has_words(counts)] = 0
        return codes

    def rbm_means(self, counts: Sparse, depth: int, units: slice = slice(None)) -> Floats:
        """E[h | article] for some units of the RBM at `depth` (0 is the first)."""
        top = self.rbms[depth]
        top = replace(top, weights=top.weights[:, units].copy(), hidden_bias=top.hidden_bias[units])
        parts = []
        for start in range(0, max(counts.shape[0], 1), _CHUNK):
            means: Sparse | Floats = self.rbm_inputs(counts[start : start + _CHUNK])
            for rbm in (*self.rbms[:depth], top):
                means = rbm.hidden_means(means)
            parts.append(means)
        return np.vstack(parts)

    def generate(self, hidden: Floats, depth: int) -> Floats:
        """Pass states of the RBM at `depth` down to a distribution over all the words."""
        for rbm in self.rbms[depth::-1]:
            hidden = rbm.visible_probabilities(hidden)
        words = np.zeros((len(hidden), len(self.word_weights)), np.float32)
        words[:, self.rbm_words] = hidden / hidden.sum(axis=1, keepdims=True)
        return words

    def to_arrays(self) -> dict[str, Any]:
        arrays = {name: getattr(self, name) for name in ("word_weights", "binary", "rbm_words")}
        for depth, (rbm, layer) in enumerate(zip(self.rbms, self.layers, strict=True)):
            arrays |= {f"rbm{depth}.{name}": value for name, value in vars(rbm).items()}
            arrays |= {f"layer{depth}.{name}": value for name, value in vars(layer).items()}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> "StackedNetwork":
        depths = range(sum(name.endswith(".centre") for name in arrays))
        return cls(
            arrays["word_weights"],
            bool(arrays["binary"]),
            arrays["rbm_words"],
            [RBM(**stored_fields(arrays, f"rbm{depth}.")) for depth in depths],
            [Layer(**stored_fields(arrays, f"layer{depth}.")) for depth in depths],
        )

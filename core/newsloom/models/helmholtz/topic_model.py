"""A Helmholtz machine with its view of word counts, as it is stored and used."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from newsloom.arrays import Floats, Ints, Sparse, stored_fields, top_indices
from newsloom.models.blocks import by_entries, by_rows
from newsloom.models.compute.algebra import product
from newsloom.models.helmholtz.wake_sleep import Networks
from newsloom.models.weighting import has_words, presence, tfidf, to_length, with_values

_LENGTH = 50


@dataclass(frozen=True)
class TopicInputs:
    """How word counts become numbers of replicas that are on."""

    replicas: int  # 1 for binary inputs
    word_weights: Floats  # empty for plain counts

    def __call__(self, counts: Sparse) -> Sparse:
        return with_values(counts, by_entries(self._values, counts))

    def _values(self, counts: Sparse) -> Floats:
        if self.replicas == 1:
            counts = presence(counts)
        if len(self.word_weights):
            counts = to_length(tfidf(counts, self.word_weights), _LENGTH)
        return np.asarray(np.minimum(counts.data, self.replicas))


@dataclass
class TopicModel:
    inputs: TopicInputs
    networks: Networks
    corpus: Floats  # (words,) each word's mean input
    units: Ints  # the hidden unit behind each topic; spare units are missing from it

    @property
    def word_probabilities(self) -> Floats:
        """P(w|z), (topics, words): each unit's odds, normalised."""
        odds = self.networks.odds[self.units]
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))

    def top_words(self, count: int = 10) -> Ints:
        """Each topic's words, by relevance."""
        scores = relevance(self.word_probabilities, self.corpus / self.corpus.sum())
        return np.array([top_indices(row, count) for row in scores])

    def recognise(self, counts: Sparse) -> Floats:
        """The recognition network's probability of each topic; zeros where no word is known."""

        def recognised(block: Sparse) -> Floats:
            found = self.networks.recognise(self.inputs(block))[:, self.units]
            return np.asarray(found * has_words(block)[:, None])

        return by_rows(recognised, counts)

    def evidence(self, counts: Sparse) -> Floats:
        """How much better each topic, with the background, explains an article than the corpus.

        In nats a word. Unlike the recognition network's output, this does not saturate.
        """
        return by_rows(self._weigher(), counts)

    def _weigher(self) -> Callable[[Sparse], Floats]:
        odds = self.networks.odds
        # Without a background, the corpus stands in for the common words that a unit lacks.
        share = 0.02 if self.networks.learns_background else 1.0
        words = odds[self.units] + odds[-1] + share * self.corpus / self.networks.replicas
        lift = words / words.sum(axis=1, keepdims=True) / (self.corpus / self.corpus.sum())
        by_word = np.ascontiguousarray(np.log(lift).T)
        return lambda block: product(to_length(self.inputs(block), 1), by_word)

    def assign(self, counts: Sparse) -> Ints:
        """Each article's topic, or -1 where no word is known."""
        weigh = self._weigher()
        best: Ints = by_rows(lambda block: weigh(block).argmax(axis=1), counts)
        return np.where(has_words(counts), best, -1)

    def to_arrays(self) -> dict[str, Any]:
        return {
            "corpus": self.corpus,
            "units": self.units,
            **{f"inputs.{name}": value for name, value in vars(self.inputs).items()},
            **{f"networks.{name}": value for name, value in vars(self.networks).items()},
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> "TopicModel":
        return cls(
            TopicInputs(**stored_fields(arrays, "inputs.")),
            Networks(**stored_fields(arrays, "networks.")),
            arrays["corpus"],
            arrays["units"],
        )


RELEVANCE = 0.7


def relevance(probabilities: Floats, baseline: Floats, weight: float = RELEVANCE) -> Floats:
    """Scores that rank words: by P(w|z) at weight 1, and ever more by lift below that.

    This is Sievert and Shirley's relevance, taken of the excess over the baseline. An RBM unit
    moves probabilities so little that the corpus's commonest words would otherwise always lead.
    """
    if weight >= 1:
        return np.asarray(np.log(probabilities + 1e-20))
    excess = np.maximum(probabilities - baseline, 1e-9 * probabilities)
    return np.asarray(np.log(excess + 1e-30) - (1 - weight) * np.log(baseline + 1e-12))

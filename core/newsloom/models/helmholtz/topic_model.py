"""A Helmholtz machine with its view of word counts: how it is trained, and how it is then used."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from newsloom.arrays import Floats, Ints, Sparse, stored_fields, top_indices
from newsloom.models.compute.algebra import product
from newsloom.models.compute.optimiser import Optimiser
from newsloom.models.helmholtz.wake_sleep import Networks, Phase
from newsloom.models.training import annealed, batches
from newsloom.models.weighting import has_words, presence, tfidf, to_length, with_values

_LENGTH = 50
_BATCH = 256
_SLEEP_RATE = 0.05


@dataclass(frozen=True)
class TopicInputs:
    """How word counts become numbers of replicas that are on."""

    replicas: int  # 1 for binary inputs
    word_weights: Floats  # empty for plain counts

    def __call__(self, counts: Sparse) -> Sparse:
        if self.replicas == 1:
            counts = presence(counts)
        if len(self.word_weights):
            counts = to_length(tfidf(counts, self.word_weights), _LENGTH)
        return with_values(counts, np.minimum(counts.data, self.replicas))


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
        found = self.networks.recognise(self.inputs(counts))[:, self.units]
        return np.asarray(found * has_words(counts)[:, None])

    def evidence(self, counts: Sparse) -> Floats:
        """How much better each topic, with the background, explains an article than the corpus.

        In nats a word. Unlike the recognition network's output, this does not saturate.
        """
        odds = self.networks.odds
        # Without a background, the corpus stands in for the common words that a unit lacks.
        share = 0.02 if self.networks.learns_background else 1.0
        words = odds[self.units] + odds[-1] + share * self.corpus / self.networks.replicas
        lift = words / words.sum(axis=1, keepdims=True) / (self.corpus / self.corpus.sum())
        return product(to_length(self.inputs(counts), 1), np.log(lift).T)

    def assign(self, counts: Sparse) -> Ints:
        """Each article's topic, or -1 where no word is known."""
        return np.where(has_words(counts), self.evidence(counts).argmax(axis=1), -1)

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


class WakeSleepTrainer:
    """Feeds the networks their batches. Training is `step()`, over and over.

    With `neighbours`, the wake phase blends each article with two of its own for the first half of
    the steps. Otherwise its rare words, once learned by a topic, would hold it there for good.
    """

    def __init__(
        self,
        networks: Networks,
        inputs: Sparse,
        neighbours: Ints | None,
        rate: float,
        steps: int | None,
        rng: np.random.Generator,
    ) -> None:
        self.networks, self.inputs, self.neighbours = networks, inputs, neighbours
        self.rate, self.steps, self.rng = rate, steps, rng
        self.done = 0
        self._batches = batches(inputs.shape[0], _BATCH, rng)
        self._optimiser = Optimiser(networks.recognition_parameters)

    def wake(self, rows: Ints | None = None) -> Phase:
        """A wake phase, on the next batch or on these rows."""
        rows = next(self._batches) if rows is None else rows
        batch = self.inputs[rows]
        if self.neighbours is not None and (self.steps is None or 2 * self.done < self.steps):
            for columns in self.rng.integers(self.neighbours.shape[1], size=(2, len(rows))):
                batch = batch + self.inputs[self.neighbours[rows, columns]]
            batch.data /= 3
        return self.networks.wake(batch, annealed(self.rate, self.done, self.steps), self.rng)

    def sleep(self) -> Phase:
        rate = annealed(_SLEEP_RATE, self.done, self.steps)
        return self.networks.sleep(_BATCH, self._optimiser, rate, self.rng)

    def step(self) -> tuple[Phase, Phase]:
        """Sleep, then wake: recognition has to learn something before it is any use."""
        dreamt, seen = self.sleep(), self.wake()
        self.done += 1
        return dreamt, seen

"""Switch units on by hand, and see what the model makes up."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from newsloom.answers.units import RBMUnits
from newsloom.arrays import Floats, Ints, top_indices, top_positive
from newsloom.charts.network import Column, Diagram, Links, Node
from newsloom.lessons.stepper import SHOWN_WORDS
from newsloom.lessons.trained import Trained
from newsloom.models.helmholtz.topic_model import relevance

_SHOWN_UNITS = 12
_DREAMT_WORDS = 45


@dataclass(frozen=True)
class Dream:
    diagram: Diagram
    words: dict[str, int]  # the commonest of the words drawn, and how often each was
    length: int
    nearest: int | None  # an article's row, if any shares a word
    cosine: float


class Dreamer(ABC):
    titles: list[str]
    note: str
    nearest_to: str

    def __init__(self, trained: Trained) -> None:
        self.trained = trained

    @abstractmethod
    def expected(self, switched: Floats) -> Floats:
        """How much of each word each row of switches leads to."""

    @abstractmethod
    def _draw(self, switched: Floats, rng: np.random.Generator) -> Floats: ...

    @abstractmethod
    def _cue(self, drawn: Floats, added: Floats) -> Floats:
        """The words by which the nearest article is sought."""

    def _named(self, words: Sequence[Ints]) -> list[str]:
        return [f"{unit} · {', '.join(self.trained.spelt(own))}" for unit, own in enumerate(words)]

    def dream(self, on: Sequence[int], seed: int) -> Dream:
        trained, size = self.trained, len(self.titles)
        units = sorted([*on, *(unit for unit in range(size) if unit not in on)][:_SHOWN_UNITS])
        chosen = np.isin(np.arange(size), on)
        singly = np.arange(size) == np.array(units)[:, None]
        switched = np.vstack([chosen, np.zeros(size), singly]).astype(np.float32)
        expected = self.expected(switched)
        own, resting, alone = expected[0], expected[1], expected[2:]
        scores = relevance(own, resting)
        shown = top_indices(scores if on else own, SHOWN_WORDS)
        switches = [
            Node(self.titles[unit], float(chosen[unit]), "on" * int(chosen[unit]), key=unit)
            for unit in units
        ]
        words = [
            Node(word, own[i] / own[shown].max(), f"{own[i]:.2f}")
            for i, word in zip(shown, trained.spelt(shown), strict=True)
        ]
        diagram = Diagram(
            [Column("Units: click to switch", switches, "named"), Column("Expected count", words)],
            [Links((alone - resting)[:, shown] * chosen[units, None])],
            ("raises the word", "lowers the word"),
        )
        drawn = self._draw(switched[:1], np.random.default_rng(seed))
        cue = self._cue(drawn, np.maximum(own - resting, 0)) * trained.idf
        cosines = trained.vectors @ (cue / (np.linalg.norm(cue) or 1))
        best, commonest = int(cosines.argmax()), top_positive(drawn, _DREAMT_WORDS)
        return Dream(
            diagram,
            dict(zip(trained.spelt(commonest), map(int, drawn[commonest]), strict=True)),
            int(drawn.sum()),
            best if cosines[best] > 0 else None,
            float(cosines[best]),
        )


class TopicDreamer(Dreamer):
    note = "The units that are on add their odds, so two topics make one article about both."
    nearest_to = "the dream"

    def __init__(self, trained: Trained) -> None:
        super().__init__(trained)
        self._model = trained.topic_model
        if trained.answers is None:
            self.titles = self._named(list(self._model.top_words(3)))
        else:
            self.titles = trained.answers.units.layer().titles()

    def _states(self, switched: Floats) -> Floats:
        states = np.zeros((len(switched), len(self._model.networks.prior)), np.float32)
        states[:, self._model.units] = switched
        return states

    def expected(self, switched: Floats) -> Floats:
        return self._model.networks.expected_counts(self._states(switched))

    def _draw(self, switched: Floats, rng: np.random.Generator) -> Floats:
        return np.asarray(self._model.networks.dream(self._states(switched), rng).toarray()[0])

    def _cue(self, drawn: Floats, added: Floats) -> Floats:
        return drawn


class RBMDreamer(Dreamer):
    note = (
        "The other units rest at their means. A real article switches on several at once, so one "
        "alone only tilts the dream towards its words."
    )
    nearest_to = "the words that the units raise"

    def __init__(self, trained: Trained, layer: str) -> None:
        super().__init__(trained)
        self._depth = int(layer.removeprefix("rbm-")) - 1
        self._length = max(round(trained.counts[trained.rows].sum() / len(trained.rows)), 20)
        if trained.answers is None:
            self._resting = trained.encoder.rbm_means(trained.counts, self._depth).mean(axis=0)
            self._on = np.ones_like(self._resting)
            size = len(self._on)
            *alone, resting = self.expected(np.eye(size + 1, size, dtype=np.float32))
            self.titles = self._named([top_indices(relevance(own, resting), 3) for own in alone])
        else:
            units = trained.answers.units.layer(layer)
            assert isinstance(units, RBMUnits)
            _, self._resting, self._on = units.states()
            self.titles = units.titles()

    def expected(self, switched: Floats) -> Floats:
        states = np.where(switched, self._on, self._resting)
        return self._length * self.trained.encoder.generate(states, self._depth)

    def _draw(self, switched: Floats, rng: np.random.Generator) -> Floats:
        chances = self.expected(switched)[0].astype(np.float64)
        return rng.multinomial(self._length, chances / chances.sum()).astype(np.float32)

    def _cue(self, drawn: Floats, added: Floats) -> Floats:
        return added


def dream_layers(trained: Trained) -> dict[str, str]:
    """Without a run, the top RBM is left out: its units are linear, and have no "on"."""
    depths = range(1, len(trained.encoder.rbms) + (trained.answers is not None))
    return {"topics": "Topics"} | {f"rbm-{depth}": f"RBM {depth}" for depth in depths}


def dreamer(trained: Trained, layer: str) -> Dreamer:
    return TopicDreamer(trained) if layer == "topics" else RBMDreamer(trained, layer)

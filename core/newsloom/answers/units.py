"""The three kinds of unit: the Helmholtz machine's topics, the code's units and the RBMs'."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import sparse

from newsloom.answers.topic_units import TopicUnits
from newsloom.answers.unit_layer import UnitLayer
from newsloom.arrays import Bools, Floats, Ints, Sparse, unit_rows
from newsloom.cached import Cached
from newsloom.errors import NewsloomError
from newsloom.models.weighting import presence, to_length

if TYPE_CHECKING:
    from newsloom.answers.answers import Answers

_SATURATED = 0.999


class Units:
    """A run's layers of hidden units, by key: "topics", "code", "rbm-1" and so on."""

    def __init__(self, answers: "Answers") -> None:
        self._answers, self._layers = answers, dict[str, UnitLayer]()
        self._topics = Cached[TopicUnits]()
        depths = range(1, len(answers.run.settings.layer_sizes) + 1)
        self.titles = {"topics": "Topics", "code": "Code"} | {
            f"rbm-{d}": f"RBM {d}" for d in depths
        }

    @property
    def topics(self) -> TopicUnits:
        answers = self._answers
        return self._topics.get(lambda: TopicUnits(answers, "topics"), answers.topics.division)

    def layer(self, key: str = "topics") -> UnitLayer:
        if key not in self.titles:
            raise NewsloomError(
                f"There is no layer {key!r}. Choose from: {', '.join(self.titles)}."
            )
        if key == "topics":
            return self.topics
        if key not in self._layers:
            kind = CodeUnits if key == "code" else RBMUnits
            self._layers[key] = kind(self._answers, key)
        return self._layers[key]

    @property
    def dense(self) -> bool:
        """Whether the RBMs were trained without sparsity, so that no unit means much alone."""
        return not self._answers.run.encoder.rbms[0].sparse

    def counts_of(self, id: str | None = None, text: str | None = None) -> Sparse:
        """The models' words in the article with this id, or in a text."""
        run = self._answers.run
        if (id is None) == (text is None):
            raise NewsloomError("Give an article's id or a text, and not both.")
        if text is not None:
            return run.counter.for_models(self._answers.similar.of_text(text).counts)
        return run.model_counts[run.store.rows_of([str(id)])]

    def switched_on(self, id: str | None = None, text: str | None = None) -> pd.DataFrame:
        """The RBMs' units that an article or a text switches on, as `UnitLayer.listed`."""
        counts = self.counts_of(id, text)
        layers = [self.layer(key) for key in self.titles if key.startswith("rbm-")]
        return pd.concat([own.switched_on(counts) for own in layers], ignore_index=True)


class CodeUnits(UnitLayer):
    definition = (
        "P(w|z) is the mean word distribution of the articles that drive this end of the unit."
    )
    measure = "Value in the article's code"
    two_ended = True
    link_measure = "Correlation"

    @property
    def size(self) -> int:
        return self.run.settings.layer_sizes[-1]

    @cached_property
    def sampled(self) -> Floats:
        return self.run.unit_codes[self._rows]

    def activate(self, counts: Sparse, units: slice = slice(None)) -> Floats:
        return unit_rows(self.run.encoder.encode(counts))[:, units]

    def _activate_all(self, units: slice) -> Floats:
        return self.run.unit_codes[:, units]

    @cached_property
    def _word_shares(self) -> Sparse:
        return to_length(presence(self.run.model_counts[self._rows]), 1)

    def distributions(self, units: Ints, low_end: bool = False) -> tuple[Floats, Floats]:
        articles = self._word_shares
        drive = self.sampled[:, units].T * (-1 if low_end else 1)
        drivers = min(max(len(self._rows) // 20, 20), len(self._rows) // 3)
        cut = np.partition(drive, -drivers, axis=1)[:, -drivers, None]
        weights = sparse.csr_matrix(np.where(drive >= cut, np.maximum(drive, 1e-6), 0))
        baseline = np.asarray(articles.mean(axis=0)).ravel()
        return (to_length(weights, 1) @ articles).toarray(), baseline

    def _feeding(self, unit: int) -> tuple[UnitLayer, Floats] | None:
        """By correlation: fine-tuning leaves no one weight between an RBM's unit and the code."""
        if (depth := len(self.run.encoder.rbms) - 1) < 1:
            return None
        below = self.answers.units.layer(f"rbm-{depth}")
        return below, below.standardised @ self.standardised[unit]


class RBMUnits(UnitLayer):
    definition = (
        "P(w|z) comes from switching the unit on, holding the others of its layer at their means, "
        "and passing down to the words. The baseline is the same with the unit off."
    )
    measure = "Mean activation"
    baseline_name = "Unit off"

    @property
    def depth(self) -> int:
        return int(self.key.removeprefix("rbm-")) - 1

    @property
    def size(self) -> int:
        return self.run.settings.layer_sizes[self.depth]

    def activate(self, counts: Sparse, units: slice = slice(None)) -> Floats:
        return self.run.encoder.rbm_means(counts, self.depth, units)

    def strength(self, counts: Sparse, units: slice = slice(None)) -> Floats:
        return self.run.encoder.rbm_means(counts, self.depth, units, log_odds=True)

    def ranked(self, unit: int, low_end: bool = False) -> Ints:
        """A sparse unit's best articles all have a probability of 1, so their log-odds decide."""
        ranked = super().ranked(unit, low_end)
        tied = np.flatnonzero(self.activations(unit)[ranked] > _SATURATED)
        odds = self.strength(self.run.model_counts[ranked[tied]], slice(unit, unit + 1))[:, 0]
        ranked[tied] = ranked[tied[np.argsort(odds if low_end else -odds, kind="stable")]]
        return ranked

    def is_on(self, activations: Floats, units: slice = slice(None)) -> Bools:
        linear = self.run.encoder.rbms[self.depth].linear
        return super().is_on(activations, units) if linear else activations > 0.5

    def states(self) -> tuple[Floats, Floats, Floats]:
        """Each unit's off, mean and on value. A linear unit is on two deviations above its mean."""
        mean, spread = self._moments
        if self.run.encoder.rbms[self.depth].linear:
            return mean - 2 * spread, mean, mean + 2 * spread
        return np.zeros_like(mean), mean, np.ones_like(mean)

    def distributions(self, units: Ints, low_end: bool = False) -> tuple[Floats, Floats]:
        off, mean, on = self.states()
        generate = self.run.encoder.generate_alone
        return generate(units, on, mean, self.depth), generate(units, off, mean, self.depth)

    def _feeding(self, unit: int) -> tuple[UnitLayer, Floats] | None:
        if not self.depth:
            return None
        weights = self.run.encoder.rbms[self.depth].weights
        return self.answers.units.layer(f"rbm-{self.depth}"), weights[:, unit]

    def _fed(self, unit: int) -> tuple[UnitLayer, Floats] | None:
        if not (above := self.run.encoder.rbms[self.depth + 1 :]):
            return None
        return self.answers.units.layer(f"rbm-{self.depth + 2}"), above[0].weights[unit]

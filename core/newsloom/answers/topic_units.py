"""The topics, read as hidden units of the Helmholtz machine."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from newsloom.answers.unit_layer import UnitLayer
from newsloom.arrays import Bools, Floats, Ints, Sparse
from newsloom.models.helmholtz.joining import joined
from newsloom.models.helmholtz.start import informed_start
from newsloom.models.helmholtz.topic_model import TopicModel


class TopicUnits(UnitLayer):
    """Of one state of the edits: `Units` makes a new one when they change."""

    definition = "P(w|z) is the unit's generative odds for each word, normalised."
    measure = "Fit to the topic (nats a word, over the corpus's)"

    @cached_property
    def model(self) -> TopicModel:
        """With a unit for each topic.

        A merged topic is the mean of its trained units. One that was split or started is made from
        its articles, as the informed start makes a unit.
        """
        trained, shown = self.run.topic_model, self.answers.topics.division.shown
        if all(len(topic.units) == 1 for topic in shown):
            return replace(trained, units=trained.units[[topic.units[0] for topic in shown]])
        networks, rows = trained.networks, self.run.distinct
        numbers = self.answers.topics.numbers[rows] % (len(shown) + 1)  # "no topic" comes last
        inputs = trained.inputs(self.run.model_counts[rows])
        fresh = informed_start(inputs, numbers, len(shown) + 1, networks.replicas, True)
        both = replace(
            networks,
            prior=np.append(networks.prior, fresh.prior),
            odds=np.vstack([networks.odds[:-1], fresh.odds[:-1], networks.odds[-1]]),
            weights=np.hstack([networks.weights, fresh.weights]),
            bias=np.append(networks.bias, fresh.bias),
        )
        groups = [
            trained.units[list(topic.units)].tolist() or [len(networks.prior) + number]
            for number, topic in enumerate(shown)
        ]
        networks = joined(both, groups, both.prior)
        return replace(trained, networks=networks, units=np.arange(len(shown)))

    @property
    def size(self) -> int:
        return len(self.answers.topics.division.shown)

    def activate(self, counts: Sparse, units: slice = slice(None)) -> Floats:
        return self.model.evidence(counts)[:, units]

    def distributions(self, units: Ints, low_end: bool = False) -> tuple[Floats, Floats]:
        return self.model.word_probabilities[units], self.model.corpus / self.model.corpus.sum()

    def members(self, unit: int, low_end: bool = False) -> Bools:
        return np.asarray(self.answers.topics.numbers == unit)

    def _use(self) -> Floats:
        return self.answers.topics.sizes / len(self.run.distinct)

    def _dead(self, use: Floats) -> Bools:
        return np.asarray(use == 0)

    def triggers(self, unit: int, count: int = 15, low_end: bool = False) -> pd.DataFrame:
        """The recognition network's weights, each times its word's mean in the topic's articles."""
        model, rows = self.model, self._rows[self.members(unit)[self._rows]]
        usual = np.asarray(model.inputs(self.run.model_counts[rows]).sum(axis=0)).ravel()
        effect = model.networks.weights[:, model.units[unit]] * usual / max(len(rows), 1)
        return self._strongest(effect, count)

    def given_names(self) -> dict[int, str]:
        return self.answers.topics.given

    def names(self) -> list[str]:
        return self.answers.topics.names

    def rename(self, unit: int, name: str) -> None:
        self.answers.topics.edit.rename(unit, name)

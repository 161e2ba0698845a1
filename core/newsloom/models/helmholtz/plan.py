"""From an estimator's parameters and a corpus to trainers, and the choice among their starts."""

from collections.abc import Callable
from copy import deepcopy
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from newsloom.arrays import Floats, Ints, Sparse, unit_rows
from newsloom.models.helmholtz import start
from newsloom.models.helmholtz.topic_count import most_topics, separations
from newsloom.models.helmholtz.topic_model import TopicInputs, TopicModel
from newsloom.models.helmholtz.trainer import WakeSleepTrainer
from newsloom.models.helmholtz.wake_sleep import Networks
from newsloom.models.neighbours import or_self, sparse_neighbours, telling_words
from newsloom.models.weighting import holders, inverse_frequencies, presence

if TYPE_CHECKING:
    from newsloom.models.helmholtz.estimator import HelmholtzMachine

_REPLICAS = 8
# By whether the start is random, and the rule: the steps, generation's rate and recognition's.
# From a good start, longer steps would forget the rare words faster than they learn anything.
_PACES = {
    (False, "reweighted"): (80, 0.035, 0.02),
    (False, "plain"): (80, 0.1, 0.05),
    (True, "reweighted"): (300, 0.3, 0.05),
    (True, "plain"): (400, 0.2, 0.05),
}
_STARTS = {"reweighted": 3, "plain": 1}
# With more units than this, informed starts are too alike to gain by a choice among them.
_FEW_UNITS = 10
_JUDGED = 2000  # articles on which starts are compared
# An article is blended with two of this many neighbours. The nearest few are often one thread or
# story, which would hold each other in the wrong topic.
_BLENDED = 30
_GATHERED = 15  # neighbours that a code is drawn towards
_SMOOTHED = 10  # neighbours that an article's place in the LSA is averaged over
# A word in this many articles keeps a quarter of its mean in the background, and a rarer one up to
# half. Otherwise a topic that happened to see it would take it all, and new articles would suffer.
_RARE_HOLDERS = 20


class Plan:
    """What all the starts of one fit share. `counts` are the rows to learn from, shuffled."""

    def __init__(
        self,
        machine: "HelmholtzMachine",
        counts: Sparse,
        codes: Floats | None,
        rng: np.random.Generator,
    ) -> None:
        self._machine, self._rng, self._codes = machine, rng, codes
        self._random, self._reweighted = machine.init == "random", machine.rule == "reweighted"
        binary = machine.inputs == "binary"
        counts = presence(counts) if binary else counts
        idf = inverse_frequencies(counts)
        weights = idf if machine.weighting == "tfidf" else idf[:0]
        self._view = TopicInputs(1 if binary else _REPLICAS, weights)
        self._vectors = telling_words(counts, idf)
        self._inputs = self._view(counts)
        self._mean = start.mean_counts(self._inputs)
        steps, rate, self._recognition_rate = _PACES[self._random, machine.rule]
        self.steps = steps if machine.steps is None else machine.steps
        self._rate = machine.learning_rate or rate
        self._rough_units = (machine.n_topics or most_topics(counts.shape[0])) + machine.spare_units
        self.topics = machine.n_topics or self._best_count()
        self.units = self.topics + machine.spare_units

    def model(self, networks: Networks) -> TopicModel:
        return TopicModel(self._view, networks, self._mean, np.arange(self.units))

    def trainer(self, rng: np.random.Generator, surplus: int = 0) -> WakeSleepTrainer:
        """A trainer at a new start."""
        shape = (self.units + surplus, self._view.replicas, self._machine.background)
        if self._random:
            networks = start.random_start(self._inputs, *shape, rng)
        else:
            clusters = start.clusters_of(self._gathered, self.units, rng)
            networks = start.informed_start(self._inputs, clusters, *shape)
        rates = (self._rate, self._recognition_rate)
        trainer = WakeSleepTrainer(networks, self._inputs, *rates, self.steps, rng, surplus=surplus)
        trainer.reweighted = self._reweighted
        if self._machine.weighting == "tfidf" and (self._reweighted or not self._random):
            trainer.neighbours = self._neighbours[0]
        if self._machine.background and self._reweighted and not self._random:
            kept = 0.5 * _RARE_HOLDERS / (_RARE_HOLDERS + holders(self._inputs))
            trainer.least_background = (kept * self._mean / self._view.replicas).astype(np.float32)
        return trainer

    def best_trainer(self, stopped: Callable[[], bool]) -> WakeSleepTrainer:
        """A trainer at the start with the lowest bound, before its first update.

        Random starts all look alike, so each is judged by training it to the end; the best is then
        repeated exactly, to be watched. Under the reweighted rule they begin with surplus units,
        so that few subjects have to share one.
        """
        crowded = self._random and self._reweighted and self.steps > 0
        surplus = start.surplus(self.units) if crowded else 0
        chancy = self._random or self.units <= _FEW_UNITS
        starts = self._machine.n_starts or (_STARTS[self._machine.rule] if chancy else 1)
        if starts == 1:
            return self.trainer(self._rng, surplus)

        def bound(rng: np.random.Generator) -> float:
            trainer = self.trainer(deepcopy(rng), surplus)
            while self._random and trainer.done < self.steps and not stopped():
                trainer.step()
            return trainer.networks.bound(self._inputs[:_JUDGED])

        streams = map(np.random.default_rng, self._rng.integers(2**63, size=starts))
        return self.trainer(min(streams, key=bound), surplus)

    def _best_count(self) -> int:
        scores = separations(self._points, self._vectors, self._rng)
        most = self._inputs.shape[0] - self._machine.spare_units
        return min(max(scores, key=scores.__getitem__), most)

    @cached_property
    def _neighbours(self) -> tuple[Ints, Floats]:
        """Fewer than a small topic has articles."""
        near = int(np.clip(self._inputs.shape[0] // (3 * self._rough_units), 1, _BLENDED))
        ids, cosines = sparse_neighbours(self._vectors, near)
        return or_self(ids), cosines

    @cached_property
    def _points(self) -> Floats:
        """A place for each article, of length one."""
        if self._codes is not None:
            return unit_rows(self._codes)
        size = max(10, 3 * self._rough_units)
        ids, cosines = self._neighbours
        nearest = ids[:, :_SMOOTHED], cosines[:, :_SMOOTHED]
        return start.smoothed_lsa(self._vectors, nearest, size, self._rng)

    @cached_property
    def _gathered(self) -> Floats:
        """What an informed start clusters. The LSA is smoothed already."""
        if self._codes is None:
            return self._points
        near = int(np.clip(len(self._codes) // (6 * self.units), 1, _GATHERED))
        return start.gathered_codes(self._points, near)

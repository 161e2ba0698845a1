"""Feeding the two networks their batches."""

from dataclasses import dataclass, field

import numpy as np

from newsloom.arrays import Floats, Ints, Sparse
from newsloom.models.compute.optimiser import Optimiser
from newsloom.models.helmholtz.joining import without_a_twin
from newsloom.models.helmholtz.reweighting import reweighted_wake
from newsloom.models.helmholtz.wake_sleep import Networks, Phase
from newsloom.models.training import annealed, batches

_BATCH = 256
# Shares of the steps: surplus units are joined between the first two; the third ends blending.
_JOINING_STARTS, _JOINING_ENDS, _BLENDING_ENDS = 0.2, 0.5, 0.7
_USE_PROBE = 2000  # articles on which the units' use is counted


@dataclass(eq=False)
class WakeSleepTrainer:
    """Training is `step()`, over and over.

    With `neighbours`, the wake phase at first blends each article with two of its own. Otherwise
    its rare words, once learned by a topic, would hold it there for good.
    """

    networks: Networks
    inputs: Sparse
    rate: float  # generation's
    recognition_rate: float
    steps: int | None  # None for training without end, at constant rates
    rng: np.random.Generator
    reweighted: bool = False
    neighbours: Ints | None = None
    least_background: Floats | float = 0.0  # the background's odds never fall below these
    surplus: int = 0  # units that are joined to others on the way
    done: int = field(default=0, init=False)

    def __post_init__(self) -> None:
        self._batches = batches(self.inputs.shape[0], _BATCH, self.rng)
        self._optimiser = Optimiser(self.networks.recognition_parameters)
        self._units = len(self.networks.prior) - self.surplus

    def wake(self, rows: Ints | None = None) -> Phase:
        """A wake phase, on the next batch or on these rows."""
        batch = self._blended(next(self._batches) if rows is None else rows)
        rates = self._now(self.rate), self._now(self.recognition_rate)
        if self.reweighted:
            phase = reweighted_wake(self.networks, batch, self._optimiser, rates, self.rng)
        else:
            phase = self.networks.wake(batch, rates[0], self.rng)
        background = self.networks.odds[-1]
        np.maximum(background, self.least_background, out=background)
        return phase

    def sleep(self) -> Phase:
        rate = self._now(self.recognition_rate)
        return self.networks.sleep(_BATCH, self._optimiser, rate, self.rng)

    def step(self) -> tuple[Phase, Phase]:
        """Sleep, then wake: recognition has to learn something before it is any use."""
        dreamt, seen = self.sleep(), self.wake()
        self.done += 1
        left = np.interp(self._share, [_JOINING_STARTS, _JOINING_ENDS], [self.surplus, 0])
        self.join_down_to(self._units + int(np.ceil(left)))
        return dreamt, seen

    def join_down_to(self, units: int) -> None:
        while len(self.networks.prior) > units:
            use = self.networks.recognise(self.inputs[:_USE_PROBE]).mean(axis=0)
            # In place, because the model that is being watched holds the same networks.
            vars(self.networks).update(vars(without_a_twin(self.networks, use)))
            self._optimiser = Optimiser(self.networks.recognition_parameters)

    @property
    def _share(self) -> float:
        return self.done / self.steps if self.steps else 0.0

    def _now(self, rate: float) -> float:
        return annealed(rate, self.done, self.steps)

    def _blended(self, rows: Ints) -> Sparse:
        batch = self.inputs[rows]
        if self.neighbours is not None and self._share < _BLENDING_ENDS:
            for columns in self.rng.integers(self.neighbours.shape[1], size=(2, len(rows))):
                batch = batch + self.inputs[self.neighbours[rows, columns]]
            batch.data /= 3
        return batch

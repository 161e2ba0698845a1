"""Progress reports from a fit, and the watch kept on it for divergence."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from newsloom.arrays import Ints
from newsloom.errors import NewsloomError

_MEASUREMENTS = 16


def stage_title(stage: str) -> str:
    titles = {"fine-tune": "Fine-tuning the code", "topics": "Finding topics by wake-sleep"}
    return titles.get(stage) or f"Training RBM {stage.removeprefix('rbm-')} by CD-1"


@dataclass(frozen=True)
class Progress:
    """Sent to the callback at every update. `measures` is filled for about 16 updates a stage."""

    stage: str  # "rbm-1", "rbm-2", ..., "fine-tune" or "topics"
    step: int
    steps: int
    measures: Mapping[str, float] = field(default_factory=dict)
    top_words: Ints | None = None  # (topics, 10) columns, with the Helmholtz machine's measures


# Returning True stops the fit, which keeps what it has learned so far.
Callback = Callable[[Progress], bool | None]


class Monitor:
    """Runs stages of updates, keeps their curves, and tells the callback."""

    def __init__(self, callback: Callback | None) -> None:
        self.history: list[Progress] = []
        self.stopped = False
        self._callback = callback

    def run(
        self,
        stage: str,
        steps: int,
        update: Callable[[], object],
        measure: Callable[[], Mapping[str, float]],
        top_words: Callable[[], Ints] | None = None,
    ) -> None:
        every = max(1, -(-steps // _MEASUREMENTS))
        for step in range(steps + 1):
            if self.stopped:
                return
            if step:
                update()
            progress = Progress(stage, step, steps)
            if step % every == 0 or step == steps:
                progress = Progress(stage, step, steps, measure(), top_words and top_words())
                self.history.append(progress)
                self._check(progress)
            self.report(progress)

    def report(self, progress: Progress) -> bool:
        """Tell the callback, and return whether it has asked to stop."""
        self.stopped = self.stopped or bool(self._callback and self._callback(progress))
        return self.stopped

    def _check(self, now: Progress) -> None:
        first = next(each for each in self.history if each.stage == now.stage)
        ended = now.step == now.steps
        for name, value in now.measures.items():
            soared = ended and name == "training" and value > 3 * first.measures[name] + 1
            if soared or not np.isfinite(value):
                raise NewsloomError(
                    f"Training diverged at update {now.step} of stage {now.stage}: the error went "
                    f"from {first.measures[name]:.3g} to {value:.3g}. Lower the learning rate."
                )

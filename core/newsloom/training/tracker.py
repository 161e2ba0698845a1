"""Turns the models' progress reports into a job's status, with the time left."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

import pandas as pd

from newsloom.memory import give_back
from newsloom.models.progress import Progress, stage_title
from newsloom.models.training import budget
from newsloom.runs.settings import Settings
from newsloom.training.job import Job, Status, Stopped

_SECONDS_BETWEEN_WRITES = 0.25
# The rest of the bar is for what follows the models: the answers that are stored, and the map.
_MODELS_SHARE = 0.85
# That rest has no count of steps, so the bar covers half of what is left in this many seconds.
_SECONDS_TO_HALVE = 6
_TITLES = {"reading": "Splitting the articles into words", "saving": "Encoding every article"}


class Tracker:
    def __init__(self, job: Job, watch: Callable[[Status], object] | None) -> None:
        self.status = job.status()
        self._job, self._watch = job, watch
        self._costs: dict[str, float] = {}
        self._written = self._began = self._models_ready = 0.0

    def show(self, status: Status) -> None:
        """Publish a status, though not at every update. This is where a stop takes effect."""
        status = replace(status, fraction=max(status.fraction, self.status.fraction))
        turned = (status.state, status.stage) != (self.status.state, self.status.stage)
        self.status = status
        if turned:
            give_back()
        if turned or time.monotonic() - self._written > _SECONDS_BETWEEN_WRITES:
            if self._job.stop_asked:
                raise Stopped("The training was stopped.")
            self._job.report(status)
            self._written = time.monotonic()
            if self._watch:
                self._watch(status)

    def plan(self, settings: Settings, articles: pd.DataFrame) -> None:
        """Guess each stage's seconds. Only the ratios matter once some have been timed."""
        size = len(articles)
        passes = size * settings.epochs / 20_000 if settings.epochs else budget(size)
        layers = pairwise((min(settings.max_words, 4000), *settings.layer_sizes))
        self._costs = {"reading": 0.3 + articles["text"].str.len().sum() * 1.5e-7 + size * 5e-5}
        for depth, (below, above) in enumerate(layers):
            self._costs[f"rbm-{depth + 1}"] = passes * (
                0.1 + below * above * (2e-6 if depth else 6e-7)
            )
        self._costs["fine-tune"] = 3.0 * budget(size) * settings.fine_tune
        self._costs["topics"] = 0.012 * (settings.steps or 100)
        self._costs["saving"] = 0.4 + size * 3e-5
        self._began = time.monotonic()
        self.status = Status()
        self._advance("reading", 0)

    def _advance(self, stage: str, share: float) -> None:
        stages = list(self._costs)
        done = sum(self._costs[each] for each in stages[: stages.index(stage)])
        done, total = done + share * self._costs[stage], sum(self._costs.values())
        pace = (time.monotonic() - self._began + 1) / (done + 1)
        status = replace(
            self.status,
            state="training",
            stage=_TITLES.get(stage) or stage_title(stage),
            fraction=_MODELS_SHARE * done / total,
            seconds_left=float((total - done) * pace),
        )
        self.show(status)

    def reading(self, done: int, total: int) -> None:
        self._advance("reading", 0.8 * done / total)

    def learning(self, progress: Progress, words: Sequence[str] = ()) -> None:
        where = {"stage": progress.stage, "step": progress.step, "steps": progress.steps}
        points = [where | {"measure": name, "value": v} for name, v in progress.measures.items()]
        self.status = replace(self.status, curves=self.status.curves + points)
        if progress.top_words is not None:
            listed = [[words[column] for column in row] for row in progress.top_words]
            self.status = replace(self.status, topic_words=listed)
        self._advance(progress.stage, progress.step / max(progress.steps, 1))

    def waiting(self) -> None:
        self.show(
            replace(self.status, state="queued", stage="Waiting for another training to finish")
        )

    def finishing(self, stage: str) -> None:
        self._models_ready = self._models_ready or time.monotonic()
        left = 0.5 ** ((time.monotonic() - self._models_ready) / _SECONDS_TO_HALVE)
        fraction = 1 - (1 - _MODELS_SHARE) * left
        self.show(
            replace(self.status, state="mapping", stage=stage, fraction=fraction, seconds_left=None)
        )

    def saving(self, topic_words: list[list[str]]) -> None:
        self.status = replace(self.status, topic_words=topic_words)
        self._advance("saving", 0)

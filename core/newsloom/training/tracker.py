"""Turns the models' progress reports into a job's status, with the time left."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import pairwise

from newsloom.errors import NewsloomError
from newsloom.memory import give_back
from newsloom.models.progress import Progress, stage_title
from newsloom.models.training import budget
from newsloom.runs.settings import Settings
from newsloom.training.job import Job, Status, Stopped

_SECONDS_BETWEEN_WRITES = 0.25
_TITLES = {
    "reading": "Splitting the articles into words",
    "counting": "Finding copies and counting words",
    "saving": "Encoding every article",
}


class Tracker:
    def __init__(self, job: Job, watch: Callable[[Status], object] | None) -> None:
        self.status = job.status()
        self._job, self._watch = job, watch
        # `plan` replaces these, if there are models to train.
        self._costs = {"saving": 20.0, "finishing": 8.0}
        self._pace = 1.0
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

    def plan(self, settings: Settings, size: int, text_bytes: int, read_aside: bool) -> None:
        """Guess each stage's seconds. Only the ratios matter once some have been timed.

        `read_aside` says that the texts' tone and names are read while the models learn.
        """
        passes = size * settings.epochs / 20_000 if settings.epochs else budget(size)
        layers = pairwise((min(settings.max_words, 4000), *settings.layer_sizes))
        self._costs = {
            "reading": 0.3 + text_bytes * 2.5e-8 + size * 3e-5,
            "counting": 0.2 + min(text_bytes * 4e-8, 1.2) + text_bytes * 1.5e-8,
        }
        for depth, (below, above) in enumerate(layers):
            self._costs[f"rbm-{depth + 1}"] = passes * (
                0.1 + below * above * (2e-6 if depth else 6e-7)
            )
        self._costs["fine-tune"] = 3.0 * budget(size) * settings.fine_tune + size * 4e-5
        self._costs["topics"] = 0.012 * (settings.steps or 100) + size * 2e-5
        self._costs["saving"] = 0.3
        self._costs["finishing"] = 2 + size * 3e-4 + (0 if read_aside else text_bytes * 6e-8)
        self._began = time.monotonic()
        self.status = Status()
        self._advance("reading", 0)

    def _done(self, stage: str, share: float) -> float:
        stages = list(self._costs)
        before = sum(self._costs[each] for each in stages[: stages.index(stage)])
        return before + share * self._costs[stage]

    def _advance(self, stage: str, share: float) -> None:
        done, total = self._done(stage, share), sum(self._costs.values())
        self._pace = (time.monotonic() - self._began + 1) / (done + 1)
        status = replace(
            self.status,
            state="training",
            stage=_TITLES.get(stage) or stage_title(stage),
            fraction=done / total,
            seconds_left=float((total - done) * self._pace),
        )
        self.show(status)

    def reading(self, done: int, total: int) -> None:
        if done < total:
            self._advance("reading", done / total)
        else:
            self.counting(0)

    def counting(self, share: float) -> None:
        self._advance("counting", share)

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
        self.show(self._finishing(stage))

    def _finishing(self, stage: str) -> Status:
        """What follows the models has no count of steps, so the bar nears its end by the clock."""
        self._models_ready = self._models_ready or time.monotonic()
        expected = self._costs["finishing"] * self._pace
        left = 0.15 ** ((time.monotonic() - self._models_ready) / expected)
        fraction = self._done("finishing", 1 - left) / sum(self._costs.values())
        fraction = max(fraction, self.status.fraction)
        return replace(
            self.status, state="mapping", stage=stage, fraction=fraction, seconds_left=None
        )

    @contextmanager
    def going_on(self) -> Iterator[None]:
        """Keep the job's bar moving through a finishing step that reports nothing itself.

        `watch` is not called meanwhile, as it may expect its own thread.
        """
        over = threading.Event()

        def move() -> None:
            with suppress(NewsloomError):  # The step meets a full disk for itself.
                while not over.wait(4 * _SECONDS_BETWEEN_WRITES):
                    self.status = self._finishing(self.status.stage)
                    self._job.report(self.status)

        (thread := threading.Thread(target=move, daemon=True)).start()
        try:
            yield
        finally:
            over.set()
            thread.join()

    def saving(self, topic_words: list[list[str]]) -> None:
        self.status = replace(self.status, topic_words=topic_words)
        self._advance("saving", 0)

"""A collection with its runs: training them, keeping them open, and keeping them up to date."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from newsloom import catching_up
from newsloom.answers.answers import Answers
from newsloom.answers.search import Finder
from newsloom.cached import Cached
from newsloom.errors import NewsloomError
from newsloom.runs.run import Run
from newsloom.runs.settings import Settings
from newsloom.storage import layout
from newsloom.storage.collection import Collection
from newsloom.storage.files import DamageError, DiskError
from newsloom.storage.table import ArticleTable
from newsloom.training.job import Job, Status

if TYPE_CHECKING:
    from newsloom.answers.words import WordPreview


class TrainedCollection(Collection):
    def __init__(self, folder: str | os.PathLike[str]) -> None:
        super().__init__(folder)
        self._answers: dict[int, Answers] = {}
        self._words = Cached["WordPreview"]()
        self._finder = Cached[Finder]()
        if self.migrated:
            self._arrived(None)

    def words(self) -> "WordPreview":
        """The vocabulary and recurring passages that the next training would see."""
        from newsloom.answers.words import WordPreview

        articles, settings = self.stored_articles, self.settings()
        return self._words.get(lambda: WordPreview(articles, settings), articles, repr(settings))

    def settings(self, preset: str = "default", **changes: Any) -> Settings:
        """A preset with the project's own word lists, and any changes."""
        return Settings.of(preset, **(self.edits.word_lists() | changes))

    def settings_of(self, run: int | None = None) -> Settings:
        """A run's own settings with today's word lists. By default the last one started."""
        jobs = [job for job in self.jobs() if run in (None, job.number)]
        if run is not None and not jobs:
            raise NewsloomError(f"There is no run {run}.")
        return replace(jobs[0].settings, **self.edits.word_lists()) if jobs else self.settings()

    def _new_job(self, settings: Settings) -> Job:
        from newsloom.training.checks import check_training

        check_training(settings, self.stored_articles)
        return Job.create(self, settings)

    def train(
        self,
        preset: str = "default",
        watch: Callable[[Status], object] | None = None,
        **changes: Any,
    ) -> Run:
        """Train a new run and wait for it, map included. `changes` are `Settings` fields."""
        from newsloom.training.pipeline import carry_out

        job = self._new_job(self.settings(preset, **changes))
        carry_out(job, lambda: self.catch_up(job.number), watch, self)
        return self.run(job.number)

    def start_training(self, settings: Settings | None = None) -> Job:
        """Train a new run in a background process, which ends if this one does."""
        job = self._new_job(settings or self.settings())
        job.start()
        return job

    def train_again(self, run: int | None = None) -> Job:
        """Start a new run in the background, with `settings_of(run)` and today's articles."""
        return self.start_training(self.settings_of(run))

    def jobs(self) -> list[Job]:
        """Every training, finished or not, newest first."""
        return Job.all_in(self)

    def run_numbers(self) -> list[int]:
        """The runs whose models are ready, newest first."""
        return [job.number for job in self.jobs() if job.has_models]

    def ready_runs(self) -> list[int]:
        """The same, less one whose tone, stories and entities are still being prepared."""
        return [job.number for job in self.jobs() if job.is_ready]

    def run(self, number: int | None = None) -> Run:
        return self.answers(number).run

    def answers(self, number: int | None = None) -> Answers:
        """All that a run can be asked. `Project` has a method for each of the commonest."""
        numbers = self.run_numbers()
        if not numbers:
            raise NewsloomError(
                f"The project has no finished run. Try: newsloom train --project {self.folder}"
            )
        number = numbers[0] if number is None else number
        if number not in numbers:
            raise NewsloomError(f"There is no finished run {number}. Choose from: {numbers}.")
        known = self._answers.get(number)
        if known is None or known.run.table is not self.article_table:
            run = Run(self, Job(self.folder / "runs" / str(number)))
            known = Answers(run, self._finder_of(run.table))
            # A run can hold gigabytes, so only the latest two stay open.
            self._answers = dict([*self._answers.items()][-1:]) | {number: known}
        return known

    @property
    def finder(self) -> Finder:
        """Searches and saved searches, over today's articles. It needs no run."""
        return self._finder_of(self.article_table)

    def _finder_of(self, table: ArticleTable) -> Finder:
        return self._finder.get(lambda: Finder(self, table), table)

    def _arrived(self, articles: pd.DataFrame | None) -> None:
        """Trained runs take new articles in without retraining."""
        with suppress(DiskError, DamageError):  # The articles are stored, and answers say the rest.
            newest = next((job for job in self.jobs() if job.has_models), None)
            new = self.stored_articles if articles is None else articles
            if catching_up.with_articles(self, newest, new) or articles is None:
                self.catch_up()

    def catch_up(self, run: int | None = None) -> None:
        """Store what a run's answers would otherwise work out each time that it is opened.

        Training and adding do this for the newest run. It changes no answer.
        """
        if not (self.run_numbers() and len(self.ids)):
            return
        with suppress(DiskError, DamageError):
            if self.run(run).known.any():
                catching_up.with_run(self.answers(run))

    def delete(self) -> None:
        """Remove the project for good. Files of the user's own in its folder stay."""
        self.database.check_writable()
        self.delete_at(self.folder)

    @staticmethod
    def delete_at(folder: Path) -> None:
        """The same for a project that may be too damaged to open."""
        for job in map(Job, layout.run_folders(folder)):
            with suppress(NewsloomError):
                job.stop()
        layout.delete_project(folder)

"""The public door to a project. The pages and the command line go through the same code."""

import io
import os
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Self

import pandas as pd

from newsloom import catching_up
from newsloom.answers import filters, imports
from newsloom.answers.answers import Answers
from newsloom.answers.browsing import Listing
from newsloom.answers.entity_edits import EntityEdits
from newsloom.answers.filters import Day
from newsloom.answers.search import Finder
from newsloom.cached import Cached
from newsloom.errors import NewsloomError, check_count
from newsloom.runs.run import Run
from newsloom.runs.settings import FEWEST_ARTICLES, Settings
from newsloom.storage import collection, layout
from newsloom.storage.edits import checked_name
from newsloom.storage.files import DamageError, DiskError, whole
from newsloom.storage.imports import Outcome
from newsloom.storage.labels import Kind
from newsloom.storage.originals import Request
from newsloom.storage.table import ArticleTable
from newsloom.training.job import Job, Status

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from newsloom.answers.evaluation import Evaluation
    from newsloom.answers.polarity import PolarityResults
    from newsloom.answers.selection import Selected, Selection
    from newsloom.answers.tone import Tone
    from newsloom.answers.topic_edits import TopicEdits
    from newsloom.answers.words import WordPreview

# What `Project` takes and returns. Pages and commands get these names here.
__all__ = [
    "FEWEST_ARTICLES",
    "Answers",
    "Job",
    "Kind",
    "Outcome",
    "Project",
    "Request",
    "Run",
    "Settings",
    "Status",
]

PathLike = str | os.PathLike[str]


class Project(collection.Collection):
    """A folder of articles, labels and runs. Methods use the newest finished run unless told."""

    def __init__(self, folder: PathLike) -> None:
        super().__init__(folder)
        self._answers: dict[int, Answers] = {}
        self._words = Cached["WordPreview"]()
        self._finder = Cached[Finder]()
        if self.migrated:
            self._arrived(None)

    def __repr__(self) -> str:
        return f"Project({os.fspath(self.folder)!r})"

    @classmethod
    def create(cls, folder: PathLike, name: str | None = None) -> Self:
        """Open the project in a folder, making it if it is new."""
        path = Path(folder).absolute()
        cls.make_folder(path, checked_name(name or path.name) or "Project")
        return cls(path)

    @classmethod
    def sample(cls, folder: PathLike) -> Self:
        """A project of the built-in sample: synthetic market news about invented companies."""
        from newsloom.corpus.sample import sample_records
        from newsloom.corpus.sources import Upload

        project = cls.create(folder, "Sample: market news")
        if not project.synthetic:
            lines = pd.DataFrame(sample_records()).to_json(orient="records", lines=True)
            project.add_reading(Request([Upload("sample.jsonl", lines.encode())]), invented=True)
        return project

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

    def imports(self, removed: bool = False) -> pd.DataFrame:
        """A row an import, oldest first: `import`, `files`, `articles` and more."""
        return imports.imports_table(self, removed)

    def marks(self) -> pd.DataFrame:
        """Each `mark` that the files use as a label, with its `articles` and its `meaning`."""
        return imports.marks_table(self)

    def removed_articles(self) -> pd.DataFrame:
        """The `id` and `start` of each article that `restore` can bring back."""
        return imports.removed_articles(self)

    @property
    def invented_note(self) -> str:
        """What to tell a reader about the built-in sample's articles. Empty if there are none."""
        return imports.invented_note(self)

    @property
    def finder(self) -> Finder:
        """Searches and saved searches, over today's articles. It needs no run."""
        return self._finder_of(self.article_table)

    def _finder_of(self, table: ArticleTable) -> Finder:
        return self._finder.get(lambda: Finder(self, table), table)

    def search(
        self, query: str, since: filters.Day = None, until: filters.Day = None
    ) -> pd.DataFrame:
        """Every article that matches a query, oldest first. It needs no run."""
        return self.finder.table(query, since, until)

    def select(self, selection: "Selection | None" = None, run: int | None = None) -> "Selected":
        """Some articles, with their timeline, breakdowns, words and table."""
        from newsloom.answers.selection import Selection

        return self.answers(run).select(selection or Selection())

    def entities(
        self,
        search: str = "",
        since: filters.Day = None,
        until: filters.Day = None,
        run: int | None = None,
    ) -> pd.DataFrame:
        """The companies, people and countries in all or some articles, the most mentioned first."""
        answers = self.answers(run)
        period = filters.within(answers.run.stored_articles, since, until)
        return answers.entities.table(period & answers.finder.matching(search))

    @property
    def entity_edits(self) -> EntityEdits:
        """Merge and hide entities, and keep the watchlist."""
        return EntityEdits(self)

    def browse(
        self, query: "str | Selection" = "", kind: str = "all", run: int | None = None
    ) -> Listing:
        """The articles that a search finds: "all", "labelled", "unlabelled", "cleaned" or "copies".

        Without a run, the copies of a very large project are those among a sample, and only the
        search and the period of a `Selection` count.
        """
        if isinstance(query, str):
            found = self.finder.matching(query)
        elif self.run_numbers():
            found = self.select(query, run).mask
        else:
            period = filters.within(self.stored_articles, query.since, query.until)
            found = period & self.finder.matching(query.search)
        copy_of = None
        if kind == "copies":
            copy_of = self.run(run).copy_of if self.run_numbers() else self.words().copy_of
        return Listing.of(self.articles, found, kind, copy_of)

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
        """All that a run can be asked. The methods below are the commonest questions."""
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

    def similar(
        self,
        id: str | Sequence[str] | None = None,
        *,
        text: str | None = None,
        meaning: str = "kind",
        count: int = 10,
        since: filters.Day = None,
        until: filters.Day = None,
        where: Mapping[str, Collection[str]] | None = None,
        labelled: bool = False,
        fold: bool = True,
        order: str = "best",
        run: int | None = None,
    ) -> pd.DataFrame:
        """The articles most like one or several articles, or a text.

        `meaning` is "kind", "story" or "polarity". `order` puts the best `count` "oldest" or
        "newest" first. Where nothing is close, the table is empty and its `attrs["note"]` says why.
        `attrs["remark"]` is anything else that a reader should know of the list.
        """
        if (id is None) == (text is None) or id == []:
            raise NewsloomError("Give either an article's id or a text to search with.")
        similar = self.answers(run).similar
        if id is None:
            query = similar.of_text(text or "")
        else:
            query = similar.of_articles(self.rows_of([id] if isinstance(id, str | int) else id))
        among = similar.choices.among(since, until, where, labelled)
        found = similar.matches(query, meaning, count, among, fold, order)
        table = found.table.reset_index(drop=True)
        unknown = list(query.unknown_words)
        table.attrs = {"note": found.refusal, "remark": found.remark, "unknown_words": unknown}
        return table

    def stories(
        self, since: Day = None, until: Day = None, *, run: int | None = None
    ) -> pd.DataFrame:
        """A row a story with articles in the period: events first, the most newsworthy on top."""
        answers = self.answers(run)
        return answers.stories.table(filters.within(answers.run.stored_articles, since, until))

    def digest(
        self, since: Day, until: Day = None, *, run: int | None = None
    ) -> dict[str, pd.DataFrame]:
        """What is new since a day: `new_stories`, `growing_stories`, `rising_words` and more."""
        return self.answers(run).digest(since, until).tables()

    def units(
        self, layer: str = "topics", *, count: int = 10, raw: bool = False, run: int | None = None
    ) -> pd.DataFrame:
        """A row a unit of "topics", "code" or "rbm-N". `raw` ranks by P(w|z), not by relevance."""
        from newsloom.models.helmholtz.topic_model import RELEVANCE

        check_count(count, "word")
        return self.answers(run).units.layer(layer).overview(1.0 if raw else RELEVANCE, count)

    def topics(self, run: int | None = None) -> pd.DataFrame:
        """A row a `topic`, with its `name`, a typical `headline` and its number of `articles`."""
        return self.answers(run).topics.table()

    def topic_edits(self, run: int | None = None) -> "TopicEdits":
        """Merge, split, hide and start topics. The numbers are this run's."""
        return self.answers(run).topics.edit

    def name_unit(
        self, unit: int, name: str, layer: str = "topics", run: int | None = None
    ) -> None:
        self.answers(run).units.layer(layer).rename(unit, name)

    def table(
        self, *, codes: bool = True, since: Day = None, until: Day = None, run: int | None = None
    ) -> pd.DataFrame:
        """A row an article: its own columns, `guess`, `topic`, `x`, `y` and `code_0` onwards."""
        from newsloom.answers.tables import article_table

        answers = self.answers(run)
        [rows] = filters.within(answers.run.stored_articles, since, until).nonzero()
        return article_table(answers, rows if since or until else None, codes).reset_index(
            drop=True
        )

    def tone(self, run: int | None = None) -> "Tone":
        """Every article's tone, that of other texts, and the words behind it."""
        return self.answers(run).tone

    def polarity(self, run: int | None = None, kind: Kind | None = None) -> "PolarityResults":
        """How good the guesses are, which words and topics lean, and shares over time."""
        return self.answers(run).polarity.of(kind)

    def evaluate(self, run: int | None = None, kind: Kind | None = None) -> "Evaluation":
        """The code and the topics scored against the usual methods, with a verdict.

        `kind` is "polarity" or "category": by default, the one with more labels to score.
        """
        return self.answers(run).evaluation.of(kind)

    def map(
        self, colour: str | None = None, *, guided: bool = False, run: int | None = None
    ) -> "Figure":
        """The map, coloured by "polarity", "label", "guess", "topic", "date" or a file's column.

        By default it shows the labels or, with none, the guessed polarity.
        """
        return self.answers(run).map.figure(colour, guided)

    def export(
        self, path: PathLike, run: int | None = None, since: Day = None, until: Day = None
    ) -> None:
        """Save `table()` as .csv, .xlsx or .parquet."""
        from newsloom.export.spreadsheets import checked_kind, save_table

        checked_kind(self.checked_target(path))
        save_table(self.table(since=since, until=until, run=run), path)

    def report(
        self, path: PathLike, run: int | None = None, since: Day = None, until: Day = None
    ) -> None:
        """Save a period's briefing, with the models' figures, as one offline HTML file."""
        self.save_text(path, self.report_html(run, since, until))

    def report_html(self, run: int | None = None, since: Day = None, until: Day = None) -> str:
        from newsloom.export.report import report_html

        answers = self.answers(run)
        return report_html(answers, answers.briefing(since, until))

    def digest_html(self, since: Day, until: Day = None, *, run: int | None = None) -> str:
        from newsloom.export.report import digest_html

        answers = self.answers(run)
        return digest_html(answers, answers.digest(since, until))

    def save_text(self, path: PathLike, text: str) -> None:
        """Write a file whole, unless it is the project's own or one that was imported."""
        with whole(self.checked_target(path), private=False) as draft:
            draft.write_text(text, encoding="utf-8")

    def pack(self, path: PathLike) -> None:
        """Save the whole project as one file, for `unpack` on another computer."""
        from newsloom.export.packing import pack

        with whole(self.checked_target(path), private=False) as draft, draft.open("wb") as file:
            pack(self, file)

    def packed(self) -> bytes:
        """What `pack` would save."""
        from newsloom.export.packing import pack

        pack(self, file := io.BytesIO())
        return file.getvalue()

    @classmethod
    def unpack(cls, path: PathLike | IO[bytes], folder: PathLike) -> Self:
        """Make a project in a new folder from a file that `pack` wrote, checking it first."""
        from newsloom.export.unpacking import unpack

        unpack(Path(path) if isinstance(path, str | os.PathLike) else path, Path(folder).absolute())
        project = cls(folder)
        project._arrived(None)
        return project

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

"""The public door to a project. The pages and the command line go through the same code."""

import io
import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING, Self

import pandas as pd

from newsloom.answers import filters, imports
from newsloom.answers.answers import Answers
from newsloom.answers.browsing import Listing
from newsloom.answers.entity_edits import EntityEdits
from newsloom.answers.filters import Day
from newsloom.errors import NewsloomError, check_count
from newsloom.runs.run import Run
from newsloom.runs.settings import FEWEST_ARTICLES, Settings
from newsloom.storage.edits import checked_name
from newsloom.storage.files import whole
from newsloom.storage.imports import Outcome
from newsloom.storage.labels import Kind
from newsloom.storage.originals import Request
from newsloom.trained import TrainedCollection
from newsloom.training.job import Job, Status

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from newsloom.answers.evaluation import Evaluation
    from newsloom.answers.polarity import PolarityResults
    from newsloom.answers.selection import Selected, Selection
    from newsloom.answers.tone import Tone
    from newsloom.answers.topic_edits import TopicEdits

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


class Project(TrainedCollection):
    """A folder of articles, labels and runs. Methods use the newest finished run unless told."""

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

    def search(self, query: str, since: Day = None, until: Day = None) -> pd.DataFrame:
        """Every article that matches a query, oldest first. It needs no run."""
        return self.finder.table(query, since, until)

    def select(self, selection: "Selection | None" = None, run: int | None = None) -> "Selected":
        """Some articles, with their timeline, breakdowns, words and table."""
        from newsloom.answers.selection import Selection

        return self.answers(run).select(selection or Selection())

    def entities(
        self,
        search: str = "",
        since: Day = None,
        until: Day = None,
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

    def similar(
        self,
        id: str | Sequence[str] | None = None,
        *,
        text: str | None = None,
        meaning: str = "kind",
        count: int = 10,
        since: Day = None,
        until: Day = None,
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

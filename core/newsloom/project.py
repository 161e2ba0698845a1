"""The public door to a project. The pages and the command line go through the same code."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from newsloom.answers import filters
from newsloom.corpus.articles import Merge
from newsloom.corpus.options import ReadOptions
from newsloom.errors import NewsloomError
from newsloom.runs.run import Run
from newsloom.runs.settings import Settings
from newsloom.storage.files import remove_folder, whole, writing
from newsloom.storage.store import Store, checked_name
from newsloom.training.job import Job, Status

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from newsloom.answers.evaluation import Evaluation
    from newsloom.answers.polarity import PolarityResults
    from newsloom.corpus.read import Reading
    from newsloom.corpus.sources import Source

PathLike = str | os.PathLike[str]
_OWN_NAMES = ("project.json", "articles.parquet", "edits.sqlite", "runs", ".lock")


class Project(Store):
    """A folder of articles, labels and runs. Methods use the newest finished run unless told."""

    def __init__(self, folder: PathLike) -> None:
        super().__init__(folder)
        self._runs: dict[int, Run] = {}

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

        cls.make_folder(Path(folder), "Sample: market news", synthetic=True)
        project = cls(folder)
        lines = pd.DataFrame(sample_records()).to_json(orient="records", lines=True)
        project.add(Upload("sample.jsonl", lines.encode()))
        return project

    def add(self, sources: "Source | Iterable[Source] | pd.DataFrame", **options: Any) -> Merge:
        """Add the articles of files, folders or a DataFrame. `options` are `ReadOptions` fields."""
        from newsloom.corpus.read import read_articles

        return self.add_reading(read_articles(sources, ReadOptions(**options)))

    def add_reading(self, reading: "Reading") -> Merge:
        """Add articles that were read already. Trained runs take them in without retraining."""
        return self.append(reading.articles, reading.report)

    def settings(self, preset: str = "default", **changes: Any) -> Settings:
        """A preset with the project's own word lists, and any changes."""
        return Settings.of(preset, **(self.edits.word_lists() | changes))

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
        carry_out(job, watch)
        return self.run(job.number)

    def start_training(self, settings: Settings | None = None) -> Job:
        """Train a new run in a background process, which ends if this one does."""
        job = self._new_job(settings or self.settings())
        job.start()
        return job

    def jobs(self) -> list[Job]:
        """Every training, finished or not, newest first."""
        return Job.all_in(self)

    def run_numbers(self) -> list[int]:
        """The runs whose models are ready, newest first."""
        return [job.number for job in self.jobs() if job.has_models]

    def run(self, number: int | None = None) -> Run:
        numbers = self.run_numbers()
        if not numbers:
            raise NewsloomError(
                f"The project has no finished run. Try: newsloom train --project {self.folder}"
            )
        number = numbers[0] if number is None else number
        if number not in numbers:
            raise NewsloomError(f"There is no finished run {number}. Choose from: {numbers}.")
        known = self._runs.get(number)
        if known is None or known.stored_articles is not self.stored_articles:
            known = Run(self, Job(self.folder / "runs" / str(number)))
            # A run can hold gigabytes, so only the latest two stay open.
            self._runs = dict([*self._runs.items()][-1:]) | {number: known}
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
        run: int | None = None,
    ) -> pd.DataFrame:
        """The articles most like one or several articles, or a text.

        `meaning` is "kind", "story" or "polarity". Where nothing is close, the table is empty and
        its `attrs["note"]` says why.
        """
        from newsloom.answers.similar import Query, find

        if (id is None) == (text is None) or id == []:
            raise NewsloomError("Give either an article's id or a text to search with.")
        chosen = self.run(run)
        if id is None:
            query = Query.of_text(chosen, text or "")
        else:
            query = Query.of_articles(
                chosen, self.rows_of([id] if isinstance(id, str | int) else id)
            )
        among = filters.within(chosen.articles, since, until, where) & (not query.doubt(meaning))
        if labelled:
            among &= chosen.articles["label"].notna().to_numpy()
        found = find(chosen, query, meaning, count, among, fold).reset_index(drop=True)
        found.attrs = {"note": query.doubt(meaning), "unknown_words": list(query.unknown_words)}
        return found

    def units(
        self, layer: str = "topics", *, count: int = 10, raw: bool = False, run: int | None = None
    ) -> pd.DataFrame:
        """A row a unit of "topics", "code" or "rbm-N". `raw` ranks by P(w|z), not by relevance."""
        from newsloom.answers.units import layer_of
        from newsloom.models.helmholtz.topic_model import RELEVANCE

        if count < 1:
            raise NewsloomError(f"Ask for 1 word or more, not {count}.")
        return layer_of(self.run(run), layer).overview(1.0 if raw else RELEVANCE, count)

    def name_unit(
        self, unit: int, name: str, layer: str = "topics", run: int | None = None
    ) -> None:
        from newsloom.answers.units import layer_of

        layer_of(self.run(run), layer).rename(unit, name)

    def table(self, *, codes: bool = True, run: int | None = None) -> pd.DataFrame:
        """A row an article: its own columns, `guess`, `topic`, `x`, `y` and `code_0` onwards."""
        from newsloom.answers.tables import article_table

        return article_table(self.run(run), codes=codes)

    def polarity(self, run: int | None = None) -> "PolarityResults":
        """How good the guesses are, which words and topics lean, and shares over time."""
        from newsloom.answers.polarity import PolarityResults

        return PolarityResults(self.run(run))

    def evaluate(self, run: int | None = None) -> "Evaluation":
        """The code and the topics scored against the usual methods, with a verdict."""
        from newsloom.answers.evaluation import Evaluation

        return Evaluation.of(self.run(run))

    def map(
        self, colour: str = "label", *, guided: bool = False, run: int | None = None
    ) -> "Figure":
        """The map, coloured by "label", "guess", "topic", "date" or one of the files' columns."""
        from newsloom.answers.map import ArticleMap

        atlas = ArticleMap(self.run(run), guided)
        return atlas.figure(atlas.colouring(colour))

    def export(self, path: PathLike, run: int | None = None) -> None:
        """Save `table()` as .csv, .xlsx or .parquet."""
        from newsloom.export.spreadsheets import checked_kind, save_table

        checked_kind(self._outside(path))
        save_table(self.table(run=run), path)

    def report(self, path: PathLike, run: int | None = None) -> None:
        """Save one HTML file that opens offline: map, topics, polarity, evaluation and settings."""
        from newsloom.export.report import report_html

        page = report_html(self.run(run))
        with whole(self._outside(path)) as draft:
            draft.write_text(page, encoding="utf-8")

    def pack(self, path: PathLike) -> None:
        """Save the whole project as one file, for `unpack` on another computer."""
        from newsloom.export.bundle import pack

        with whole(self._outside(path)) as draft, draft.open("wb") as file:
            pack(self, file)

    @classmethod
    def unpack(cls, path: PathLike, folder: PathLike) -> Self:
        """Make a project in a new folder from a file that `pack` wrote, checking it first."""
        from newsloom.export.bundle import unpack

        unpack(Path(path), Path(folder).absolute())
        return cls(folder)

    def _outside(self, path: PathLike) -> Path:
        """A place to save to that is none of the project's own files."""
        target, folder = Path(path).resolve(), self.folder.resolve()
        if any(target.is_relative_to(folder / name) for name in _OWN_NAMES):
            raise NewsloomError(f"{path} is part of the project itself. Save under another name.")
        return target

    def delete(self) -> None:
        """Remove the project for good. Files of the user's own in its folder stay."""
        for job in self.jobs():
            with suppress(NewsloomError):  # A damaged run must not stand in the way.
                job.stop()
        if all(
            each.name in _OWN_NAMES or each.name.startswith(".draft-")
            for each in self.folder.iterdir()
        ):
            remove_folder(self.folder)
            return
        with writing(self.folder):
            for path in (self.folder / name for name in _OWN_NAMES):
                if path.is_dir():
                    remove_folder(path)
                path.unlink(missing_ok=True)

"""How will these files be read? What the Articles page shows before anything is added."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import cached_property

import pandas as pd

from newsloom.corpus.articles import extra_columns
from newsloom.corpus.cells.labels import meanings_of
from newsloom.corpus.formats.readers import SUFFIXES
from newsloom.corpus.read import Reading, answer_labels
from newsloom.corpus.report import Question, Report, counted, some
from newsloom.corpus.table import Table
from newsloom.storage.originals import Request

__all__ = [
    "SUFFIXES",
    "Choices",
    "Preview",
    "Question",
    "Reading",
    "Report",
    "Shape",
    "answer_labels",
    "counted",
    "meanings_of",
    "questions",
    "some",
    "unclear_labels",
    "undated_files",
]

Shape = tuple[str, ...]
"""A table's column names. Tables of one shape share the user's choice of columns."""
Choices = dict[str, str | None]
"""The column chosen for some of the parts, such as "text"."""

_SHOWN_ROWS = 50
_SHOWN_CHARACTERS = 20_000


class Preview:
    """A request's files, opened once, so that other columns and dates can be tried on them."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self.loaded = request.load()

    @cached_property
    def shapes(self) -> dict[Shape, list[Table]]:
        """The tables of each shape. Downloads whose format settles their columns count as one."""
        shapes: dict[Shape, list[Table]] = {}
        settled = [table for table in self.loaded.tables if table.parts]
        shared = tuple(dict.fromkeys(name for table in settled for name in table.columns))
        for table in self.loaded.tables:
            shapes.setdefault(shared if table.parts else tuple(table.columns), []).append(table)
        return shapes

    @cached_property
    def guesses(self) -> dict[Shape, Choices]:
        """For each shape, the column that plays each part unless the user chooses another."""
        guesses: dict[Shape, Choices] = {}
        for shape, tables in self.shapes.items():
            each = [
                asdict(self._request.columns_of(t)) for t in tables if t.parts or t is tables[0]
            ]
            guesses[shape] = {
                part: next((own[part] for own in each if own[part]), None) for part in each[0]
            }
        return guesses

    def columns(self, choices: Mapping[Shape, Choices]) -> dict[str, Choices]:
        """Choices by shape as `Request.columns`, which is by table."""
        columns = {
            table.name: {**self._request.columns.get(table.name, {}), **choices.get(shape, {})}
            for shape, tables in self.shapes.items()
            for table in tables
        }
        return {name: own for name, own in columns.items() if own}

    def found(self, what: str) -> list[str]:
        """The different values of something that was guessed for each table, such as "encoding"."""
        values = (getattr(table, what) for table in self.loaded.tables)
        return list(dict.fromkeys(filter(None, values)))

    def rows(self, shape: Shape, reading: Reading | None) -> pd.DataFrame:
        """The first articles of a shape's files in turn, or the cells if they gave no articles."""
        tables = self.shapes[shape]
        rows = tables[0].cells
        if reading is not None:
            articles = reading.articles
            names = [name for table in tables for name in table.files or [table.name]]
            own = articles[articles["source"].isin(names)]
            if len(own):
                own = own.groupby("source").head(_SHOWN_ROWS)
                own = own.iloc[own.groupby("source").cumcount().argsort(kind="stable")]
                parts = ["label", "date", "title", "text", *extra_columns(articles), "id"]
                rows = own[parts].head(_SHOWN_ROWS).dropna(axis="columns", how="all")
        rows = rows.head(_SHOWN_ROWS).copy()
        for name in rows.select_dtypes(exclude="datetime").columns:
            start = rows[name].str.slice(0, _SHOWN_CHARACTERS)
            rows[name] = start.where(start == rows[name], start + "…")
        return rows


def unclear_labels(reading: Reading) -> dict[str, int]:
    """The labels whose sense the files do not settle, with their numbers of articles."""
    unclear = {mark for own in questions(reading, "labels") for mark in own.values}
    counts = reading.articles["label"].value_counts()
    return {str(mark): int(count) for mark, count in counts.items() if mark in unclear}


def questions(reading: Reading, kind: str) -> list[Question]:
    return [question for question in reading.report.questions if question.kind == kind]


def undated_files(reading: Reading) -> list[str]:
    """The files with no column of dates, to which the user can give one."""
    return [file.name for file in reading.report.files if file.columns.date is None]

"""A run's map: where the articles lie, what colours and names them, and what a lasso holds."""

import json
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from newsloom.analysis import layout
from newsloom.answers import colours
from newsloom.answers.guesses import Guesses
from newsloom.arrays import Bools, Floats, Ints
from newsloom.cached import Cached
from newsloom.charts.colouring import Colouring, by_class, by_scale
from newsloom.charts.map import map_figure
from newsloom.corpus.articles import LABEL_COLUMNS, extra_columns, headlines
from newsloom.corpus.cells.strays import stray_dates
from newsloom.errors import NewsloomError

if TYPE_CHECKING:
    from newsloom.answers.answers import Answers

COLUMN = "column:"  # before a column's name, as a file may have a "topic" of its own
# A column of numbers with no more values than this is one of classes, such as ratings.
_MOST_NUMBERED_CLASSES = 12


class ArticleMap:
    def __init__(self, answers: "Answers") -> None:
        self._answers, self._run = answers, answers.run
        self._places, self._colouring = Cached[Floats](), Cached[Colouring]()

    def places(self, guided: bool = False) -> Floats:
        """(articles, 2), in the unit square. NaN for an article with no known words.

        The `guided` map is drawn once for each label, side by side, by the guesses.
        """
        places, guesses = self._run.places, self._guesses() if guided else None

        def fit() -> Floats:
            if guesses is None:
                return layout.fitted(places)
            return layout.fitted(layout.pulled_apart(layout.fitted(places), guesses.probabilities))

        return self._places.get(fit, places, guesses)

    def _guesses(self) -> Guesses:
        if (guesses := self._answers.guessing.guesses()) is None:
            raise NewsloomError("Guesses need two different labels. Label some articles first.")
        return guesses

    def within(self, outline: Floats, guided: bool = False) -> Bools:
        """Which articles lie inside a lasso."""
        return layout.inside(self.places(guided), outline)

    def caveats(self, guided: bool = False) -> list[str]:
        """What a reader must know before trusting the places."""
        notes = []
        if not self._run.job.has_map:
            drawing = self._answers.job.status().active
            soon = "UMAP's map is on its way." if drawing else "The Train page can draw UMAP's."
            notes.append(f"Quick layout, by the codes' two main directions. {soon}")
        if guided:
            notes.append("Guided by labels: the guesses make this split. It is no evidence of one.")
        return notes

    @cached_property
    def calendar(self) -> tuple[list[str], Ints]:
        """The days that have articles, and each article's place among them, or -1."""
        places, days = pd.factorize(self._run.stored_articles["date"].dt.floor("D"), sort=True)
        return list(pd.DatetimeIndex(days).strftime("%Y-%m-%d")), places

    @cached_property
    def headlines_json(self) -> bytes:
        lines = headlines(self._run.stored_articles).tolist()
        return json.dumps(lines, ensure_ascii=False).encode(errors="replace")

    @property
    def topics(self) -> Ints:
        return self._answers.topics.numbers

    @property
    def stories(self) -> Ints:
        return np.full(len(self._run), -1)

    def names(self) -> dict[str, dict[int, dict[str, object]]]:
        """The `text` of each of the `topics` and `stories`, and whether it is the user's `own`."""
        layer = self._answers.units.layer()
        given = layer.given_names()
        topics = {
            number: {"text": name, "own": number in given}
            for number, name in enumerate(layer.names())
        }
        return {"topics": topics, "stories": {}}

    def choices(self) -> dict[str, str]:
        """What can colour the map, with a title for each. The usual one is first."""
        articles, found = self._run.articles, {}
        if articles["label"].count():
            found["label"] = "Label"
        if self._answers.guessing.guesses():
            found["guess"] = "Label, or else guess"
        found["topic"] = "Topic"
        if self.calendar[0]:
            found["date"] = "Date"
        columns = [*extra_columns(articles), "source"]
        return found | {COLUMN + name: f"Column: {name}" for name in columns}

    def colouring(self, by: str) -> Colouring:
        """By one of the `choices`, or by a column's bare name."""
        titles = tuple(self._answers.units.layer().titles())
        return self._colouring.get(lambda: self._coloured(by), by, self._run.articles, titles)

    def _coloured(self, by: str) -> Colouring:
        answers, articles = self._answers, self._run.articles
        if by in ("label", "guess"):
            column = LABEL_COLUMNS[answers.guessing.labels().kind]
            guesses = self._guesses().table()["guess"] if by == "guess" else None
            palette = colours.column_colours(answers, column)
            return by_class(articles[column], palette, guesses, "unlabelled")
        if by == "topic":
            palette = colours.topic_colours(answers)
            titles = pd.Series(list(palette)).reindex(self.topics)
            return by_class(titles, palette, missing="no topic")
        if by == "date":
            return by_scale(articles["date"].mask(stray_dates(articles["date"])))
        return self._by_column(by.removeprefix(COLUMN))

    def _by_column(self, column: str) -> Colouring:
        if COLUMN + column not in (choices := self.choices()):
            known = ", ".join(choice.removeprefix(COLUMN) for choice in choices)
            raise NewsloomError(f"The map cannot be coloured by {column!r}. Choose from: {known}.")
        values = self._run.articles[column]
        some = values.dropna().head(2000)
        numeric = pd.to_numeric(some, errors="coerce").notna().all()
        if numeric and some.nunique() > _MOST_NUMBERED_CLASSES:
            return by_scale(pd.to_numeric(values, errors="coerce"))
        return by_class(values, colours.column_colours(self._answers, column))

    def unit_colouring(self, layer: str, unit: int) -> Colouring:
        activations = self._answers.units.layer(layer).activations(unit)
        return by_scale(pd.Series(activations), "The unit's activation")

    def figure(
        self, by: str | None = None, guided: bool = False, most: int | None = None
    ) -> Figure:
        """A plain Plotly figure. With `most`, of a fair sample of that many articles."""
        run, places = self._run, self.places(guided)
        rows = np.flatnonzero(~np.isnan(places[:, 0])) if most is None else run.sample(most)
        points = pd.DataFrame(places[rows], rows, ["x", "y"])
        points["headline"] = headlines(run.stored_articles[["title", "text"]].iloc[rows])
        names = self.names()["topics"]
        named = [own for own in pd.Series(self.topics[rows]).value_counts().index if own in names]
        named.sort(key=lambda topic: not names[topic]["own"])
        regions = [
            (*layout.heart(places[rows[self.topics[rows] == topic]]), names[topic]["text"])
            for topic in named
        ]
        colouring = self.colouring(by or next(iter(self.choices())))
        return map_figure(points, colouring, pd.DataFrame(regions, columns=["x", "y", "name"]))

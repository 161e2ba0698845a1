"""A run's map: where the articles lie, what colours and names them, and what a lasso holds."""

import json
from collections.abc import Collection
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from newsloom.analysis import layout
from newsloom.answers import colours
from newsloom.answers.selection import COLUMN, numbering
from newsloom.arrays import Bools, Floats, Ints
from newsloom.cached import Cached
from newsloom.charts.colouring import Colouring, by_class, by_scale
from newsloom.charts.map import map_figure
from newsloom.charts.style import POLARITY
from newsloom.corpus.articles import LABEL_COLUMNS, extra_columns, headlines
from newsloom.errors import NewsloomError
from newsloom.storage.labels import Kind

if TYPE_CHECKING:
    from newsloom.answers.answers import Answers

# A column of numbers with no more values than this is one of classes, such as ratings.
_MOST_NUMBERED_CLASSES = 12
_NO_GUESSES = "Guesses need two different labels. Label some articles first."


class ArticleMap:
    def __init__(self, answers: "Answers") -> None:
        self._answers, self._run = answers, answers.run
        self._places, self._colouring = Cached[Floats](), Cached[Colouring]()

    def places(self, guided: bool = False) -> Floats:
        """(articles, 2), in the unit square. NaN for an article with no known words.

        The `guided` map is drawn once for each class, side by side, by the guesses.
        """
        places, chances = self._run.places, self._chances() if guided else None

        def fit() -> Floats:
            plain = layout.fitted(places)
            return plain if chances is None else layout.fitted(layout.pulled_apart(plain, chances))

        return self._places.get(fit, places, chances)

    @property
    def can_be_guided(self) -> bool:
        return self._answers.guessing.guesses() is not None or self._answers.tone.available

    def _chances(self) -> Floats:
        """Of each label or, with no labels, of each polarity."""
        if not self.can_be_guided:
            raise NewsloomError(_NO_GUESSES)
        guesses = self._answers.guessing.guesses()
        return guesses.fitted if guesses else self._answers.tone.probabilities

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
            notes.append("The guesses make this split, so it is no evidence of one.")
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
        return self._answers.stories.numbers

    def names(self) -> dict[str, dict[int, dict[str, object]]]:
        """The `text` of each of the `topics` and `stories`, and whether it is the user's `own`."""
        answers = self._answers

        def listed(kind: str, given: Collection[int]) -> dict[int, dict[str, object]]:
            titles = numbering(answers, kind)[1]
            names = zip(titles.index.tolist(), titles, strict=True)
            return {number: {"text": own, "own": number in given} for number, own in names}

        return {
            "topics": listed("topic", answers.topics.given),
            "stories": listed("story", answers.stories.given),
        }

    def choices(self) -> dict[str, str]:
        """What can colour the map, with a title for each. The usual one is first."""
        articles = self._run.articles
        offered = {
            "polarity": self._answers.tone.available,
            "category": articles[LABEL_COLUMNS["category"]].count(),
            "topic": True,
            "date": self.calendar[0],
        }
        found = {name: name.title() for name, possible in offered.items() if possible}
        columns = [*extra_columns(articles), "source"]
        return found | {COLUMN + name: f"Column: {name}" for name in columns}

    def colouring(self, by: str) -> Colouring:
        """By one of the `choices` or a column's bare name; or by "label", alone or with "guess"."""
        answers = self._answers
        inputs = (answers.tone.values, self.topics, tuple(answers.topics.titles))
        return self._colouring.get(lambda: self._coloured(by), by, self._run.articles, *inputs)

    def _by_label(self, kind: Kind, guessing: bool) -> Colouring:
        answers, column = self._answers, LABEL_COLUMNS[kind]
        labels = self._run.articles[column]
        if guessing and kind == "polarity":
            note = answers.tone.note() * bool(answers.tone.guessed.any())
            return by_class(labels, POLARITY, answers.tone.polarity, "no tone", note)
        guesses = answers.guessing.guesses(kind) if guessing and labels.isna().any() else None
        guessed = None if guesses is None else guesses.table(labelled=False)["guess"]
        return by_class(labels, colours.column_colours(labels), guessed, "unlabelled")

    def _coloured(self, by: str) -> Colouring:
        answers = self._answers
        if by in ("label", "guess"):
            return self._by_label(answers.guessing.labels().kind, by == "guess")
        if by in ("polarity", "category"):
            return self._by_label("polarity" if by == "polarity" else "category", True)
        if by == "topic":
            palette = colours.topic_colours(answers)
            titles = pd.Series(list(palette)).reindex(self.topics)
            return by_class(titles, palette, missing="no topic")
        if by == "date":
            return by_scale(answers.days.dates)
        return self._by_column(by.removeprefix(COLUMN))

    def _by_column(self, column: str) -> Colouring:
        if COLUMN + column not in (choices := self.choices()):
            known = ", ".join(own.removeprefix(COLUMN) for own in ["label", "guess", *choices])
            raise NewsloomError(f"The map cannot be coloured by {column!r}. Choose from: {known}.")
        values = self._run.articles[column]
        some = values.dropna().head(2000)
        numeric = pd.to_numeric(some, errors="coerce").notna().all()
        if numeric and some.nunique() > _MOST_NUMBERED_CLASSES:
            return by_scale(pd.to_numeric(values, errors="coerce"))
        return by_class(values, colours.column_colours(values))

    def unit_colouring(self, layer: str, unit: int) -> Colouring:
        activations = self._answers.units.layer(layer).activations(unit)
        return by_scale(pd.Series(activations), "The unit's activation")

    def figure(
        self,
        by: str | None = None,
        guided: bool = False,
        most: int | None = None,
        among: Bools | None = None,
    ) -> Figure:
        """A plain Plotly figure. With `most`, of a fair sample of that many, and only `among`."""
        run, places = self._run, self.places(guided)
        rows = np.flatnonzero(~np.isnan(places[:, 0])) if most is None else run.sample(most)
        rows = rows if among is None else rows[among[rows]]
        points = pd.DataFrame(places[rows], rows, ["x", "y"])
        points["headline"] = headlines(run.stored_articles[["title", "text"]].iloc[rows])
        names = self.names()["topics"]
        named = [own for own in pd.Series(self.topics[rows]).value_counts().index if own in names]
        named.sort(key=lambda topic: not names[topic]["own"])
        regions = [
            (*layout.heart(places[rows[self.topics[rows] == topic]]), names[topic]["text"])
            for topic in named
        ]
        usual = "label" if run.articles["label"].count() else next(iter(self.choices()))
        colouring = self.colouring(by or usual)
        return map_figure(points, colouring, pd.DataFrame(regions, columns=["x", "y", "name"]))

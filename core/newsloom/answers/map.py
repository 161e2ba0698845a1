"""A run's map: where the articles lie, what colours them, and what a selection holds."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from newsloom.analysis import layout
from newsloom.answers import tables
from newsloom.answers.guesses import Guesses
from newsloom.arrays import Bools, Floats, Ints
from newsloom.cached import Cached
from newsloom.charts.map import Colouring, map_figure
from newsloom.corpus.articles import LABEL_COLUMNS, extra_columns, headlines
from newsloom.errors import NewsloomError

if TYPE_CHECKING:
    from newsloom.answers.answers import Answers
_MOST_LIT = 5000


class Maps:
    """A run's map, plain or guided by the guesses, and what the two share."""

    def __init__(self, answers: "Answers") -> None:
        self._answers, self._drawn, self._hearts = answers, Cached[Ints](), Cached[pd.DataFrame]()

    def view(self, guided: bool = False) -> "ArticleMap":
        return ArticleMap(self._answers, guided)

    def drawn_rows(self) -> Ints:
        run = self._answers.run
        return self._drawn.get(lambda: tables.drawn_rows(run), run.articles)

    def regions(self) -> pd.DataFrame:
        """Where on the map to write each topic's `name`, largest topic first."""
        run = self._answers.run
        rows, places = run.sample(tables.MOST_DRAWN), run.places

        def hearts() -> pd.DataFrame:
            topics = np.unique(run.topics[rows])
            found = [layout.heart(places[rows[run.topics[rows] == topic]]) for topic in topics]
            return pd.DataFrame(found, topics, ["x", "y"])

        names = pd.Series(self._answers.units.layer().names())
        return self._hearts.get(hearts, places).assign(name=names)


class ArticleMap:
    def __init__(self, answers: "Answers", guided: bool = False) -> None:
        self.answers, self.run, self.guided = answers, answers.run, guided
        self.places, self.rows = self.run.places, answers.map.drawn_rows()
        if guided:
            self.places = layout.pulled_apart(self.places, self._guesses().probabilities)

    def _guesses(self) -> Guesses:
        if (guesses := self.answers.guessing.guesses()) is None:
            raise NewsloomError("Guesses need two different labels. Label some articles first.")
        return guesses

    def columns(self) -> list[str]:
        """The articles' own columns that can colour the map."""
        dated = ["date"] if self.run.articles["date"].notna().any() else []
        return [*dated, *extra_columns(self.run.articles), "source"]

    def colouring(self, by: str) -> Colouring:
        """By "label", "guess" or "topic", or else by a column."""
        labels = self.run.articles[LABEL_COLUMNS[self.answers.guessing.labels().kind]]
        if by == "label":
            return Colouring(labels, missing="unlabelled")
        if by == "guess":
            return Colouring(labels, guesses=self._guesses().table()["guess"])
        if by == "topic":
            titles = self.answers.units.layer().titles()
            return Colouring(
                pd.Series(pd.Categorical.from_codes(self.run.topics, pd.Index(titles)))
            )
        return self.column_colouring(by)

    def column_colouring(self, column: str) -> Colouring:
        if column not in self.columns():
            choices = ", ".join(["label", "guess", "topic", *self.columns()])
            raise NewsloomError(
                f"The map cannot be coloured by {column!r}. Choose from: {choices}."
            )
        values = self.run.articles[column]
        some = values.dropna().head(2000)
        if (
            column != "date"
            and some.nunique() > 12
            and pd.to_numeric(some, errors="coerce").notna().all()
        ):
            values = pd.to_numeric(values, errors="coerce")
        return Colouring(values)

    def unit_colouring(self, layer: str, unit: int) -> Colouring:
        return Colouring(pd.Series(self.answers.units.layer(layer).activations(unit)))

    def within(self, outline: Floats) -> Ints:
        """The rows inside a lasso, drawn or not."""
        return np.flatnonzero(layout.inside(self.places, outline))

    def figure(
        self,
        colouring: Colouring,
        lit: Bools | None = None,
        focus: int | None = None,
        neighbours: Ints | None = None,
    ) -> Figure:
        """`lit` articles stand out, and `focus` is ringed and tied to its `neighbours`."""
        rows = self.rows
        if lit is not None and len(self.run.distinct) > tables.MOST_DRAWN:
            extra = np.flatnonzero(lit & self.run.known)
            rows = np.union1d(rows, extra[:: len(extra) // _MOST_LIT + 1])
        points = pd.DataFrame(self.places[rows], rows, ["x", "y"])
        points["headline"] = headlines(self.run.articles[["title", "text"]].iloc[rows])
        if lit is not None:
            points["lit"] = np.isin(self.run.copy_of[rows], self.run.copy_of[lit])
        ring = None
        if focus is not None and self.run.known[focus]:
            ring = self.places[
                np.append(focus, [] if neighbours is None else neighbours).astype(int)
            ]
        regions = None if self.guided else self.answers.map.regions()
        return map_figure(points, colouring, regions, ring)

"""A run's map: where the articles lie, what colours them, and what a selection holds."""

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from newsloom.analysis import layout
from newsloom.answers import tables
from newsloom.answers.guesses import Guesses
from newsloom.answers.units import layer_of
from newsloom.arrays import Bools, Floats, Ints
from newsloom.charts.map import Colouring, map_figure
from newsloom.corpus.articles import extra_columns, headlines
from newsloom.errors import NewsloomError
from newsloom.runs.run import Run

_MOST_LIT = 5000


class ArticleMap:
    def __init__(self, run: Run, guided: bool = False) -> None:
        self.run, self.guided, self.places = run, guided, run.places
        if guided:
            self.places = layout.pulled_apart(run.places, self._guesses().probabilities)
        self.rows = run.remember("drawn", lambda: tables.drawn_rows(run), run.articles)

    def _guesses(self) -> Guesses:
        if (guesses := Guesses.of(self.run)) is None:
            raise NewsloomError("Guesses need labels of two kinds. Label some articles first.")
        return guesses

    def columns(self) -> list[str]:
        """The articles' own columns that can colour the map."""
        dated = ["date"] if self.run.articles["date"].notna().any() else []
        return [*dated, *extra_columns(self.run.articles), "source"]

    def colouring(self, by: str) -> Colouring:
        """By "label", "guess" or "topic", or else by a column."""
        articles = self.run.articles
        if by == "label":
            return Colouring(articles["label"], missing="unlabelled")
        if by == "guess":
            return Colouring(articles["label"], guesses=self._guesses().table()["guess"])
        if by == "topic":
            titles = layer_of(self.run).titles()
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
        return Colouring(pd.Series(layer_of(self.run, layer).activations(unit)))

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
        regions = None if self.guided else tables.regions(self.run)
        return map_figure(points, colouring, regions, ring)

"""What colours the map. Every article falls in one class, so one legend can filter by anything."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from plotly.colors import sample_colorscale

from newsloom.arrays import Bools, Ints
from newsloom.charts.style import GREY, SCALE

# The steps of a scale. The eye cannot match many more than this with a legend.
_STEPS = 6


@dataclass(frozen=True)
class Class:
    name: str
    colour: str
    guessed: bool = False


@dataclass(frozen=True)
class Colouring:
    """`codes` gives each article's place in `classes`.

    `ordered` classes are the steps of a scale, drawn with the last on top. `note` goes beside the
    legend.
    """

    classes: list[Class]
    codes: Ints
    ordered: bool = False
    note: str = ""

    def showing(self, hidden: Collection[str]) -> Bools:
        """Which articles are left when the classes with these names are hidden."""
        return np.array([own.name not in hidden for own in self.classes], bool)[self.codes]


def by_class(
    values: pd.Series,
    colours: Mapping[str, str],
    guesses: pd.Series | None = None,
    missing: str = "no value",
    note: str = "",
) -> Colouring:
    """Each value in its colour. An article with no value takes its guess, if it has one."""
    names = pd.Index(list(colours))
    classes = [Class(name, colour) for name, colour in colours.items()]
    classes += [Class(f"guessed {own.name}", own.colour, True) for own in classes]
    other, blank = len(classes), len(classes) + 1
    classes += [Class("other values", GREY), Class(missing, GREY)]

    def places(column: pd.Series, first: int, unknown: Ints | int) -> Ints:
        found = names.get_indexer(pd.Index(column))
        return np.where(column.isna(), unknown, np.where(found < 0, other, first + found))

    guessed = blank if guesses is None else places(guesses, len(names), blank)
    return _of_those_used(classes, places(values, 0, guessed), False, note)


def by_scale(values: pd.Series, note: str = "") -> Colouring:
    """Numbers or dates, in even steps. The ends hold the few values that lie far out."""
    dated = values.dtype.kind == "M"
    numbers = np.asarray(pd.DatetimeIndex(values).to_julian_date() if dated else values, float)
    known = values.notna().to_numpy() & np.isfinite(numbers)
    low, high = np.quantile(numbers[known], [0.002, 0.998]) if known.any() else (0, 0)
    edges = np.linspace(low, high, _STEPS + 1)[1:-1]
    if dated:  # A Julian day starts at noon.
        edges = np.unique(np.floor(edges) + 0.5)
        marks = list(pd.to_datetime(edges, unit="D", origin="julian").strftime("%Y-%m-%d"))
        names = [f"before {marks[0]}", *[f"from {mark}" for mark in marks]]
    else:
        edges = np.unique(edges.round(1 - int(np.floor(np.log10((high - low) or 1)))))
        marks = [np.format_float_positional(edge + 0, trim="-") for edge in edges]
        between = [f"{first} to {last}" for first, last in pairwise(marks)]
        names = [f"under {marks[0]}", *between, f"{marks[-1]} and over"]
    colours = sample_colorscale(SCALE, len(names))
    classes = [Class("no value", GREY), *map(Class, names, colours)]
    codes = np.where(known, 1 + np.searchsorted(edges, numbers, side="right"), 0)
    return _of_those_used(classes, codes, True, note)


def _of_those_used(classes: list[Class], codes: Ints, ordered: bool, note: str) -> Colouring:
    used, codes = np.unique(codes, return_inverse=True)
    return Colouring([classes[code] for code in used], codes, ordered, note)

"""What the two stepped lessons share: a walk through one update, and play through many."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from newsloom.arrays import Floats, Ints
from newsloom.charts.network import Column, Diagram, Node
from newsloom.lessons.material import Material

SHOWN_WORDS = 12
UNIT_WORDS = 5
_CHOICES = 60


@dataclass(frozen=True)
class Scene:
    """One stage of an update. Only the diagram holds the articles' own words."""

    title: str
    caption: str
    equation: str  # LaTeX
    diagram: Diagram


def curve_table(points: Mapping[int, Mapping[str, float]], steps: int) -> pd.DataFrame:
    """Measures by update, in the form that `charts.plots.curves` draws."""
    rows = [(step, *each, steps) for step, own in points.items() for each in own.items()]
    return pd.DataFrame(rows, columns=["step", "measure", "value", "steps"])


def signed(value: float) -> str:
    """A number to stand after another in a sum."""
    return f"{value:+.2f}"


def unit_column(
    title: str, values: Floats | None, units: int, digits: int = 2, marked: int | None = None
) -> Column:
    """Hidden units with their values, or with None as yet unlit."""
    if values is None:
        return Column(title, [Node(str(unit)) for unit in range(units)], "units", active=False)
    nodes = [
        Node(str(unit), float(value), f"{value:.{digits}f}", "j" * (unit == marked))
        for unit, value in enumerate(values)
    ]
    return Column(title, nodes, "units")


class Stepper(ABC):
    """A small model in training. `scene`, `curve` and `unit_words` say what to show now."""

    error_unit: str

    def __init__(self, material: Material, rows: Ints) -> None:
        """`rows` are the material's articles in the order of the trainer's own data."""
        self.material, self.updates = material, 0
        self._positions = {int(row): position for position, row in enumerate(rows)}
        self.choices = material.headlines(np.sort(rows)[:_CHOICES])
        self._points: dict[int, Mapping[str, float]] = {}
        self._record()
        self.follow(next(iter(self.choices)))

    @abstractmethod
    def _walk(self) -> Iterator[Scene]:
        """The stages of an update on the followed article. The update is made along the way."""

    @abstractmethod
    def _glance(self) -> Scene:
        """What the model now makes of the article. It draws no random number."""

    @abstractmethod
    def _update(self) -> None:
        """An update on the trainer's next batch."""

    @abstractmethod
    def _measure(self) -> Mapping[str, float]: ...

    @abstractmethod
    def _top_words(self) -> Sequence[Ints]: ...

    def follow(self, article: int) -> None:
        """Go to the first stage, with another of the `choices`."""
        self.article, self._row = article, np.array([self._positions[article]])
        self._scenes = self._walk()
        self.scene = next(self._scenes)

    def step(self) -> None:
        """Show the next stage, and after the last begin again."""
        if (scene := next(self._scenes, None)) is None:
            self.follow(self.article)
        else:
            self.scene = scene

    def play(self, updates: int) -> None:
        for _ in range(updates):
            self._update()
        self.updates += updates
        self._record()
        self.scene, self._scenes = self._glance(), iter(())

    @property
    def curve(self) -> pd.DataFrame:
        return curve_table(self._points, max(self.updates, 50))

    def _record(self) -> None:
        self._points[self.updates] = self._measure()
        self.words_update = self.updates  # The words change at the last stage of an update.
        self.unit_words = [self.material.spelt(columns) for columns in self._top_words()]

    def _word_column(
        self, title: str, columns: Ints, values: Floats, digits: int = 0, marked: int | None = None
    ) -> Column:
        """`values` covers the whole vocabulary."""
        top = float(values[columns].max(initial=1e-9))
        nodes = [
            Node(word, values[i] / top, f"{values[i]:.{digits}f}", "i" * int(i == marked))
            for i, word in zip(columns, self.material.spelt(columns), strict=True)
        ]
        return Column(title, nodes)

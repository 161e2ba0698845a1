"""The Polarity page's results, as tables."""

from typing import TYPE_CHECKING

import pandas as pd

from newsloom.answers import leanings, tables
from newsloom.answers.guesses import Guesses
from newsloom.storage.labels import Kind

if TYPE_CHECKING:
    from newsloom.answers.answers import Answers


class PolarityResults:
    """Each table is empty where there are too few labels, or no dates, to fill it."""

    def __init__(self, answers: "Answers", kind: Kind | None = None) -> None:
        self._answers, self._kind = answers, kind

    def of(self, kind: Kind | None) -> "PolarityResults":
        """The same tables for the labels of one kind, "polarity" or "category"."""
        return PolarityResults(self._answers, kind)

    @property
    def _guesses(self) -> Guesses | None:
        return self._answers.guessing.guesses(self._kind)

    def accuracy(self) -> pd.DataFrame:
        """Cross-validated accuracy of the guesses, of TF-IDF, and of always the largest class."""
        score = self._guesses.score if self._guesses else None
        if score is None:
            return pd.DataFrame()
        methods = {
            "Newsloom's guesses": score.guesses,
            "TF-IDF": score.tfidf,
            "Always the largest class": score.largest_class,
        }
        rows = [
            {"method": name, **vars(own), "labels": score.labels} for name, own in methods.items()
        ]
        return pd.DataFrame(rows).rename(columns={"value": "accuracy"})

    def words(self) -> pd.DataFrame:
        """Each word's `lean`, from `low` to `high`, and whether that is `clear` of zero."""
        sides = self._answers.guessing.contrast(self._kind)
        return pd.DataFrame() if sides is None else leanings.leaning_words(self._answers.run, sides)

    def units(self, layer: str = "topics") -> pd.DataFrame:
        """The same for each unit of a layer."""
        units = self._answers.units.layer(layer)
        table = units.leanings(self._kind)
        if table is None:
            return pd.DataFrame()
        named = pd.concat([pd.Series(units.titles(), name="unit"), table], axis="columns")
        return named.sort_values("z", ascending=False)

    def over_time(self) -> pd.DataFrame:
        """Each label's `share` of each `period`, with intervals that include the guesses' error."""
        guesses = self._guesses
        return pd.DataFrame() if guesses is None else guesses.over_time

    def topics_over_time(self) -> pd.DataFrame:
        return tables.topics_over_time(self._answers)

"""The Polarity page's results, as tables."""

import pandas as pd

from newsloom.answers import leanings, tables
from newsloom.answers.guesses import Guesses
from newsloom.answers.units import layer_of
from newsloom.runs.run import Run


class PolarityResults:
    """Each table is empty where there are too few labels, or no dates, to fill it."""

    def __init__(self, run: Run) -> None:
        self._run, self._guesses = run, Guesses.of(run)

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
        table = leanings.leaning_words(self._run)
        return pd.DataFrame() if table is None else table

    def units(self, layer: str = "topics") -> pd.DataFrame:
        """The same for each unit of a layer."""
        units = layer_of(self._run, layer)
        table = units.leanings()
        if table is None:
            return pd.DataFrame()
        named = pd.concat([pd.Series(units.titles(), name="unit"), table], axis="columns")
        return named.sort_values("z", ascending=False)

    def over_time(self) -> pd.DataFrame:
        """Each label's `share` of each `period`, with intervals that include the guesses' error."""
        guesses = self._guesses
        if guesses is None or guesses.score is None:
            return pd.DataFrame()
        return self._run.remember("over time", guesses.over_time, guesses)

    def topics_over_time(self) -> pd.DataFrame:
        return tables.topics_over_time(self._run)

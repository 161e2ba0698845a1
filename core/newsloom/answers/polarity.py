"""The Polarity page's results, as tables."""

from typing import TYPE_CHECKING

import pandas as pd

from newsloom.analysis import trends
from newsloom.answers import leanings, tables
from newsloom.answers.guesses import Guesses
from newsloom.corpus.articles import POLARITIES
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
    def kind(self) -> Kind:
        return self._answers.guessing.labels(self._kind).kind

    @property
    def _guesses(self) -> Guesses | None:
        return self._answers.guessing.guesses(self._kind)

    def accuracy(self) -> pd.DataFrame:
        """Cross-validated accuracy of the guesses, of TF-IDF, and of always the largest class."""
        score = self._guesses.score if self._guesses else None
        if score is None:
            return pd.DataFrame()
        rows = [
            {"method": name, **vars(own), "labels": score.labels}
            for name, own in score.methods.items()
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

    def _label_or_guess(self) -> pd.Series:
        if self.kind == "polarity":
            return self._answers.tone.polarity
        labels, guesses = self._answers.run.articles["category_label"], self._guesses
        if guesses is None or labels.notna().all():
            return labels
        return labels.fillna(guesses.table(labelled=False)["guess"])

    def over_time(self) -> pd.DataFrame:
        """The counted `share` of each `kind` in each `period`, commonest category first.

        An article counts under its label or else its guess, and copies count once. `low` and
        `high` allow for the number of articles, and not for wrong guesses.
        """
        dates = self._answers.run.dates()
        names = self._label_or_guess().iloc[dates.index].dropna()
        if names.empty:
            return pd.DataFrame()
        found = names.value_counts().index
        kinds = pd.Index(POLARITIES).intersection(found) if self.kind == "polarity" else found
        table = trends.counted_shares(
            dates[names.index], kinds.get_indexer(pd.Index(names)), len(kinds)
        )
        return table.assign(kind=kinds.take(table["kind"].to_numpy()))

    def topics_over_time(self) -> pd.DataFrame:
        return tables.topics_over_time(self._answers)

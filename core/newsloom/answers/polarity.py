"""The Polarity page's results, as tables."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from newsloom.analysis import trends
from newsloom.answers import colours, leanings, tables
from newsloom.answers.guesses import Guesses
from newsloom.charts.style import POLARITY
from newsloom.corpus.articles import LABEL_COLUMNS, POLARITIES, headlines
from newsloom.storage.labels import Kind as Kind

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

    def classes(self, every: bool = False) -> list[str]:
        """What an article can be guessed to be, commonest category first; or `every` polarity."""
        if self.kind == "category":
            known = set(self._answers.guessing.labels("category").classes)
            return [name for name in self._labels.value_counts().index if name in known]
        return self._guesses.classes if self._guesses and not every else list(POLARITIES)

    def colours(self) -> dict[str, str]:
        """Those classes that have a colour, in the order of `classes`."""
        if self.kind == "polarity":
            return dict(POLARITY)
        palette = colours.column_colours(self._labels)
        return {name: palette[name] for name in self.classes() if name in palette}

    @property
    def _labels(self) -> pd.Series:
        return self._answers.run.articles[LABEL_COLUMNS[self.kind]]

    def views(self) -> dict[str, str]:
        """The lists of guesses that `surest` can give, with their titles."""
        views, tone = {}, self._answers.tone
        guessing = self._guesses or (self.kind == "polarity" and tone.available)
        if guessing and self._labels.iloc[self._answers.run.distinct].hasnans:
            views["unlabelled"] = "Unlabelled articles"
        if self._guesses:
            views |= {
                "disputed": "Labels that the guesses dispute",
                "labelled": "Labelled articles",
            }
        return views

    def _guessed(self, labelled: bool) -> pd.DataFrame:
        tone = self._answers.tone
        if self._guesses:
            return self._guesses.table(labelled)
        if self.kind == "category":
            return pd.DataFrame(columns=["guess", "guess_probability"])
        table = {"guess": tone.polarity, "guess_probability": tone.probabilities.max(axis=1)}
        return pd.DataFrame(table).where(pd.Series(tone.guessed), axis=0)

    def guesses(self, labelled: bool = True) -> pd.DataFrame:
        """Every article, copies too, with its `date`, `label`, `guess` and `copy_of`.

        Polarity adds `tone` and `polarity`. `labelled=False` saves guessing the labelled articles.
        """
        run, tone = self._answers.run, self._answers.tone
        table = run.stored_articles[["id", "date", "title", "text"]].assign(label=self._labels)
        table = table.join(self._guessed(labelled))
        if self.kind == "polarity":
            table = table.assign(tone=tone.values, polarity=tone.polarity)
        return table.assign(copy_of=tables.copied_ids(run))

    def surest(self, view: str, guess: str, count: int) -> pd.DataFrame:
        """The surest of one of the `views`' guesses at one class. `attrs["total"]` counts all."""
        table = self.guesses(view != "unlabelled")
        wanted = table["copy_of"].isna() if view == "unlabelled" else table["label"].notna()
        wanted &= table["guess"] == guess
        if view == "disputed":
            wanted &= table["label"] != guess
        sureness = table["guess_probability"][wanted].astype(float)
        top = table.loc[sureness.nlargest(count).index]  # Only these texts are read.
        top = top.assign(headline=headlines(top))
        if view != "unlabelled":  # Their tones follow their labels, and say nothing of the guess.
            top = top.drop(columns="tone", errors="ignore")
        top.attrs["total"] = int(np.count_nonzero(wanted))
        return top

    def label_or_guess(self, row: int) -> str | None:
        found = self._label_or_guess()[row]
        return found if isinstance(found, str) else None

    def _label_or_guess(self) -> pd.Series:
        if self.kind == "polarity":
            return self._answers.tone.polarity
        labels, guesses = self._labels, self._guesses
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

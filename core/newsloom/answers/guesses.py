"""A run's guesses at the missing labels. They are worked out, and never stored as labels."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from newsloom.analysis import guessing, trends
from newsloom.analysis.guessing import Accuracy
from newsloom.answers.labels import LabelSet
from newsloom.answers.leanings import Contrast
from newsloom.arrays import Bools, Floats, Ints, Sparse
from newsloom.cached import Cached
from newsloom.runs.run import Run
from newsloom.storage.labels import KINDS, Kind, Origin

FEWEST_TO_SCORE = 15
_CANDIDATES = 1500


@dataclass(frozen=True)
class Score:
    """Cross-validated accuracy on the `labels` that the queue did not pick for being hard."""

    labels: int
    guesses: Accuracy
    tfidf: Accuracy
    largest_class: Accuracy

    def verdict(self) -> str:
        ours = self.guesses
        span = f"Likely between {ours.low:.1%} and {ours.high:.1%}"
        if ours.low <= self.largest_class.value:
            return f"{span}: not yet clearly better than always guessing the largest class."
        rival = "better than" if ours.low > self.tfidf.value else "not clearly better than"
        return f"{span}: better than always guessing the largest class, and {rival} TF-IDF."


class Guesses:
    """The guesses at one kind of label."""

    def __init__(self, owner: "Guessing", labels: LabelSet) -> None:
        self._run, self._owner, self.labels, self.classes = owner.run, owner, labels, labels.classes
        self._rows, self._truth = labels.rows, labels.of_article[labels.rows]
        self._folds = guessing.assign_folds(self._run.family_of[self._rows], self._truth)
        self._teaches = _teaching(labels.given[self._rows])
        self.taught_by = len(self._teaches)

    @property
    def _features(self) -> guessing.Features:
        return self._owner.features

    @cached_property
    def _classifier(self) -> guessing.Classifier:
        rows, truth = self._rows[self._teaches], self._truth[self._teaches]
        return guessing.Classifier(self._features, rows, truth, len(self.classes))

    @cached_property
    def _out_of_fold(self) -> Floats:
        return guessing.out_of_fold(
            self._features, self._rows, self._truth, self._folds, self._teaches, len(self.classes)
        )

    @cached_property
    def probabilities(self) -> Floats:
        """(articles, classes). A labelled article's come from folds that did not see its label."""
        run, size = self._run, len(self.classes)
        chances = np.full((len(run), size), 1 / size, np.float32)
        if len(self._rows) < len(run.distinct):
            chances = self._classifier.probabilities(self._features)
        chances[run.copy_of[self._rows]] = self._out_of_fold
        chances[~run.known] = 1 / size
        return chances[run.copy_of]

    def for_new(self, unit_codes: Floats, counts: Sparse, pairs: Sparse) -> Floats:
        """The probabilities of texts from outside the project."""
        return self._classifier.probabilities(self._owner.tone.features(unit_codes, counts, pairs))

    def table(self) -> pd.DataFrame:
        """`guess` and `guess_probability` for each article; missing where no word is known."""
        best = self.probabilities.argmax(axis=1)
        names = pd.Series(self.classes, dtype="str").take(best).reset_index(drop=True)
        table = pd.DataFrame({"guess": names, "guess_probability": self.probabilities.max(axis=1)})
        return table.where(pd.Series(self._run.known), axis=0)

    @cached_property
    def _trial(self) -> tuple[Ints, Ints, Floats, Floats] | None:
        """The scored rows and their labels, with out-of-fold guesses by our features and TF-IDF.

        A scored article teaches its scored label here: a correction that followed a guess would
        carry the other folds' labels into this one.
        """
        run, labels, size = self._run, self.labels, len(self.classes)
        fair = labels.scored_rows
        others = self._rows[~np.isin(run.copy_of[self._rows], run.copy_of[fair])]
        rows = np.concatenate([fair, others])
        truth = np.concatenate([labels.scored[fair], labels.of_article[others]])
        if (
            len(np.unique(run.family_of[fair])) < FEWEST_TO_SCORE
            or len(set(truth[: len(fair)])) < 2
        ):
            return None
        folds = guessing.assign_folds(run.family_of[rows], truth)
        teaches = _teaching(np.arange(len(rows)) >= len(fair))
        ours, plain = (
            guessing.out_of_fold(features, rows, truth, folds, teaches, size)[: len(fair)]
            for features in (self._features, [run.tfidf])
        )
        return fair, truth[: len(fair)], ours, plain

    @cached_property
    def score(self) -> Score | None:
        """None with too few labels to say."""
        if self._trial is None:
            return None
        rows, truth, ours, plain = self._trial
        stories = len(np.unique(self._run.family_of[rows]))
        largest = np.full(len(rows), np.bincount(truth).argmax())
        rivals = (ours.argmax(axis=1), plain.argmax(axis=1), largest)
        return Score(len(rows), *(Accuracy.of(truth, each, stories) for each in rivals))

    @cached_property
    def over_time(self) -> pd.DataFrame:
        """Each class's `share` of each `period`, from `low` to `high`. Empty without dates."""
        run, size = self._run, len(self.classes)
        dates = run.dates()
        if dates.empty or self._trial is None:
            return pd.DataFrame()
        rows, labels = dates.index.to_numpy(), np.full(len(run), -1)
        labels[run.copy_of[self._rows]] = self._truth
        confusion = trends.tally(self._trial[1], self._trial[2].argmax(axis=1), (size, size))
        best = self.probabilities[rows].argmax(axis=1)
        table = trends.guessed_shares(dates, labels[rows], best, confusion)
        return table.assign(kind=np.array(self.classes)[table["kind"]])


def _teaching(first: Bools) -> Ints:
    """All the labels or, of very many, a sample that holds those marked `first`."""
    order = np.lexsort((np.random.default_rng(0).random(len(first)), ~first))
    return np.sort(order[: guessing.MOST_LABELS])


class Guessing:
    """A run's labels of each kind, and the guesses from them. With no `kind`, the main one."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self._labels = {kind: Cached[LabelSet]() for kind in KINDS}
        self._guesses = {kind: Cached[Guesses | None]() for kind in KINDS}
        self._contrasts = {kind: Cached[Contrast | None]() for kind in KINDS}

    def labels(self, kind: Kind | None = None) -> LabelSet:
        """The main kind is polarity if two polarities occur, or if no article has a category."""
        if kind is None:
            polarity, category = map(self.labels, KINDS)
            return polarity if len(polarity.present) > 1 or not category.present else category
        stored = self.run.table.labelling.kinds[kind]
        return self._labels[kind].get(lambda: LabelSet.of(self.run, kind, stored), stored)

    def guesses(self, kind: Kind | None = None) -> Guesses | None:
        """None until two different labels of that kind have been given."""
        labels = self.labels(kind)
        return self._guesses[labels.kind].get(
            lambda: Guesses(self, labels) if len(labels.present) > 1 else None, labels
        )

    def contrast(self, kind: Kind | None = None) -> Contrast | None:
        labels = self.labels(kind)
        return self._contrasts[labels.kind].get(lambda: Contrast.of(self.run, labels), labels)

    @cached_property
    def tone(self) -> guessing.Tone:
        return guessing.Tone.of(self.run.counts, self.run.pairs, self.run.counter.senses())

    @cached_property
    def features(self) -> guessing.Features:
        return self.tone.features(self.run.unit_codes, self.run.counts, self.run.pairs)

    def next_to_label(self, passed_over: Collection[int] = ()) -> tuple[int, Origin] | None:
        """The row whose polarity to label next, or None when there is none left.

        The first few are drawn at random, and then one in three, so that accuracy can be scored.
        """
        run = self.run
        labelled = np.flatnonzero(self.labels("polarity").of_article >= 0)
        taken = np.concatenate([run.copy_of[labelled], list(passed_over)])
        free = run.distinct[~np.isin(run.distinct, taken)]
        if not len(free):
            return None
        done = len(run.table.labelling.log)
        rng = np.random.default_rng([done, len(passed_over)])
        if len(labelled) < FEWEST_TO_SCORE or done % 3 == 2:
            return int(rng.choice(free)), "random"
        free = rng.choice(free, min(len(free), _CANDIDATES), replace=False)
        guesses = self.guesses("polarity")
        chances = guesses.probabilities[free] if guesses else None
        seen = run.unit_codes[labelled[-guessing.MOST_LABELS :]]
        return int(free[guessing.most_useful(run.unit_codes[free], chances, seen)]), "chosen"

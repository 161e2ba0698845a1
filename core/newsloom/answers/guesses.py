"""A run's guesses at the missing labels. They are worked out, and never stored as labels."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from newsloom.analysis import guessing, trends
from newsloom.analysis.guessing import Accuracy
from newsloom.arrays import Bools, Floats, Ints, Sparse
from newsloom.corpus.articles import POLARITIES
from newsloom.runs.run import Run
from newsloom.storage.edits import Origin

MOST_CLASSES = 30
FEWEST_TO_SCORE = 15
_CANDIDATES = 1500


def label_classes(labels: pd.Series) -> list[str]:
    """What there is to guess: polarity if two kinds of it occur, or else the commonest labels."""
    found = labels.value_counts().index
    polar = [each for each in POLARITIES if each in found]
    return polar if len(polar) > 1 else sorted(found[:MOST_CLASSES])


@dataclass(frozen=True)
class Labels:
    """The labels of `classes`, as numbers. Copies count once, and unknown articles not at all."""

    classes: list[str]
    of_article: Ints  # -1 where there is none
    rows: Ints  # one labelled row for each group of copies

    @classmethod
    def of(cls, run: Run) -> "Labels":
        def make() -> Labels:
            classes = label_classes(articles["label"])
            found, names = pd.factorize(articles["label"])
            numbers = np.append(pd.Index(classes, dtype="str").get_indexer(names), -1)[found]
            rows = np.flatnonzero((numbers >= 0) & run.known)
            firsts = np.unique(run.copy_of[rows], return_index=True)[1]
            return cls(classes, numbers, np.sort(rows[firsts]))

        articles = run.articles
        return run.remember("labels", make, articles)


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
    def __init__(self, run: Run, labels: Labels) -> None:
        self._run, self.labels, self.classes = run, labels, labels.classes
        self._rows, self._truth = labels.rows, labels.of_article[labels.rows]
        self._folds = guessing.assign_folds(run.family_of[self._rows], self._truth)
        self._teaches = self._teaching_rows()
        self.taught_by = len(self._teaches)

    @classmethod
    def of(cls, run: Run) -> "Guesses | None":
        """None until there are labels of two kinds."""
        labels = Labels.of(run)
        enough = len(np.unique(labels.of_article[labels.rows])) > 1
        return run.remember("guesses", lambda: cls(run, labels) if enough else None, labels)

    def _teaching_rows(self) -> Ints:
        """All the labels or, of very many, a sample that holds the analyst's own."""
        own = self._logged(("chosen", "random"))
        order = np.lexsort((np.random.default_rng(0).random(len(own)), ~own))
        return np.sort(order[: guessing.MOST_LABELS])

    def _logged(self, origins: tuple[Origin, ...]) -> Bools:
        """Which labelled rows the analyst has labelled in one of these ways."""
        log = self._run.store.edits.label_log()
        ids = log["id"][log["origin"].isin(origins)].tolist()
        return np.isin(self._rows, self._run.store.rows_of(ids))

    @property
    def _tone(self) -> guessing.Tone:
        run = self._run
        return run.remember(
            "tone", lambda: guessing.Tone.of(run.counts, run.pairs, run.counter.senses())
        )

    @property
    def _features(self) -> guessing.Features:
        run = self._run
        return run.remember(
            "tone features", lambda: self._tone.features(run.unit_codes, run.counts, run.pairs)
        )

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
        return self._classifier.probabilities(self._tone.features(unit_codes, counts, pairs))

    def table(self) -> pd.DataFrame:
        """`guess` and `guess_probability` for each article; missing where no word is known."""
        best = self.probabilities.argmax(axis=1)
        names = pd.Series(self.classes, dtype="str").take(best).reset_index(drop=True)
        table = pd.DataFrame({"guess": names, "guess_probability": self.probabilities.max(axis=1)})
        return table.where(pd.Series(self._run.known), axis=0)

    @cached_property
    def _fair(self) -> Ints:
        """Positions among the labelled rows: those from files, or drawn at random.

        A label that was corrected stays in, or mending the disputed ones would flatter the score.
        """
        from_file = self._run.stored_articles["label"].notna().to_numpy()[self._rows]
        return np.flatnonzero(from_file | self._logged(("random",)))

    @cached_property
    def score(self) -> Score | None:
        """None with too few labels to say."""
        fair, truth = self._fair, self._truth[self._fair]
        stories = len(np.unique(self._run.family_of[self._rows[fair]]))
        if stories < FEWEST_TO_SCORE or len(np.unique(truth)) < 2:
            return None
        plain = guessing.out_of_fold(
            [self._run.tfidf], self._rows, self._truth, self._folds, self._teaches,
            len(self.classes),
        )  # fmt: skip
        largest = np.full(len(fair), np.bincount(truth).argmax())
        rivals = (self._out_of_fold[fair].argmax(axis=1), plain[fair].argmax(axis=1), largest)
        return Score(len(fair), *(Accuracy.of(truth, each, stories) for each in rivals))

    def over_time(self) -> pd.DataFrame:
        """Each class's `share` of each `period`, from `low` to `high`. Empty without dates."""
        run, size = self._run, len(self.classes)
        dates = run.dates()
        if dates.empty:
            return pd.DataFrame()
        rows, labels = dates.index.to_numpy(), np.full(len(run), -1)
        labels[run.copy_of[self._rows]] = self._truth
        guessed = self._out_of_fold[self._fair].argmax(axis=1)
        confusion = trends.tally(self._truth[self._fair], guessed, (size, size))
        best = self.probabilities[rows].argmax(axis=1)
        table = trends.guessed_shares(dates, labels[rows], best, confusion)
        return table.assign(kind=np.array(self.classes)[table["kind"]])


def next_to_label(run: Run, passed_over: Collection[int] = ()) -> tuple[int, Origin] | None:
    """The row whose polarity to label next, or None when there is none left.

    The first few are drawn at random, and then one in three, so that accuracy can be scored.
    """
    labelled = np.flatnonzero(run.articles["label"].isin(POLARITIES))
    taken = np.concatenate([run.copy_of[labelled], list(passed_over)])
    free = run.distinct[~np.isin(run.distinct, taken)]
    if not len(free):
        return None
    done = len(run.store.edits.label_log())
    rng = np.random.default_rng([done, len(passed_over)])
    if len(labelled) < FEWEST_TO_SCORE or done % 3 == 2:
        return int(rng.choice(free)), "random"
    free = rng.choice(free, min(len(free), _CANDIDATES), replace=False)
    guesses = Guesses.of(run)
    chances = guesses.probabilities[free] if guesses else None
    seen = run.unit_codes[labelled[-guessing.MOST_LABELS :]]
    return int(free[guessing.most_useful(run.unit_codes[free], chances, seen)]), "chosen"

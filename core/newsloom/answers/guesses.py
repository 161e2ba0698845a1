"""A run's guesses at the missing labels. They are worked out, and never stored as labels."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from newsloom.analysis import guessing, tone
from newsloom.analysis.guessing import Accuracy, Features, Learner, LinearModel, rows_of
from newsloom.answers.labels import FEWEST_TO_SCORE, LabelSet
from newsloom.answers.leanings import Contrast
from newsloom.arrays import Bools, Floats, Ints, Sparse, in_runs
from newsloom.cached import Cached
from newsloom.corpus.articles import POLARITIES
from newsloom.corpus.long_texts import sizes
from newsloom.models.weighting import tfidf
from newsloom.storage.labels import KINDS, Kind

if TYPE_CHECKING:
    from newsloom.answers.answers import Answers

OURS, LISTS, TFIDF, LARGEST = (
    "Newsloom's guesses",
    "With no labels",
    "TF-IDF",
    "Always the largest class",
)
# The bytes of text whose word pairs are held in memory. Of more, they are read for each fit.
_MOST_HELD = 100_000_000


@dataclass(frozen=True)
class Evidence:
    """What guesses are made from, for texts from outside the project."""

    unit_codes: Floats
    counts: Sparse
    pairs: Sparse
    leans: Floats


@dataclass(frozen=True)
class Score:
    """Cross-validated accuracy on the `labels` that the queue did not pick for being hard."""

    labels: int
    methods: dict[str, Accuracy]

    @property
    def guesses(self) -> Accuracy:
        return self.methods[OURS]

    def verdict(self) -> str:
        ours = self.guesses
        span = f"Likely between {ours.low:.0%} and {ours.high:.0%}"
        if ours.low <= self.methods[LARGEST].value:
            return f"{span}: not yet clearly better than always guessing the largest class."
        rival = "better than" if ours.low > self.methods[TFIDF].value else "not clearly better than"
        return f"{span}: better than always guessing the largest class, and {rival} TF-IDF."


class Guesses:
    """The guesses at one kind of label. Nothing is fitted until it is asked for."""

    _learner: Callable[[Features, Ints, int], Learner] = guessing.Ridge

    def __init__(self, owner: "Guessing", labels: LabelSet) -> None:
        self._run, self._owner, self.labels = owner.run, owner, labels
        self.classes = self._classes()
        self._rows, self._truth = labels.rows, labels.in_order(self.classes)[labels.rows]
        self._teaches = _teaching(labels.given[self._rows])
        self.taught_by = len(self._teaches)

    def _classes(self) -> list[str]:
        return self.labels.classes

    def _features(self, rows: Ints) -> Features:
        return guessing.category_features(self._run.unit_codes[rows], self._run.tfidf[rows])

    def _features_of(self, new: Evidence) -> Features:
        return guessing.category_features(new.unit_codes, tfidf(new.counts, self._run.idf))

    def _rivals(self, rows: Ints) -> dict[str, Floats]:
        return {}

    @cached_property
    def _taught(self) -> Learner:
        features = self._features(self._rows[self._teaches])
        return self._learner(features, self._truth[self._teaches], len(self.classes))

    @cached_property
    def _model(self) -> LinearModel:
        return self._taught.fit(np.ones(self.taught_by, bool))

    @cached_property
    def fitted(self) -> Floats:
        """(articles, classes) by one fit to all the labels, so no test of a labelled article."""
        features = map(self._features, in_runs(np.arange(len(self._run))))
        return np.vstack(list(map(self._model.probabilities, features)))[self._run.copy_of]

    @cached_property
    def _out_of_fold(self) -> Floats:
        folds = guessing.assign_folds(self._run.family_of[self._rows], self._truth)
        features = self._features(self._rows)
        return guessing.out_of_fold(self._taught, features, folds, self._teaches, len(self.classes))

    @cached_property
    def probabilities(self) -> Floats:
        """(articles, classes). A labelled article's come from folds that did not see its label."""
        run, size = self._run, len(self.classes)
        unseen = np.full((len(run), size), 1 / size, np.float32)
        unseen[run.copy_of[self._rows]] = self._out_of_fold
        labelled = self.labels.of_article >= 0
        if labelled.all():
            return unseen[run.copy_of]
        return np.where(labelled[:, None], unseen[run.copy_of], self.fitted)

    def for_new(self, new: Evidence) -> Floats:
        """The probabilities of texts from outside the project."""
        return self._model.probabilities(self._features_of(new))

    def table(self, labelled: bool = True) -> pd.DataFrame:
        """`guess` and `guess_probability` for each article; missing where no word is known.

        Guesses at the `labelled` articles take five more fits. Without them, those are missing.
        """
        chances = self.probabilities if labelled else self.fitted
        names = pd.Series(self.classes, dtype="str").take(chances.argmax(axis=1))
        table = pd.DataFrame({"guess": names.array, "guess_probability": chances.max(axis=1)})
        shown = self._run.known & (labelled | (self.labels.of_article < 0))
        return table.where(pd.Series(shown), axis=0)

    @cached_property
    def score(self) -> Score | None:
        """None with too few labels to say.

        A scored article teaches its scored label here: a correction that followed a guess would
        carry the other folds' labels into this one.
        """
        run, labels, size = self._run, self.labels, len(self.classes)
        if not labels.can_be_scored:
            return None
        fair = labels.scored_rows
        others = ~np.isin(run.copy_of[self._rows], run.copy_of[fair])
        rows = np.concatenate([fair, self._rows[others]])
        scored = labels.in_order(self.classes, scored=True)[fair]
        truth = np.concatenate([scored, self._truth[others]])
        folds = guessing.assign_folds(run.family_of[rows], truth)
        teaches = _teaching(np.arange(len(rows)) >= len(fair))

        def tried(learner: Callable[[Features, Ints, int], Learner], features: Features) -> Floats:
            taught = learner(rows_of(features, teaches), truth[teaches], size)
            return guessing.out_of_fold(taught, features, folds, teaches, size)

        chances = {
            OURS: tried(self._learner, self._features(rows)),
            **self._rivals(fair),
            TFIDF: tried(guessing.Ridge, [run.tfidf[rows]]),
            LARGEST: np.tile(np.bincount(scored), (len(fair), 1)),
        }
        stories = len(np.unique(run.family_of[fair]))
        found = {
            name: Accuracy.of(scored, own[: len(fair)].argmax(axis=1), stories)
            for name, own in chances.items()
        }
        return Score(len(fair), found)


class PolarityGuesses(Guesses):
    """Guesses that start from the word lists' `leans`, which the labels correct."""

    _learner = tone.Correction

    def __init__(self, owner: "Guessing", labels: LabelSet, leans: Floats) -> None:
        self._leans = leans
        super().__init__(owner, labels)

    def _classes(self) -> list[str]:
        """A few labels can miss a polarity by chance. Many with no neutral are two-sided."""
        many = len(self.labels.rows) >= FEWEST_TO_SCORE or not self._leans.any()
        return list(POLARITIES[: 2 if many and "neutral" not in self.labels.classes else 3])

    def _features(self, rows: Ints) -> Features:
        return tone.ToneFeatures.with_leans(self._owner.word_features(rows), self._leans[rows])

    def _features_of(self, new: Evidence) -> Features:
        words = self._owner.tone_features.words(new.unit_codes, new.counts, new.pairs)
        return tone.ToneFeatures.with_leans(words, new.leans)

    def _rivals(self, rows: Ints) -> dict[str, Floats]:
        unaided = tone.unaided(self._leans[rows], len(self.classes))
        return {LISTS: unaided} if self._leans.any() else {}


def _teaching(first: Bools) -> Ints:
    """All the labels or, of very many, a sample that holds those marked `first`."""
    order = np.lexsort((np.random.default_rng(0).random(len(first)), ~first))
    return np.sort(order[: guessing.MOST_LABELS])


class Guessing:
    """A run's labels of each kind, and the guesses from them. With no `kind`, the main one."""

    def __init__(self, answers: "Answers") -> None:
        self._answers, self.run = answers, answers.run
        self._labels = {kind: Cached[LabelSet]() for kind in KINDS}
        self._guesses = {kind: Cached[Guesses]() for kind in KINDS}
        self._contrasts = {kind: Cached[Contrast | None]() for kind in KINDS}
        self._worker = ThreadPoolExecutor(1)
        self._refit: tuple[Guesses, Future[object]] | None = None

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
        if len(labels.present) < 2:
            return None
        if labels.kind == "category":
            return self._guesses["category"].get(lambda: Guesses(self, labels), labels)
        leans = self._answers.tone.words.reading.leans
        return self._guesses["polarity"].get(
            lambda: PolarityGuesses(self, labels, leans), labels, leans
        )

    def refitted(self, kind: Kind, patience: float) -> bool:
        """Fit and score the guesses in another thread, and say if that ends in `patience` seconds.

        One refit runs at a time, so labels given in the meantime share the next.
        """
        if (guesses := self.guesses(kind)) is None:
            return True
        if self._refit is None or (self._refit[1].done() and self._refit[0] is not guesses):
            self._refit = (guesses, self._worker.submit(lambda: (guesses.fitted, guesses.score)))
        fitting, future = self._refit
        return bool(wait([future], patience).done) and fitting is guesses

    def contrast(self, kind: Kind | None = None) -> Contrast | None:
        labels = self.labels(kind)
        return self._contrasts[labels.kind].get(lambda: Contrast.of(self.run, labels), labels)

    @cached_property
    def _times_held(self) -> int:
        return int(sizes(self.run.stored_articles["text"]).sum()) // _MOST_HELD

    @cached_property
    def tone_features(self) -> tone.ToneFeatures:
        """Of a large corpus, some evenly spaced articles tell how rare each word and pair is."""
        rows = np.arange(0, len(self.run), self._times_held + 1)
        return tone.ToneFeatures.of(self.run.counts_of(rows), self.run.pairs_of(rows))

    def _read_features(self, rows: Ints) -> Features:
        run = self.run
        return self.tone_features.words(
            run.unit_codes[rows], run.counts_of(rows), run.pairs_of(rows)
        )

    @cached_property
    def _held_features(self) -> Features:
        return self._read_features(np.arange(len(self.run)))

    def word_features(self, rows: Ints) -> Features:
        return self._read_features(rows) if self._times_held else rows_of(self._held_features, rows)

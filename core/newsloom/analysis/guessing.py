"""Guess labels from the few that there are, and say honestly how well that works."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from newsloom.arrays import Floats, Ints, Sparse, unit_rows
from newsloom.models.compute.threads import own_threads
from newsloom.models.weighting import inverse_frequencies, tfidf

FOLDS = 5
# More labels than this teach the guesses little, and would make each click slow.
MOST_LABELS = 4000
# The weight of each label against the L2 penalty. scikit-learn renames its own setting in 1.10.
_STRENGTH = 3.0
_GUIDANCE = 2.0

# Blocks of columns over the same articles. They are never joined for the whole corpus.
Features = list[Floats | Sparse]


@dataclass(frozen=True)
class Tone:
    """What guesses are made from. The code and the groups of like words carry a few labels far,
    and words and word pairs take over as labels grow. IDF is softened: tone lies in common words.
    """

    word_weights: Floats
    pair_weights: Floats
    senses: Floats  # (words, groups), from `sense_matrix`

    @classmethod
    def of(cls, counts: Sparse, pairs: Sparse, senses: Floats) -> "Tone":
        return cls(inverse_frequencies(counts) ** 0.25, inverse_frequencies(pairs) ** 0.5, senses)

    def features(self, unit_codes: Floats, counts: Sparse, pairs: Sparse) -> Features:
        phrases = tfidf(pairs, self.pair_weights)
        phrases.data *= 0.7
        leaning = 0.7 * np.log1p(counts @ self.senses) / np.log(2, dtype=np.float32)
        return [unit_codes, leaning, tfidf(counts, self.word_weights), phrases]


def _rows_of(features: Features, rows: Ints) -> Features:
    return [block[rows] for block in features]


class Classifier:
    """Class-balanced logistic regression, on the columns that the labelled rows use."""

    def __init__(self, features: Features, rows: Ints, labels: Ints, classes: int) -> None:
        from sklearn.linear_model import LogisticRegression

        blocks = [sparse.csr_matrix(block) for block in _rows_of(features, rows)]
        fewest = 1 if len(rows) < 300 else 2
        self._columns = [np.flatnonzero(np.bincount(own.indices) >= fewest) for own in blocks]
        ends, present = np.cumsum([len(kept) for kept in self._columns]), np.unique(labels)
        weights = np.zeros((ends[-1], classes), np.float32)
        self._bias = np.where(np.isin(range(classes), present), 0, -30).astype(np.float32)
        if len(present) > 1 and len(weights):
            used = [own[:, kept] for own, kept in zip(blocks, self._columns, strict=True)]
            model = LogisticRegression(class_weight="balanced", max_iter=300, tol=1e-3)
            with own_threads():  # The solver's products are too small to share.
                model.fit(sparse.hstack(used, format="csr"), labels, np.full(len(rows), _STRENGTH))
            fitted = present[-len(model.coef_) :]  # Two classes share one row of weights.
            weights[:, fitted], self._bias[fitted] = model.coef_.T, model.intercept_
        self._weights = np.split(weights, ends[:-1])

    def probabilities(self, features: Features) -> Floats:
        logits = self._bias
        for block, kept, weights in zip(features, self._columns, self._weights, strict=True):
            logits = logits + (block if len(kept) == block.shape[1] else block[:, kept]) @ weights
        chances = np.exp(logits - logits.max(axis=1, keepdims=True))
        return np.asarray(chances / chances.sum(axis=1, keepdims=True))


def assign_folds(families: Ints, labels: Ints) -> Ints:
    """A fold for each labelled article. A family stays in one, and classes are spread evenly."""
    _, first, family = np.unique(families, return_index=True, return_inverse=True)
    shuffled = np.random.default_rng(0).permutation(len(first))
    order = shuffled[np.argsort(labels[first][shuffled], kind="stable")]
    return np.asarray(np.argsort(order)[family] % FOLDS)


def out_of_fold(
    features: Features, rows: Ints, labels: Ints, folds: Ints, teaches: Ints, classes: int
) -> Floats:
    """Each labelled row's probabilities from the other folds' labels, among those in `teaches`."""
    chances = np.full((len(rows), classes), 1 / classes, np.float32)
    for fold in np.unique(folds):
        others = teaches[folds[teaches] != fold]
        if len(others):
            model = Classifier(features, rows[others], labels[others], classes)
            chances[folds == fold] = model.probabilities(_rows_of(features, rows[folds == fold]))
    return chances


@dataclass(frozen=True)
class Accuracy:
    """The share of right guesses with its 95% Wilson interval, and the mean over the classes."""

    value: float
    low: float
    high: float
    balanced: float

    @classmethod
    def of(cls, labels: Ints, guesses: Ints, independent: int) -> "Accuracy":
        """`independent` counts the stories from one template once."""
        right = labels == guesses
        low, high = wilson(right.mean(), independent)
        balanced = np.mean([right[labels == each].mean() for each in np.unique(labels)])
        return cls(float(right.mean()), float(low), float(high), float(balanced))


def wilson(share: Floats | float, size: Ints | int, z: float = 1.96) -> tuple[Floats, Floats]:
    centre = np.asarray((share + z * z / (2 * size)) / (1 + z * z / size))
    reach = z * np.sqrt(share * (1 - share) / size + z * z / (4 * size**2)) / (1 + z * z / size)
    return centre - reach, centre + reach


def guided(unit_codes: Floats, probabilities: Floats, corpus: Floats) -> Floats:
    """Unit codes with their guesses appended, so that cosines follow polarity first.

    The guesses are centred and scaled by those of the whole `corpus`.
    """
    centre = corpus.mean(axis=0)
    scale = _GUIDANCE / (np.sqrt(corpus.var(axis=0).sum()) + 1e-9)
    return unit_rows(np.hstack([unit_codes, scale * (probabilities - centre)]).astype(np.float32))


def most_useful(unit_codes: Floats, probabilities: Floats | None, labelled: Floats) -> int:
    """The candidate to label next: unsure, typical of many others, and unlike those labelled."""
    typical = np.sort(unit_codes @ unit_codes[:500].T, axis=1)[:, -10:].mean(axis=1)
    worth = np.maximum(typical, 0.01)
    if len(labelled):
        worth *= np.sqrt(np.clip(1 - (unit_codes @ labelled.T).max(axis=1), 0.01, 0.3))
    if probabilities is not None:
        top = np.sort(probabilities, axis=1)
        worth *= 1 - (top[:, -1] - top[:, -2])
    return int(worth.argmax())

"""Guess labels from the few that there are, and say honestly how well that works."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy import linalg, sparse
from scipy.special import softmax

from newsloom.arrays import Bools, Floats, Ints, Sparse, unit_rows

FOLDS = 5
# More labels than this teach the guesses little, and would make each fit slow.
MOST_LABELS = 4000
# The code's length beside TF-IDF's 1. It carries a few labels far; words take over as they grow.
_CODE = 0.7
# Ridge scores lie about 0 to 1. Times this, they serve as log probabilities.
_SHARPNESS = 7.0
_GUIDANCE = 2.0

# Blocks of columns over the same articles. They are never joined for the whole corpus.
Features = list[Floats | Sparse]


def rows_of(features: Features, rows: Ints | Bools) -> Features:
    return [block[rows] for block in features]


def category_features(unit_codes: Floats, tfidf: Sparse) -> Features:
    return [_CODE * unit_codes, tfidf]


@dataclass(frozen=True)
class LinearModel:
    weights: list[Floats]  # (columns, classes) for each block of features

    def probabilities(self, features: Features) -> Floats:
        logits = sum(block @ own for block, own in zip(features, self.weights, strict=True))
        return np.asarray(softmax(logits, axis=1))


class Learner(Protocol):
    """Holds some labelled articles, and fits a model to the `chosen` among them."""

    def fit(self, chosen: Bools) -> LinearModel: ...


class Ridge:
    """Least squares on each class against the rest, solved among the labelled articles.

    All classes and all folds share one matrix of the articles' dot products. So a hundred classes
    cost little more than two, and the number of words hardly matters.
    """

    def __init__(self, features: Features, labels: Ints, classes: int) -> None:
        self._features, self._labels, self._classes = features, labels, classes
        self._products = dot_products(features)

    def fit(self, chosen: Bools) -> LinearModel:
        labels = self._labels[chosen]
        # A rare class counts for more, by the square root: in full, it would be guessed too often.
        importance = np.bincount(labels)[labels] ** -0.5
        system = self._products[chosen][:, chosen]
        system[np.diag_indices(len(labels))] += importance.mean() / importance
        factor = linalg.cho_factor(system, overwrite_a=True, check_finite=False)
        shares = np.zeros((len(chosen), self._classes), np.float32)
        shares[chosen] = linalg.cho_solve(factor, np.eye(self._classes, dtype=np.float32)[labels])
        return LinearModel([block.T @ (_SHARPNESS * shares) for block in self._features])


def dot_products(features: Features) -> Floats:
    """Of every two rows."""
    return np.asarray(sum(map(_block_products, features)))


def _block_products(block: Floats | Sparse) -> Floats:
    """Columns that many rows use are multiplied as a dense matrix, for speed."""
    if not sparse.issparse(block):
        return np.asarray(block @ block.T)
    columns = sparse.csc_matrix(block)
    common = np.diff(columns.indptr) > block.shape[0] / 20
    dense, rare = columns[:, common].toarray(), columns[:, ~common]
    return np.asarray(dense @ dense.T + (rare @ rare.T).toarray())


def assign_folds(families: Ints, labels: Ints) -> Ints:
    """A fold for each labelled article. A family stays in one, and classes are spread evenly."""
    _, first, family = np.unique(families, return_index=True, return_inverse=True)
    shuffled = np.random.default_rng(0).permutation(len(first))
    order = shuffled[np.argsort(labels[first][shuffled], kind="stable")]
    return np.asarray(np.argsort(order)[family] % FOLDS)


def out_of_fold(
    learner: Learner, features: Features, folds: Ints, teaches: Ints, classes: int
) -> Floats:
    """Each row's probabilities from the other folds' labels. `learner` holds the rows `teaches`."""
    chances = np.full((len(folds), classes), 1 / classes, np.float32)
    for fold in np.unique(folds):
        if (others := folds[teaches] != fold).any():
            own = folds == fold
            chances[own] = learner.fit(others).probabilities(rows_of(features, own))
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


def wilson(share: Floats | float, size: Ints | int) -> tuple[Floats, Floats]:
    """The 95% interval."""
    z = 1.96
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


def most_useful(unit_codes: Floats, probabilities: Floats, labelled: Floats) -> int:
    """The candidate to label next: unsure, typical of many others, and unlike those labelled."""
    typical = np.sort(unit_codes @ unit_codes[:500].T, axis=1)[:, -10:].mean(axis=1)
    worth = np.maximum(typical, 0.01)
    if len(labelled):
        worth *= np.sqrt(np.clip(1 - (unit_codes @ labelled.T).max(axis=1), 0.01, 0.3))
    top = np.sort(probabilities, axis=1)
    worth *= 1 - (top[:, -1] - top[:, -2])
    return int(worth.argmax())

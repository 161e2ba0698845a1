"""What the training loops share: checked input, batches and the learning rate."""

from collections.abc import Iterator
from numbers import Integral
from typing import Any

import numpy as np
from scipy import sparse

from newsloom.arrays import Ints, Sparse
from newsloom.errors import NewsloomError
from newsloom.models.weighting import has_words

# Training has a budget of updates, which would not reach more articles than this.
MOST_ARTICLES = 30_000
# scikit-learn's messages can quote a whole article.
_LONGEST_CAUSE = 400

Seed = int | np.random.RandomState | np.random.Generator | None


def checked_counts(given: Any, fitted: Any = None) -> Sparse:
    """Any matrix of counts as canonical float32 CSR, as wide as the `fitted` estimator expects."""
    from sklearn.utils import check_array  # slow to import, and stored models do not need it

    try:
        given = check_array(given, accept_sparse="csr", dtype=np.float32, ensure_non_negative=True)
    except ValueError as error:
        raise NewsloomError(
            "Expected a matrix of word counts, a row an article, with none negative or missing. "
            f"Turn texts into one with Vectorizer. {str(error)[:_LONGEST_CAUSE]}"
        ) from error
    counts = sparse.csr_matrix(given)
    if fitted is not None and counts.shape[1] != fitted.n_features_in_:
        raise NewsloomError(
            f"X has {counts.shape[1]} features, but {type(fitted).__name__} is expecting "
            f"{fitted.n_features_in_} features as input. Count new texts with the Vectorizer that "
            "it was trained with."
        )
    if not counts.has_canonical_format or not counts.data.all():
        counts = counts.copy()
        counts.sum_duplicates()
        counts.eliminate_zeros()
    return counts


def check_whole(name: str, value: object, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise NewsloomError(f"{name} is {value!r}. Give a whole number, {least} or more.")


def check_seed(value: Seed) -> None:
    if not isinstance(value, np.random.RandomState | np.random.Generator | None):
        check_whole("The seed", value, 0)


def check_rate(value: float, most: float = np.inf) -> None:
    if not 0 < value < most:
        below = f" and below {most}" if most < np.inf else ""
        raise NewsloomError(f"learning_rate is {value!r}. Give a number above 0{below}.")


def budget(articles: int) -> float:
    """The multiple of a stage's usual updates that a corpus gets: 1 for 10,000 articles.

    A small corpus still needs most of them, and beyond twice as many little more is learned.
    """
    return min(max(articles / 10_000, 0.75), 2)


def learning_rows(counts: Sparse, rng: np.random.Generator, least: int, most: int | None) -> Ints:
    """The articles to learn from, in random order: those with words, up to `most` of them."""
    rows = np.flatnonzero(has_words(counts))
    if len(rows) < least:
        raise NewsloomError(
            f"This model needs at least {least} articles with known words, but got {len(rows)} "
            f"(n_samples={counts.shape[0]})."
        )
    return rng.permutation(rows)[:most]


def batches(rows: int, size: int, rng: np.random.Generator) -> Iterator[Ints]:
    """Endless passes over the rows, each in a new order and in batches of nearly equal size."""
    while True:
        yield from np.array_split(rng.permutation(rows), -(-rows // size))


def annealed(rate: float, step: int, steps: int | None) -> float:
    """Constant for half of the steps, then falling to zero. Without an end it stays constant."""
    return rate if steps is None else rate * min(1.0, 2 * (1 - step / steps))

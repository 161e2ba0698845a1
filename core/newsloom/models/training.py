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


def checked_counts(given: Any, words: int | None = None) -> Sparse:
    """Any matrix of counts as canonical float32 CSR. `words` is the width that a fit saw."""
    try:
        counts = sparse.csr_matrix(given, dtype=np.float32)
    except (TypeError, ValueError) as error:
        raise NewsloomError(
            "Expected a matrix of word counts, a row an article. Turn texts into one with "
            "Vectorizer."
        ) from error
    if not np.isfinite(counts.data).all() or (counts.data < 0).any():
        raise NewsloomError("Word counts cannot be negative, NaN or infinite.")
    if words is not None and counts.shape[1] != words:
        raise NewsloomError(
            f"The model knows {words:,} words, but these counts have {counts.shape[1]:,} columns. "
            "Count new texts with the Vectorizer that it was trained with."
        )
    if not counts.has_canonical_format or not counts.data.all():
        counts = counts.copy()
        counts.sum_duplicates()
        counts.eliminate_zeros()
    return counts


def check_whole(name: str, value: object, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise NewsloomError(f"{name} is {value!r}. Give a whole number, {least} or more.")


def check_choice(name: str, value: object, *choices: str) -> None:
    if value not in choices:
        raise NewsloomError(f"{name} is {value!r}. Choose one of: {', '.join(choices)}.")


def check_rate(value: float, most: float = np.inf) -> None:
    if not 0 < value < most:
        raise NewsloomError(f"learning_rate is {value!r}. Give a number above 0 and below {most}.")


def learning_rows(counts: Sparse, rng: np.random.Generator, least: int, most: int | None) -> Ints:
    """The articles to learn from, in random order: those with words, up to `most` of them."""
    rows = np.flatnonzero(has_words(counts))
    if len(rows) < least:
        raise NewsloomError(
            f"This model needs at least {least} articles with known words, but got {len(rows)}."
        )
    return rng.permutation(rows)[:most]


def batches(rows: int, size: int, rng: np.random.Generator) -> Iterator[Ints]:
    """Endless passes over the rows, each in a new order and in batches of nearly equal size."""
    while True:
        yield from np.array_split(rng.permutation(rows), -(-rows // size))


def annealed(rate: float, step: int, steps: int | None) -> float:
    """Constant for half of the steps, then falling to zero. Without an end it stays constant."""
    return rate if steps is None else rate * min(1.0, 2 * (1 - step / steps))

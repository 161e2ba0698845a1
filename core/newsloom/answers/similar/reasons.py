"""Why an article matched a query. Only words that a reader can find in both are given."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from newsloom.answers.similar.query import Query
from newsloom.arrays import Ints, top_indices, top_positive

if TYPE_CHECKING:
    from newsloom.answers.answers import Answers

_MOST_SHARED, _MOST_DIFFERING = 12, 5  # More would light up the whole text.
_UNITS_TRIED = 3


@dataclass(frozen=True)
class Reasons:
    """Words are columns of the vocabulary, weightiest first."""

    shared: Ints
    differing: Ints  # the article's, which the query lacks
    unit: int | None  # a code unit that draws the two together, if its own words show why
    unit_words: list[str]


class Explainer:
    def __init__(self, answers: "Answers") -> None:
        self._answers = answers
        self._ends: dict[tuple[int, bool], list[int]] = {}

    def reasons(self, query: Query, row: int) -> Reasons:
        run = self._answers.run
        own = run.tfidf[row]
        weights = own.data * np.asarray(query.weights.sum(axis=0)).ravel()[own.indices]
        both, alone = own.indices[weights > 0], own.indices[weights == 0]
        shared = both[top_indices(weights[weights > 0], _MOST_SHARED)]
        differing = alone[top_indices(own.data[weights == 0], _MOST_DIFFERING)]
        adds = run.unit_codes[row] * query.unit_codes.mean(axis=0)
        for unit in top_positive(adds, _UNITS_TRIED).tolist():
            usual = self._words_of(unit, bool(run.unit_codes[row, unit] < 0))
            # A unit answers to several subjects, and these two may share none of them.
            if len(words := [run.words[word] for word in usual if word in both]) >= 2:
                return Reasons(shared, differing, unit, words[:3])
        return Reasons(shared, differing, None, [])

    def _words_of(self, unit: int, low_end: bool) -> list[int]:
        if (unit, low_end) not in self._ends:
            words = self._answers.units.layer("code").words(unit, count=10, low_end=low_end)
            self._ends[unit, low_end] = words.index.tolist()
        return self._ends[unit, low_end]

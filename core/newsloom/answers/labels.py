"""One kind of label as numbers, with copies counted once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from newsloom.arrays import Bools, Ints, one_of_each
from newsloom.corpus.articles import POLARITIES
from newsloom.runs.run import Run
from newsloom.storage.labels import Kind, Labels

# Rarer categories have too few articles to learn from, and each costs a number for every article.
MOST_CLASSES = 200
# With fewer different stories than this, a score's interval is too wide to say anything.
FEWEST_TO_SCORE = 15


@dataclass(frozen=True, eq=False)
class LabelSet:
    """Labels are positions in `classes`, or -1. Articles with no known words make no row."""

    kind: Kind
    classes: list[str]
    of_article: Ints
    rows: Ints  # for each group of copies with a label, the one that was labelled last
    given: Bools  # by article: whether the analyst gave or cleared its label
    scored: Ints  # by article: the label that a guess at it may be scored on
    scored_rows: Ints  # one for each group of copies with such a label
    can_be_scored: bool

    @classmethod
    def of(cls, run: Run, kind: Kind, labels: Labels) -> "LabelSet":
        found = pd.concat([labels.present, labels.scored]).value_counts().index
        polar = [each for each in POLARITIES if each in found]
        classes = polar if kind == "polarity" else sorted(found[:MOST_CLASSES])
        present, scored = (_numbered(own, classes) for own in (labels.present, labels.scored))
        rows = one_for_each_group(run, (present >= 0) & run.known, labels.entry)
        scored_rows = one_for_each_group(run, (scored >= 0) & run.known)
        stories, kinds = (
            np.count_nonzero(np.bincount(own[scored_rows])) for own in (run.family_of, scored)
        )
        enough = bool(stories >= FEWEST_TO_SCORE and kinds > 1)
        return cls(kind, classes, present, rows, labels.entry > 0, scored, scored_rows, enough)

    def in_order(self, classes: Sequence[str], scored: bool = False) -> Ints:
        """`of_article`, or `scored`, as positions in another list that has all of `classes`."""
        positions = np.array([*map(classes.index, self.classes), -1])
        return np.asarray(positions[self.scored if scored else self.of_article])

    @cached_property
    def present(self) -> list[str]:
        """The classes that some article has."""
        found = np.flatnonzero(np.bincount(self.of_article[self.rows]))
        return [self.classes[number] for number in found]


def one_for_each_group(run: Run, chosen: Bools, priority: Ints | None = None) -> Ints:
    """Of each group of copies, the `chosen` row with the highest priority, or else the first."""
    rows = np.flatnonzero(chosen)
    if priority is not None:
        rows = rows[np.argsort(-priority[rows], kind="stable")]
    return np.sort(one_of_each(rows, run.copy_of))


def _numbered(labels: pd.Series, classes: list[str]) -> Ints:
    found, names = pd.factorize(labels)
    return np.asarray(np.append(pd.Index(classes, dtype="str").get_indexer(names), -1)[found])

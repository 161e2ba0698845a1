"""The two sides of labels that words and units are measured between."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from newsloom.analysis import leanings
from newsloom.analysis.guessing import MOST_LABELS
from newsloom.answers.labels import LabelSet
from newsloom.arrays import Bools, Ints
from newsloom.runs.run import Run

FEWEST_A_SIDE = 3


@dataclass(frozen=True, eq=False)
class Contrast:
    names: tuple[str, str]
    rows: Ints  # labelled articles, one for each template: guesses are no evidence
    first: Bools

    @classmethod
    def of(cls, run: Run, labels: LabelSet) -> "Contrast | None":
        """Positive against negative or, for other labels, the commonest against the rest."""
        rows = labels.rows[np.unique(run.family_of[labels.rows], return_index=True)[1]]
        kinds = labels.of_article[rows]
        if not len(rows):
            return None
        if labels.classes[:2] == ["positive", "negative"]:
            rows, chosen, names = rows[kinds < 2], 0, ("positive", "negative")
        else:
            chosen = int(np.bincount(kinds).argmax())
            names = (labels.classes[chosen], "the other labels")
        rows = np.random.default_rng(0).permutation(rows)[: 2 * MOST_LABELS]
        first = labels.of_article[rows] == chosen
        enough = min(first.sum(), (~first).sum()) >= FEWEST_A_SIDE
        return cls(names, rows, first) if enough else None


def leaning_words(run: Run, sides: Contrast) -> pd.DataFrame:
    """Every word tested, with its `lean` (a log odds ratio) from `low` to `high`."""
    table = leanings.word_leanings(run.counts[sides.rows], sides.first)
    table.insert(0, "word", [run.words[column] for column in table.index])
    return table.sort_values("z", ascending=False)

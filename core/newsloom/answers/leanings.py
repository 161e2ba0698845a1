"""The two sides of labels that words and units are measured between."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from newsloom.analysis import leanings
from newsloom.analysis.guessing import MOST_LABELS
from newsloom.answers.guesses import Labels
from newsloom.arrays import Bools, Ints
from newsloom.runs.run import Run

FEWEST_A_SIDE = 3


@dataclass(frozen=True)
class Contrast:
    names: tuple[str, str]
    rows: Ints  # labelled articles, one for each template: guesses are no evidence
    first: Bools


def contrast(run: Run) -> Contrast | None:
    """Positive against negative or, for other labels, the commonest against the rest."""
    labels = Labels.of(run)

    def make() -> Contrast | None:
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
        return Contrast(names, rows, first) if enough else None

    return run.remember("contrast", make, labels)


def leaning_words(run: Run) -> pd.DataFrame | None:
    """Every word tested, with its `lean` (a log odds ratio) from `low` to `high`."""
    if (sides := contrast(run)) is None:
        return None
    table = leanings.word_leanings(run.counts[sides.rows], sides.first)
    table.insert(0, "word", [run.words[column] for column in table.index])
    return table.sort_values("z", ascending=False)

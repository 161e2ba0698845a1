"""Names that many articles hold only in one and the same sentence, such as a plea to subscribe."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from newsloom.arrays import Bools, Ints

_FEWEST = 50  # mentions
_TRIED, _ALIKE = 10, 9  # articles in which a name is looked up, and how many must agree
_BEFORE, _AFTER = 5, 60  # characters from the name's start that must be the same
_MOST_DRAWN = 500_000  # mentions


def in_boilerplate(mentions: pd.DataFrame, texts: Sequence[str], original: Bools) -> Ints:
    """The entities of that kind. Only the `original` rows count, since copies are all alike."""
    drawn = mentions.iloc[:: len(mentions) // _MOST_DRAWN + 1]
    drawn = drawn[original[drawn["row"]]]
    drawn = drawn[np.bincount(drawn["entity"])[drawn["entity"]] >= _FEWEST]
    drawn = drawn.sample(frac=1, random_state=0).drop_duplicates(["entity", "row"])
    found = []
    tried = drawn.groupby("entity").head(_TRIED)
    places = tried[["row", "start"]].to_numpy()
    for entity, lines in tried.groupby("entity").indices.items():
        seen = Counter[str]()
        for row, start in places[lines].tolist():
            seen[texts[row][max(start - _BEFORE, 0) : start + _AFTER]] += 1
            if len(seen) > 1 + _TRIED - _ALIKE:
                break
        if max(seen.values()) >= _ALIKE:
            found.append(entity)
    return np.array(found, int)

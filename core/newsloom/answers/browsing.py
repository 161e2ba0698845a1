"""Which articles does the project hold? This needs no run."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from newsloom.arrays import Bools, Ints
from newsloom.corpus.articles import full_texts
from newsloom.errors import check_choice

KINDS = {
    "all": "All articles",
    "labelled": "Labelled",
    "unlabelled": "Unlabelled",
    "cleaned": "Cleaned",
    "copies": "Groups of copies",
}


@dataclass(frozen=True, eq=False)
class Listing:
    """Some `rows` of the `articles`. In a list of copies, each row stands for its group."""

    articles: pd.DataFrame
    rows: Ints
    copy_of: Ints | None = None

    @classmethod
    def of(cls, articles: pd.DataFrame, found: Bools, kind: str, copy_of: Ints | None) -> "Listing":
        check_choice("kind", kind, *KINDS)
        if copy_of is not None:
            leaders = copy_groups(copy_of).index.to_numpy()
            return cls(articles, leaders[np.isin(leaders, copy_of[found])], copy_of)
        if kind == "cleaned":
            found = found & articles[["original_title", "original_text"]].notna().any(axis=1)
        elif kind != "all":
            found = found & (articles["label"].notna() == (kind == "labelled"))
        return cls(articles, np.flatnonzero(found))

    def table(self, part: slice = slice(None)) -> pd.DataFrame:
        """The listed articles; in a list of copies, with the number of `copies` of each."""
        rows = self.rows[part]
        table = self.articles.iloc[rows]
        return (
            table if self.copy_of is None else table.assign(copies=np.bincount(self.copy_of)[rows])
        )

    def copies(self, row: int) -> pd.DataFrame:
        return self.articles.iloc[np.flatnonzero(self.copy_of == row)]

    def wordings(self, row: int) -> pd.Series:
        """The ids of a group's copies, by each text that they have."""
        group = self.copies(row)
        return group["id"].groupby(np.array(full_texts(group), object), sort=False).agg(list)


def copy_groups(copy_of: Ints) -> pd.Series:
    """The size of each group of two or more, largest first, indexed by its first row."""
    sizes = pd.Series(np.bincount(copy_of))
    return sizes[sizes > 1].sort_values(ascending=False, kind="stable")

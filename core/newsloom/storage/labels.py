"""An article's labels: from its files, through the project's meanings, and from the analyst.

A label is either a polarity or a category, and an article can have one of each. The analyst's
labels are a log, in which the last entry of a kind counts. Undoing removes an entry.
"""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from newsloom.arrays import Ints
from newsloom.corpus.articles import POLARITIES
from newsloom.corpus.cells.columns import is_number
from newsloom.corpus.cells.labels import meanings_of
from newsloom.storage.database import Session

Kind = Literal["polarity", "category"]
KINDS: tuple[Kind, ...] = ("polarity", "category")
# "random" promises that the article was drawn at random and labelled without seeing a guess.
Origin = Literal["chosen", "random"]
WHOLE_PROJECT = 0
"""In place of an import's number, for meanings that were given to the project itself."""


def kind_of(label: str) -> Kind:
    return "polarity" if label in POLARITIES else "category"


class Meanings:
    """What marks such as ◎ or 2 stand for. Rules given with one file serve all files."""

    def __init__(self, session: Session) -> None:
        live = f"SELECT number FROM imports WHERE NOT removed UNION SELECT {WHOLE_PROJECT}"
        given = f"SELECT number, rules FROM meanings WHERE number IN ({live}) ORDER BY entry"
        self._rules = [(number, json.loads(rules)) for number, rules in session.execute(given)]

    @staticmethod
    def give(session: Session, number: int, rules: Mapping[str, str]) -> None:
        if rules:
            row = (number, json.dumps(dict(rules)))
            session.execute("INSERT INTO meanings VALUES (NULL, ?, ?)", row)

    def of(self, marks: Collection[str], number: int | None = None) -> dict[str, str]:
        """The meaning of each of an import's marks that has one; "" means no label.

        The newest rule wins, but a rule that came with another file never beats this file's own
        or the project's. Its "*" was meant for that file's scores, so here it takes only numbers.
        """
        borrowed: dict[str, str] = {}
        own: dict[str, str] = {}
        for owner, rules in self._rules:
            if owner in (number, WHOLE_PROJECT):
                own |= meanings_of(marks, rules)
            else:
                borrowed |= meanings_of(list(filter(is_number, marks)), rules)
                borrowed |= meanings_of(marks, {k: v for k, v in rules.items() if k != "*"})
        return borrowed | own

    def applied(self, marks: pd.DataFrame) -> pd.Series:
        """The labels of rows that have an import's `number`, a `mark` and its `label` as read."""
        labels = marks["label"].copy()
        for number, own in marks.groupby("number")["mark"] if self._rules else ():
            meant = own.map(self.of(own.unique().tolist(), int(str(number)))).dropna()
            labels[meant.index] = meant.astype("str")
        return labels.mask(labels == "")


@dataclass(frozen=True, eq=False)
class Labels:
    """Every article's label of one kind, by row. Missing where there is none."""

    present: pd.Series  # the analyst's, or else the file's
    from_file: pd.Series
    scored: pd.Series
    entry: Ints  # the analyst's latest entry in the log, or 0

    @classmethod
    def of(cls, kind: Kind, size: int, files: pd.DataFrame, log: pd.DataFrame) -> "Labels":
        """`files` and `log` have a `row` and a `label`, oldest first."""
        files = files[files["label"].isin(POLARITIES) == (kind == "polarity")]
        log = log[log["kind"].isna() | (log["kind"] == kind)]
        from_file = by_row(files, "label", size)
        entry = by_row(log, "entry", size).fillna(0).to_numpy(np.int64)
        present = from_file.mask(entry > 0, by_row(log, "label", size))
        return cls(present, from_file, _scored(from_file, log, present), entry)


def _scored(from_file: pd.Series, log: pd.DataFrame, present: pd.Series) -> pd.Series:
    """The one rule for which labels may be scored: a file's, or else a first one drawn at random.

    An article that was picked for being hard is no fair test. Nor is a label that was changed
    later, when its guess could be seen. Leaving the changed articles out would flatter a score
    just as much, because they are the errors, so they are scored on the label that they had.
    """
    first = log.drop_duplicates("row")
    drawn = by_row(first[first["origin"] == "random"], "label", len(present))
    return from_file.fillna(drawn.where(present.notna()))


def by_row(entries: pd.DataFrame, column: str, size: int) -> pd.Series:
    """A column of each row's last entry."""
    last = entries.drop_duplicates("row", keep="last").set_index("row")[column]
    return last.reindex(pd.RangeIndex(size))

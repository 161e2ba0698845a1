"""The table of articles that the rest of Newsloom works on, and how two of them are joined."""

import hashlib
import re
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from newsloom.corpus.report import counted, some

CORE_COLUMNS = ("id", "title", "text", "label", "date", "source", "original_title", "original_text")
POLARITIES = ("positive", "negative", "neutral")
DATE_TYPE = "datetime64[us]"
ORIGINAL_LABEL = "original_label"
"""An extra column, for labels as they were written before a mapping."""

# An id that is already taken becomes "id~2", "id~3" and so on.
_SUFFIX = re.compile(r"~[0-9]+$")
_NO_DAY = int(np.iinfo(np.int64).min)


@dataclass(frozen=True)
class Merge:
    """Articles after an append.

    `ids` gives each new row's id in `articles`, whether it was added or already there.
    `renamed` maps the new ids that another article held to the ids given in their place.
    """

    articles: pd.DataFrame
    added: int
    already_there: int
    renamed: dict[str, str]
    relabelled: int
    ids: list[str]

    def lines(self) -> list[str]:
        """What happened, in plain sentences."""
        lines = [f"Added {counted(self.added, 'article')}."]
        if self.already_there:
            lines.append(f"Already there: {self.already_there:,}.")
        if self.relabelled:
            lines.append(f"Labelled anew: {self.relabelled:,}.")
        if self.renamed:
            pairs = [f"{old} as {new}" for old, new in self.renamed.items()]
            lines.append(f"Kept under a new id, as theirs was taken: {some(pairs)}.")
        return lines


def empty_articles() -> pd.DataFrame:
    """A table with the core columns and no rows."""
    return pd.DataFrame(
        {name: pd.Series(dtype=DATE_TYPE if name == "date" else "str") for name in CORE_COLUMNS}
    )


def extra_columns(articles: pd.DataFrame) -> list[str]:
    """The files' own columns, to colour and filter by."""
    return [name for name in articles.columns if name not in CORE_COLUMNS]


def full_texts(articles: pd.DataFrame) -> list[str]:
    """Each article's title and text as one string."""
    return ((articles["title"] + "\n").fillna("") + articles["text"]).tolist()


def headlines(articles: pd.DataFrame, length: int = 90) -> pd.Series:
    """Each article's title, or else the start of its text, on one line."""
    start = articles["title"].fillna(articles["text"].str.slice(0, length + 1))
    line = start.str.slice(0, length).str.replace(r"\s+", " ", regex=True)
    return line.where(start.str.len() <= length, line + "…")


def content_ids(articles: pd.DataFrame) -> list[str]:
    """A short id for each title and text: equal for copies, whatever file they came from."""
    return [hashlib.sha256(text.encode()).hexdigest()[:12] for text in full_texts(articles)]


def unique_ids(ids: Sequence[str]) -> list[str]:
    """Keep the first use of each id, and number the later ones."""
    taken = set(ids)
    if len(taken) == len(ids):
        return list(ids)
    seen: set[str] = set()
    last: dict[str, int] = defaultdict(lambda: 1)
    result = []
    for name in ids:
        if name in seen:
            stem = _SUFFIX.sub("", name)
            while name in taken:
                last[stem] += 1
                name = f"{stem}~{last[stem]}"
            taken.add(name)
        seen.add(name)
        result.append(name)
    return result


def merge_articles(existing: pd.DataFrame, *new: pd.DataFrame) -> Merge:
    """Append new articles. Existing rows keep their order, ids and texts.

    A row is already there if one of an earlier table has its id, title and text, and no other
    day. It then only fills that row's gaps and updates its label. Any other row is added, under
    a numbered id if its own is taken.
    """
    rows = pd.concat([existing, *new], ignore_index=True)
    home = _homes(rows, [len(table) for table in (existing, *new)])
    kept = home == np.arange(len(rows))
    repeats = rows[~kept].set_axis(home[~kept].tolist())
    articles = rows[kept]

    wanted = articles["id"].tolist()
    given = unique_ids(wanted)
    articles["id"] = pd.Series(given, index=articles.index, dtype="str")
    relabelled = _update(articles, repeats) if len(repeats) else 0
    return Merge(
        articles=articles.reset_index(drop=True),
        added=len(articles) - len(existing),
        already_there=len(repeats),
        renamed={old: name for old, name in zip(wanted, given, strict=True) if old != name},
        relabelled=relabelled,
        ids=articles["id"].loc[home[len(existing) :]].tolist(),
    )


def _homes(rows: pd.DataFrame, sizes: list[int]) -> np.ndarray:
    """For each row, the position of the earlier table's row that it repeats, or its own."""
    home = np.arange(len(rows))
    if np.count_nonzero(sizes) < 2:
        return home
    stems = rows["id"].str.replace(_SUFFIX.pattern, "", regex=True)
    shared = np.flatnonzero(stems.duplicated(keep=False))
    suspects = rows.iloc[shared]
    keys = zip(stems.iloc[shared].tolist(), content_ids(suspects), strict=True)
    days = suspects["date"].to_numpy().astype("datetime64[D]").astype(np.int64).tolist()
    tables = np.searchsorted(np.cumsum(sizes), shared, side="right").tolist()

    groups: dict[tuple[str, str], dict[int, list[tuple[int, int]]]] = defaultdict(dict)
    for key, table, position, day in zip(keys, tables, shared.tolist(), days, strict=True):
        groups[key].setdefault(table, []).append((position, day))
    for group in groups.values():
        if len(group) > 1:
            for position, earlier in _pair(group.values()):
                home[position] = earlier
    return home


def _pair(tables: Iterable[list[tuple[int, int]]]) -> Iterable[tuple[int, int]]:
    """Pair one text's (position, day) rows with earlier tables' rows, each at most once a table."""
    known: list[tuple[int, int]] = []
    for rows in tables:
        free: dict[int, deque[int]] = {}
        for position, day in known:
            free.setdefault(day, deque()).append(position)
        for position, day in rows:
            match = day if day in free else _NO_DAY
            if day == _NO_DAY and match not in free:
                match = next(iter(free), _NO_DAY)
            if match in free:
                yield position, free[match].popleft()
                if not free[match]:
                    del free[match]
            else:
                known.append((position, day))


def _update(articles: pd.DataFrame, repeats: pd.DataFrame) -> int:
    """Take what repeated rows add, and count the labels that changed."""
    for name in ("date", *extra_columns(articles)):
        values = repeats[name].dropna()
        articles[name] = articles[name].fillna(values[~values.index.duplicated()])
    labels = repeats["label"].dropna()
    labels = labels[~labels.index.duplicated(keep="last")]
    before = articles["label"].loc[labels.index]
    # Reloading a file without its mapping must not turn "negative" back into "2".
    labels = labels[(labels != before) & (labels.isin(POLARITIES) | ~before.isin(POLARITIES))]
    articles.loc[labels.index, "label"] = labels
    return len(labels)

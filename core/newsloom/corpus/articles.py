"""The table of articles that the rest of Newsloom works on, and how two of them are joined."""

import hashlib
import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd

from newsloom.arrays import Bools, Ints
from newsloom.corpus.long_texts import encoded, sizes, stacked
from newsloom.memory import let_go

CORE_COLUMNS = ("id", "title", "text", "label", "date", "source", "original_title", "original_text")
POLARITIES = ("positive", "negative", "neutral")
LABEL_COLUMNS = {"polarity": "polarity_label", "category": "category_label"}
"""In a project, an article can have a label of each kind. `label` is the newer of the two."""
DATE_TYPE = "datetime64[us]"
ORIGINAL_LABEL = "original_label"
"""An extra column, for labels as they were written before a mapping."""

# An id that is already taken becomes "id~2", "id~3" and so on.
_SUFFIX = re.compile(r"~[0-9]+$")
_BATCH_BYTES = 4_000_000
_BATCH_ROWS = 500
NO_TIME = int(np.iinfo(np.int64).min)
_DAY, _ZONE_STEP = 86_400, 900  # seconds; all time zones are whole quarter hours apart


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


def empty_articles() -> pd.DataFrame:
    """A table with the core columns and no rows."""
    return pd.DataFrame(
        {name: pd.Series(dtype=DATE_TYPE if name == "date" else "str") for name in CORE_COLUMNS}
    )


def extra_columns(articles: pd.DataFrame) -> list[str]:
    """The files' own columns, to colour and filter by."""
    ours = (*CORE_COLUMNS, *LABEL_COLUMNS.values())
    return [name for name in articles.columns if name not in ours]


def full_texts(articles: pd.DataFrame) -> list[str]:
    """Each article's title and text as one string."""
    return _joined(articles).tolist()


def _joined(articles: pd.DataFrame) -> pd.Series:
    return (articles["title"] + "\n").fillna("") + articles["text"]


def in_batches(
    articles: pd.DataFrame, times: int = 1, only: Bools | None = None
) -> Iterator[pd.DataFrame]:
    """Runs of articles with a few million bytes each, or some `times` that many.

    A step that works through these never copies all of the text, even if it wants `only` some.
    """
    rows = np.arange(len(articles)) if only is None else np.flatnonzero(only)
    lengths = sizes(articles["text"])[rows]
    starts = np.flatnonzero(np.diff(lengths.cumsum() // (times * _BATCH_BYTES), prepend=-1))
    for start, end in pairwise([*starts.tolist(), len(rows)]):
        batch = articles.iloc[rows[start] : rows[end - 1] + 1]
        yield batch if len(batch) == end - start else batch.iloc[rows[start:end] - rows[start]]
        let_go()


class FullTexts(Sequence[str]):
    """`full_texts` of any number of articles. Each text is made only when it is read."""

    def __init__(self, articles: pd.DataFrame) -> None:
        self._articles = articles[["title", "text"]]
        self._titles, self._texts = articles["title"].array, articles["text"].array
        self._read = 0

    def __len__(self) -> int:
        return len(self._texts)

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(map(full_texts, in_batches(self._articles)))

    def of(self, rows: Iterable[int]) -> Iterator[str]:
        """The texts of some rows, one at a time."""
        return map(self.__getitem__, rows)

    def __getitem__(self, row: Any) -> Any:
        self._read += 1
        if self._read % _BATCH_ROWS == 0:
            let_go()
        title = self._titles[row]
        return f"{title}\n{self._texts[row]}" if isinstance(title, str) else self._texts[row]


def headlines(articles: pd.DataFrame, length: int = 90) -> pd.Series:
    """Each article's title, or else the start of its text, on one line."""
    untitled = articles["title"].isna().to_numpy()
    start = articles["title"].copy()
    if untitled.any():
        batches = in_batches(articles[["text"]], only=untitled)
        start[untitled] = pd.concat([own["text"].str.slice(0, length + 1) for own in batches]).array
    line = start.str.slice(0, length).str.replace(r"\s+", " ", regex=True)
    return line.where(start.str.len() <= length, line + "…")


def _digests(articles: pd.DataFrame) -> Iterator[bytes]:
    for batch in in_batches(articles[["title", "text"]]):
        yield from (hashlib.sha256(text).digest() for text in encoded(_joined(batch)))


def fingerprints(articles: pd.DataFrame) -> Ints:
    """A 64-bit hash of each title and text. Whatever depends on those alone is stored under it."""
    return np.frombuffer(b"".join(own[:8] for own in _digests(articles)), "<i8")


def identities(articles: pd.DataFrame) -> pd.DataFrame:
    """What tells whether two rows are one article: the id's `stem`, `fingerprint` and `time`."""
    times = articles["date"].to_numpy().astype("datetime64[s]").astype(np.int64)
    found = {"stem": stems(articles["id"]), "fingerprint": fingerprints(articles), "time": times}
    return pd.DataFrame(found)


def stems(ids: pd.Series) -> pd.Series:
    """Ids without the number that sets one apart from an earlier use."""
    return ids.str.replace(_SUFFIX.pattern, "", regex=True)


def content_ids(articles: pd.DataFrame) -> list[str]:
    """A short id for each title and text: equal for copies, whatever file they came from."""
    return [digest.hex()[:12] for digest in _digests(articles)]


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
    day, unless another time zone would explain that. It then only fills that row's gaps and
    updates its label. Any other row is added, under a numbered id if its own is taken.
    """
    rows = stacked([existing, *new])
    lengths, home = [len(table) for table in (existing, *new)], np.arange(len(rows))
    if np.count_nonzero(lengths) > 1:
        home[:] = repeated_rows(identities(rows), lengths)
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


def repeated_rows(rows: pd.DataFrame, lengths: list[int]) -> Ints:
    """For each row, the position of the earlier table's row that it repeats, or else its own.

    `rows` are the `identities` of several tables, end to end, and `lengths` the tables'.
    """
    home = np.arange(len(rows))
    shared = np.flatnonzero(rows.duplicated(["stem", "fingerprint"], keep=False))
    suspects = rows.iloc[shared]
    keys = zip(suspects["stem"].tolist(), suspects["fingerprint"].tolist(), strict=True)
    times = suspects["time"].tolist()
    tables = np.searchsorted(np.cumsum(lengths), shared, side="right").tolist()

    groups: dict[tuple[str, int], dict[int, list[tuple[int, int]]]] = defaultdict(dict)
    for key, table, position, time in zip(keys, tables, shared.tolist(), times, strict=True):
        groups[key].setdefault(table, []).append((position, time))
    repeated = [group for group in groups.values() if len(group) > 1]
    seen_before = np.zeros(len(lengths), np.int64)
    for group in repeated:
        for table in list(group)[1:]:
            seen_before[table] += len(group[table])
    # In a table of mostly new articles, a text that comes hours later was published again.
    read_before = 2 * seen_before >= lengths
    for group in repeated:
        for position, earlier in _pair(zip(group.values(), read_before[list(group)], strict=True)):
            home[position] = earlier
    return home


def _pair(tables: Iterable[tuple[list[tuple[int, int]], bool]]) -> Iterable[tuple[int, int]]:
    """Pair one text's (position, time) rows with earlier tables' rows, each at most once a table.

    The surest signs are tried first: the same time, that time in another zone, the same day, and
    a missing date on either side. Each table comes with whether its zone may have changed.
    """
    signs: list[tuple[Callable[[int], int], Callable[[int], Iterable[int]]]] = [
        (int, lambda time: [time]),
        (int, lambda time: range(time - _DAY + _ZONE_STEP, time + _DAY, _ZONE_STEP)),
        (lambda time: time // _DAY, lambda time: [time // _DAY]),
        (lambda time: time == NO_TIME, lambda time: [time != NO_TIME]),
    ]
    known: dict[int, int] = {}
    for table, may_have_moved in tables:
        # In order of time, so that a daily notice moves zone without taking the next day's place.
        free, rows = dict(known), dict(sorted(table, key=itemgetter(1)))
        for filed_under, sought_under in signs if may_have_moved else [signs[0], *signs[2:]]:
            if not (free and rows):
                break
            filed: dict[int, deque[int]] = defaultdict(deque)
            for position, time in free.items():
                filed[filed_under(time)].append(position)
            for position, time in list(rows.items()):
                if found := next(filter(None, map(filed.get, sought_under(time))), None):
                    yield position, found[0]
                    del rows[position], free[found.popleft()]
        known |= rows


def fill_gaps(articles: pd.DataFrame, repeats: pd.DataFrame) -> None:
    """Fill empty dates and columns from the first of the `repeats`, by index, that has them."""
    for name in ("date", "source", *extra_columns(articles)):
        values = repeats[name].dropna()
        articles[name] = articles[name].fillna(values[~values.index.duplicated()])


def _update(articles: pd.DataFrame, repeats: pd.DataFrame) -> int:
    """Take what repeated rows add, and count the labels that changed."""
    fill_gaps(articles, repeats)
    labels = repeats["label"].dropna()
    labels = labels[~labels.index.duplicated(keep="last")]
    before = articles["label"].loc[labels.index]
    # Reloading a file without its mapping must not turn "negative" back into "2".
    labels = labels[(labels != before) & (labels.isin(POLARITIES) | ~before.isin(POLARITIES))]
    articles.loc[labels.index, "label"] = labels
    return len(labels)

"""Joining tables of articles: which rows are one article, and which id each gets."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from operator import itemgetter

import numpy as np
import pandas as pd

from newsloom.arrays import Ints
from newsloom.corpus.articles import POLARITIES, extra_columns, fingerprints
from newsloom.corpus.long_texts import stacked

# An id that is already taken becomes "id~2", "id~3" and so on.
_SUFFIX = re.compile(r"~[0-9]+$")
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


def identities(articles: pd.DataFrame) -> pd.DataFrame:
    """What tells whether two rows are one article: the id's `stem`, `fingerprint` and `time`."""
    times = articles["date"].to_numpy().astype("datetime64[s]").astype(np.int64)
    found = {"stem": stems(articles["id"]), "fingerprint": fingerprints(articles), "time": times}
    return pd.DataFrame(found)


def stems(ids: pd.Series) -> pd.Series:
    """Ids without the number that sets one apart from an earlier use."""
    return ids.str.replace(_SUFFIX.pattern, "", regex=True)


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

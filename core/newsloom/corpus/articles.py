"""The table of articles that the rest of Newsloom works on, and the texts in it."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np
import pandas as pd

from newsloom.arrays import Bools, Ints
from newsloom.corpus.long_texts import encoded, sizes
from newsloom.memory import let_go

CORE_COLUMNS = ("id", "title", "text", "label", "date", "source", "original_title", "original_text")
POLARITIES = ("positive", "negative", "neutral")
LABEL_COLUMNS = {"polarity": "polarity_label", "category": "category_label"}
"""In a project, an article can have a label of each kind. `label` is the newer of the two."""
DATE_TYPE = "datetime64[us]"
ORIGINAL_LABEL = "original_label"
"""An extra column, for labels as they were written before a mapping."""

_BATCH_BYTES = 4_000_000
_BATCH_ROWS = 500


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


def to_choose_from(articles: pd.DataFrame) -> pd.Series:
    """Headlines for a select box, which wraps them."""
    return headlines(articles, titles=250)


def headlines(articles: pd.DataFrame, length: int = 90, titles: int = 0) -> pd.Series:
    """Each article's title, or else the start of its text, on one line.

    It is cut at `length`, but a title of up to `titles` characters stays whole.
    """
    untitled = articles["title"].isna().to_numpy()
    start = articles["title"].copy()
    if untitled.any():
        batches = in_batches(articles[["text"]], only=untitled)
        start[untitled] = pd.concat([own["text"].str.slice(0, length + 1) for own in batches]).array
    whole = start.str.len() <= np.where(untitled, length, max(length, titles))
    return start.where(whole, start.str.slice(0, length) + "…").str.replace(r"\s+", " ", regex=True)


def _digests(articles: pd.DataFrame) -> Iterator[bytes]:
    for batch in in_batches(articles[["title", "text"]]):
        yield from (hashlib.sha256(text).digest() for text in encoded(_joined(batch)))


def fingerprints(articles: pd.DataFrame) -> Ints:
    """A 64-bit hash of each title and text. Whatever depends on those alone is stored under it."""
    return np.frombuffer(b"".join(own[:8] for own in _digests(articles)), "<i8")


def lacking_among(prints: Ints, known: Ints) -> Bools:
    """The first use of each fingerprint that is not `known`."""
    wanted = pd.Index(prints)
    return np.asarray(~wanted.isin(known) & ~wanted.duplicated())


def content_ids(articles: pd.DataFrame) -> list[str]:
    """A short id for each title and text: equal for copies, whatever file they came from."""
    return [digest.hex()[:12] for digest in _digests(articles)]

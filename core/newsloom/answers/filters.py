"""Choosing articles by what they say, their date or a column. Typed text is never a pattern."""

from collections.abc import Collection, Mapping
from datetime import date

import numpy as np
import pandas as pd

from newsloom.arrays import Bools
from newsloom.errors import NewsloomError
from newsloom.text.tokenize.normalise import normalise

Day = date | str | None


def matching(articles: pd.DataFrame, query: str) -> Bools:
    """The articles whose title or text holds every typed word, or whose id is the query."""
    found = np.ones(len(articles), bool)
    for word in query.split():
        rest = articles if found.all() else articles.loc[found, ["title", "text"]]
        holds = np.zeros(len(rest), bool)
        for spelling in {word, normalise(word), _full_width(word)} - {""}:
            for part in ("title", "text"):
                holds |= rest[part].str.contains(spelling, case=False, regex=False).to_numpy(bool)
        found[found] = holds
    return np.asarray(found | (articles["id"] == query.strip()).to_numpy(bool))


def _full_width(word: str) -> str:
    """Japanese news writes acronyms as ＧＤＰ."""
    return (
        "".join(chr(ord(c) + 0xFEE0) for c in word) if word.isascii() and word.isupper() else word
    )


def within(
    articles: pd.DataFrame,
    since: Day = None,
    until: Day = None,
    where: Mapping[str, Collection[str]] | None = None,
) -> Bools:
    """The articles dated in a span, both days included, and with one of each column's values."""
    found = np.ones(len(articles), bool)
    if since is not None:
        found &= (articles["date"] >= _day(since)).to_numpy()
    if until is not None:
        found &= (articles["date"] < _day(until) + pd.Timedelta(days=1)).to_numpy()
    for column, values in (where or {}).items():
        if column not in articles:
            raise NewsloomError(
                f"There is no column {column!r}. They are: {', '.join(articles.columns)}."
            )
        found &= articles[column].isin([values] if isinstance(values, str) else values).to_numpy()
    return found


def _day(given: date | str) -> pd.Timestamp:
    try:
        return pd.Timestamp(
            date.fromisoformat(given) if isinstance(given, str) else given
        ).normalize()
    except ValueError:
        raise NewsloomError(f"{given!r} is not a date. Write it like 2024-12-31.") from None

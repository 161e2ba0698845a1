"""Choosing articles by their date or by a column. Typed text is never a pattern."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import date

import numpy as np
import pandas as pd

from newsloom.arrays import Bools
from newsloom.corpus.articles import LABEL_COLUMNS, extra_columns
from newsloom.corpus.cells.labels import COMPARISONS
from newsloom.corpus.cells.strays import without_strays
from newsloom.errors import NewsloomError
from newsloom.text.search.index import WordIndex
from newsloom.text.search.query import Term, comparable

Day = date | str | None

_DATE_WORDS = {"since": ">=", "until": "<=", "after": ">", "before": "<"}
_PERIOD = re.compile(r"([0-9]{4})(?:[-/]([0-9]{1,2})(?:[-/]([0-9]{1,2}))?)?")


def day(given: Day) -> date | None:
    try:
        typed = date.fromisoformat(given) if isinstance(given, str) else given
        return None if typed is None else pd.Timestamp(typed).date()
    except ValueError:
        raise NewsloomError(f"{given!r} is not a date. Write it like 2024-12-31.") from None


def within(
    articles: pd.DataFrame,
    since: Day = None,
    until: Day = None,
    where: Mapping[str, Collection[str]] | None = None,
) -> Bools:
    """The articles dated in a span, both days included, and with one of each column's values."""
    found, first, last = np.ones(len(articles), bool), day(since), day(until)
    if first and last and first > last:
        raise NewsloomError(f"The period ends on {last}, before it starts on {first}. Swap them.")
    if first:
        found &= _days(articles) >= np.datetime64(first)
    if last:
        found &= _days(articles) <= np.datetime64(last)
    for column, values in (where or {}).items():
        if column not in articles:
            raise NewsloomError(
                f"There is no column {column!r}. They are: {', '.join(articles.columns)}."
            )
        found &= articles[column].isin([values] if isinstance(values, str) else values).to_numpy()
    return found


def columns(articles: pd.DataFrame) -> list[str]:
    """Those that are worth filtering or breaking down by."""
    labels = [name for name in LABEL_COLUMNS.values() if articles[name].count()]
    return [*labels, *extra_columns(articles), "source"]


def latest(articles: pd.DataFrame, days: int) -> Bools:
    """The articles of the last so many days that the news covers."""
    dates = without_strays(articles["date"]).dt.normalize()
    return np.asarray(dates > dates.max() - pd.Timedelta(days=days))


def _days(articles: pd.DataFrame) -> np.ndarray:
    return articles["date"].to_numpy().astype("datetime64[D]")


def column_named(articles: pd.DataFrame, typed: str) -> str:
    """The column that a search means, in any case and with _ for a space."""
    if typed in articles:
        return typed
    plain = {comparable(name).replace(" ", "_"): name for name in articles.columns}
    plain = {word: word for word in _DATE_WORDS} | plain
    if (found := plain.get(comparable(typed).replace(" ", "_"))) is None:
        used = [name for name in articles.columns if articles[name].notna().any()]
        raise NewsloomError(
            f"There is no column {typed!r}. They are: {', '.join(used)}. "
            "To look for those very words, put them in quotes."
        )
    return found


def meeting(articles: pd.DataFrame, column: str, term: Term) -> Bools:
    """The articles whose `column` meets a search's term."""
    typed, sign = term.phrase.text, term.sign
    if column == "date" or column not in articles:
        return _dated(articles, _DATE_WORDS.get(column, sign), typed)
    codes, values = pd.factorize(articles[column])
    met = np.zeros(len(values) + 1, bool)  # The last is for blank cells.
    if sign in COMPARISONS:
        numbers = pd.to_numeric(pd.Series([*values, typed]).str.replace(",", ""), errors="coerce")
        if pd.isna(numbers.iloc[-1]) or numbers.count() == 1:
            raise NewsloomError(f"{column}{sign}{typed} compares what are not numbers.")
        met[:-1] = COMPARISONS[sign](numbers.iloc[:-1], numbers.iloc[-1])
    elif sign == "=" or (column == "id" and not term.phrase.open_end):
        wanted = comparable(typed)
        met[:-1] = [comparable(value) == wanted for value in values.tolist()]
    else:
        met[WordIndex.of([""] * len(values), values.tolist()).find(term.phrase)] = True
    return np.asarray(met[codes])


def _dated(articles: pd.DataFrame, sign: str, typed: str) -> Bools:
    days = _days(articles)
    if np.isnat(days).all():
        raise NewsloomError("The search asks for a date, and these articles have none.")
    if sign in COMPARISONS:
        return np.asarray(COMPARISONS[sign](days, np.datetime64(_span(typed)[sign in (">", "<=")])))
    start, dots, end = typed.partition("..")
    first = _span(start)[0] if start else date.min
    last = _span(end if dots else start)[1] if end or not dots else date.max
    return within(articles, first, last)


def _span(typed: str) -> tuple[date, date]:
    """The first and last day of a year, a month or a day."""
    if found := _PERIOD.fullmatch(typed):
        year, month, own = (int(part) if part else None for part in found.groups())
        with suppress(ValueError):
            first = date(year or 0, 1 if month is None else month, 1 if own is None else own)
            period = pd.Period(first, "D" if own else "M" if month else "Y")
            return first, period.end_time.date()
    raise NewsloomError(
        f"{typed!r} is not a date. Write date:2024, date:2024-03 or date:2024-03-01..2024-03-15."
    )

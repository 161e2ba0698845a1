"""A column of dates. Day and month are told apart by the whole column, or not at all."""

from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
import pandas as pd

from newsloom.corpus.articles import DATE_TYPE
from newsloom.corpus.cells.clean import is_placeholder
from newsloom.corpus.cells.date_spellings import ORDERS, readings
from newsloom.corpus.cells.strays import stray_dates
from newsloom.corpus.options import DateOrder, ReadOptions
from newsloom.corpus.report import MAX_LISTED, Question, counted, some
from newsloom.corpus.table import Table
from newsloom.errors import NewsloomError


@dataclass(frozen=True)
class Dates:
    """A column's dates, NaT where a cell is empty, `in_doubt` or `unread`.

    `zoned` counts the cells that named their zone.
    """

    values: pd.Series
    in_doubt: list[str]
    unread: list[str]
    zoned: int


@dataclass(frozen=True)
class TableDates:
    """A table's dates and their account. `whole` is false if some cell was not understood."""

    values: pd.Series
    notes: list[str]
    hints: list[str]
    question: Question | None = None
    whole: bool = True


def parse_dates(cells: pd.Series, order: DateOrder | None = None, zone: tzinfo = UTC) -> Dates:
    """Read a column of dates. A time that names its zone is moved to `zone`; others stay put."""
    codes, distinct = pd.factorize(cells)
    written = distinct.tolist()
    found = [readings(cell) for cell in written]
    orders = [order] if order else _fitting_orders([r for r in found if isinstance(r, dict) and r])
    dates: list[datetime | None] = []
    in_doubt, unread = [], []
    for cell, reading in zip(written, found, strict=True):
        if isinstance(reading, datetime):
            dates.append(reading)
            continue
        possible = {reading[order] for order in orders if order in reading}
        if len(possible) > 1:
            in_doubt.append(cell)
        elif not possible and not is_placeholder(cell):
            unread.append(cell)
        dates.append(possible.pop() if len(possible) == 1 else None)
    zoned = np.array([date is not None and date.tzinfo is not None for date in dates], dtype=bool)
    clocks = [d.astimezone(zone).replace(tzinfo=None) if d and d.tzinfo else d for d in dates]
    values = pd.Series(clocks, dtype=DATE_TYPE).to_numpy()[np.asarray(codes)]
    return Dates(pd.Series(values, index=cells.index), in_doubt, unread, int(zoned[codes].sum()))


def read_dates(table: Table, cells: pd.Series, options: ReadOptions) -> TableDates:
    """The dates in some rows' `cells`, which are all blank if the table has no column of dates."""

    def places(chosen: pd.Series) -> str:
        rows = cells.index[chosen]
        return some([table.place(row) for row in rows[:MAX_LISTED]], len(rows))

    zone, given = time_zone(options), given_date(options)
    dates = parse_dates(cells, options.date_order, zone)
    values, notes, hints = dates.values, [], []
    blank = values.isna() & ~cells.isin(dates.in_doubt + dates.unread)
    if blank.all() and given:
        values = values.fillna(given)
        return TableDates(values, [f"It has no dates, and was given {given:%Y-%m-%d}."], [])
    if blank.all():
        return TableDates(values, ["It has no dates."], ["--date DAY"])
    if blank.any():
        notes.append(f"No date is given for {counted(blank.sum(), 'article')}: {places(blank)}.")
    if dates.unread:
        where = places(cells.isin(dates.unread))
        notes.append(f'No date could be read ("{dates.unread[0][:60]}") in {where}.')
    if (stray := pd.Series(stray_dates(values), cells.index)).any():
        notes.append(
            f"A date far from all the others ({values[stray].iloc[0]:%Y-%m-%d}) is kept, but left "
            f"off the charts of time: {places(stray)}."
        )
    if dates.zoned:
        plain = values.count() - dates.zoned
        notes.append(
            f"Times that name their zone are given in {zone}"
            + (f"; the {plain:,} that name no known zone stay as written." if plain else ".")
        )
        hints.append("--time-zone NAME")
    elif (values.dropna() != values.dropna().dt.normalize()).any():
        notes.append("Its times name no known zone, and stay as written.")
    question = _order_question(table, cells, dates.in_doubt) if dates.in_doubt else None
    return TableDates(values, notes, hints, question, not (dates.in_doubt or dates.unread))


def time_zone(options: ReadOptions) -> tzinfo:
    """The zone in which the user wants the times."""
    try:
        return ZoneInfo(options.time_zone) if options.time_zone else UTC
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise NewsloomError(
            f'"{options.time_zone}" is not a time zone. Write it like Asia/Tokyo or UTC.'
        ) from None


def given_date(options: ReadOptions) -> datetime | None:
    """The date that the user gave to files with none."""
    if not options.date:
        return None
    cells = pd.Series([options.date], dtype="str")
    date: datetime = parse_dates(cells, options.date_order, time_zone(options)).values.iloc[0]
    if pd.isna(date):
        raise NewsloomError(f'"{options.date}" is not a clear date. Write it like 2024-03-14.')
    return date


def _today() -> datetime:
    return datetime.now()


def _fitting_orders(found: list[dict[DateOrder, datetime]]) -> list[DateOrder]:
    """The orders that fit every cell, or all of them if the column mixes orders."""
    fitting = [order for order in ORDERS if all(order in reading for reading in found)]
    if not found or not fitting:
        return list(ORDERS)
    years = {order: {reading[order].year for reading in found} for order in fitting}
    fewest, this_year = min(map(len, years.values())), _today().year
    # A day taken for a two-digit year scatters the news over more years, some still to come.
    return [o for o in fitting if max(years[o]) <= this_year or len(years[o]) == fewest]


def _order_question(table: Table, cells: pd.Series, in_doubt: list[str]) -> Question:
    counts = cells[cells.isin(in_doubt[:MAX_LISTED])].value_counts(sort=False)
    row = cells.index[cells == in_doubt[0]][0]
    by_order = readings(in_doubt[0])
    assert isinstance(by_order, dict)
    days = dict.fromkeys(f"{date.day} {date:%B %Y}" for date in by_order.values())
    message = (
        f'"{in_doubt[0]}" ({table.place(row)}) could be {" or ".join(days)}, so such dates in '
        f'"{cells.name}" are left empty. Give the order of day, month and year.'
    )
    values = {str(cell): int(count) for cell, count in counts.items()}
    hint = f"--date-order {' or '.join(by_order)}"
    return Question("date_order", table.name, str(cells.name), values, message, hint)

"""Dates as people write them. Day and month are told apart by the whole column, or not at all."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import get_args

import numpy as np
import pandas as pd
from dateutil import parser

from newsloom.corpus.articles import DATE_TYPE
from newsloom.corpus.cells.clean import is_placeholder
from newsloom.corpus.options import DateOrder

_ORDERS: tuple[DateOrder, ...] = get_args(DateOrder)
_YEARS = range(1600, 2200)
_ERA_STARTS = {"令和": 2018, "平成": 1988, "昭和": 1925, "R": 2018, "H": 1988, "S": 1925}
_ERA = re.compile(r"^(令和|平成|昭和|[RHS]) ?(元|\d{1,2})(?=[年./])")
_YEAR_FIRST = re.compile(
    r"(\d{4}) ?[-/.年년] ?(\d{1,2})(?!\d) ?(?:[-/.月월] ?(?:(\d{1,2})(?!\d) ?[.日일号]?)?)?(.*)"
)
_IN_DOUBT = re.compile(r"(?:[A-Za-z]{3,9},? )?(\d{1,2})[-/. ] ?(\d{1,2})[-/. ] ?(\d{4}|\d\d)\b(.*)")
_MONTH_AND_YEAR = re.compile(r"(\d{1,2})[-/.](\d{4})")
_COMPACT = re.compile(r"(\d{4})(?:(\d\d)(?:(\d\d)(?:T?(\d\d)(\d\d)(\d\d)?Z?)?)?)?")
_CLOCK = re.compile(r"(\d{1,2}) ?[:時时시点] ?(\d{1,2})?(?: ?[:分분] ?(\d{1,2}))?")
_MONTH_NAME = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)


@dataclass(frozen=True)
class Dates:
    """A column's dates, NaT where a cell is empty, `in_doubt` or `unread`."""

    values: pd.Series
    in_doubt: list[str]
    unread: list[str]


def is_date(cell: str) -> bool:
    """Whether a cell can be read as a date in some order."""
    return bool(_readings(cell))


def parse_dates(cells: pd.Series, order: DateOrder | None = None) -> Dates:
    """Read a column of dates, keeping the clock time as written and dropping its zone."""
    codes, distinct = pd.factorize(cells)
    written = distinct.tolist()
    readings = [_readings(cell) for cell in written]
    orders = [order] if order else _fitting_orders(readings)
    dates: list[datetime | None] = []
    in_doubt, unread = [], []
    for cell, reading in zip(written, readings, strict=True):
        if isinstance(reading, datetime):
            dates.append(reading)
            continue
        possible = {reading[order] for order in orders if order in reading}
        if len(possible) > 1:
            in_doubt.append(cell)
        elif not possible and not is_placeholder(cell):
            unread.append(cell)
        dates.append(possible.pop() if len(possible) == 1 else None)
    values = pd.Series(dates, dtype=DATE_TYPE).to_numpy()[np.asarray(codes)]
    return Dates(pd.Series(values, index=cells.index), in_doubt, unread)


_Reading = datetime | dict[DateOrder, datetime]


def _fitting_orders(readings: Iterable[_Reading]) -> list[DateOrder]:
    """The orders that fit every cell, or all of them if the column mixes orders."""
    fitting = set(_ORDERS)
    for reading in readings:
        if isinstance(reading, dict) and reading:
            fitting &= reading.keys()
    return sorted(fitting or _ORDERS)


def _readings(cell: str) -> _Reading:
    """The date, or where the order matters the date under each order that gives one."""
    if len(cell) > 60:
        return {}
    text = " ".join(unicodedata.normalize("NFKC", cell).split())
    if doubt := _IN_DOUBT.match(text):
        return _by_order(*doubt.groups())
    with suppress(ValueError, OverflowError):
        if (date := _certain(text)) and date.year in _YEARS:
            return date
    return {}


def _by_order(first: str, second: str, third: str, rest: str) -> dict[DateOrder, datetime]:
    readings = {}
    for order in _ORDERS:
        fields = dict(zip(order, (first, second, third), strict=True))
        if len(fields["y"]) > 1:
            year = int(fields["y"])
            if len(fields["y"]) == 2:
                year += 2000 if year < 69 else 1900
            with suppress(ValueError):
                if year in _YEARS:
                    readings[order] = _at(datetime(year, int(fields["m"]), int(fields["d"])), rest)
    return readings


def _certain(text: str) -> datetime | None:
    if text[4:5] == "-":
        with suppress(ValueError):
            return datetime.fromisoformat(text).replace(tzinfo=None, microsecond=0)
    if era := _ERA.match(text):
        text = f"{_ERA_STARTS[era[1]] + int(era[2].replace('元', '1'))}{text[era.end() :]}"
    if match := _YEAR_FIRST.match(text):
        year, month, day, rest = match.groups()
        return _at(datetime(int(year), int(month), int(day or 1)), rest)
    if match := _MONTH_AND_YEAR.fullmatch(text):
        return datetime(int(match[2]), int(match[1]), 1)
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        days = float(text.replace(",", "."))
        return datetime(1899, 12, 30) + timedelta(seconds=round(days * 86_400))  # Excel's count
    text = text.removesuffix(".0").removesuffix("年").removesuffix("년")
    if match := _COMPACT.fullmatch(text):
        year, month, day, hour, minute, second = (int(part or 0) for part in match.groups())
        month, day = month if match[2] else 1, day if match[3] else 1
        if 1900 <= year < 2100:
            return datetime(year, month, day, hour, minute, second)
    if re.fullmatch(r"\d{9,10}(\d{3}){0,3}", text):
        seconds = text[: 10 if len(text) % 3 == 1 else 9]  # Unix time, down to nanoseconds
        return datetime(1970, 1, 1) + timedelta(seconds=int(seconds))
    if _MONTH_NAME.search(text):
        # Without a year of its own the date takes year 4, which is then refused.
        return parser.parse(text, default=datetime(4, 1, 1), ignoretz=True).replace(microsecond=0)
    return None


def _at(day: datetime, rest: str) -> datetime:
    """`day` at the time written in `rest`, if there is one."""
    if not (clock := _CLOCK.search(rest)):
        return day
    hour, minute, second = (int(part or 0) for part in clock.groups())
    if re.search(r"(?i)p\.?m\b|午後|오후|下午", rest):
        hour = hour % 12 + 12
    elif re.search(r"(?i)a\.?m\b|午前|오전|上午", rest):
        hour %= 12
    return day + timedelta(hours=hour, minutes=minute, seconds=second)

"""One date as people write it. A time that names its zone comes back with that zone."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from typing import get_args
from zoneinfo import ZoneInfo

from dateutil import parser

from newsloom.corpus.options import DateOrder

ORDERS: tuple[DateOrder, ...] = get_args(DateOrder)
Readings = datetime | dict[DateOrder, datetime]

_YEARS = range(1600, 2200)
_ERA_STARTS = {"令和": 2018, "平成": 1988, "昭和": 1925, "R": 2018, "H": 1988, "S": 1925}
_ERA = re.compile(r"^(令和|平成|昭和|[RHS]) ?(元|\d{1,2})(?=[年./])")
_YEAR_FIRST = re.compile(
    r"(\d{4}) ?[-/.年년] ?(\d{1,2})(?!\d) ?(?:[-/.月월] ?(?:(\d{1,2})(?!\d) ?[.日일号]?)?)?(.*)"
)
_IN_DOUBT = re.compile(r"(?:[A-Za-z]{3,9},? )?(\d{1,2})[-/. ] ?(\d{1,2})[-/. ] ?(\d{4}|\d\d)\b(.*)")
_MONTH_AND_YEAR = re.compile(r"(\d{1,2})[-/.](\d{4})")
_COMPACT = re.compile(r"(\d{4})(?:(\d\d)(?:(\d\d)(?:T?(\d\d)(\d\d)(\d\d)?)?)?)?")
_CLOCK = re.compile(r"(\d{1,2}) ?[:時时시点h] ?(\d{1,2})?(?: ?[:分분] ?(\d{1,2}))?")
_ENGLISH_MONTH = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
# English, French, German, Spanish, Italian, Dutch and Portuguese, a month a line.
_MONTH_NAMES = """january jan janvier janv januar jänner enero gennaio januari janeiro
    february feb février févr februar febrero febbraio februari fevereiro
    march mar mars märz mär mrz marzo maart março
    april apr avril avr abril aprile
    may mai mayo maggio mei maio
    june jun juin juni junio giugno junho
    july jul juillet juil juli julio luglio julho
    august aug août agosto augustus
    september sep sept septembre septiembre settembre setembro
    october oct octobre oktober okt octubre ottobre outubro
    november nov novembre noviembre novembro
    december dec décembre déc dezember dez diciembre dicembre dezembro"""
_MONTHS = {
    name: number
    for number, names in enumerate(_MONTH_NAMES.split("\n"), 1)
    for name in names.split()
}
_MONTH = "|".join(_MONTHS)
_NAMED_MONTH = rf"(\d\d?)(?:\.|er|st|nd|rd|th)?[ -](?:de )?({_MONTH})\.?,?[ -](?:de )?(\d{{4}})"
_DAY_FIRST = re.compile(rf"(?:[^\W\d][\w-]*\.?,? )?{_NAMED_MONTH}\b(.*)", re.IGNORECASE)

# Hours from UTC. IST is left out: it is India's, Ireland's and Israel's.
_ZONE_HOURS = {
    **{"Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "WET": 0, "BST": 1, "WEST": 1, "CET": 1, "MEZ": 1},
    **{"CEST": 2, "MESZ": 2, "EET": 2, "EEST": 3, "MSK": 3, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9},
    **{"AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5},
    **{"MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
}
_ZONE_PLACES = {"ET": "New_York", "CT": "Chicago", "MT": "Denver", "PT": "Los_Angeles"}
_TIME = r"\d?\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AaPp]\.?[Mm]\b\.?)?"
_ZONE = (
    r" ?\(?(?:(?:GMT|UTC)? ?(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?"
    rf"|(?P<name>{'|'.join([*_ZONE_HOURS, *_ZONE_PLACES])}))\b\)?"
)
_ZONED = re.compile(rf"(?P<time>{_TIME}|\d{{8}}T?\d{{4,6}}){_ZONE}(?: \([\w ]+\))?")
_IN_A_LINE = re.compile(
    rf"(?<!\d)(?P<day>{_NAMED_MONTH}|\b(?:{_MONTH})\.? \d\d?(?:st|nd|rd|th)?,? \d{{4}}"
    r"|(?:\d{4}|(?:令和|平成|昭和)(?:\d\d?|元)) ?[年년] ?\d\d? ?[月월] ?\d\d? ?[日일]"
    r"|\d{4}[-/.] ?\d\d?[-/.] ?\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d)(?!\d)"
    rf"(?:\D{{1,16}}?(?P<time>{_TIME}(?-i:{_ZONE})?))?",
    re.IGNORECASE,
)


def is_date(cell: str) -> bool:
    """Whether a cell can be read as a date in some order."""
    return bool(readings(cell))


def find_date(line: str) -> tuple[str, str]:
    """The first full date in a line with its time, and the rest of the line. "" if it has none."""
    line = unicodedata.normalize("NFKC", line)
    found = _IN_A_LINE.search(line)
    if found and is_date(date := f"{found['day']} {found['time'] or ''}".strip()):
        return date, f"{line[: found.start()]} {line[found.end() :]}".strip(" ,;:|·-–—")
    return "", line


def readings(cell: str) -> Readings:
    """The date, or where the order matters the date under each order that gives one."""
    if len(cell) > 60:
        return {}
    if cell[4:5] == "-":
        with suppress(ValueError):
            if (iso := datetime.fromisoformat(cell)).year in _YEARS:
                return iso.replace(microsecond=0)
    with suppress(ValueError, OverflowError):
        text, zone = _without_zone(" ".join(unicodedata.normalize("NFKC", cell).split()))
        if doubt := _IN_DOUBT.match(text):
            by_order = _by_order(*doubt.groups())
            return {order: date.replace(tzinfo=zone) for order, date in by_order.items()}
        if (date := _certain(text)) and date.year in _YEARS:
            return date.replace(tzinfo=zone or date.tzinfo)
    return {}


def _without_zone(text: str) -> tuple[str, tzinfo | None]:
    if not (found := _ZONED.search(text)):
        return text, None
    zone: tzinfo
    if found["name"] in _ZONE_PLACES:
        zone = ZoneInfo(f"America/{_ZONE_PLACES[found['name']]}")
    elif found["name"]:
        zone = timezone(timedelta(hours=_ZONE_HOURS[found["name"]]))
    else:
        offset = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
        zone = timezone(-offset if found["sign"] == "-" else offset)
    return text[: found.end("time")] + text[found.end() :], zone


def _by_order(first: str, second: str, third: str, rest: str) -> dict[DateOrder, datetime]:
    dates = {}
    for order in ORDERS:
        fields = dict(zip(order, (first, second, third), strict=True))
        if len(fields["y"]) > 1:
            year = int(fields["y"])
            if len(fields["y"]) == 2:
                year += 2000 if year < 69 else 1900
            with suppress(ValueError):
                if year in _YEARS:
                    dates[order] = _at(datetime(year, int(fields["m"]), int(fields["d"])), rest)
    return dates


def _certain(text: str) -> datetime | None:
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
    if match := re.fullmatch(r"(\d{9,10})(?:(?:\d{3}){0,3}|\.\d+)", text):
        return datetime.fromtimestamp(int(match[1]), UTC)  # Unix time, down to nanoseconds
    if (match := _DAY_FIRST.fullmatch(text)) and match[2].lower() in _MONTHS:
        return _at(datetime(int(match[3]), _MONTHS[match[2].lower()], int(match[1])), match[4])
    if _ENGLISH_MONTH.search(text):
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

"""Zones, blanks and strays among dates, and files with none."""

from datetime import datetime

import pytest

from newsloom.corpus.cells import dates
from newsloom.corpus.cells.date_spellings import find_date
from newsloom.errors import NewsloomError

ONE_INSTANT = [
    "2021-06-04T19:00:00-05:00",
    "2021-06-05T00:00:00.000Z",
    "2021-06-05 09:00 JST",
    "2021/06/05 09:00:00 +0900",
    "20210605T090000+0900",
    "1622851200",
    "1622851200000",
    "Fri, 04 Jun 2021 20:00:00 EDT",
    "Sat Jun 05 00:00:00 +0000 2021",
    "June 4, 2021 8:00 PM ET",
    "Sat Jun 05 2021 05:30:00 GMT+0530 (IST)",
    "5. Juni 2021 02:00 MESZ",
]


def table(*cells):
    return "text,date\n" + "".join(f'Mill {n} opens,"{cell}"\n' for n, cell in enumerate(cells))


def notes(reading):
    return " ".join(reading.report.files[0].notes)


@pytest.mark.parametrize(("zone", "hour"), [(None, 0), ("Asia/Tokyo", 9)])
def test_one_instant_is_one_time(read, zone, hour):
    reading = read(table(*ONE_INSTANT, "2021-06-05 15:00"), time_zone=zone)
    times = [datetime(2021, 6, 5, hour)] * len(ONE_INSTANT) + [datetime(2021, 6, 5, 15)]
    assert reading.articles["date"].tolist() == times
    assert f"given in {zone or 'UTC'}; the 1 that name no known zone" in notes(reading)


def test_blank_and_stray_dates_are_reported(read):
    reading = read(table(*(f"2021-06-0{day}" for day in range(1, 8)), "", "2050-06-01"))
    assert "No date is given for 1 article: row 9." in notes(reading)
    assert "(2050-06-01) is kept, but left off the charts of time: row 10." in notes(reading)


def test_a_file_with_no_dates_can_be_given_one(read):
    assert read("text\nMill opens\n").report.hints == ["--date DAY"]
    assert read("text\nMill opens\n", date="2021-06-04").articles["date"][0] == datetime(2021, 6, 4)
    own = read(table("2020-01-01", ""), date="2021-06-04").articles["date"]
    assert (own[0], own.isna()[1]) == (datetime(2020, 1, 1), True)


@pytest.mark.parametrize(
    "option", [{"date": "soon"}, {"date": "01/02/2021"}, {"time_zone": "Mars"}]
)
def test_an_unclear_date_or_zone_is_refused(read, option):
    with pytest.raises(NewsloomError, match=r'^".*Write it like'):
        read("text\nMill opens\n", **option)


def test_a_day_is_not_taken_for_a_year_still_to_come(read, monkeypatch):
    monkeypatch.setattr(dates, "_today", lambda: datetime(2025, 1, 1))
    assert read(table("30.03.07", "15.03.07")).articles["date"][1] == datetime(2007, 3, 15)
    (question,) = read(table("20.03.07", "15.03.07")).report.questions
    assert "20 March 2007 or 7 March 2020" in question.message


@pytest.mark.parametrize(
    ("line", "date", "rest"),
    [
        ("June 4, 2021 Friday 9:20 AM GMT", "June 4, 2021 9:20 AM GMT", ""),
        ("The Post, 4 de junio de 2021", "4 de junio de 2021", "The Post"),
        ("２０２１年６月４日 朝刊", "2021年6月4日", "朝刊"),
        ("Up 4.5 in 2021", "", "Up 4.5 in 2021"),
    ],
)
def test_a_date_inside_a_line(line, date, rest):
    assert find_date(line) == (date, rest)

"""Cleaning, labels and dates."""

import html
from datetime import datetime

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsloom.corpus.cells.clean import clean_column, clean_text
from newsloom.corpus.cells.dates import parse_dates
from newsloom.corpus.cells.label_spellings import to_polarity
from newsloom.corpus.cells.labels import load_labels, normalise_labels, parse_label_map
from newsloom.corpus.options import ReadOptions
from newsloom.corpus.read import add_labels
from newsloom.corpus.sources import Upload
from newsloom.errors import NewsloomError


def column(*cells):
    return pd.Series(cells, dtype="str", name="x")


@pytest.mark.parametrize(
    ("dirty", "clean"),
    [
        ("S&amp;P&nbsp;500&#39;s &amp;amp; more", "S&P 500's & more"),
        ("<p>Up <b>5</b>%</p><p>Next</p>", "Up 5%\nNext"),
        ("one<br>two<BR>three<br />four", "one\ntwo\nthree\nfour"),
        ('<p>Agilent <A> and <a href="x">Barnes <B></a></p>', "Agilent <A> and Barnes <B>"),
        ("<b>Barnes <B></b>", "Barnes <B>"),
        ("&lt;FONT size=2&gt;&lt;B&gt;Oil&lt;/b&gt;&lt;/font&gt; &lt;CLc1&gt;", "Oil <CLc1>"),
        ("Up<script>if (a<b) x()</script><!-- ad --> again", "Up again"),
        (
            "Sen. Ada Quill Ada May QuillPorts open | Mills shut MORE (D) met Orva Tom OrvaMORE.",
            "Sen. Ada Quill (D) met Orva.",
        ),
        ("<![CDATA[Oil gains]]>", "Oil gains"),
        ("\x1b[32mOil\x1b[0m gains\x03", "Oil gains"),
    ],
)
def test_markup_is_cleaned_and_the_original_kept(dirty, clean):
    cells, originals = clean_column(column(dirty, "Plain"))
    assert cells.tolist() == [clean, "Plain"]
    assert originals.fillna("").tolist() == [dirty, ""]


@pytest.mark.parametrize(
    "text",
    [
        "BankAmerica <BAC>, Agilent <A>, Barnes <B>, Phillips <P> and Burlington <BR> rose",
        "<A.B. Cole and Co> and <A/S Nord> and <B and Q plc> agreed",
        "if a < b and c > d, or a<b and c>d",
        "Write to <jo@host.example> about AT&T; R&D and x.html?a=1&copy=2",
        "Ada Quill Backs QuillCare in the Senate today. READ MORE",
        "Quill and Tom Quill's aides want MORE",
        "S&P 500, $AAPL, Nestlé, トヨタ",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    assert clean_text(text) == text


@settings(derandomize=True, deadline=None)
@given(st.text("xyé語 &<>\"'", min_size=1).map(str.strip))
def test_cleaning_undoes_escaping(text):
    assert clean_text(html.escape(text)) == text


@pytest.mark.parametrize(
    "spellings",
    [
        ("POSITIVE", "Neutral.", " neg "),
        ("Bullish", "neu", "bearish"),
        ("+1", "0", "-1"),
        ("1.0", "0.0", "−1.0"),
        ("ポジティブ", "中立", "ﾈｶﾞﾃｨﾌﾞ"),
        ("긍정", "중립", "악재"),
        ("正面", "中性", "负面"),
    ],
)
def test_polarity_as_people_write_it(spellings):
    labels, question = normalise_labels(column(*spellings, "", "N/A"), {}, "a.csv")
    assert labels.fillna("").tolist() == ["positive", "neutral", "negative", "", ""]
    assert question is None


@pytest.mark.parametrize("values", [("0", "1"), ("0", "1", "2"), ("-1", "0.4"), ("×", "○")])
def test_unclear_labels_stay_categories_and_are_asked_about(values):
    labels, question = normalise_labels(column(*values), {}, "a.csv")
    assert labels.tolist() == list(values)
    assert question.values == dict.fromkeys(values, 1)
    assert to_polarity("1") is None


def test_subjects_are_plain_categories():
    labels, question = normalise_labels(column("Bear", "Wolf", "wolf", "Wolf"), {}, "a.csv")
    assert (labels.tolist(), question) == (["Bear", "Wolf", "Wolf", "Wolf"], None)


def test_a_mapping_answers_the_question():
    mapping = parse_label_map("9=, >=0.2=pos, <-0.2=Negative, *=neutral")
    labels, question = normalise_labels(column("0.2", "-0,5", "0.1", "9.0", ""), mapping, "a.csv")
    assert labels.fillna("").tolist() == ["positive", "negative", "neutral", "", ""]
    assert question is None
    with pytest.raises(NewsloomError, match="not a label mapping"):
        parse_label_map("positive")


@pytest.mark.parametrize(
    "content", [b"Sentiment;ID\nneg;b\npos;a\npos;z\n", b"b,neg\na,pos\nz,pos\n"]
)
def test_labels_from_a_second_file_are_matched_by_id(read, content):
    source = Upload("labels.csv", content)
    assert load_labels(source, ReadOptions())[0].to_dict() == {
        "a": "positive",
        "b": "negative",
        "z": "positive",
    }
    reading = add_labels(read("id,text\na,Mill opens\nb,Port shuts\nc,Rates held\n"), source)
    assert reading.articles["label"].fillna("").tolist() == ["positive", "negative", ""]
    assert "z" in reading.report.notes[-1]


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"id,label\na,pos\na,neg", "more than one"), (b"id,label\nz,pos", "z")],
)
def test_labels_that_cannot_be_matched_are_refused(read, content, message):
    with pytest.raises(NewsloomError, match=message):
        add_labels(read("id,text\na,Mill opens\n"), Upload("labels.csv", content))


@pytest.mark.parametrize(
    "written",
    [
        *["2010-04-01", "2010/4/1", "2010.04.01.", "20100401", "2010-04", "201004", "40269"],
        *["2010年4月1日", "２０１０年４月１日（木）", "平成22年4月1日", "2010년 4월 1일"],
        *["1 April 2010", "Apr 1, 2010", "01-Apr-10", "April 1st, 2010", "1270080000000"],
    ],
)
def test_days_in_the_usual_spellings(written):
    assert parse_dates(column(written)).values[0] == datetime(2010, 4, 1)


@pytest.mark.parametrize(
    "written",
    [
        "2010-04-13T15:30:00",
        "Tue, 13 Apr 2010 15:30:00 GMT",
        "4/13/2010 3:30 PM",
        "2010.04.13. 오후 3:30",
        "2010年4月13日 15時30分",
    ],
)
def test_times_are_kept_as_written(written):
    assert parse_dates(column(written)).values[0] == datetime(2010, 4, 13, 15, 30)


def test_day_and_month_are_never_swapped_silently(read):
    content = "text,date\nMill opens,01/02/2024\nPort shuts,03/04/2024\n"
    reading = read(content)
    assert reading.articles["date"].isna().all()
    assert reading.articles["date_2"].tolist() == ["01/02/2024", "03/04/2024"]
    assert [question.kind for question in reading.report.questions] == ["date_order"]
    assert read(content, date_order="mdy").articles["date"][0] == datetime(2024, 1, 2)
    assert read(content + "Oil up,25/04/2024").articles["date"][0] == datetime(2024, 2, 1)
    assert parse_dates(column("01/02/2024", "25/04/2024", "04/25/2024")).in_doubt == ["01/02/2024"]


def test_an_unreadable_date_is_named_and_its_article_kept(read):
    reading = read("text,date\nMill opens,2024-01-02\nPort shuts,3 May\n")
    assert reading.articles["date"].isna().tolist() == [False, True]
    assert "row 3" in reading.report.files[0].notes[0]


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.dates(datetime(1970, 1, 1).date(), datetime(2060, 1, 1).date()), min_size=1),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%y/%m/%d", "%m-%d-%y", "%d %b %Y"]),
)
def test_a_date_is_right_or_in_doubt(days, spelling):
    cells = [day.strftime(spelling) for day in days]
    dates = parse_dates(column(*cells))
    for day, cell, value in zip(days, cells, dates.values, strict=True):
        assert cell in dates.in_doubt or value.date() == day

"""Ids, copies, and loading more than once."""

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from newsloom.corpus.articles import empty_articles
from newsloom.corpus.merging import merge_articles
from newsloom.corpus.read import read_articles
from newsloom.corpus.report import Report
from newsloom.corpus.sources import Upload

FIRST = "id,text\n1,Mill opens\n2,Port shuts\n"
SECOND = "id,text,desk\n1,Oil gains,fuel\n2,Port shuts,ships\n3,Rates held,banks\n"


def test_copies_are_kept_and_counted(read):
    others = "".join(f"Mill {n} opens\n" for n in range(20))
    reading = read("text\n" + others + "Port shuts\n" * 100)
    assert (len(reading.articles), reading.report.distinct, reading.report.copies) == (120, 21, 99)
    assert reading.report.copy_examples[0] == ("row 23", "row 22")


def test_the_same_file_twice_adds_nothing():
    for name, data in [("csv", b"text\nOil gains\nOil gains\n"), ("md", b"Oil gains")]:
        once = read_articles([Upload(f"a.{name}", data)])
        twice = read_articles([Upload(f"a.{name}", data), Upload(f"b.{name}", data)])
        pd.testing.assert_frame_equal(once.articles, twice.articles)


def test_colliding_ids_lose_nothing(read):
    merge = merge_articles(read(FIRST).articles, read(SECOND).articles)
    assert merge.articles[["id", "text", "desk"]].fillna("").to_numpy().tolist() == [
        ["1", "Mill opens", ""],
        ["2", "Port shuts", "ships"],
        ["1~2", "Oil gains", "fuel"],
        ["3", "Rates held", "banks"],
    ]
    assert (merge.added, merge.already_there, merge.renamed) == (2, 1, {"1": "1~2"})
    assert merge.ids == ["1~2", "2", "3"]
    assert merge_articles(merge.articles, read(SECOND).articles).added == 0


def test_a_file_is_known_again_after_its_ids_were_renamed(read):
    both = read_articles([Upload("a.csv", FIRST.encode()), Upload("b.csv", SECOND.encode())])
    assert merge_articles(read(SECOND).articles, both.articles).added == 1


def test_repeated_and_missing_ids_within_a_file(read):
    ids = read("id,text\n1.0,Mill opens\n1.0,Port shuts\n,Oil gains\n2.0,Gas falls").articles["id"]
    assert ids.tolist() == ["1", "1~2", read("text\nOil gains").articles["id"][0], "2"]


def test_reloading_brings_labels_and_dates_and_never_takes_them_away(read):
    content = "text,label,date\nMill opens,1,01/02/2024\nPort shuts,0,03/04/2024\n"
    answered = read(content, label_map={"0": "neg", "1": "pos"}, date_order="dmy").articles
    bare, raw = read("text\nMill opens\nPort shuts\n").articles, read(content).articles
    articles = empty_articles()
    for new in (bare, raw, answered, raw, bare):
        articles = merge_articles(articles, new).articles
    assert articles[["id", "label", "date"]].equals(answered[["id", "label", "date"]])


def test_the_same_words_on_another_day_are_another_article(read):
    monday, tuesday = (read(f"text,date\nMarket shut,2024-01-0{d}\n").articles for d in (1, 2))
    merged = merge_articles(monday, tuesday).articles
    assert len(merged) == 2
    assert merge_articles(merged, tuesday, monday).added == 0


ROWS = st.lists(
    st.tuples(
        st.sampled_from(["1", "2", "1~2", ""]),
        st.sampled_from(["Mill opens", "Port shuts"]),
        st.sampled_from(["", "2024-01-01", "2024-01-02"]),
    ),
    min_size=1,
    max_size=5,
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(ROWS, ROWS)
def test_merging_only_appends_and_is_idempotent(read, first, second):
    old, new = (
        read(
            "id,text,date\n" + "\n".join(map(",".join, rows)), id_column="id", date_column="date"
        ).articles
        for rows in (first, second)
    )
    merge = merge_articles(old, new)
    assert merge.articles["id"].is_unique
    assert merge.articles[["id", "text"]].head(len(old)).equals(old[["id", "text"]])
    assert merge.articles.set_index("id")["text"][merge.ids].tolist() == new["text"].tolist()
    assert len(set(merge.ids)) == len(new)
    assert merge_articles(merge.articles, new, old).added == 0


def test_the_report_survives_json_and_stays_small(read):
    report = read("text,label\n" + "Mill opens,0\n,1\n\n" * 5_000).report
    assert Report.from_json(report.to_json()) == report
    assert (report.skipped_rows, report.copies) == (10_000, 4_999)
    assert len(report.to_json()) < 10_000

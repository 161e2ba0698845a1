"""Finding the table in a file, and the meaning of its columns."""

import csv
import io
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsloom.corpus.articles import extra_columns
from newsloom.corpus.cells.columns import guess_columns
from newsloom.corpus.load import load_tables
from newsloom.corpus.options import NO_COLUMN, Columns
from newsloom.corpus.read import to_articles
from newsloom.corpus.sources import Upload
from newsloom.errors import NewsloomError

STORIES = [f"The mill number {n} reopened after a long and costly winter" for n in range(15)]


@pytest.mark.parametrize("count", [1, 2, 3, 15])
@pytest.mark.parametrize("header", ["", "text\n", "wording\n"])
def test_a_few_articles_in_one_column(read, count, header):
    assert read(header + "\n".join(STORIES[:count])).articles["text"].tolist() == STORIES[:count]


def test_commas_do_not_split_a_file_of_one_column(read):
    texts = ["Mill reopens, staff return", "Port shuts, boxes wait", "Rates held, says bank"]
    assert read("headline\n" + "\n".join(texts)).articles["text"].tolist() == texts
    assert read("\n".join(texts)).articles["text"].tolist() == texts


def test_without_a_header_the_first_row_is_an_article(read):
    rows = [f'"{n % 2 + 1}","Good news from mill {n}","{STORIES[n]}"' for n in range(8)]
    reading = read("\n".join(rows))
    assert reading.articles["text"].tolist() == STORIES[:8]
    assert reading.report.files[0].columns == Columns("column 3", "column 2", "column 1")


def test_decimal_commas_are_not_separators(read):
    articles = read("".join(f"{story};0,5\n" for story in STORIES)).articles
    assert articles["text"].tolist() == STORIES


def test_a_category_called_news_is_no_header(read):
    reading = read("".join(f"{['news', 'sport'][n % 2]},{STORIES[n]}\n" for n in range(6)))
    assert reading.articles["label"].tolist() == ["news", "sport"] * 3


def test_an_unfamiliar_header_is_found_and_can_be_denied(read):
    content = "Q1 export\nref,wording\n" + "".join(f"{n},{STORIES[n]}\n" for n in range(4))
    assert read(content).articles["text"].tolist() == STORIES[:4]
    assert read(content, header=False).articles["text"][0] == "wording"


def test_sections_with_titles_headers_and_placeholders(read, skipped):
    def section(name, comment):
        return (
            f"\n{name},,\n,,（＊：回答なし）\n分野,判断,コメントの内容\n"
            f'"家計\n関連",◎,＊\n,○,・{comment}\n,×,－\n'
        )

    comments = ["来客数が増えている。", "受注が減っている。"]
    content = "調査の結果,,\n" + section("北部", comments[0]) + section("南部", comments[1])
    reading = read(content.encode("cp932"))
    assert reading.articles["text"].tolist() == comments
    assert reading.articles["label"].tolist() == ["○", "○"]
    assert skipped(reading) == {
        "above the header": ["row 1", "row 3", "row 4"],
        "blank": ["row 2", "row 9"],
        "no text": ["row 6", "row 8", "row 13", "row 15"],
        "a title or a note": ["row 10", "row 11"],
        "the header again": ["row 12"],
    }


@pytest.mark.parametrize("footer", ["Total,2", "\nFor internal use only", "Source: our wire,"])
def test_a_footer_is_not_an_article(read, footer):
    assert len(read(f"text,label\nMill reopens,pos\nPort shuts,neg\n{footer}\n").articles) == 2


@pytest.mark.parametrize("last", ["Rates on hold,", "Total raises its dividend,", "Rates on hold"])
def test_an_unlabelled_last_row_is_an_article(read, last):
    assert len(read(f"text,label\nMill reopens,pos\nPort shuts,neg\n{last}\n").articles) == 3


def test_a_row_without_text_is_reported_and_labels_stay_put(read, skipped):
    reading = read("title,text,label\nUp,Mill reopens,pos\n,,pos\nNaN,nan,pos\nPort shuts,,neg\n")
    assert reading.articles[["title", "text", "label"]].fillna("").to_numpy().tolist() == [
        ["Up", "Mill reopens", "positive"],
        ["", "Port shuts", "negative"],
    ]
    assert skipped(reading) == {"no text": ["row 3", "row 4"]}


def test_stop_words_and_long_unbroken_texts_are_kept_whole(read):
    texts = ["the and of", "あ" * 200_000, "ﾄﾖﾀ か\u3099", "🚀"]
    assert read("text\n" + "\n".join(texts)).articles["text"].tolist() == texts


def test_blank_repeated_and_reserved_column_names(read):
    articles = read(",text,note,Note,source,\n0,Mill reopens,a,b,Wire,\n").articles
    assert extra_columns(articles) == ["column 1", "note", "Note_2", "source_2"]
    assert articles.loc[0, ["source", "source_2"]].tolist() == ["news.csv", "Wire"]


@pytest.mark.parametrize(
    ("second", "third"),
    [
        ('"Port shuts', "Rates on hold"),
        ('"Port" shuts', "Rates on hold"),
        ("Port shuts, boxes wait", "Rates on hold"),
    ],
)
@pytest.mark.parametrize("last", ["Oil gains", '"Oil, gas gain"'])
def test_stray_quotes_and_commas_never_merge_rows(read, second, third, last):
    reading = read(f"id,text,label\n1,Mill opens,pos\n2,{second},neg\n3,{third},neu\n4,{last},pos")
    assert reading.articles["text"].tolist() == ["Mill opens", second, third, last.strip('"')]
    assert reading.articles["label"].tolist() == ["positive", "negative", "neutral", "positive"]
    assert "row 3" in reading.report.files[0].notes[0]


def test_a_row_with_too_many_cells_is_named(read, skipped):
    reading = read("text,label\nMill reopens,pos\nPort,shuts,neg\nRates on hold,neu\n")
    assert list(skipped(reading).values()) == [["row 3"]]


def test_prices_are_refused(read):
    with pytest.raises(NewsloomError, match=r"No column holds text.*일자, 종가"):
        read("일자,종가,종목\n2024/01/02,2500.5,Acme Inc\n2024/01/03,2510.0,Acme Inc\n")


@pytest.mark.parametrize(
    ("header", "row", "expected"),
    [
        ("Title,Decisions", "{story},{{'Mill': 'neutral'}}", Columns("Title")),
        ("headline,url,author", "{story},https://a.example/{n},Jo Day", Columns("headline")),
        (
            "sentence,sentiment,sentiment_label",
            "{story},1,호재",
            Columns("sentence", label="sentiment_label"),
        ),
        (
            "newsId,newsTitle,articleBody,publishedAt,guess",
            "k{n},Mill {n} opens,{story},2024-01-02,positive",
            Columns("articleBody", "newsTitle", None, "publishedAt", "newsId"),
        ),
        (
            "番号,見出し,本文,配信日",
            "{n},工場{n}が再開,{story},2024年1月2日",
            Columns("本文", "見出し", None, "配信日", "番号"),
        ),
        ("headline,keywords", "Mill {n} opens,{story}", Columns("headline")),
        ("a,b,c", "2024/1/2,{story},bearish", Columns("b", label="c", date="a")),
    ],
)
def test_columns_are_guessed_from_names_and_contents(header, row, expected):
    rows = [row.format(n=n, story=story) for n, story in enumerate(STORIES)]
    table = load_tables(Upload("a.csv", "\n".join([header, *rows]).encode())).tables[0]
    assert guess_columns(table) == expected


def test_every_guess_can_be_changed(read):
    content = "id,title,text,label\n7,Mill reopens,Orders are back,pos\n"
    articles = read(content, text_column="TITLE", id_column="4", label_column=NO_COLUMN).articles
    assert articles.loc[0, ["id", "text", "text_2"]].tolist() == [
        "pos",
        "Mill reopens",
        "Orders are back",
    ]
    chosen = to_articles(load_tables(Upload("a.csv", content.encode())), columns=[Columns("title")])
    assert extra_columns(chosen.articles) == ["id_2", "text_2", "label_2"]
    with pytest.raises(NewsloomError, match=r'no column "body".*id, title, text, label'):
        read(content, text_column="body")


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.text("ab1 ,;|\t\"'\né語", max_size=12), min_size=1, max_size=6),
    st.sampled_from(",;\t|"),
)
def test_what_a_csv_writer_wrote_comes_back(read, middles, separator):
    texts = [f"Mill {middle} reopens" for middle in middles]
    buffer = io.StringIO()
    rows = [(f"k{n}", text, "pos") for n, text in enumerate(texts)]
    csv.writer(buffer, delimiter=separator).writerows([("id", "text", "label"), *rows])
    assert read(buffer.getvalue(), encoding="utf-8").articles["text"].tolist() == texts


PIECES = ["text", "id", "date", "pos", "Mill opens again", "1", "1/2/24", *',,\n\n\t"{}[]:| \0<>#']


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.sampled_from(PIECES), max_size=25).map("".join),
    st.sampled_from(["a.csv", "a.txt", "a.json", "a.md", "a.html"]),
)
def test_any_text_gives_articles_or_a_message(read, content, name):
    with suppress(NewsloomError):
        assert read(content, name).articles["text"].str.len().min() > 0

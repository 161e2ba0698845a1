"""Encodings, DataFrames, uploaded folders and labels that have more than one spelling."""

import tomllib
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from newsloom.corpus import limits
from newsloom.corpus.cells.clean import clean_column
from newsloom.corpus.cells.labels import map_labels
from newsloom.corpus.encodings import decode
from newsloom.corpus.read import add_labels, answer_labels, read_articles
from newsloom.corpus.sources import Upload

TEXTS = ["Mill reopens after a strike", "Port shuts as a storm nears", "トヨタが増益を発表した"]


def table(*labels):
    rows = (f"{n},Story {n} about the mill,{label}\n" for n, label in enumerate(labels))
    return "id,text,label\n" + "".join(rows)


@given(st.text(st.characters(codec="utf-8", exclude_characters="\r\ufeff\x1a\0\x1b")))
@example('<meta charset="windows-1252"><p>Nestlé rose</p>')
@example("±±±±± ¤¤¤ ÿÿ §§§ ¦¦¦¦")
def test_valid_utf8_is_never_read_as_anything_else(text):
    assert decode(text.encode(), None).text == text


def test_a_dataframe_keeps_its_ids_instants_and_labels():
    dates = pd.to_datetime(["2024-01-02 01:00", None, "2024-03-04 00:00"])
    given = pd.DataFrame(
        {
            "text": TEXTS,
            "label": pd.array([1, None, -1], "Int64"),
            "date": dates.tz_localize("Asia/Tokyo"),
        },
        index=pd.Index([2**60 + 1, 2, 3], name="id"),
    )
    articles = read_articles(given).articles
    assert articles["id"].tolist() == [str(2**60 + 1), "2", "3"]
    assert articles["text"].tolist() == TEXTS
    assert articles["label"].fillna("").tolist() == ["positive", "", "negative"]
    assert articles["date"].tolist() == (dates - pd.Timedelta(hours=9)).tolist()


def test_a_dataframes_index_of_dates_is_its_dates():
    days = pd.date_range("2024-01-01", periods=3)
    assert read_articles(pd.DataFrame({"text": TEXTS}, days)).articles["date"].tolist() == list(
        days
    )


def test_an_uploaded_folder_is_read_like_one_on_disk(tmp_path):
    names = ["news/negative/a.txt", "news/positive/b.txt", "news/positive/c.txt", "news/.DS_Store"]
    uploads = [Upload(name, text.encode()) for name, text in zip(names, [*TEXTS, "x"], strict=True)]
    for upload in uploads:
        (tmp_path / upload.name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / upload.name).write_bytes(upload.data)
    articles = read_articles(uploads).articles
    assert articles["label"].tolist() == ["negative", "positive", "positive"]
    assert articles.equals(read_articles(tmp_path / "news").articles)


def test_a_header_is_found_though_one_name_is_also_a_value(read):
    rows = "".join(f"{text},pos,wire\n" for text in TEXTS)
    assert read(f"text,label,wire\n{rows}").articles["text"].tolist() == TEXTS


def test_degrees_count_as_their_polarity_and_are_kept(read):
    written = ["very_positive", "Somewhat-Bearish", "neutral", "very long"]
    articles = read(table(*written)).articles
    assert articles["label"].tolist() == ["positive", "negative", "neutral", "very long"]
    assert articles["original_label"].tolist() == written


@pytest.mark.parametrize("form", ["{text} , it said .@{label}", "__label__{label} {text}"])
def test_a_label_on_each_line_is_no_part_of_the_text(read, form):
    labels = ["positive", "negative", "neutral"]
    lines = [form.format(text=text, label=label) for text, label in zip(TEXTS, labels, strict=True)]
    articles = read("\n\n".join(lines), "lines.txt").articles
    assert articles["label"].tolist() == labels
    assert not articles["text"].str.contains("|".join(labels)).any()


def test_a_mapping_gives_the_same_before_and_after_reading_and_can_be_changed(read):
    content, meanings = table(0, 1, 2, ""), {"0": "negative", "1": "", "2": "positive"}
    answered = answer_labels(read(content), meanings)
    assert answered.articles.equals(read(content, label_map=meanings).articles)
    assert not answered.report.questions
    changed = map_labels(answered.articles, {"1": "neutral", "2": "2"})
    assert changed["label"].fillna("").tolist() == ["negative", "neutral", "2", ""]


def test_a_second_files_labels_are_the_ones_to_map(read):
    reading = read(table(0, 0), label_map={"0": "negative"})
    articles = add_labels(reading, Upload("labels.csv", b"id,label\n1,7\n")).articles
    mapped = map_labels(articles, {"0": "neutral", "7": "positive"})
    assert mapped["label"].tolist() == ["neutral", "positive"]


def test_entities_that_lost_their_ampersand_are_mended():
    cells = pd.Series(["The mill #39;s  #36;2 bonus is  quot;final quot;", "Ranked #39; then fell"])
    assert clean_column(cells)[0].tolist() == ['The mill\'s $2 bonus is "final"', cells[1]]


def test_the_page_takes_files_as_large_as_the_reader_does():
    config = Path(__file__).parents[2] / ".streamlit" / "config.toml"
    megabytes = tomllib.loads(config.read_text(encoding="utf-8"))["server"]["maxUploadSize"]
    assert megabytes * 10**6 == limits.MAX_FILE_BYTES


@pytest.mark.parametrize("opening", ["```", "```csv"])
@pytest.mark.parametrize(
    ("name", "header", "row"),
    [
        ("news.csv", "text,label\n", "{},positive\n"),
        ("news.csv", "title,text\n", "Today's news,{}\n"),
        ("news.csv", "text\n", "{}\n"),
        ("news.csv", "", "{},positive\n"),
        ("pasted.txt", "text,label\n", "{},positive\n"),
        ("pasted.txt", "", "{}\n"),
    ],
)
def test_a_code_fence_around_a_table_is_no_article(read, opening, name, header, row):
    fenced = f"{opening}\n{header}{''.join(map(row.format, TEXTS))}```\n"
    assert read(fenced, name).articles["text"].tolist() == TEXTS

import gzip
import io
import zipfile

import pytest
import xlsxwriter

from newsloom.corpus import limits
from newsloom.corpus.limits import LimitError
from newsloom.errors import NewsloomError


def zipped(name, data):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("a.csv.gz", gzip.compress),
        ("a.zip", lambda data: zipped("a.csv", data)),
        ("a.zip", lambda data: zipped("b.zip", zipped("a.csv", data))),
        ("a.xlsx", lambda data: zipped("xl/workbook.xml", data)),
        ("a.docx", lambda data: zipped("word/document.xml", data)),
    ],
)
def test_an_archive_that_unpacks_to_far_too_much(read, monkeypatch, name, pack):
    monkeypatch.setattr(limits, "RATIO_APPLIES_FROM_BYTES", 100_000)
    with pytest.raises(LimitError, match="times its size"):
        read(pack(b"a" * 2_000_000), name)


def test_archives_nest_three_deep_and_no_more(read):
    data = zipped("a.zip", zipped("a.csv.gz", gzip.compress(b"text\nMill opens\n")))
    assert len(read(data, "a.zip").articles) == 1
    with pytest.raises(LimitError, match="3 levels"):
        read(zipped("b.zip", data), "a.zip")


def test_json_nested_without_end(read):
    with pytest.raises(LimitError, match="nested too deeply"):
        read("[" * 200_000, "a.json")


@pytest.mark.parametrize("row", [3, 1_000_000])
def test_a_sheet_with_a_cell_in_its_far_corner(read, row):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "text")
        sheet.write(row, 16_000, "x")
    with pytest.raises(NewsloomError, match="limit"):
        read(buffer.getvalue(), "a.xlsx")


@pytest.mark.parametrize(
    ("limit", "unit"),
    [
        ("MAX_FILE_BYTES", "bytes"),
        ("MAX_UNPACKED_BYTES", "bytes when unpacked"),
        ("MAX_FILES", "files"),
        ("MAX_ROWS", "rows"),
        ("MAX_COLUMNS", "columns"),
        ("MAX_CELLS", "cells"),
        ("MAX_ARTICLE_CHARACTERS", "characters"),
    ],
)
@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", "id,text\n1,Oil up\n2,Gas up"), ("a.jsonl", '{"id": 1, "text": "Oil up"}\n' * 2)],
)
def test_each_limit_is_named_in_its_refusal(read, monkeypatch, limit, unit, name, content):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(LimitError, match=f"more than 1 {unit}"):
        read(zipped(name, content), "a.zip")

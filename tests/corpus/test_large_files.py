"""Large files are decoded and cleaned in parts, and one that cannot fit is refused."""

import gzip
import json
import zipfile
from types import SimpleNamespace

import pandas as pd
import psutil
import pytest

from newsloom.corpus import encodings, spool, table
from newsloom.corpus.cells import texts
from newsloom.corpus.formats import delimited, grid, records
from newsloom.corpus.limits import LimitError
from newsloom.corpus.read import read_articles
from newsloom.corpus.sources import Upload

ROWS = [
    {"title": f"Harbour {n}", "text": f"Ships 🚢 wait at the “quay” on day {n}.\n" * (1 + n % 30)}
    for n in range(60)
]
ROWS[41]["text"] = "<p>The cranes &amp; tugs stood still.</p>"
ROWS[50] |= {"text": "", "summary": "Only a summary of the day at the quay."}
LINES = [json.dumps(row, ensure_ascii=False) for row in ROWS]
TEXTS = {
    "a.jsonl": "\n".join([*LINES[:30], "", "{broken", *LINES[30:]]) + "\n",
    "a.csv": pd.DataFrame(ROWS).to_csv(index=False, lineterminator="\n"),
    "a.json": json.dumps(ROWS, indent=1),
}


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_a_file_reads_the_same_in_small_parts(monkeypatch, name, encoding, end):
    file = Upload(name, (TEXTS[name].replace("\n", end) + "\x1a").encode(encoding))
    whole = read_articles(file)
    monkeypatch.setattr(encodings, "_PART_CHARACTERS", 333)
    for module in (table, texts, grid):
        monkeypatch.setattr(module, "PART_CELLS", 7)
    monkeypatch.setattr(records, "_BATCH_ROWS", 11)
    monkeypatch.setattr(delimited, "_LARGE_BYTES", 0)
    monkeypatch.setattr(spool, "_BLOCK", 5)
    monkeypatch.setattr(spool, "WORTH_A_FILE", 1)
    in_parts = read_articles(file)
    assert len(whole.articles) == len(ROWS)
    assert in_parts.report == whole.report
    pd.testing.assert_frame_equal(in_parts.articles, whole.articles)


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz", "a.zip"])
def test_a_file_that_cannot_fit_is_refused_with_advice(tmp_path, monkeypatch, name):
    data = TEXTS["a.jsonl"].encode()
    (tmp_path / "a.jsonl").write_bytes(data)
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(data))
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.jsonl", data)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=len(data) - 1))
    with pytest.raises(LimitError, match=r"GB of memory.*several smaller files"):
        read_articles(tmp_path / name)


def test_a_file_that_is_parsed_whole_needs_more_room(monkeypatch):
    room = SimpleNamespace(available=2 * len(TEXTS["a.json"].encode()))
    monkeypatch.setattr(psutil, "virtual_memory", lambda: room)
    assert len(read_articles(Upload("a.csv", TEXTS["a.csv"].encode())).articles) == len(ROWS)
    with pytest.raises(LimitError, match="GB of memory"):
        read_articles(Upload("a.json", TEXTS["a.json"].encode()))


def test_no_room_for_temporary_files_is_named(monkeypatch, tmp_path):
    monkeypatch.setattr(spool, "WORTH_A_FILE", 1)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "missing"))
    with pytest.raises(LimitError, match=r"needs room in .*missing.*TMPDIR"):
        read_articles(Upload("a.jsonl", TEXTS["a.jsonl"].encode()))


def test_a_reading_leaves_no_temporary_file(monkeypatch, tmp_path):
    monkeypatch.setattr(spool, "WORTH_A_FILE", 1)
    monkeypatch.setattr(delimited, "_LARGE_BYTES", 0)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    reading = read_articles(Upload("a.csv", TEXTS["a.csv"].encode()))
    assert not list(tmp_path.iterdir())
    assert reading.articles["text"][3] == ROWS[3]["text"].strip()

"""Large files are decoded and cleaned in parts, and one that cannot fit is refused."""

import gzip
import json
import zipfile
from types import SimpleNamespace

import pandas as pd
import psutil
import pytest

from newsloom.corpus import encodings, table
from newsloom.corpus.cells import clean
from newsloom.corpus.limits import LimitError
from newsloom.corpus.read import read_articles
from newsloom.corpus.sources import Upload

ROWS = [
    {"title": f"Harbour {n}", "text": f"Ships 🚢 wait at the “quay” on day {n}.\n" * (1 + n % 30)}
    for n in range(60)
]
ROWS[41]["text"] = "<p>The cranes &amp; tugs stood still.</p>"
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
    monkeypatch.setattr(table, "PART_CELLS", 7)
    monkeypatch.setattr(clean, "PART_CELLS", 7)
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
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=2 * len(data)))
    with pytest.raises(LimitError, match=r"GB of memory.*a shorter period"):
        read_articles(tmp_path / name)

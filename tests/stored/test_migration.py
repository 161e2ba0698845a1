"""What the first release stored and packed, brought to today's format."""

import errno
import json
import os
import shutil
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

from newsloom import NewsloomError, Project
from newsloom.corpus.sources import Upload
from newsloom.storage import files
from tests.storage.test_interruptions import no_file_beyond

HERE = Path(__file__).parent
KEPT = ["id", "text", "label", "topic", "x", "code_0"]


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(HERE / "format-1", tmp_path / "old")


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return Project(shutil.copytree(HERE / "format-1", tmp_path_factory.mktemp("a") / "b")).table()


@pytest.fixture
def unpacked(tmp_path):
    return Project.unpack(HERE / "format-1.newsloom", tmp_path / "survey")


def test_a_packed_project_opens_whole(unpacked):
    expected = json.loads((HERE / "format-1-packed.json").read_text(encoding="utf-8"))
    table = unpacked.table()
    for column in ("id", "label"):
        assert table[column].fillna("").tolist() == expected[column]
    assert table["original_label"][:24].tolist() == expected["original_label"][:24]
    assert table["topic"][:30].tolist() == expected["topic"][:30]  # The rest had none stored.
    assert unpacked.units()["name"][1] == "Named"
    assert np.allclose(table["code_0"], expected["code_0"], atol=1e-4)
    assert unpacked.imports()["articles"].tolist() == [24, 6, 0, 3]


def test_its_imports_can_be_removed_and_read_again_and_its_meanings_carry_on(unpacked):
    unpacked.remove(import_number=2)
    assert len(unpacked.ids) == 27 and "desk" not in unpacked.articles
    labels = unpacked.articles["label"]
    unpacked.read_again(1, text_column="title", title_column="")
    assert (
        unpacked.articles["label"].equals(labels) and unpacked.articles["title"][:24].isna().all()
    )
    with pytest.raises(NewsloomError, match="not its files"):
        unpacked.read_again(4, encoding="cp932")
    unpacked.add(Upload("august.csv", "text,label\nTrade picks up again,◎\n".encode()))
    assert unpacked.articles["label"].iloc[-1] == "positive"


@pytest.mark.parametrize(("zone", "times"), [("+09:00", "08:00:00"), ("-0500", "22:13:07")])
def test_a_file_whose_zones_the_release_dropped_is_known_again(old, zone, times):
    stored = pd.read_parquet(old / "articles.parquet")
    stored["date"] = pd.date_range(f"2024-03-05 {times}", periods=len(stored), unit="us")
    table = pq.read_table(old / "articles.parquet")
    table = table.set_column(table.column_names.index("date"), "date", [stored["date"]])
    pq.write_table(table, old / "articles.parquet")

    project = Project(old)
    again = stored[["id", "title", "text"]].assign(date=stored["date"].astype("str") + zone)
    assert project.add(again).already_there == len(stored)
    assert project.articles["date"].equals(stored["date"])


def test_a_kill_at_any_moment_of_a_migration_loses_nothing(old, whole, tmp_path, monkeypatch):
    rename, moments = files._rename, []

    def watched(source, target):
        rename(source, target)
        moments.append(shutil.copytree(old, tmp_path / str(len(moments))))

    with monkeypatch.context() as patch:
        patch.setattr(files, "_rename", watched)
        Project(old)
    assert len(moments) > 6 and not (old / "edits.sqlite").exists()
    for folder in moments:
        project = Project(folder)
        pd.testing.assert_frame_equal(project.table()[KEPT], whole[KEPT])
        assert len(list(folder.glob("imports/import-*"))) == 2


def test_a_full_disk_during_a_migration_loses_nothing(old, whole, monkeypatch):
    for allowed in range(0, 9, 2):
        writes = count()

        def fsync(file, allowed=allowed, writes=writes):
            if next(writes) >= allowed:
                raise OSError(errno.ENOSPC, "No space left on device")

        with monkeypatch.context() as patch, pytest.raises(NewsloomError, match="No space left"):
            patch.setattr(os, "fsync", fsync)
            Project(old)
    pd.testing.assert_frame_equal(Project(old).table()[KEPT], whole[KEPT])


@pytest.mark.parametrize("size", [0, 3000, 30_000])
def test_a_disk_that_fills_in_the_middle_of_a_file_loses_nothing(old, whole, size):
    with no_file_beyond(size), pytest.raises(NewsloomError, match="Could not write"):
        Project(old)
    pd.testing.assert_frame_equal(Project(old).table()[KEPT], whole[KEPT])


def test_a_read_only_project_is_read_and_packed_without_being_changed(old, whole, monkeypatch):
    before, access = sorted(old.rglob("*")), os.access
    monkeypatch.setattr(os, "access", lambda path, mode: path != old and access(path, mode))
    project = Project(old)
    pd.testing.assert_frame_equal(project.table()[KEPT], whole[KEPT])
    assert project.packed() and sorted(old.rglob("*")) == before
    with pytest.raises(NewsloomError, match="read-only"):
        project.set_labels({project.ids[0]: "positive"})

"""Runs outlive a removal, nothing removed is handed on, and reading never writes."""

import io
import os
import sqlite3
import stat
import zipfile
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

from newsloom import NewsloomError, Project
from newsloom.storage import database

SECRET = "Quixotry"


def state(folder):
    return {own: own.stat().st_mtime_ns for own in [folder, *folder.rglob("*")]}


def everything_in(packed):
    """All the text of a packed project, with its tables and arrays spelt out."""
    with zipfile.ZipFile(io.BytesIO(packed)) as bundle:
        for name in bundle.namelist():
            data = bundle.read(name)
            if name.endswith(".parquet"):
                yield pd.read_parquet(io.BytesIO(data)).to_csv()
            elif name.endswith(".npz"):
                arrays = np.load(io.BytesIO(data)).values()
                yield str([own.tolist() for own in arrays if own.dtype.kind == "U"])
            else:
                yield data.decode()


def test_adding_a_wrong_file_and_removing_it_gives_the_same_export(project, news, tmp_path):
    project.export(before := tmp_path / "before.csv")
    wrong = pd.concat([news[:30].assign(label="neutral"), news[30:60].assign(text="Other words.")])
    project.add(wrong.assign(desk="sport"), label_map={"positive": "negative"})
    assert len(project.table()) == 530
    project.remove(import_number=2)
    Project(project.folder).export(after := tmp_path / "after.csv")
    assert after.read_bytes() == before.read_bytes()


def test_a_run_stays_usable_after_a_removal_and_says_so(project):
    before = project.table().set_index("id")
    gone = project.similar(project.ids[0])["id"].tolist()
    project.remove(gone)
    after = project.table().set_index("id")
    same = ["topic", "x", "y", "code_0"]
    pd.testing.assert_frame_equal(after[same], before[same].drop(gone), check_exact=True)
    assert not set(gone) & set(project.similar(project.ids[0], count=600, fold=False)["id"])
    assert "learned from 10 articles that have since been removed" in project.run().summary()[-1]
    project.restore(gone)
    assert not project.run().removal_note


def test_a_run_outlives_all_of_its_articles(project, news):
    project.read_again(1, text_column="company", title_column="")
    assert len(project.table()) == 500 and project.run().removed == 500
    assert Project.unpack(io.BytesIO(project.packed()), project.folder.parent / "b").ids.size == 500
    project.remove(import_number=1)
    with pytest.raises(NewsloomError, match="no articles"):
        project.table()


def test_nothing_removed_replaced_or_cleared_is_packed_or_reported(tmp_path, news):
    project, articles = Project.create(tmp_path / "desk"), news[:60].copy()
    articles.loc[:2, "title"] = f"{SECRET} Holdings collapses, {SECRET} says"
    project.add(articles)
    project.train(layer_sizes=(16, 8))
    project.add(news[60:62].assign(text=f"{SECRET}ish dealings come to light."))
    assert SECRET.lower() in " ".join(everything_in(project.packed())).lower()
    first, second, third, fourth = project.ids[:4]
    project.set_labels({fourth: SECRET, first: f"{SECRET} too"})
    project.set_labels({fourth: None})
    project.name_unit(0, SECRET), project.name_unit(0, "")
    project.remove([first, second])
    project.remove(import_number=2)
    project.correct(third, "Shares rose on the news.", "Corrected")

    project.report(report := tmp_path / "report.html")
    layers = [project.units(layer, count=100)["words"] for layer in ("topics", "code", "rbm-1")]
    shown = [report.read_text(encoding="utf-8"), project.table().to_csv()]
    shown += [project.units(layer).to_csv() for layer in ("topics", "code", "rbm-1")]
    for text in [*everything_in(packed := project.packed()), *shown, str(list(map(list, layers)))]:
        assert SECRET.lower()[:6] not in text.lower() and first not in text
    twin = Project.unpack(io.BytesIO(packed), tmp_path / "twin")
    pd.testing.assert_frame_equal(twin.table(), project.table(), atol=1e-4)
    assert twin.run().removal_note == project.run().removal_note != ""


def test_reading_never_writes_even_where_the_last_add_was_not_caught_up(project, news, tmp_path):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Project, "_arrived", lambda *_: None)
        project.add(news[:9].assign(id=list("abcdefghi"), text="Wombats " + news["text"][:9]))
    before, opened = state(project.folder), Project(project.folder)
    table = opened.table()
    assert set(opened.similar(text="wombats", meaning="story")["id"]) <= set("abcdefghi")
    opened.units(), opened.map("topic"), opened.evaluate().verdict(), opened.imports()
    opened.report(tmp_path / "report.html"), opened.pack(tmp_path / "news.newsloom")
    assert state(project.folder) == before
    opened.catch_up()
    assert state(project.folder) != before
    pd.testing.assert_frame_equal(Project(project.folder).table(), table)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_project_is_its_owner_s_alone(trained, tmp_path):
    twin = Project.unpack(io.BytesIO(trained.packed()), tmp_path / "twin")
    for folder in (trained.folder, twin.folder):
        modes = {own: stat.S_IMODE(own.stat().st_mode) for own in [folder, *folder.rglob("*")]}
        assert [own for own, mode in modes.items() if mode & 0o077] == []


def test_deleting_never_touches_the_user_s_own_files(tmp_path, news):
    mine = ["notes.txt", "runs/mine.txt", "runs/7/mine.txt", "imports/a.csv", "articles.parquet"]
    for name in mine:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("mine", encoding="utf-8")
    project = Project.create(tmp_path)
    project.add(news[:20])
    assert project.jobs() == []
    job = project.train(layer_sizes=(16, 8)).job
    (job.folder / "mine.txt").write_text("mine", encoding="utf-8")
    project.delete()
    left = {own.relative_to(tmp_path).as_posix() for own in tmp_path.rglob("*") if own.is_file()}
    assert left == {*mine, "runs/8/mine.txt"}


def test_an_export_never_replaces_a_file_that_was_imported(project, news, tmp_path):
    (folder := tmp_path / "inbox").mkdir()
    news[:3].to_csv(loose := tmp_path / "today.csv")
    news[3:6].to_csv(inside := folder / "today.csv")
    project.add([loose, folder])
    news[:4].to_csv(loose)  # changed since
    for source in (loose, inside):
        before = source.read_bytes()
        with pytest.raises(NewsloomError, match="import 2 was read from"):
            project.export(source)
        assert source.read_bytes() == before
    project.export(folder / "out.csv"), project.export(folder / "out.csv")


def test_a_locked_database_is_called_busy_and_not_damaged(project, monkeypatch):
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.01)
    with closing(sqlite3.connect(project.database.path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(NewsloomError, match="in use by another program"):
            project.set_labels({"a": "positive"})


def test_a_full_disk_during_an_import_is_not_called_an_unsound_file(trained, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    packed = trained.packed()
    monkeypatch.setattr(zipfile.ZipFile, "extractall", full)
    with pytest.raises(NewsloomError, match=r"^Could not use .*No space left"):
        Project.unpack(io.BytesIO(packed), tmp_path / "new")
    assert not list(tmp_path.iterdir())

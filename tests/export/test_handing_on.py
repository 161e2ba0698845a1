"""Exports, and projects as files."""

import csv
import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from newsloom import NewsloomError, Project
from newsloom.export import unpacking
from newsloom.export.spreadsheets import table_bytes
from newsloom.storage.home import file_stem, new_folder

FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", "\t=1", " =1", "＝1", "{=1+1}"]
PLAIN = ["株価 上昇", "주가", "股票", "Nestlé", "-3.5", "007", 'a "b",\nc']


def test_csv_has_excels_mark_and_no_formula():
    data = table_bytes(pd.DataFrame({"=name": FORMULAS + PLAIN}), "csv")
    assert data.startswith(b"\xef\xbb\xbf")
    cells = [row[0] for row in csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""))]
    assert cells == ["'=name", *("'" + each for each in FORMULAS[:-1]), "{=1+1}", *PLAIN]


def test_xlsx_keeps_every_cell_as_text_however_long():
    texts = [*FORMULAS, *PLAIN, "長" * 40_000]
    data = table_bytes(pd.DataFrame({"=name": texts}), "xlsx")
    assert b"<f" not in zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml")
    rows = CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(0).to_python()
    assert ["".join(row) for row in rows[1:]] == texts


@pytest.mark.parametrize("kind", ["csv", "xlsx", "parquet"])
def test_an_export_has_a_row_an_article_and_loses_no_column(project, news, tmp_path, kind):
    project.add(news[:1].assign(id="extra", x="mine", guess="mine too"))
    project.export(path := tmp_path / f"out.{kind}")
    read = {"csv": pd.read_csv, "parquet": pd.read_parquet}.get(kind)
    table = read(path) if read else pd.read_excel(path, engine="calamine")
    assert table["id"].tolist() == project.ids.tolist()
    assert {"sector", "label", "guess", "topic", "x", "y", "code_0", "code_99"} <= set(table)
    assert np.allclose(table["x"], project.run().places[:, 0]) and table["guess"].notna().all()
    assert {"mine", "mine too"} <= set(table.iloc[-1])


def test_an_export_cannot_overwrite_the_project(project):
    with pytest.raises(NewsloomError, match="part of the project"):
        project.export(project.folder / "runs/1/map.parquet")


def test_a_packed_project_arrives_whole(project, tmp_path):
    project.set_labels({project.ids[3]: "neutral"})
    project.name_unit(1, "Named")
    project.edits.set("stop_words", ["oil"])
    project.pack(file := tmp_path / "news.newsloom")
    twin = Project.unpack(file, tmp_path / "elsewhere" / "twin")
    pd.testing.assert_frame_equal(twin.table(), project.table(), check_exact=True)
    assert twin.settings() == project.settings() and twin.jobs()[0].status().state == "done"
    with pytest.raises(NewsloomError, match="already in use"):
        Project.unpack(file, twin.folder)


def _changed_arrays(name, change):
    def tamper(data):
        arrays, file = dict(np.load(io.BytesIO(data))), io.BytesIO()
        np.savez(file, **(arrays | {name: change(arrays[name])}))
        return file.getvalue()

    return tamper


@pytest.mark.parametrize(
    ("member", "tamper"),
    [
        ("../escaped.txt", lambda data: b"x"),
        ("runs/1/worker.json", lambda data: b"{}"),
        ("project.json", lambda data: data.replace(b'"format": 2', b'"format": 99')),
        ("edits.json", lambda data: b'{"labels": [[1, "nobody", "positive", "chosen"]]}'),
        ("rows.parquet", lambda data: data[:-9]),
        ("runs/1/results-0/counts.npz", _changed_arrays("indices", lambda own: own + 10**6)),
        ("runs/1/results-0/codes.npz", _changed_arrays("codes", lambda own: own.astype(object))),
        ("runs/1/models/encoder.npz", _changed_arrays("layer0.weights", lambda own: own[:5])),
        ("runs/1/models/topics.npz", _changed_arrays("networks.odds", lambda own: own * np.nan)),
    ],
)
def test_an_unsound_file_is_refused_and_leaves_nothing(trained, tmp_path, member, tamper):
    sound = io.BytesIO(trained.packed())
    members = {
        name: zipfile.ZipFile(sound).read(name) for name in zipfile.ZipFile(sound).namelist()
    }
    members[member] = tamper(members.get(member))
    with zipfile.ZipFile(file := tmp_path / "bad.newsloom", "w") as bad:
        for name, data in members.items():
            bad.writestr(name, data)
    with pytest.raises(NewsloomError, match="not a sound Newsloom project"):
        Project.unpack(file, tmp_path / "new")
    assert list(tmp_path.iterdir()) == [file]


def test_a_file_past_the_limit_is_refused_before_it_is_unpacked(trained, tmp_path, monkeypatch):
    trained.pack(file := tmp_path / "news.newsloom")
    monkeypatch.setattr(unpacking, "MOST_UNPACKED_BYTES", 1000)
    with pytest.raises(NewsloomError, match="unpacks to more than"):
        Project.unpack(file, tmp_path / "new")


NAMES = st.text(max_size=60) | st.sampled_from(
    ["../../up", "C:\\x", "NUL", ".work", "a'); DROP TABLE labels"]
)


@settings(max_examples=20)
@given(name=NAMES, label=NAMES)
def test_any_name_and_label_is_stored_as_text_inside_the_home(name, label):
    folder = new_folder(name)
    assert folder.parent == new_folder("other").parent and file_stem(name).upper() != "NUL"
    project = Project.create(folder, f"P {name}")
    project.add(pd.DataFrame({"id": ["a"], "text": ["Shares rose sharply on the news."]}))
    project.set_labels({"a": f"kind {label}"})
    again = Project(folder)
    assert again.name == " ".join(f"P {name}".split())
    assert again.articles["label"][0] == " ".join(f"kind {label}".split())
    again.delete()
    assert not folder.exists()


def test_deleting_a_project_spares_the_users_own_files(project):
    (project.folder / "notes.txt").write_text("mine", encoding="utf-8")
    project.delete()
    assert [each.name for each in project.folder.iterdir()] == ["notes.txt"]

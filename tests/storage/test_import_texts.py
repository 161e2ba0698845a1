"""Long texts stay on disk, and their mapped copy can be lost or damaged at no cost but memory."""

import gc

import pandas as pd
import pyarrow as pa
import pytest

from newsloom import Project
from newsloom.memory import CAN_MAP

pytestmark = pytest.mark.skipif(not CAN_MAP, reason="Texts are held in memory on this system.")
SIZE = 3_000_000


def news(name):
    texts = [f"Day {n} at the {name} quay. " + "Ships wait. " * (SIZE // 1200) for n in range(100)]
    return pd.DataFrame({"id": [f"{name}{n}" for n in range(100)], "text": texts})


@pytest.fixture
def project(tmp_path):
    project = Project.create(tmp_path / "desk")
    project.add(news("north"))
    project.add(news("south"))
    project.remove(["north5", "south70"])
    project.correct("north40", "A shorter text about the quay.")
    return project


def expected():
    texts = pd.concat([news("north"), news("south")]).set_index("id")["text"].str.strip()
    texts["north40"] = "A shorter text about the quay."
    return texts.drop(["north5", "south70"]).to_dict()


def opened(folder):
    """A project's texts by id, and the bytes of memory that its table took."""
    gc.collect()
    before = pa.total_allocated_bytes()
    articles = Project(folder).articles
    held = pa.total_allocated_bytes() - before
    return dict(zip(articles["id"], articles["text"], strict=True)), held


def test_an_open_project_does_not_hold_its_texts(project):
    texts, held = opened(project.folder)
    assert texts == expected()
    assert held < SIZE / 10


def test_nor_does_an_unpacked_one(project, tmp_path):
    project.pack(tmp_path / "desk.newsloom")
    texts, held = opened(Project.unpack(tmp_path / "desk.newsloom", tmp_path / "other").folder)
    assert texts == expected()
    assert held < SIZE / 10


@pytest.mark.parametrize("damage", ["missing", "empty", "cut", "garbled", "places"])
def test_the_record_serves_when_the_copy_is_unsound(project, damage):
    copies = list(project.folder.glob("imports/*/texts.arrow"))
    assert len(copies) == 2
    for path in copies:
        data = path.read_bytes()
        path.unlink()
        at = data.index(b"Day 0") - 400
        changed = {
            "empty": b"",
            "cut": data[: len(data) // 2],
            "garbled": data[::-1],
            "places": data[:at] + b"\x7f" * 16 + data[at + 16 :],
        }
        if damage != "missing":
            path.write_bytes(changed[damage])
    assert opened(project.folder)[0] == expected()


def test_a_table_outlives_its_project(project):
    articles = project.articles
    project.delete()
    assert articles["text"].tolist() == list(expected().values())

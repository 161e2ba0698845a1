import os

import pytest

from newsloom.storage import kept


@pytest.fixture(autouse=True)
def _home(tmp_path, monkeypatch):
    monkeypatch.setenv("NEWSLOOM_HOME", str(tmp_path))


def test_a_value_comes_back_whole_and_only_in_its_project():
    value = "株価\r\nrose " * 500
    key = kept.keep("news", value)
    assert len(key) == 16 and kept.keep("news", value) == key
    assert kept.recall("news", key) == value
    assert kept.recall("other", key) is None
    assert kept.recall("other", f"../news/{key}") is None


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_only_the_owner_can_reach_a_value(tmp_path):
    kept.keep("news", "secret")
    assert (tmp_path / ".kept/news").stat().st_mode & 0o077 == 0


def test_the_oldest_values_go_when_the_folder_is_full(tmp_path, monkeypatch):
    monkeypatch.setattr(kept, "_MOST_BYTES", 25)
    keys = []
    for age, letter in enumerate("abcd"):
        keys.append(kept.keep("news", letter * 10))
        os.utime(tmp_path / ".kept/news" / keys[-1], (age, age))
    assert [kept.recall("news", key) is not None for key in keys] == [False, True, True, True]


def test_values_go_with_their_project(tmp_path):
    (tmp_path / "news").mkdir()
    (tmp_path / "news/project.json").touch()
    here, gone = kept.keep("news", "a"), kept.keep("deleted", "b")
    kept.forget_deleted_projects()
    assert (kept.recall("news", here), kept.recall("deleted", gone)) == ("a", None)

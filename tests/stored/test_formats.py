"""Projects as earlier releases stored them. Never regenerate these folders: add a new one."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from newsloom import Project
from newsloom.storage.layout import FORMAT

HERE = Path(__file__).parent


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_stored_project_opens_whole(number, tmp_path):
    project = Project(shutil.copytree(HERE / f"format-{number}", tmp_path / "project"))
    expected = json.loads((HERE / f"format-{number}.json").read_text(encoding="utf-8"))
    table = project.table()
    assert project.name == "Kept" and len(project.imports()) == 2
    assert project.settings().stop_words == ("today",)
    assert project.units()["name"][1] == "Named"
    assert len(project.units("rbm-1")) == 12
    assert project.run().job.status().state == "done" and project.run().job.status().curves
    for column in ("id", "label", "topic"):
        assert table[column].fillna("").tolist() == expected[column]
    for column in ("x", "code_0"):
        assert np.allclose(table[column], expected[column], atol=1e-4, equal_nan=True)

    again = table[["id", "title", "text", "date"]][:3]
    assert project.add(again).already_there == 3

    # The stored models, given a stored text, still arrive at its stored code.
    found = project.similar(text=f"{table['title'][4]}\n{table['text'][4]}")
    assert found.set_index("id")["score"][table["id"][4]] == pytest.approx(1, abs=1e-5)

"""Correcting a project from the command line."""

import json

from newsloom import Project
from newsloom.cli import main


def test_imports_are_listed_removed_restored_and_read_again(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "a.csv": "id,text,note\n1,The mill opens again,Filed late\n2,The port shuts,Filed at noon",
        "b.csv": "id,text\n1,Oil gains once more\n",
        "labels.csv": "id,label\n1,positive\n",
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content, encoding="utf-8")

    def run(line, status=0):
        assert main(line.split()) == status
        return capsys.readouterr()

    def listed():
        found = json.loads(run("imports desk --json").out)
        return [(own["import"], own["files"], own["articles"]) for own in found]

    run("add a.csv --project desk --text-column note")
    assert "reread DIR --import 2 --replace" in run("add b.csv --project desk").err
    assert listed() == [(1, ["a.csv"], 2), (2, ["b.csv"], 1)]
    assert "--import N" in run("add --labels labels.csv --project desk", 1).err
    run("add --labels labels.csv --project desk --import 1")
    run("reread desk --import 1 --text-column text")
    run("remove desk --import 2")
    run("remove desk --id 1 2")
    assert listed() == [(1, ["a.csv"], 0), (3, ["labels.csv"], 0)]
    assert "b.csv" in run("imports desk --removed").out
    assert "no import 7" in run("remove desk --import 7", 1).err
    run("restore desk --id 1")
    left = Project("desk").articles[["id", "text", "label"]]
    assert left.to_numpy().tolist() == [["1", "The mill opens again", "positive"]]

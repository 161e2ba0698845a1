"""Reading the texts in another process, while the models learn, changes nothing but the time."""

import os

import pandas as pd
import psutil
import pytest

from newsloom import NewsloomError, Project
from newsloom.cli import main
from newsloom.corpus.sample import sample_records
from newsloom.runs.per_text import PerText
from newsloom.text.search.index import WordIndex
from newsloom.training import side_work

AS_TRAINED = {"n_topics": 8, "layer_sizes": (128, 64, 100)}


@pytest.fixture(autouse=True)
def _worth_a_process(monkeypatch):
    monkeypatch.setattr(side_work, "_SMALL_CORPUS", 0)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)


def test_the_texts_are_read_aside_and_give_the_same_answers(project, monkeypatch):
    with monkeypatch.context() as here:
        here.setattr(PerText, "_worked_out", None)
        run = project.train(**AS_TRAINED)
    pd.testing.assert_frame_equal(project.table(run=1), project.table(run=2), check_exact=True)
    pd.testing.assert_frame_equal(project.entities(run=1), project.entities(run=2))
    assert not list(run.job.folder.rglob(".draft-*"))


def test_a_reader_that_dies_loses_nothing(project, monkeypatch):
    hand_over = side_work.SideWork.hand_over

    def kill_first(self, counter):
        self._reader.kill()
        hand_over(self, counter)

    monkeypatch.setattr(side_work.SideWork, "hand_over", kill_first)
    run = project.train(**AS_TRAINED)
    new, old = ({own.name for own in each.derived.iterdir()} for each in (run, project.run(1)))
    assert new == old


def test_a_failed_training_leaves_no_process(project):
    before = set(psutil.Process().children())
    with pytest.raises(NewsloomError, match="diverged"):
        project.train(learning_rate=30, layer_sizes=(32, 16))
    assert set(psutil.Process().children()) <= before


@pytest.mark.parametrize("small", [0, 10**9])
def test_a_training_from_files_leaves_them_indexed(tmp_path, monkeypatch, small):
    monkeypatch.setattr(side_work, "_SMALL_CORPUS", small)
    pd.DataFrame(sample_records(100)).to_csv(tmp_path / "news.csv", index=False)
    assert main(["train", str(tmp_path / "news.csv"), "--project", str(tmp_path / "p")]) == 0
    monkeypatch.setattr(WordIndex, "of", None)
    assert len(Project(tmp_path / "p").search("the")) > 50

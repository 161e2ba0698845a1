"""From articles to a run, on ordinary and on awkward corpora."""

import numpy as np
import pandas as pd
import pytest
from filelock import FileLock
from sklearn.metrics import normalized_mutual_info_score as nmi

from newsloom import NewsloomError, Project
from newsloom.models import training
from newsloom.project import Status

SMALL = {"layer_sizes": (32, 16)}


def test_a_run_finds_the_sectors_and_records_itself(trained):
    table, run = trained.table(), trained.run()
    assert nmi(table["sector"], table["topic"]) > 0.9
    assert table.filter(regex=r"^(x|y|code_\d+)$").notna().sum(axis=None) == 500 * 102
    assert run.job.status().state == "done" and run.job.has_map
    assert run.settings.n_topics == 8 and "numpy" in run.record["versions"]
    curves = run.job.status().curve_table()
    assert set(curves["stage"]) == {"rbm-1", "rbm-2", "rbm-3", "fine-tune", "topics"}


def test_the_same_seed_gives_the_same_run_whatever_the_labels(project):
    project.set_labels(dict.fromkeys(project.ids[:200], "negative"))
    project.train(n_topics=8, layer_sizes=(128, 64, 100))
    pd.testing.assert_frame_equal(project.table(run=1), project.table(run=2), check_exact=True)


def test_copies_and_wordless_articles_in_a_sampled_corpus(tmp_path, news, monkeypatch):
    monkeypatch.setattr(training, "MOST_ARTICLES", 16)
    texts = [*news["text"][:20], *[news["text"][20]] * 100, "The of and it is."]
    project = Project.create(tmp_path)
    project.add(pd.DataFrame({"id": [f"a{row}" for row in range(121)], "text": texts}))
    run = project.train(**SMALL)
    table = project.table()
    assert len(table) == 121 and project.answers().topics.sizes.sum() == 21
    assert "a random 16" in " ".join(run.summary())
    assert len(table[20:120].drop_duplicates(["x", "y", "topic"])) == 1
    assert table["topic"][120] == -1 and not run.codes[120].any() and np.isnan(table["x"][120])
    found = project.similar("a0", count=30)
    assert len(found) == 20 and "a120" not in set(found["id"])
    assert not set(project.similar("a50")["id"]) & set(table["id"][20:120])
    assert project.similar("a120").empty
    for layer in ("topics", "code", "rbm-1", "rbm-2"):
        assert project.units(layer).drop(columns="lean").notna().all(axis=None)


@pytest.mark.parametrize(
    ("texts", "changes", "message"),
    [
        (lambda news: news["text"][:3], {}, "at least 10 different"),
        (lambda news: [news["text"][0]] * 50, {}, "only 1"),
        (lambda news: ["the of and it is", "and it was the"] * 10, {}, "stop words"),
        (lambda news: news["text"][:15], {"n_topics": 12}, "7 or fewer"),
        (lambda news: news["text"], {"layer_sizes": (10**7, 10**6)}, "GB of memory"),
        (lambda news: news["text"], {"seed": -1}, "seed"),
        (lambda news: news["text"], {"topics": 3}, "no setting 'topics'"),
    ],
)
def test_a_hopeless_training_is_refused_before_it_starts(tmp_path, news, texts, changes, message):
    project = Project.create(tmp_path)
    project.add(pd.DataFrame({"text": texts(news)}), text_column="text")
    with pytest.raises(NewsloomError, match=message):
        project.train(**changes)
    assert project.jobs() == []


def test_a_diverged_run_is_failed_with_its_reason_and_saves_no_model(project):
    with pytest.raises(NewsloomError, match="Lower the learning rate"):
        project.train(learning_rate=30, **SMALL)
    status = project.jobs()[0].status()
    assert status.state == "failed" and "diverged" in status.reason
    assert project.run_numbers() == [1]


def test_later_articles_join_the_map_and_nothing_earlier_moves(project, news):
    before = project.table()
    fresh = news[:2].assign(id=["reprint", "new"], label=None)
    fresh.loc[1, "text"] = "In other news, " + " ".join(reversed(fresh["text"][1].split()))
    project.add(fresh)
    after = Project(project.folder).table()
    kept = ["id", "topic", "x", "y", "code_0"]
    pd.testing.assert_frame_equal(after[kept][:500], before[kept], check_exact=True)
    assert after["copy_of"][500] == before["id"][0] and after["x"][500] == before["x"][0]
    assert after["topic"][501] == before["topic"][1] and pd.isna(after["copy_of"][501])
    assert after["guess"].notna().all() and after["x"].notna().all()
    assert project.similar("new")["id"][0] == before["id"][1]


def test_a_deleted_runs_number_is_never_used_again(project):
    project.name_unit(0, "Old name", "code")
    project.jobs()[0].delete()
    assert project.train(**SMALL).number == 2
    assert "Old name" not in set(project.units("code")["name"])


def test_pages_wait_for_a_run_until_its_answers_are_prepared(project):
    job = project.jobs()[0]
    job.caught_up.unlink()
    job.report(Status("mapping"))
    with FileLock(job.folder / "worker.lock"):
        assert project.ready_runs() == [] and job.status().active
        project.catch_up()
        assert project.ready_runs() == [1] and job.status().state == "done"

import json
import re
import shutil

import numpy as np
import pandas as pd
import pytest

from newsloom import Project
from newsloom.answers.evaluation import CODE, K_MEANS
from newsloom.cli import main

MARKUP = "</script><img src=x onerror=alert(1)>"


def planted(size, subjects=4):
    """Articles sorted by subject, each subject with words of its own."""
    rng = np.random.default_rng(0)
    words = np.array(["".join(rng.choice(list("bcdfgklmnprt"), 7)) for _ in range(60 * subjects)])
    subject = np.arange(size) * subjects // size
    texts = [" ".join(rng.choice(words[60 * own : 60 * own + 60], 12)) for own in subject]
    ids = [f"a{row}" for row in range(size)]
    return pd.DataFrame({"id": ids, "text": texts, "label": [f"subject {own}" for own in subject]})


def trained_on(folder, articles, **settings):
    project = Project.create(folder)
    project.add(articles)
    project.train(layer_sizes=(32, 16), **settings)
    return project


@pytest.fixture(scope="module")
def subjects(tmp_path_factory):
    return trained_on(tmp_path_factory.mktemp("planted"), planted(240), n_topics=4)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return trained_on(tmp_path_factory.mktemp("tiny"), planted(15, 2).drop(columns="label"))


def test_planted_subjects_are_found_and_a_draw_is_called_a_draw(subjects):
    evaluation = subjects.evaluate()
    precision = evaluation.retrieval().set_index("method")["precision"]
    assert precision.drop("Chance").min() > 0.97
    assert precision["Chance"] == pytest.approx(59 / 239)
    assert evaluation.outcome() == "level" and "no better than" in evaluation.verdict()
    assert evaluation.clustering()["error"].tolist()[:2] == [0, 0]
    assert evaluation.confusion(K_MEANS).max(axis=1).tolist() == [60] * 4
    assert evaluation.table_one().iloc[0, 1:].sum() == pytest.approx(71)


def test_the_verdict_owns_up_to_a_useless_code(subjects):
    project = Project(subjects.folder)
    run = project.run()
    run.unit_codes = np.zeros_like(run.unit_codes)
    evaluation = project.evaluate()
    assert "worse than" in evaluation.verdict()
    assert "not clearly above chance" in evaluation.verdict()


def test_a_code_that_beats_only_tfidf_is_judged_by_the_best_baseline(subjects, monkeypatch):
    evaluation, queries = Project(subjects.folder).evaluate(), np.ones(240)
    scores = {CODE: 0.7, "TF-IDF": 0.6, "LSA": 0.75, "Smoothed LSA": 0.8}
    assert set(scores) < set(evaluation.retrieval()["method"])
    rankings = {name: (score * queries, None) for name, score in scores.items()}
    monkeypatch.setattr(evaluation, "_rankings", rankings)
    assert evaluation.outcome() == "worse"
    assert "worse than smoothed LSA" in evaluation.verdict()
    assert "70.0% of the top ten against 80.0%" in evaluation.verdict()


def test_the_sweep_finds_the_planted_number_and_the_topics_return(subjects):
    trials, seen = subjects.answers().topic_trials, []
    assert trials.suggestion()[0] == 4
    assert trials.try_seeds(lambda done, _: seen.append(done))["returns"].tolist() == [3] * 4
    assert seen == [0, 1 / 3, 2 / 3]


def test_copies_change_nothing(project, news):
    before = project.evaluate().retrieval()
    project.add(news.assign(id="copy of " + news["id"]))
    assert len(project.ids) == 2 * len(news)
    pd.testing.assert_frame_equal(project.evaluate().retrieval(), before)


@pytest.mark.parametrize(
    ("labels", "said"),
    [
        ([None] * 15, "there are none"),
        (["positive", "negative", "positive"] + [None] * 12, "there are 3"),
        (["positive"] * 15, "all the same"),
        (["positive"] * 8 + ["negative"] * 7, "of the top ten against"),
    ],
)
def test_fifteen_articles_with_few_labels(tiny, labels, said, tmp_path):
    if any(labels):
        pd.DataFrame({"id": tiny.ids, "label": labels}).to_csv(tmp_path / "labels.csv", index=False)
        tiny.add_labels(tmp_path / "labels.csv")
    figures = tiny.evaluate().to_dict()
    assert said in figures["verdict"]
    assert bool(figures["retrieval"]) == (figures["outcome"] != "unknown")
    assert json.loads(json.dumps(figures, allow_nan=False))["health"][0]["value"] is None
    assert said in tiny.report_html()
    assert 2 <= tiny.answers().topic_trials.suggestion()[0] <= 3


def test_runs_stand_side_by_side(project):
    project.train(n_topics=3, layer_sizes=(16, 8), seed=5)
    table = project.evaluate().beside([1]).set_index("Run")
    assert table["Topics"].to_dict() == {2: 3, 1: 8}
    assert table["P@10 of the code"][1] == project.evaluate(1).retrieval()["precision"][0]
    assert table["P@10 of TF-IDF"].nunique() == 1


def test_the_command_prints_the_same_figures(trained, capsys):
    assert main(["evaluate", str(trained.folder), "--json", "--run", "1"]) == 0
    figures = json.loads(capsys.readouterr().out)
    ours = trained.evaluate().retrieval().iloc[0]
    assert figures["retrieval"][0]["method"] == CODE
    assert figures["retrieval"][0]["precision"] == pytest.approx(ours["precision"])
    assert main(["evaluate", str(trained.folder)]) == 0
    assert f"{ours['precision']:.3f}" in capsys.readouterr().out


def test_the_report_keeps_users_text_as_text(project, news):
    project.rename(MARKUP)
    project.name_unit(0, MARKUP)
    project.add(pd.DataFrame({"title": [MARKUP], "text": news["text"][0][::-1] + " profit"}))
    page = project.report_html()
    figures = re.findall(r'<script class="figure"[^>]*>(.*?)</script>', page, re.DOTALL)
    assert MARKUP not in page
    assert "&lt;/script&gt;&lt;img" in page
    assert "<img" not in str([json.loads(each) for each in figures])
    assert "&lt;img" in str(json.loads(figures[0]))
    assert "default-src 'none'" in page[:500]


def test_the_figures_follow_an_edit_of_the_topics(project):
    shutil.copytree(project.folder / "runs" / "1", project.folder / "runs" / "2")
    before = project.evaluate().beside([1])
    project.topic_edits().merge([0, 1, 2])
    after = project.evaluate().beside([1])
    assert (before["Topics"] - after["Topics"]).tolist() == [2, 2]
    pd.testing.assert_frame_equal(after, Project(project.folder).evaluate().beside([1]))
    assert not after["Topic coherence"].equals(before["Topic coherence"])

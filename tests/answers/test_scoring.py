"""Polarity and category stay apart, and only fair labels are scored."""

import numpy as np
import pandas as pd


def test_an_article_keeps_a_label_of_each_kind_and_nothing_mixes_them(project):
    project.read_again(1, label_column="sector")
    sectors = project.articles["label"]
    before = project.evaluate().retrieval()
    given = dict(zip(project.ids[:40], ["positive", "negative"] * 20, strict=True))
    project.set_labels(given, "random")

    table = project.table()
    assert table["category_label"].equals(sectors.rename("category_label"))
    assert table["polarity_label"].dropna().tolist() == list(given.values())
    assert set(table["category_guess"]) == set(sectors)
    assert set(table["guess"]) <= {"positive", "negative", "neutral"}
    pd.testing.assert_frame_equal(project.evaluate().retrieval(), before)
    assert set(project.evaluate(kind="polarity").confusion().index) == {"positive", "negative"}
    assert not {trace.name for trace in project.map("label").data} >= {"positive", sectors[0]}

    project.set_labels({project.ids[0]: None}, kind="polarity")
    assert project.articles["label"][0] == sectors[0]


def test_setting_disputed_labels_to_the_guess_does_not_raise_the_stated_accuracy(project):
    labels = np.random.default_rng(0).choice(["positive", "negative"], 500)
    project.read_again(1, label_column="")
    project.set_labels(dict(zip(project.ids, labels, strict=True)), "random")
    before, retrieval = project.polarity().accuracy(), project.evaluate().retrieval()
    disputed = project.table().query("label != guess").nlargest(100, "guess_probability")
    project.set_labels(dict(zip(disputed["id"], disputed["guess"], strict=True)), "random")
    pd.testing.assert_frame_equal(project.polarity().accuracy(), before)
    pd.testing.assert_frame_equal(project.evaluate().retrieval(), retrieval)


def test_labels_that_were_picked_are_scored_nowhere(project):
    before = project.evaluate().labelled, set(project.polarity().accuracy()["labels"])
    picked = project.articles.query("label.isna()")["id"][:71]
    project.set_labels(dict.fromkeys(picked, "negative"))
    assert (project.evaluate().labelled, set(project.polarity().accuracy()["labels"])) == before


def test_the_newest_label_of_a_group_of_copies_counts(project, news):
    row = int(news.query("label == 'positive'").index[0])
    project.add(news.iloc[[row]].assign(id="reprint"))
    project.set_labels({"reprint": "negative"})
    labels = project.answers().guessing.labels("polarity")
    assert 500 in labels.rows and row not in labels.rows


def test_one_undo_removes_a_label_that_was_clicked_twice(project):
    article = project.articles.query("label.isna()")["id"].iloc[0]
    for _ in range(2):
        project.set_labels({article: "negative"}, "random")
    assert project.undo_label() == article
    assert pd.isna(project.articles.set_index("id")["label"][article])

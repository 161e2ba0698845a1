import json
import shutil

import pandas as pd
import pytest

from newsloom import NewsloomError, Project, Selection, catching_up
from newsloom.answers import found_entities
from newsloom.cli import main

TEXTS = [
    "Orva Inc surges to a record profit, while Tarn Corp plunges on heavy losses.",
    "Shares in Orva soared after strong results. The price target was left alone.",
    "Dealers said that the Big O would meet Target Corp and the zinc cartel.",
]


@pytest.fixture
def added(project):
    project.add(pd.DataFrame({"id": list("abc"), "text": TEXTS}))
    return project


def named(project):
    return project.entities().set_index("name")


def test_the_samples_companies_are_found_in_their_articles(trained, news):
    entities = trained.answers().entities
    for company, rows in news.groupby("company").groups.items():
        naming = rows[(news["title"] + news["text"])[rows].str.contains(company, regex=False)]
        if len(naming) > 3:
            assert entities.holding(company)[naming].mean() > 0.8, company
    assert trained.entities()["articles"].is_monotonic_decreasing


def test_each_name_takes_the_tone_of_its_own_clause(added):
    table = named(added)
    assert table.loc["Orva", "articles"] == 2
    assert table.loc["Orva", "tone"] > 0.2 > -0.2 > table.loc["Tarn", "tone"]


def test_a_name_that_stands_only_in_one_recurring_sentence_is_left_out(project, news):
    plea = "Get the Quill Digest that you care about, delivered to your inbox every single day."
    bodies = zip(news["text"][:60], news["text"][60:120], strict=True)
    texts = [f"{one} {plea} We met Orva Inc. {other}" for one, other in bodies]
    project.add(pd.DataFrame({"text": texts}))
    assert "Orva" in named(project).index and "Quill Digest" not in named(project).index
    project.entity_edits.watch({"Quill Digest": []})
    assert named(project).loc["Quill Digest", "articles"] == 60


def test_entities_that_another_process_stores_are_the_same(added, monkeypatch):
    before = added.entities()
    shutil.rmtree(added.run().derived)
    monkeypatch.setattr(catching_up, "_WORTH_A_PROCESS", range(10**9))
    monkeypatch.setattr(found_entities, "find_entities", None)  # This process cannot find them.
    Project(added.folder).catch_up()
    pd.testing.assert_frame_equal(Project(added.folder).entities(), before)


def test_the_analysts_words_change_a_names_tone(added):
    added.answers().tone.words.set("plunge", "positive")
    added.answers().tone.words.set("loss", "positive")
    assert named(added).loc["Tarn", "tone"] > 0.2


def test_merges_and_hiding_can_be_taken_back(added):
    edits = added.entity_edits
    edits.merge(["Target", "Tarn"], "Orva")
    assert named(added).loc["Orva", "articles"] == 3
    assert added.answers().entities.name_of("Tarn Corp") == "Orva"
    edits.merge(["Orva"], "Tarn")  # in a circle
    edits.hide("Tarn")
    assert "Orva" not in named(added).index
    edits.undo()
    edits.part("Target")
    assert named(added).loc[["Orva", "Target"], "articles"].tolist() == [2, 1]


def test_a_watchlist_finds_aliases_and_minds_capitals(added, tmp_path, capsys):
    file = tmp_path / "watch.csv"
    file.write_text("Orva Holdings,Orva,Big O\nTarget\nzinc cartel\nNobody\n", encoding="utf-8")
    assert main(["entities", str(added.folder), "--watch", str(file), "--watched", "--json"]) == 0
    printed = {own["name"]: own["articles"] for own in json.loads(capsys.readouterr().out)}
    assert printed == {"Orva Holdings": 3, "Target": 1, "zinc cartel": 1}
    assert "Orva" not in named(added).index
    assert added.answers().entities.watched()["articles"].tolist() == [3, 1, 1, 0]
    with pytest.raises(NewsloomError, match="no letters"):
        added.entity_edits.watch({"***": []})


def test_a_new_name_rises(project):
    texts = [f"The police in Wuhan shut {own}." for own in ("a port", "the schools", "every road")]
    project.add(pd.DataFrame({"text": texts}))
    answers = project.answers()
    assert (
        answers.entities.rising(~answers.run.trained_on, answers.run.trained_on)["name"][0]
        == "Wuhan"
    )


def test_a_removed_articles_names_vanish(added):
    added.catch_up()
    added.remove(ids=["a"])
    assert "Tarn" not in named(added).index


def test_what_is_stored_changes_no_answer(added):
    added.catch_up()
    stored = Project(added.folder).entities()
    shutil.rmtree(added.run().derived)
    pd.testing.assert_frame_equal(Project(added.folder).entities(), stored)


def test_the_worst_headlines_name_it_and_lean_its_way(project):
    rows = [
        ("Orva Inc warns of weak sales", "Orva Inc said that its sales fell."),
        ("Markets crash in a panic", "Orva Inc plunged to a disastrous loss amid fraud fears."),
        ("Orva Inc wins a record order", "Orva Inc said that its profit surged."),
    ]
    project.add(pd.DataFrame(rows, columns=["title", "text"]).assign(id=list("abc")))
    worst, best = project.select(Selection(entity="Orva")).extremes(3)
    assert (list(project.ids[worst.index]), list(project.ids[best.index])) == (["a", "b"], ["c"])

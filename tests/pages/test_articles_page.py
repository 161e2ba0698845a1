"""What the Articles page saves, without a browser."""

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from newsloom import Project
from newsloom.corpus.read import read_articles
from newsloom.errors import NewsloomError
from newsloom.storage.home import project_folders

FOOTER = " ".join(f"legal{letter}{other}" for letter in "bcdfghj" for other in "bcdfghj")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("NEWSLOOM_HOME", str(tmp_path))
    return tmp_path


def opened(tab):
    app = AppTest.from_string("from pages import articles; articles.show()", default_timeout=60)
    app.query_params["tab"] = tab
    app.run()
    assert not app.exception
    return app


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def test_a_public_corpus_becomes_a_project_only_if_it_arrives(monkeypatch, news):
    asked = []

    def fetch(name, _folder):
        asked.append(name)
        if len(asked) == 1:
            raise NewsloomError("Offline.")
        return read_articles(news)

    monkeypatch.setattr("newsloom.workspace.fetch_corpus", fetch)
    app = opened("Add")
    app.segmented_control[0].set_value("Public corpora").run()
    assert asked == []
    app.button("fetch-sentfin").click().run()
    assert not app.exception
    assert project_folders() == []
    app.button("fetch-sentfin").click().run()
    project = Project(*project_folders())
    assert (project.name, len(project.articles)) == ("SEntFiN", len(news))


def test_word_lists_and_passages_reach_the_next_trainings_settings(home, news):
    project = Project.create(home / "news")
    project.add(news.head(60).assign(text=lambda rows: rows["text"] + f" {FOOTER}."))
    app = opened("Words")
    app.toggle[0].set_value(True).run()
    labelled(app.text_area, "Your stop words").set_value("shares, today\n\nshares")
    labelled(app.text_area, "Words and compounds to keep").set_value("interest rate")
    labelled(app.button, "Save the lists").click().run()
    settings = project.settings()
    assert (settings.stop_words, settings.keep_words) == (("shares", "today"), ("interest rate",))
    assert FOOTER in settings.restored_passages[0]
    app.toggle[0].set_value(False).run()
    assert project.settings().restored_passages == ()


def test_scores_are_cut_at_two_limits_and_other_labels_are_left_alone(home):
    labels = [*(f"{n / 10:.1f}" for n in range(-7, 8)), "sport"]
    project = Project.create(home / "scores")
    project.add(pd.DataFrame({"text": [f"Story {n} of ours" for n in labels], "label": labels}))
    app = opened("Labels")
    labelled(app.number_input, "Negative below").set_value(-0.1)
    labelled(app.number_input, "Positive above").set_value(0.1).run()
    labelled(app.button, "Save the meanings").click().run()
    expected = ["negative"] * 6 + ["neutral"] * 3 + ["positive"] * 6 + ["sport"]
    assert project.articles["label"].tolist() == expected

"""Every page and tab on awkward projects, without a browser."""

import re

import pytest
from streamlit.testing.v1 import AppTest

from newsloom import Project
from newsloom.answers.selection import Selection
from pages.parts.navigation import PAGES

TABS = {
    "units": ("", ["Articles", "Connections", "Over time", "All units", "An article's units"]),
}


def script(name):
    from importlib import import_module

    from pages.parts import sidebar, text

    with text.mistakes_shown():
        sidebar.show()
        import_module(f"pages.{name}").show()


def open_page(name, state=None, **parameters):
    page = AppTest.from_function(script, args=(name,), default_timeout=120)
    page.query_params.update(parameters)
    for key, value in (state or {}).items():
        page.session_state[key] = value
    return checked(page.run())


def checked(page):
    assert not page.exception
    return page


def html(page):
    return " ".join(each.proto.body for each in page.get("html"))


@pytest.fixture(scope="module")
def tiny(tmp_path_factory, news):
    """Twelve articles with no titles, labels or dates, one of them without words."""
    project = Project.create(tmp_path_factory.mktemp("tiny") / "tiny")
    project.add(news[["text"]][:12].replace(news["text"][0], "It is what it is."))
    project.train(layer_sizes=(16, 8))
    return project


@pytest.mark.parametrize(
    "name", ["overview", "train", "stories", "map", "similar", "units", "polarity", "evaluate"]
)
def test_with_nothing_to_show_a_page_offers_the_next_step(name, tmp_path, monkeypatch, news):
    monkeypatch.setenv("NEWSLOOM_HOME", str(tmp_path))
    assert "Train on the sample" in [button.label for button in open_page(name).button]
    Project.create(tmp_path / "new").add(news[:20])
    assert {"Train", "Train the models"} & {button.label for button in open_page(name).button}


@pytest.mark.parametrize("name", PAGES)
def test_every_view_of_a_tiny_unlabelled_project_opens(name, tiny, monkeypatch):
    monkeypatch.setenv("NEWSLOOM_HOME", str(tiny.folder.parent))
    key, tabs = TABS.get(name, ("", []))
    junk = {"article": "nope", "unit": "999", "layer": "x", "run": "7", "project": "../x"}
    pages = [open_page(name, **junk), open_page(name, article=tiny.ids[0])]
    pages += [
        open_page(name, {key: tab}, layer=layer, tab=tab)
        for tab in tabs
        for layer in ("topics", "code", "rbm-2")
    ]
    assert all('role="alert"' not in html(page) for page in pages)


def test_the_map_says_when_it_is_only_a_quick_layout(project):
    assert "Quick layout" not in html(open_page("map"))
    (project.folder / "runs/1/map.parquet").unlink()
    assert "Quick layout" in html(open_page("map"))


def test_pasted_text_gets_a_topic_and_a_guess_unless_it_is_foreign(project, news):
    page = open_page("similar")
    checked(page.button_group[0].set_value("text").run())
    for typed, close in (
        (news["text"][3], True),
        ("The goalie lost the hockey puck on ice.", False),
    ):
        page.text_area[0].set_value(typed)
        checked(page.button[0].click().run())
        assert ("guess:" in html(page)) == ("Topic " in html(page)) == close
        assert [own.value[:14] for own in page.warning] == ([] if close else ["No close match"])


def test_a_damaged_project_is_explained_on_the_page(project):
    (project.folder / "runs/1/results-0/codes.npz").write_bytes(b"")
    assert "codes.npz is damaged" in html(open_page("similar"))


def test_projects_can_be_renamed_created_and_switched(project):
    page = open_page("articles", tab="Projects")

    def submit(field, value, button):
        next(own for own in page.text_input if own.label == field).set_value(value)
        checked(next(own for own in page.button if own.label == button).click().run())

    submit("Name", "Desk", "Rename")
    assert project.name == "Desk"
    submit("Name of an empty project", "../Second", "Create")
    assert Project(project.folder.parent / "second").name == "../Second"
    assert page.sidebar.selectbox[0].value == "second"
    checked(page.sidebar.selectbox[0].set_value("news").run())
    assert page.query_params["project"] in ("news", ["news"])


def test_similar_keeps_to_each_part_of_the_selection_and_to_a_search_on_request(project):
    answers = project.answers()
    entity, day = answers.entities.table()["name"][0], project.articles["date"].median().date()
    parts = {
        "topic": 2,
        "story": 1,
        "entity": entity,
        "since": day,
        "lasso": tuple(project.ids[:9]),
    }

    def listed(**parameters):
        page = html(open_page("similar", **parameters))
        return set(re.findall(r'nl-score">.*? id ([^<]+)<', page))

    for name, value in parts.items():
        within = set(project.ids[answers.select(Selection(**{name: value})).mask])
        found = listed(**{name: "\x1f".join(value) if name == "lasso" else str(value)})
        assert found and found <= within, name
    matching = set(project.search("profit")["id"])
    assert set() < listed(q="profit", searched="1") <= matching
    assert listed(q="profit", count="250") - matching

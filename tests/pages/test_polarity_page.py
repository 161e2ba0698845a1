"""The Polarity page, without a browser."""

from html import escape

import pytest

from tests.pages.test_pages import checked, html, open_page

TABS = ["Label", "Guesses", "Tone words", "Leaning words and units", "Over time", "Accuracy"]


def press(page, label):
    return checked(next(own for own in page.button if own.label == label).click().run())


@pytest.mark.parametrize("labels", ["", "label", "sector"])
def test_every_tab_opens(project, labels):
    project.read_again(1, label_column=labels)
    for kind in ["polarity", "category"][: 1 + (labels == "sector")]:
        for tab in TABS:
            page = open_page("polarity", tab=tab, kind=kind, guessed="?", page="99", lines="?")
            assert 'role="alert"' not in html(page)
    assert ("unchecked" in html(open_page("polarity"))) == (labels != "label")


def test_undo_after_a_skip_shows_the_article_that_lost_its_label(project):
    page = open_page("polarity")
    first = project.answers().label_queue.next()
    for label in ("Negative", "Skip", "Undo"):
        press(page, label)
    assert project.article_table.labelling.log.empty and f"{first.id}</span>" in html(page)
    press(page, "Positive")
    log = project.article_table.labelling.log
    assert log[["row", "origin"]].to_numpy().tolist() == [[first.row, first.origin]]
    assert f"{first.id}</span>" not in html(page)


def test_giving_a_label_starts_on_the_guess_and_can_be_undone(project):
    page = open_page("polarity", tab="Guesses", guessed="negative")
    box = next(own for own in page.selectbox if own.label == "Give it a label")
    assert box.value == "negative"
    box.set_value("neutral")
    press(page, "Save")
    assert project.article_table.labelling.log["label"].tolist() == ["neutral"]
    press(page, "Undo")
    assert project.article_table.labelling.log.empty


def test_a_word_stays_text_and_can_be_removed(project):
    page = open_page("polarity", tab="Tone words")
    page.text_input[0].set_value("<b>frob</b>")
    press(page, "Negative")
    assert escape("<b>frob</b>") in html(page) and "<b>frob" not in html(page)
    assert project.answers().tone.words.own == {"<b>frob</b>": "negative"}
    press(page, "Remove")
    assert project.answers().tone.words.own == {}

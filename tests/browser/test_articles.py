"""The Articles page in Chromium."""

import shutil

import pytest
from playwright.sync_api import expect

from newsloom import Project
from tests.browser.driver import browsing, choose, serving, settle

HOSTILE = "![x](nowhere.png) **$AAPL$** <img src=nowhere.png>"


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    home = tmp_path_factory.mktemp("articles")
    with serving(home) as (_, url), browsing() as page:
        yield home, url, page


@pytest.fixture
def home(app):
    for folder in projects(app[0]):
        shutil.rmtree(folder)
    return app[0]


@pytest.fixture
def page(app, home):
    _, url, page = app
    page.goto(f"{url}/articles")
    settle(page)
    return page


def projects(home):
    return [folder for folder in home.iterdir() if not folder.name.startswith(".")]


def upload(page, name, content):
    file = {"name": name, "mimeType": "text/plain", "buffer": content.encode()}
    page.locator("[role=tabpanel]:visible input[type=file]").set_input_files(file)


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()
    settle(page)


def mean(page, number, meaning):
    page.get_by_role("combobox", name=f"Meaning of label {number}").click()
    click(page, meaning, "option")


def test_a_file_of_many_articles_is_split_and_dated_in_the_preview(page, home):
    items = (f"Item {n}\n\nMill {n} reopens\n\nOrders are back.\n\n" for n in range(4))
    upload(page, "clippings.txt", "".join(items))
    expect(page.get_by_text("may hold many articles").first).to_be_visible()
    page.get_by_role("button", name="File options").click()
    page.get_by_label("The line that starts an article").fill("Item 1")
    page.keyboard.press("Enter")
    expect(page.get_by_text("4 articles")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_test_id("stDateInput").get_by_role("spinbutton").first.click()
    page.keyboard.type("20240314")
    page.get_by_role("heading", name="Articles").click()
    settle(page)
    click(page, "Add to a new project")
    expect(page.get_by_text("Added 4 articles")).to_be_visible()
    articles = Project(home / "clippings").articles
    assert articles["title"].tolist() == [f"Mill {n} reopens" for n in range(4)]
    assert set(articles["date"].astype("str")) == {"2024-03-14"}


def test_a_file_is_previewed_corrected_and_labelled(page, home):
    upload(page, "prices.csv", "open,close\n1,2\n3,4\n")
    expect(page.get_by_role("alert")).to_contain_text("name it as the text column.")
    assert projects(home) == []

    page.reload()
    rows = "".join(f"a{n},Mill {n} reopens today,{n % 3},01/02/2024,x{n}\n" for n in range(6))
    upload(page, "desk.csv", f"id,text,label,date,code\n{rows},,,,\n")
    expect(page.get_by_text("6 articles · 1 row skipped")).to_be_visible()
    choose(page, "Order in the dates", "day, month, year")
    mean(page, 1, "negative")
    page.get_by_role("combobox", name="Id", exact=True).click()
    click(page, "code", "option")
    click(page, "Add to a new project")
    expect(page.get_by_text("Added 6 articles as import 1.")).to_be_visible()
    project = Project(home / "desk")
    assert project.articles["label"].tolist() == ["negative", "1", "2"] * 2
    assert project.articles["id"][0] == "x0"
    assert str(project.articles["date"][0].date()) == "2024-02-01"

    click(page, "Labels", "tab")
    mean(page, 3, "positive")
    click(page, "Save the meanings")
    expect(page.get_by_text("2 positive, 2 negative")).to_be_visible()
    upload(page, "labels.csv", "id,label\nx1,bullish\n")
    click(page, "Use these labels")
    expect(page.get_by_text("labelled 1 article")).to_be_visible()
    labels = ["negative", "positive", "positive", "negative", "1", "positive"]
    assert project.articles["label"].tolist() == labels


def test_names_stay_text_and_deleting_asks_first(page, home):
    rows = "".join(f"Story {n} on **$AAPL$** ![x](nowhere.png),{HOSTILE},{HOSTILE}\n" for n in "ab")
    upload(page, f"{HOSTILE}.csv", f"text,label,{HOSTILE}\n{rows}")
    expect(page.get_by_role("textbox", name="Name of a new project")).to_have_value(HOSTILE)
    markup = page.locator("img[src*=nowhere], .katex, strong:has-text('AAPL')")
    expect(markup).to_have_count(0)
    click(page, "Add to a new project")
    for tab in ("Add", "Browse", "Labels"):
        click(page, tab, "tab")
        expect(page.get_by_role("tabpanel").filter(has_text=HOSTILE)).to_be_visible()
        expect(markup).to_have_count(0)

    click(page, "Projects", "tab")
    page.get_by_role("button", name="Delete this project").click()
    expect(page.get_by_role("dialog")).to_contain_text(HOSTILE)
    assert len(projects(home)) == 1
    click(page, "Delete")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert projects(home) == []


def test_a_bad_project_file_leaves_nothing_and_a_damaged_project_can_go(page, home):
    (home / "broken").mkdir()
    (home / "broken" / "project.json").write_text("{", encoding="utf-8")
    page.reload()
    click(page, "Projects", "tab")
    upload(page, "other.newsloom", "not a project")
    click(page, "Import")
    expect(page.get_by_text("not a sound Newsloom project file")).to_be_visible()
    page.get_by_role("button", name="Delete this project").click()
    click(page, "Delete")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert projects(home) == []


def test_a_wrong_column_and_a_wrong_file_are_both_undone(page, home, news):
    articles = news[["text", "title"]][:60].set_axis(["story", "note"], axis="columns")
    upload(page, "desk.csv", articles.to_csv(index=False))
    page.get_by_role("combobox", name="Text", exact=True).click()
    click(page, "note", "option")
    click(page, "Projects", "tab")  # The upload and its choices wait.
    click(page, "Add", "tab")
    click(page, "Add to a new project")
    expect(page.get_by_text("Added 60 articles")).to_be_visible()
    project = Project(home / "desk")
    assert project.articles["text"].tolist() == articles["note"].tolist()
    project.set_labels({project.ids[7]: "negative"})

    click(page, "Imports", "tab")
    page.get_by_role("button", name="Read it again").click()
    page.get_by_role("combobox", name="Text", exact=True).click()
    click(page, "story", "option")
    click(page, "Use this reading")
    expect(page.get_by_text("Import 1 was read again")).to_be_visible()
    before = project.articles
    assert before.dropna(subset="label")["text"].tolist() == [articles["story"][7]]

    click(page, "Add", "tab")
    upload(page, "wrong.csv", "text\nA recipe for plum jam and scones\n")
    click(page, "Add to the open project")
    click(page, "Imports", "tab")
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("Import 2 was removed")).to_be_visible()
    assert project.articles.equals(before)

    click(page, "Browse", "tab")
    page.get_by_role("button", name="Remove it").click()
    expect(page.get_by_text("Removed 1 article.")).to_be_visible()
    assert len(project.ids) == 59
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("Undone.")).to_be_visible()
    assert project.articles.equals(before)

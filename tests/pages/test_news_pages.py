"""The Overview and the Stories page, without a browser."""

import pandas as pd
import pytest

from newsloom import Project
from tests.pages.test_pages import checked, html, open_page


def test_an_untrained_project_shows_its_days_and_can_be_downloaded(tmp_path, monkeypatch, news):
    monkeypatch.setenv("NEWSLOOM_HOME", str(tmp_path))
    Project.create(tmp_path / "new").add(news[:20].assign(date=["1987-03-02", "1987-03-03"] * 10))
    page = open_page("overview")
    assert "20 articles, 2 – 3 Mar 1987" in html(page)
    assert [own.proto.label for own in page.get("download_button")] == ["Download the project"]


def test_a_stale_run_offers_to_train_again(project, monkeypatch):
    assert "stale" not in html(open_page("overview"))
    words = ["volcano", "lava", "magma", "crater", "pumice", "tremor", "geyser", "basalt", "ash"]
    texts = [f"{one} {other} erupts" for one in words for other in words if one < other]
    project.add(pd.DataFrame({"text": texts, "date": "2026-01-05"}))
    started = []
    monkeypatch.setattr("pages.parts.current.train_again", started.append)
    monkeypatch.setattr("pages.parts.navigation.go", started.append)
    page = open_page("overview")
    assert "The run is stale" in html(page) and "The run is stale" in html(open_page("stories"))
    checked(next(own for own in page.button if own.label == "Train again").click().run())
    assert (started[0].folder, started[1]) == (project.folder, "train")


def test_a_topic_leads_to_its_stories(project):
    table = project.table(codes=False)
    topic = table.loc[table["title"].str.contains("Skerrow"), "topic"].mode()[0]
    shown = html(open_page("stories", topic=str(topic)))
    assert "Skerrow" in shown and "Memravex" not in shown


@pytest.mark.parametrize(
    ("name", "address", "said"),
    [
        ("stories", {"story": "99999"}, "has no story 99999"),
        ("stories", {"q": "wombat"}, "No article fits"),
        ("stories", {"story": "1", "since": "2031-01-01"}, "From 2031-01-01"),
        ("overview", {"since": "2031-01-01"}, "No article is dated in this period"),
        ("overview", {"since": "2025-06-01", "until": "2025-01-01"}, "Swap them"),
    ],
)
def test_a_mistake_is_explained(project, name, address, said):
    assert said in html(open_page(name, **address))

import json
import re
import shutil

import pandas as pd
import pytest

from newsloom import NewsloomError, Project
from newsloom.cli import main
from tests.answers.test_stories import EVENT, eruption

MARKUP = "<img src=x onerror=alert(1)> {{ 7 * 7 }}"


@pytest.fixture(scope="module")
def morning(trained, tmp_path_factory):
    """The sample, two days of a story in new words, and a watched name."""
    project = Project(shutil.copytree(trained.folder, tmp_path_factory.mktemp("morning") / "news"))
    project.add(eruption("2026-01-05", EVENT[:3]))
    project.add(eruption("2026-01-06", [*EVENT[3:], f"Zorvath volcano ash kills crops {MARKUP}"]))
    project.finder.save("lava", "Flows")
    project.answers().entities.edits.watch({"The harbour": ["Quellport"]})
    return project


def test_a_story_is_new_on_its_first_day_and_growing_on_the_next(morning):
    first, second = morning.digest("2026-01-05", "2026-01-05"), morning.digest("2026-01-06")
    assert (len(first["new_stories"]), len(first["growing_stories"])) == (1, 0)
    assert (len(second["new_stories"]), len(second["growing_stories"])) == (0, 1)
    [grown] = second["growing_stories"].to_dict("records")
    assert (grown["story"], grown["articles"], grown["total"]) == (
        first["new_stories"].story[0],
        3,
        6,
    )


def test_the_digest_has_what_rose_what_is_watched_and_the_worst(morning):
    digest = morning.digest("2026-01-01")
    words = digest["rising_words"]["word"].str.lower().tolist()
    assert "volcano" in words and "zorvath" not in words
    assert any("Zorvath" in name for name in digest["rising_entities"]["name"])
    assert digest["watchlist"][["name", "articles"]].to_numpy().tolist() == [["The harbour", 5]]
    assert digest["saved_searches"][["name", "articles"]].to_numpy().tolist() == [["Flows", 3]]
    worst = morning.digest("2025-12-01")["most_negative"]
    assert worst["tone"].is_monotonic_increasing and worst["tone"].max() < 0
    assert worst["date"].min() >= pd.Timestamp("2025-12-01")


def test_a_rising_word_counts_the_articles_that_it_leads_to(trained):
    digest = trained.answers().digest("2025-04-01", "2025-04-30")
    earlier = (trained.articles["date"] < "2025-04-01").sum()
    assert len(digest.rising_words) > 3 and earlier <= 200
    for own in digest.rising_words.to_dict("records"):
        assert len(trained.select(digest.selection.with_phrase(own["word"]))) == own["articles"]
        before = len(trained.search(f'"{own["word"]}"', until="2025-03-31"))
        assert own["before"] == before
        assert own["articles"] >= own["usual"] == round(before * digest.articles / earlier)


@pytest.mark.parametrize("since", ["2026-01-01", "2031-01-01", "1990-01-01"])
def test_the_command_gives_text_json_and_html(morning, since, capsys, tmp_path):
    def printed(*more):
        assert main(["digest", str(morning.folder), "--since", since, *more]) == 0
        return capsys.readouterr().out

    names = morning.digest(since)["new_stories"]["name"].tolist()
    assert [own["name"] for own in json.loads(printed("--json"))["new_stories"]] == names
    printed("--out", str(page := tmp_path / "digest.html"))
    assert page.read_text(encoding="utf-8") == printed("--html")
    expected = names[0] if names else "No article is dated from 2031-01-01 on."
    assert expected in printed() and expected in page.read_text(encoding="utf-8")


def test_an_export_can_start_on_a_day(morning, tmp_path):
    export = ["export", str(morning.folder), "--since", "2026-01-06", "--out"]
    assert main([*export, str(tmp_path / "new.csv")]) == 0
    assert pd.read_csv(tmp_path / "new.csv")["date"].str[:10].tolist() == ["2026-01-06"] * 3
    assert main([*export, str(tmp_path / "new.newsloom")]) == 1


def test_every_sentence_counts_the_articles_that_it_leads_to(trained):
    answers = trained.answers()
    briefing = answers.briefing("2025-04-01", "2025-04-30")
    story, _, entity, *_ = briefing.sentences
    for own in (story, entity):
        assert f" {len(answers.select(own.selection))} articles" in own.text
    assert "spill" in story.text
    assert str(briefing.changes.since) == "2025-04-01"
    assert str(answers.briefing().changes.since) > "2025-11-30"
    assert answers.briefing("2031-01-01").sentences == []


def test_the_report_opens_with_the_news_of_its_period_and_keeps_text_as_text(morning):
    morning.answers().briefing().notes = f"Read this first. {MARKUP}"
    page = morning.report_html(since="2026-01-01").split("<script>")[0]
    order = ["The top story is", "Read this first", '<h2 id="stories', 'id="map', 'id="appendix']
    assert [page.index(own) for own in order] == sorted(page.index(own) for own in order)
    assert "<img" not in page and "{{ 7 * 7 }}" in page
    assert "Skerrow" not in page.split('id="appendix')[0].split('id="map')[0]
    links = re.findall(r'href="#([^"]+)"', page)
    assert len(links) > 10 and all(f'id="{own}"' in page for own in links)
    assert "0 articles" in morning.report_html(since="2031-01-01")


def test_without_dates_there_are_stories_and_a_report_but_no_digest(news, project):
    project.remove(import_number=1)
    project.add(news.drop(columns="date"))
    stories = project.stories()
    assert len(stories) > 5 and stories[["first", "peak", "last"]].isna().all(axis=None)
    assert "Top stories" in (page := project.report_html()) and "What changed" not in page
    with pytest.raises(NewsloomError, match="needs dates"):
        project.digest("2025-01-01")


def test_two_days_of_news_are_named_by_their_days(morning):
    assert morning.answers().briefing("2026-01-01").extent == "6 articles, 5 – 6 Jan 2026"

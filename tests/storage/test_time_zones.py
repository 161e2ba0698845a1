"""An article is known again whatever zone its time is read in."""

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from newsloom import Project

ZONES = st.sampled_from(["UTC", "Asia/Tokyo", "America/Los_Angeles", "Asia/Kathmandu"])


@settings(max_examples=15)
@given(st.integers(0, 86_399), st.sampled_from(["+09:00", "-05:00", "Z"]), ZONES, ZONES)
def test_overlapping_files_in_any_zones_hold_each_article_once(
    tmp_path_factory, second, written, first_zone, second_zone
):
    """A notice that is repeated daily stays one article a day."""
    times = pd.date_range("2024-01-10", periods=4) + pd.Timedelta(seconds=second)
    dates = [time.isoformat() + written for time in times]
    stories = pd.DataFrame({"text": [f"Mill {n} opens" for n in range(4)], "date": dates})
    news = pd.concat([stories, stories.assign(text="The market is shut")]).sort_values("date")
    project = Project.create(tmp_path_factory.mktemp("desk"))
    project.add(news[:6], time_zone=first_zone)
    before = project.articles[["id", "date"]]

    outcome = project.add(news, time_zone=second_zone)
    assert (outcome.added, outcome.already_there) == (2, 6)
    assert project.articles[["id", "date"]][:6].equals(before)
    project.read_again(1, time_zone=second_zone)
    assert len(project.ids) == 8


def test_the_same_words_at_an_unrelated_time_next_day_are_another_article(tmp_path):
    project = Project.create(tmp_path / "desk")
    for date in ("2024-01-10T09:00:05Z", "2024-01-11T09:00:01Z", "2024-01-12T09:00:01Z"):
        assert project.add(pd.DataFrame({"text": ["The market is shut"], "date": date})).added == 1


def test_a_notice_that_runs_again_next_morning_among_new_articles_is_kept(tmp_path):
    project = Project.create(tmp_path / "desk")
    for time in ("2024-03-04 17:00", "2024-03-05 09:00"):
        news = [f"Report {n} on the harbour, filed at {time}." for n in range(3)]
        texts = ["The exchange is closed for the holiday.", *news]
        project.add(pd.DataFrame({"text": texts, "date": time}))
    assert len(project.articles) == 8

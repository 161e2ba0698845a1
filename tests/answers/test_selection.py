from datetime import date

import numpy as np
import pandas as pd
import pytest

from newsloom import NewsloomError, Selection
from newsloom.analysis.timeline import Calendar
from newsloom.charts.timeline import brushed_days, volume_and_tone


def test_the_parts_of_a_selection_combine(trained):
    answers, articles = trained.answers(), trained.articles
    story = int(pd.Series(answers.stories.numbers).loc[lambda own: own >= 0].mode()[0])
    row = np.flatnonzero(answers.stories.numbers == story)[-1]
    entity = answers.entities.table(np.arange(len(articles)) == row)["name"][0]
    topic, day = int(answers.topics.numbers[row]), articles["date"][row].normalize()
    parts = {
        "search": ("the", answers.finder.matching("the")),
        "since": (day.date(), articles["date"] >= day),
        "topic": (topic, answers.topics.numbers == topic),
        "story": (story, answers.stories.numbers == story),
        "entity": (entity, answers.entities.holding(entity)),
        "lasso": ((*articles["id"][row % 2 :: 2], "gone"), articles.index % 2 == row % 2),
    }
    for name, (value, mask) in parts.items():
        assert np.array_equal(trained.select(Selection(**{name: value})).mask, mask), name
    together = trained.select(Selection(**{name: own[0] for name, own in parts.items()}))
    assert np.array_equal(together.mask, np.all([own[1] for own in parts.values()], axis=0))
    assert articles["id"][row] in together.table()["id"].tolist()
    assert len(trained.select()) == len(articles)


@pytest.mark.parametrize(
    "wrong", [{"topic": 99}, {"story": 10**6}, {"entity": "Nobody"}, {"since": "May"}]
)
def test_a_part_that_names_nothing_gets_a_message(trained, wrong):
    with pytest.raises(NewsloomError):
        trained.select(Selection(**wrong))


@pytest.mark.parametrize(("period", "code"), [("day", "D"), ("week", "W"), ("month", "M")])
def test_the_timeline_agrees_with_grouping_the_table(trained, period, code):
    chosen = trained.select(Selection("profit*"))
    table, timeline = chosen.table(), chosen.timeline(period).set_index("first")
    groups = table.groupby(table["date"].dt.to_period(code).dt.start_time)["tone"]
    filled = timeline[timeline["articles"] > 0]
    assert filled["articles"].to_dict() == groups.size().to_dict()
    np.testing.assert_allclose(filled["tone"], groups.mean(), atol=1e-5)
    assert timeline["tone"].isna().equals(timeline["articles"] == 0)


@pytest.mark.parametrize("by", ["topic", "story", "entity", "column:sector", "company"])
def test_choosing_a_group_gives_the_count_that_it_showed(trained, by):
    chosen = trained.select(Selection("profit OR shares"))
    for group in chosen.breakdown(by).head(3).to_dict("records"):
        narrowed = trained.select(chosen.selection.with_group(by, group["key"]))
        assert len(narrowed) == group["articles"] > 0
        assert narrowed.tone == pytest.approx(group["tone"], abs=1e-5, nan_ok=True)
    if by != "entity":
        assert chosen.timeline(by=by)["articles"].sum() == len(chosen)


def test_a_brush_keeps_whole_periods(trained):
    table = trained.select().timeline("month")
    ends = ["2025-03-20 10:00:00.5", "2025-02-03"]
    assert brushed_days(table, ends) == (date(2025, 2, 1), date(2025, 3, 31))
    assert brushed_days(table, ["2025-02-03"]) == (date(2025, 2, 1), date(2025, 2, 28))


def test_a_group_named_in_html_stays_text():
    days = pd.Series(pd.to_datetime(["2020-01-01", "2020-01-03"]))
    table = Calendar.over(days).table(days, np.array([0.5, -0.5])).assign(key=0, name="<b>x</b>")
    table.attrs["period"] = "day"
    assert volume_and_tone(table, {}).data[0].name == "&lt;b&gt;x&lt;/b&gt;"


def test_dates_that_name_only_months_are_not_charted_by_day():
    assert Calendar.choices(pd.Series(pd.date_range("2020", periods=5, freq="MS"))) == ["month"]


def test_the_list_folds_copies_and_shows_the_match(project):
    text = "Wuhan closes its port. " + project.articles["text"][0]
    dates = ["2025-03-01", "2025-03-02"]
    project.add(pd.DataFrame({"id": ["a", "b"], "text": [text, text], "date": dates}))
    chosen = project.select(Selection("wuhan"))
    [(row, size)] = chosen.listed("oldest").items()
    assert (project.ids[row], size, len(chosen)) == ("a", 2, 2)
    headline, excerpt = chosen.marked(row)
    assert (headline[:2], excerpt) == (["", "Wuhan"], [])  # Its text stands in for a title.
    titled = project.select(Selection("text:profit*"))
    assert titled.marked(titled.rows[0])[1][1].lower().startswith("profit")


def test_an_empty_selection_answers_with_empty_tables(trained):
    chosen = trained.select(Selection("nowhere1"))
    assert chosen.listed().empty and chosen.table().empty and chosen.words().empty
    for by in ("topic", "story", "entity", "sector"):
        assert chosen.breakdown(by).empty
        assert chosen.timeline(by=by)["articles"].sum() == 0
    assert trained.entities("nowhere1").empty

"""A class has one colour: the map's legend is the oracle for every other chart."""

import pandas as pd
import pytest

from newsloom.answers import colours, tables
from newsloom.answers.selection import Selection
from newsloom.charts import plots


def legend(answers, by):
    return {own.name: own.colour for own in answers.map.colouring(by).classes}


def lines(figure):
    return {
        trace.name: trace.line.color
        for trace in figure.data
        if trace.type == "scatter" and trace.name
    }


@pytest.fixture
def answers(project, news):
    project.set_labels(dict(zip(project.ids[:300], news["sector"][:300], strict=True)))
    return project.answers()


@pytest.mark.parametrize("kind", ["polarity", "category"])
def test_labels_keep_the_maps_colours_in_bars_lines_and_leanings(answers, kind):
    on_map, findings = legend(answers, kind), answers.polarity.of(kind)
    palette = findings.colours()
    bars = plots.label_bars(tables.label_mix(answers, answers.run.distinct, kind), palette)
    drawn = dict(zip(bars.layout.yaxis.ticktext, bars.data[0].marker.color, strict=True))
    assert len(drawn) > 1 and drawn.items() <= on_map.items()
    assert (
        lines(plots.shares_over_time(findings.over_time(), colours=palette)).items()
        >= drawn.items()
    )
    sides = answers.guessing.contrast(kind).names
    leaning = pd.DataFrame({"word": "x", "z": [1], "lean": 1, "low": 1, "high": 1, "clear": True})
    assert plots.leanings(leaning, "word", sides, palette).data[0].marker.color == (
        on_map[sides[0]],
    )


def test_topics_keep_the_maps_colours_in_any_selection_and_on_their_own_page(answers):
    on_map, titles = legend(answers, "topic"), answers.topics.titles
    assert [colours.unit_colour("topics", n) for n in range(len(titles))] == [
        on_map[own] for own in titles
    ]
    for chosen in (Selection(), Selection(topic=5), Selection(lasso=tuple(answers.run.ids[:9]))):
        charted = answers.select(chosen).colours("topic")
        assert charted and charted == {topic: on_map[titles[topic]] for topic in charted}


def test_a_value_too_rare_for_a_colour_does_not_take_anothers(project, news):
    desks = [f"desk {n % 45:02}" for n in range(90)]
    project.add(news[:90].assign(id="new " + news["id"], text="More. " + news["text"], desk=desks))
    answers = project.answers()
    on_map, articles = legend(answers, "desk"), answers.run.articles
    picked = articles["id"][articles["desk"].isin(["desk 00", "desk 44"])]
    charted = answers.select(Selection(lasso=tuple(picked[1:]))).colours("desk")
    assert list(charted) == ["desk 44", "desk 00"] and "desk 44" not in on_map
    assert charted["desk 00"] == on_map["desk 00"] != charted["desk 44"]

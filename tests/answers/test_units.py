"""Walking between articles and units, and from a unit to those that feed it."""

import numpy as np
import pytest

from newsloom import NewsloomError


@pytest.fixture
def units(trained):
    return trained.answers().units


def test_an_article_switches_on_the_units_that_count_it_as_theirs(trained, units):
    layer, on = units.layer("rbm-1"), units.switched_on(trained.ids[3])
    first = on[on["layer"] == "rbm-1"]
    assert 0 < len(first) < layer.size / 3 and first["value"].is_monotonic_decreasing
    assert set(first["unit"]) == {unit for unit in range(layer.size) if layer.members(unit)[3]}


def test_a_text_with_no_known_word_switches_on_nothing(units):
    assert units.switched_on(text="zzqx qqzx").empty
    with pytest.raises(NewsloomError, match="not both"):
        units.switched_on()


def test_a_units_feeder_is_on_in_its_articles_and_feeds_it_in_turn(units):
    lower, upper = units.layer("rbm-1"), units.layer("rbm-2")
    feeder = upper.feeders(0).iloc[0]
    assert feeder["layer"] == "rbm-1" and feeder["name"] == lower.names()[feeder["unit"]]
    on = lower.members(feeder["unit"])
    assert on[upper.members(0)].mean() > 2 * on.mean()
    assert lower.feeds(feeder["unit"])["value"].max() >= feeder["value"]
    assert lower.feeders(0).empty


def test_the_low_end_has_its_own_name_order_and_standing(trained, units):
    code = units.layer("code")
    lowest = code.articles(0, low_end=True)
    assert lowest["activation"].iloc[0] == np.nanmin(code.activations(0))
    assert code.end_name(0, low_end=True) != code.end_name(0, low_end=False)
    counts = units.counts_of(lowest["id"].iloc[0])
    assert code.standing(0, counts, low_end=True)[1] > 0.98 > 0.02 > code.standing(0, counts)[1]
    assert not set(code.feeders(0)["unit"]) & set(code.feeders(0, low_end=True)["unit"])

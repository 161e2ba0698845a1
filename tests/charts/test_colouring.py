import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from newsloom.charts.colouring import by_class, by_scale
from newsloom.charts.style import shortened


def names(colouring):
    return [colouring.classes[code].name for code in colouring.codes]


def test_a_label_wins_over_a_guess_and_a_guess_is_marked():
    labels = pd.Series(["up", None, None, "odd"])
    guesses = pd.Series(["down", "down", None, "up"])
    colouring = by_class(labels, {"up": "#000001", "down": "#000002"}, guesses)
    assert names(colouring) == ["up", "guessed down", "no value", "other values"]
    assert [(own.colour, own.guessed) for own in colouring.classes[:2]] == [
        ("#000001", False),
        ("#000002", True),
    ]
    assert colouring.showing(["guessed down", "unknown"]).tolist() == [True, False, True, True]


@given(st.lists(st.floats(-1e6, 1e6, width=32) | st.just(np.nan), min_size=1))
def test_every_number_lies_in_the_step_that_is_named_for_it(values):
    for value, name in zip(values, names(by_scale(pd.Series(values))), strict=True):
        match name.split():
            case ["no", "value"]:
                assert np.isnan(value)
            case ["under", high]:
                assert value < float(high)
            case [low, "and", "over"]:
                assert value >= float(low)
            case [low, _, high]:
                assert float(low) <= value < float(high)


def test_one_stray_date_does_not_put_a_whole_year_in_one_step():
    dates = pd.Series([*pd.date_range("2020-01-01", "2020-12-31", 2000), pd.Timestamp("2050")])
    found = pd.Series(names(by_scale(dates)))
    assert found.value_counts().between(300, 370).all()
    later = found.str.startswith("from ")
    assert (dates[later] >= pd.to_datetime(found[later].str[5:])).all()


def test_a_long_name_loses_whole_phrases_first():
    assert shortened("net loss, profit, discontinued operations", 28) == "net loss, profit"
    assert shortened("net loss, profit, sales", 16) == "net loss, profit"
    assert shortened("discontinued operations", 13) == "discontinued…"

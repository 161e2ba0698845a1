"""The colour of each class in a run, which it keeps on the map and in every chart."""

from typing import TYPE_CHECKING

import pandas as pd

from newsloom.charts.style import ACCENT, CATEGORIES, colours_of, in_order, topic_colour

if TYPE_CHECKING:
    from newsloom.answers.answers import Answers


def topic_colours(answers: "Answers") -> dict[str, str]:
    """By the topic's title."""
    return {title: topic_colour(topic) for topic, title in enumerate(answers.topics.titles)}


def unit_colour(layer: str, unit: int) -> str:
    """Only topics have colours of their own."""
    return topic_colour(unit) if layer == "topics" else ACCENT


def column_colours(column: pd.Series) -> dict[str, str]:
    """By the column's value. The rarest of very many get none.

    Give it the column of all the articles, so that no choice of them changes a colour.
    """
    counts = column.value_counts().sort_index()
    common = counts.sort_values(ascending=False, kind="stable").index[: len(CATEGORIES)]
    return colours_of(in_order(common))

"""The colour of each class in a run, which it keeps on the map and in every chart."""

from typing import TYPE_CHECKING

from newsloom.charts.style import CATEGORIES, colours_of, in_order

if TYPE_CHECKING:
    from newsloom.answers.answers import Answers


def topic_colours(answers: "Answers") -> dict[str, str]:
    """By the topic's title."""
    return colours_of(answers.topics.titles)


def column_colours(answers: "Answers", column: str) -> dict[str, str]:
    """By the column's value, the commonest first. The rarest of very many get none.

    All the articles decide, so no choice of them changes a colour.
    """
    counts = answers.run.articles[column].value_counts().sort_index()
    common = counts.sort_values(ascending=False, kind="stable").index[: len(CATEGORIES)]
    return colours_of(in_order(common))

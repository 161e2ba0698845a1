"""Through the stack: one article up and down the layers, and a replay of the training."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from newsloom.answers.wording import headlines, to_choose_from
from newsloom.charts import layers, plots
from newsloom.lessons.stack import Frame, code_frames, journey, topic_frames
from newsloom.lessons.stepper import UNIT_WORDS
from newsloom.lessons.trained import Trained
from pages.lessons import parts, source
from pages.parts import outputs

_VIEWS = {"article": "One article", "codes": "Replay the codes", "topics": "Replay the topics"}
_CHOICES, _LISTED_TOPICS = 60, 20


def show() -> None:
    bar = parts.bar()
    with bar:
        view = parts.switch("stack_view", "View", _VIEWS)
        trained = source.trained()
    if view == "article":
        rows = np.sort(trained.rows)[:_CHOICES]
        choices = dict(zip(rows.tolist(), to_choose_from(trained.articles.iloc[rows]), strict=True))
        with bar:
            row = parts.article("stack_article", choices)
        _article(trained, row)
    else:
        _replay(trained, view, code_frames(trained) if view == "codes" else topic_frames(trained))


def _article(trained: Trained, row: int) -> None:
    way = journey(trained, row)
    parts.explanation(
        f"A cell is a unit: blue above zero, orange below. The article is squeezed into "
        f"{len(way.up[-1])} numbers, and unfolded again. Of the {len(way.words_out)} words that "
        f"come back most strongly, {way.returned} came from it, and the model inferred the rest."
    )
    picture = partial(layers.stack, way.tuned, way.up, way.down, way.words_in, way.words_out)
    parts.diagram(picture, "layers")


def _replay(trained: Trained, view: str, frames: list[Frame]) -> None:
    stages = {str(index): frame.name for index, frame in enumerate(frames)}
    frame = frames[int(parts.switch(f"stack_{view}", "Stage", stages))]
    parts.explanation(frame.caption, f"{frame.name}.")
    left, right = st.columns([3, 2], gap="medium")
    with left:
        titles = headlines(trained.articles.iloc[trained.rows]).tolist()
        outputs.chart(layers.points(frame.places, frame.topics, titles), "replay")
        st.caption(
            "A point is an article, on the two main axes of its layer. Its colour is its topic."
        )
    with right:
        if view == "codes":
            name = "Neighbours shared with the words, %"
            scores = pd.Series([100 * each.score for each in frames])
            outputs.chart(plots.ranked_bars(list(stages.values()), scores, name), "added")
            st.caption("A narrow layer has less room for this. Only fine-tuning aims at it.")
        else:
            words = [own[:UNIT_WORDS] for own in frame.words[:_LISTED_TOPICS]]
            title = f"The words of {len(words)} of the {len(frame.words)} topics"
            parts.unit_words(
                "Each topic's words" if len(words) == len(frame.words) else title,
                words,
                coloured=True,
            )

"""A list of stories, each with its headline, size, days, sparkline and tone."""

from dataclasses import replace
from html import escape

import pandas as pd
import streamlit as st

from newsloom.answers.selection import Selected
from newsloom.project import Answers, Project
from pages.parts import current, navigation, picks, selection, text


def show(selected: Selected, stories: pd.DataFrame, first: int = 1) -> None:
    """Some rows of `Stories.table`, numbered from `first`."""
    found = selected.answers.stories
    trends = found.sparklines(stories["story"].tolist(), selected.period)
    with st.container(gap=None):
        for place, story in enumerate(stories.to_dict("records")):
            number = story["story"]
            chosen = selection.parameters(replace(selected.selection, story=number))
            with picks.link(f"story-{number}", "Open the story", "stories", **chosen):
                st.html(
                    f'<div class="nl-story-row"><span class="nl-quiet">{first + place}</span><div>'
                    f'<div class="nl-head">{escape(story["name"])}</div>'
                    f'<div class="nl-text">{escape(story["headline"])}</div>'
                    f'<div class="nl-quiet">{escape(found.facts(story))}</div></div>'
                    f'<span class="nl-figures">{picks.sparkline(trends[place].tolist())}<span>'
                    f'{picks.tone(story["tone"])}<span class="nl-quiet">tone</span></span>'
                    "</span></div>"
                )


def offer_retraining(project: Project, answers: Answers) -> None:
    """If many added articles fit no topic, say so. Their stories are found all the same."""
    if answers.run.number != project.ready_runs()[0] or current.training(project):
        return
    if stale := answers.topics.staleness():
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            text.notice(str(stale), "warning")
            if st.button("Train again", type="primary", icon=":material/refresh:"):
                current.train_again(project)
                navigation.go("train")

"""Overview: what happened, and what is new?"""

from html import escape

import pandas as pd
import streamlit as st

from newsloom.answers.briefing import REPORT_HOLDS, Briefing
from newsloom.answers.days import Days
from newsloom.answers.digest import Digest
from newsloom.answers.selection import Selection
from newsloom.answers.wording import SAMPLE_NOTE
from newsloom.project import Answers, Project
from pages.parts import (
    address,
    current,
    navigation,
    outputs,
    picks,
    projects,
    selection,
    story_rows,
    text,
)

_TOUR = {
    "stories": ("Follow the stories", "What happened, when it peaked, and how it unfolded."),
    "entities": ("See who is in it", "Companies, people and countries, and in what tone."),
    "map": ("Browse a map", "Every article is a point, near those like it."),
    "similar": ("Find similar articles", "The ten closest to any article or text, and why."),
}
_ABOUT_STORIES = f"The most newsworthy first. The bars count articles over time. {picks.TONE_SCALE}"
_STORIES, _LISTED, _DRAWN = 6, 5, 3000


def show() -> None:
    project = current.project()
    if project is None:
        _welcome()
        return
    top = st.container(horizontal=True, vertical_alignment="center")
    with top:
        heading = st.container(gap=None)
    with heading:
        text.heading(project.name, "1.9rem")
    if project.invented_note:
        text.quiet(project.invented_note)
    if current.run() is None and len(project.ids):
        with heading:
            text.quiet(Days(project.stored_articles).extent())
        with top:
            projects.download(project)
    answers = current.need_answers()
    with top:
        selection.dates(answers)
    story_rows.offer_retraining(project, answers)
    selection.chips(answers, besides=("search", "topic", "story", "entity", "lasso"))
    since, until = address.day("since"), address.day("until")
    with st.spinner("Reading the news"):
        briefing = answers.briefing(since, until)
        with heading:
            text.quiet(briefing.extent)
        with top:
            _hand_on(project, answers, briefing)
        if not len(briefing.selected):
            text.notice("No article is dated in this period. Choose other dates.")
            return
        _in_short(briefing)
    _news(briefing)
    if briefing.changes:
        _changes(briefing.changes)
    st.subheader("Map", anchor=False)
    outputs.chart(briefing.map(_DRAWN), "overview map")
    with st.container(horizontal=True, vertical_alignment="center"):
        navigation.link("map", "Explore the map", **selection.parameters(briefing.selection))
        outputs.download(
            lambda: project.table(run=answers.run.number, since=since, until=until),
            project.name,
            "A row for every article",
        )
    text.quiet(" ".join(answers.run.summary()))


def _welcome() -> None:
    st.title("See what happened in a pile of articles")
    st.write(
        "Upload news in English, Japanese, Korean or Chinese, and get its stories, who is in them "
        "and in what tone. It takes seconds, needs no labels, and nothing leaves this computer."
    )
    current.offer_start()
    text.quiet(SAMPLE_NOTE)
    st.space()
    columns = st.columns(len(_TOUR), border=True)
    for column, (page, (title, words)) in zip(columns, _TOUR.items(), strict=True):
        with column:
            navigation.link(page, f"**{title}**")
            st.caption(words)
    navigation.link("learn", "Teaching a class? Step through how the models learn")


def _link(key: str, html: str, chosen: Selection, **more: object) -> None:
    """A row that leads to the page on which a selection's articles are best read."""
    page = "stories" if chosen.story else "entities" if chosen.entity else "map"
    with picks.link(key, "See the articles", page, **selection.parameters(chosen), **more):
        st.html(html)


def _in_short(briefing: Briefing) -> None:
    with st.container(gap=None):
        for place, own in enumerate(briefing.sentences):
            line = f'<div class="nl-text nl-lead">{escape(own.text)}</div>'
            _link(f"lead-{place}", line, own.selection, order=own.order)


def _news(briefing: Briefing) -> None:
    left, right = st.columns([2, 1], gap="medium")
    period = selection.parameters(briefing.selection)
    with left:
        st.subheader("Top stories", anchor=False, help=_ABOUT_STORIES)
        if briefing.stories.empty:
            st.caption("No two of these articles tell the same story.")
        else:
            story_rows.show(briefing.selected, briefing.top_stories.head(_STORIES))
            navigation.link("stories", f"All {len(briefing.stories):,} stories", **period)
    with right:
        st.subheader("Who is in it", anchor=False)
        if briefing.entities.empty:
            st.caption("No names were found in these articles.")
        else:
            _named("Name", "entity", briefing.top_entities, briefing.selection)
            navigation.link("entities", "All names", **period)
        _notes(briefing)


def _named(title: str, kind: str, table: pd.DataFrame, period: Selection) -> None:
    with st.container(gap=None):
        last = "tone" if "tone" in table else "usual"
        heads = f'<span class="nl-count">articles</span><span class="nl-tone">{last}</span>'
        st.html(f'<div class="nl-row nl-quiet"><b>{title}</b>{heads}</div>')
        for place, own in enumerate(table.to_dict("records")):
            if kind == "word":
                counts = (f'<span class="nl-count">{own[at]:,}</span>' for at in ("articles", last))
                line = (
                    f'<div class="nl-row"><span>{escape(own["word"])}</span>{"".join(counts)}</div>'
                )
                chosen = period.with_phrase(own["word"])
            else:
                line = picks.line(own["name"], own["articles"], own["tone"])
                chosen = period.with_group(kind, own.get("story", own["name"]))
            _link(f"{title.replace(' ', '-')}-{place}", line, chosen)


def _changes(digest: Digest) -> None:
    st.subheader("What changed", anchor=False)
    text.quiet(digest.summary)
    lists = digest.lists(_LISTED)
    for start in range(0, len(lists), 2):
        for column, own in zip(st.columns(2, gap="medium"), lists[start:], strict=False):
            with column:
                _named(*own, digest.selection)
    if not digest.rising_words.empty:
        text.quiet(digest.comparison)


def _notes(briefing: Briefing) -> None:
    def save() -> None:
        with text.mistakes_shown():
            briefing.notes = st.session_state["notes"]

    st.session_state["notes"] = briefing.notes
    hint = "What you write here is kept with the project, and opens the report."
    st.text_area("Your notes", key="notes", on_change=save, placeholder=hint, height="content")


def _hand_on(project: Project, answers: Answers, briefing: Briefing) -> None:
    run, since, until = answers.run.number, briefing.selection.since, briefing.selection.until
    with st.popover("Report", icon=":material/description:"), st.container(width=340):
        st.write(f"**It holds:** {REPORT_HOLDS}")
        st.caption("It is one HTML file, which opens offline and can be printed.")
        st.download_button(
            "Download the report",
            lambda: project.report_html(run, since, until),
            outputs.file_name(project.name, "html"),
            "text/html",
            on_click="ignore",
        )
    projects.download(project)

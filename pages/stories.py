"""Stories: what were the stories, and how did each unfold?"""

from dataclasses import replace
from functools import partial
from html import escape

import streamlit as st

from newsloom.answers.selection import Selected
from newsloom.project import Answers
from pages.parts import (
    address,
    cards,
    current,
    notices,
    outputs,
    panel,
    picks,
    searching,
    selection,
    story_rows,
    text,
)

_LISTED, _ENTRIES = 40, 15
_OF_A_STORY = (*searching.STALE, "story", "order", "told", "show", "by", "per")


def show() -> None:
    answers = current.need_answers()
    if (story := address.number("story")) is None:
        _ranking(answers)
    else:
        _story(answers, story)


def _ranking(answers: Answers) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title("Stories", anchor=False, width="stretch")
        searching.search_box(answers.finder)
        selection.dates(answers)
    story_rows.offer_retraining(current.need_articles(), answers)
    selection.chips(answers)
    if (selected := selection.selected(answers)) is None:
        return
    with st.spinner("Finding the stories"):
        stories = answers.stories.table(selected.mask)
    if stories.empty:
        text.notice(
            "No two of these articles tell the same story."
            if len(selected)
            else "No article fits all of the selection. Drop a part of it, or change the search."
        )
        return
    kinds = {"events": stories[~stories["routine"]], "routine": stories[stories["routine"]]}
    titles = {kind: f"{kind.title()} ({len(own):,})" for kind, own in kinds.items() if len(own)}
    with st.container(horizontal=True, vertical_alignment="center"):
        kind = address.switch("kind", "Kind", titles, clears=["page"], label_visibility="collapsed")
        alone = len(selected) - stories["articles"].sum()
        text.quiet(
            f"The most newsworthy first. {alone:,} of {len(selected):,} articles stand alone. "
            f"{picks.TONE_SCALE}"
            if kind == "events"
            else "Tables of figures, templates and subjects that recur all the time, by size."
        )
        outputs.download(lambda: stories, "stories")
    page = picks.page("page", len(kinds[kind]), _LISTED)
    story_rows.show(selected, kinds[kind].iloc[page], page.start + 1)
    picks.pager("page", len(kinds[kind]), _LISTED)


def _story(answers: Answers, story: int) -> None:
    back = partial(address.put, **dict.fromkeys(_OF_A_STORY))
    st.button("All stories", icon=":material/arrow_back:", type="tertiary", on_click=back)
    stories = answers.stories
    story = stories.current(story)
    [whole] = stories.table(stories.numbers == story).to_dict("records")
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            text.heading(whole["name"], "1.7rem")
            text.quiet(" · ".join([stories.facts(whole), *["routine"] * whole["routine"]]))
        _edits(answers, story)
    notices.show()
    selection.chips(answers, besides=["story"])
    if (selected := selection.selected(answers, replace(selection.current(), story=story))) is None:
        return
    left, right = st.columns([11, 9], gap="medium")
    with left:
        _chronology(selected, story)
    with right:
        if not panel.opened(selected):
            panel.show(selected, leave_out=["Articles", "Stories"])


def _edits(answers: Answers, story: int) -> None:
    stories = answers.stories
    # A new key closes a popover once its edit is made.
    key = f"{story} {id(stories.numbers)}"
    rename = st.popover("Rename", icon=":material/edit:", key=f"rename {key}")
    with rename, st.form(f"name {key}", border=False, width=360):
        name = st.text_input("Name", stories.names[story], help="Empty it for the found name.")
        renaming = st.form_submit_button("Save the name")
    merge = st.popover("Merge", icon=":material/merge:", key=f"merge {key}")
    with merge, st.form(f"others {key}", border=False, width=460):
        related = stories.related(story)
        others = dict(zip(related.index.tolist(), related, strict=True))
        label = "Stories to bring into this one, the most alike first"
        chosen = st.multiselect(label, others, format_func=others.__getitem__, select_all=False)
        merging = st.form_submit_button("Merge them")
    if stories.can_undo:
        undo = "Undo the latest rename or merge, of any story"
        st.button(":material/undo:", help=undo, on_click=stories.undo, type="tertiary")
    with text.mistakes_shown(), st.spinner("Saving the change"):
        if renaming and stories.rename(story, name):
            notices.done("Renamed, on every page and in every export.")
        if merging and stories.merge(story, chosen):
            notices.done("Merged.")


def _chronology(selected: Selected, story: int) -> None:
    answers = selected.answers
    chronology = answers.stories.chronology(story, selected.mask)
    entries = chronology.entries
    if len(chronology.in_short) < len(entries) > _ENTRIES // 2:
        different = "different " * any(map(len, entries["copies"]))
        views = {"short": "In short", "all": f"All {len(entries):,} {different}reports"}
        if (
            address.switch("told", "Told", views, None, ["page"], label_visibility="collapsed")
            == "short"
        ):
            entries = chronology.in_short
    with st.container(gap=None):
        shown = entries.iloc[picks.page("page", len(entries), _ENTRIES)]
        for row, entry in zip(shown.index.tolist(), shown.to_dict("records"), strict=True):
            article = answers.run.ids[row]
            read, is_open = partial(address.put, article=article), address.get("article") == article
            with picks.row(f"entry-{row}", "Read it", read, is_open):
                if entry["mark"]:
                    words = f' <span class="nl-quiet">{escape(entry["words"])}</span>'
                    st.html(f'<div><b class="nl-mark">{entry["mark"]}</b>{words}</div>')
                folded = cards.with_copies(len(entry["copies"]))
                cards.card(answers, row, length=0, notes=[folded])
    picks.pager("page", len(entries), _ENTRIES)

"""Entities: who is in the news, and in what tone?"""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from newsloom.answers.answers import Answers
from newsloom.answers.entities import GROUPS, among
from newsloom.answers.selection import Selected
from pages.parts import (
    address,
    current,
    outputs,
    panel,
    picks,
    searching,
    selection,
    text,
    watchlist,
)

_LISTED, _HEADLINES, _SPELLINGS = 13, 3, 8
_MERGE_CHOICES = 3000


def show() -> None:
    st.title("Entities")
    answers = current.need_answers()
    title, tab = address.tabs("view", ["In the news", "Watchlist", "Merged and hidden"])
    with tab:
        if title == "In the news":
            _news(answers)
        elif title == "Watchlist":
            watchlist.show(answers)
        else:
            watchlist.corrections(answers.entities.edits)


def _news(answers: Answers) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        typed = address.text_input("name", "Find a name", ["names"], width=150)
        group = address.choose("kind", "Show", GROUPS, clears=["names"], width=170)
        searching.search_box(answers.finder, 230, clears=["names"])
        selection.dates(answers)
    selection.chips(answers, besides=("search", "entity"))
    chosen = selection.current()
    if (around := selection.selected(answers, replace(chosen, entity=None))) is None:
        return
    with st.spinner("Finding the names"):
        table = among(answers.entities.table(around.mask), group, typed)
    layout = st.container(key="answer-first" if chosen.entity else None)
    left, right = layout.columns([2, 3], gap="medium")
    name = answers.entities.name_of(chosen.entity or "") or next(iter(table["name"]), None)
    with left:
        _list(around, table, name)
    with right, st.container(gap="xsmall"):
        if name is not None:
            _entity(answers.select(replace(chosen, entity=name)), name)


def _list(around: Selected, table: pd.DataFrame, name: str | None) -> None:
    if table.empty:
        st.info("No name fits. To follow any word or name, add it to the watchlist.")
        return
    shown = table.iloc[picks.page("names", len(table), _LISTED)]
    trends = around.answers.entities.trends(shown["name"].tolist(), around.mask)
    shown = shown.assign(key=shown["name"])
    if trends[0]:
        shown["trend"] = pd.Series(trends, shown.index)
    picks.groups(
        shown, "entity", lambda own: selection.put(around.selection.with_group("entity", own)), name
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        picks.pager("names", len(table), _LISTED)
        spelled = table.assign(spellings=table["spellings"].str.join("; "))
        outputs.download(lambda: spelled, "entities", f"All {len(table):,}")


def _entity(selected: Selected, name: str) -> None:
    entities = selected.answers.entities
    with st.container(horizontal=True, vertical_alignment="center"):
        text.heading(name)
        _edits(selected, name)
    if others := [own for own in entities.spellings(name) if own.casefold() != name.casefold()]:
        text.quiet("Also written " + " · ".join(others[:_SPELLINGS]))
    if not panel.opened(selected):
        panel.show(selected, first={"Summary": _summary})


def _summary(selected: Selected) -> None:
    if selected.periods():
        panel.over_time(selected, breaks_down=False)
    worst, best = selected.extremes(_HEADLINES)
    for column, title, listed in zip(st.columns(2), ("Worst", "Best"), (worst, best), strict=True):
        with column:
            st.markdown(
                f"**{title} headlines**",
                help="By the tone of the article and of the sentences that name it.",
            )
            panel.headlines(selected, listed, title)
            if listed.empty:
                st.caption("None.")


def _edits(selected: Selected, name: str) -> None:
    entities = selected.answers.entities
    edits = entities.edits
    if name in edits.choices.watchlist:
        st.button("Unwatch", on_click=edits.unwatch, args=[name], type="tertiary")
    else:
        watch = partial(edits.watch, {name: []})
        st.button("Watch", icon=":material/star:", on_click=watch, type="tertiary")

    def hide() -> None:
        edits.hide(name)
        address.put(entity=None)

    st.button("Hide", icon=":material/visibility_off:", on_click=hide, type="tertiary")
    merging = st.popover(
        "Merge", icon=":material/merge:", type="tertiary", key="merging", on_change="rerun"
    )
    if merging.open:

        def merge() -> None:
            edits.merge(st.session_state.pop(f"merge {name}", []), name)
            address.put(entity=name)
            st.session_state["merging"] = False

        with merging, st.form("merge", border=False, width=340):
            names = entities.alike(name, _MERGE_CHOICES)
            st.multiselect(
                "Other names for it", names, key=f"merge {name}", accept_new_options=True
            )
            st.form_submit_button("Merge them into it", on_click=merge)

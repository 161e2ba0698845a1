"""Controls that merge, split, hide and start topics, and take those edits back."""

from functools import partial
from typing import NoReturn

import streamlit as st

from newsloom.answers.answers import Answers
from newsloom.answers.selection import Selected
from pages.parts import address, navigation, notices, text

_STARTING = "Finding the new topic's articles"


def controls(answers: Answers, topic: int) -> None:
    """A button that opens the edits of one topic. The page must call `notices.show`."""
    # Edits renumber the topics. With new keys, a second click cannot land on another topic.
    state = f"{topic} {len(answers.topics.edit.history())}"
    with (
        st.popover("Edit topics", icon=":material/account_tree:", key=f"e {state}"),
        st.container(width=460),
    ):
        change, start, history = st.tabs(["This topic", "New topic", "Undo"])
        with change:
            _change(answers, topic, state)
        with start, text.mistakes_shown():
            _start(answers, state)
        with history, text.mistakes_shown():
            _history(answers, state)


def _change(answers: Answers, topic: int, state: str) -> None:
    topics, titles = answers.topics, answers.topics.titles
    with st.form(f"merge {state}", border=False), text.mistakes_shown():
        others = [each for each in range(len(titles)) if each != topic]
        chosen = st.multiselect("Merge it with", others, format_func=titles.__getitem__)
        if st.form_submit_button("Merge", icon=":material/merge:"):
            with st.spinner("Merging the topics"):
                merged = topics.edit.merge([topic, *chosen])
            _done(answers, merged, f"Merged into topic {topics.titles[merged]}.")
    with text.mistakes_shown(), st.container(horizontal=True):
        if st.button("Split in two", f"split {state}", icon=":material/call_split:"):
            with st.spinner("Splitting the topic"):
                new = topics.edit.split(topic)
            _done(answers, topic, f"Split into {topics.titles[topic]} and {topics.titles[new]}.")
        if st.button("Hide", f"hide {state}", icon=":material/visibility_off:"):
            topics.edit.hide(topic)
            _done(answers, 0, f"Hid {titles[topic]}. Its articles now have no topic.")
    st.caption("Names and edits carry over to later runs, wherever the topic returns.")


def _start(answers: Answers, state: str) -> None:
    with st.form(f"start {state}", border=False):
        words = st.text_input("A few of its words", placeholder="cocoa, coffee")
        name = _name()
        if st.form_submit_button("Start the topic", icon=":material/add:"):
            with st.spinner(_STARTING):
                new = answers.topics.edit.start_from_words(words, name)
            size, title = answers.topics.sizes[new], answers.topics.titles[new]
            _done(answers, new, f"Started topic {title}. Articles in it: {size:,}.")
    st.caption("To start one from a search or a lasso, use **Make a topic** below its articles.")


def _history(answers: Answers, state: str) -> None:
    history = answers.topics.edit.history()
    if history.empty:
        st.caption("The topics are as they were trained.")
    for edit, what, applies in history[::-1].itertuples(index=False):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            text.plain(what if applies else f"{what} (not in this run)")
            if st.button("Undo", f"undo {state} {edit}", icon=":material/undo:", type="tertiary"):
                answers.topics.edit.undo(edit)
                notices.done("Undone.")


def from_selection(selected: Selected) -> None:
    """A button that makes a topic of the selected articles, and opens it on the Units page."""
    answers = selected.answers
    with (
        st.popover("Make a topic", type="tertiary"),
        st.form("topic from selection", border=False, width=340),
        text.mistakes_shown(),
    ):
        st.caption("These articles, and others like them, leave their topics for a new one.")
        name = _name()
        if st.form_submit_button("Start the topic", icon=":material/add:"):
            with st.spinner(_STARTING):
                new = answers.topics.edit.start_from_articles(selected.mask, name)
            navigation.go("units", layer="topics", unit=new, topic=None)


def _done(answers: Answers, topic: int, message: str) -> NoReturn:
    address.put(unit=topic, topic=None, page=None)
    edit = answers.topics.edit
    notices.done(message, partial(edit.undo, len(edit.history()) - 1))


def _name() -> str:
    return st.text_input("Its name", max_chars=60, placeholder="Or let its phrases name it")

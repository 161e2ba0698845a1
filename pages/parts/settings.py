"""The Train button, with the settings folded away beside it. The address holds what was changed."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from newsloom.answers.trainings import ADVANCED, PRESET_TITLES, TOPICS, Option
from newsloom.errors import NewsloomError
from newsloom.project import Job, Project, Settings
from pages.parts import address, text

_AS_RUN = "run"
_PARAMETERS = {TOPICS.name: "topics"} | {
    option.name: f"set_{option.name}" for group in ADVANCED.values() for option in group
}


def form(project: Project, shown: Job | None, bar: DeltaGenerator) -> Settings | None:
    """The settings to train with, when the button has just been clicked.

    They start from those of the run that is `shown`, with today's word lists.
    """
    starts = {name: project.settings(name) for name in PRESET_TITLES}
    titles = dict(PRESET_TITLES)
    with suppress(NewsloomError):  # A damaged run is reported below the form.
        if shown is not None:
            starts[_AS_RUN] = project.settings_of(shown.number)
            titles = {_AS_RUN: f"As run {shown.number}"} | titles

    with bar:
        clicked = st.button("Train", type="primary", icon=":material/play_arrow:", width=110)
        topics = st.container(width=150)
        papers = "The papers' settings are there to compare with. They do worse than the defaults."
        advanced = [name for name in _PARAMETERS.values() if name != "topics"]
        start = starts[
            address.choose("preset", "Settings", titles, clears=advanced, width=180, help=papers)
        ]
        with topics:
            asked = {TOPICS: _ask(TOPICS, start)}
        with st.popover("Advanced", icon=":material/tune:"), st.container(width=620):
            for column, (title, group) in zip(st.columns(3), ADVANCED.items(), strict=True):
                with column:
                    st.markdown(f"**{title}**")
                    asked |= {option: _ask(option, start) for option in group}
    if clicked:
        with text.mistakes_shown():
            return replace(start, **{own.name: own.read(typed) for own, typed in asked.items()})
    return None


def forget_changes() -> None:
    """Once they are a run's own."""
    address.put(preset=None, **dict.fromkeys(_PARAMETERS.values()))


def _ask(option: Option, start: Settings) -> str:
    """Show one setting's control, and return its value as text."""
    name, value = _PARAMETERS[option.name], getattr(start, option.name)
    usual = option.written(value)
    if option.kind == "sizes":  # A slip stays in the box, and is reported when Train is clicked.
        value = address.get(name) or usual
    else:
        with suppress(NewsloomError):
            value = option.read(address.get(name) or usual)

    def change(new: Any) -> str | None:
        return None if option.written(new) == usual else option.written(new)

    bound = address.bound(name, value, change)
    if option.kind == "choice":
        st.selectbox(option.title, option.choices, format_func=option.shown, **bound)
    elif option.kind == "switch":
        st.checkbox(option.title, **bound)
    elif option.kind == "sizes":
        st.text_input(option.title, **bound)
    elif option.kind == "rate":
        st.number_input(option.title, step=0.001, format="%.4f", **bound)
    else:
        empty: Any = None if option.kind == "optional" else "min"
        limits = (option.least, option.most)
        st.number_input(option.title, *limits, empty, placeholder="Automatic", **bound)
    return option.written(value)

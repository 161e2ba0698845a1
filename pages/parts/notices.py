"""Saying what a click has just changed, with a way to take it back."""

from collections.abc import Callable
from typing import NoReturn

import streamlit as st

from pages.parts import address, text

_KEY = "just done"


def _place() -> tuple[str | None, ...]:
    return address.get("project"), address.get("tab")


def done(message: str, undo: Callable[[], object] | None = None) -> NoReturn:
    """Draw the page again, with the message at its top until the user moves on."""
    st.session_state[_KEY] = (_place(), message, undo)
    st.rerun()


def show() -> None:
    place, message, undo = st.session_state.get(_KEY, (None, "", None))
    if place != _place():
        st.session_state.pop(_KEY, None)
        st.empty()  # It holds the notice's place, so that what follows is not drawn anew.
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        text.notice(message, "success")
        clicked = undo and st.button("Undo", icon=":material/undo:")
    if clicked:
        del st.session_state[_KEY]
        with text.mistakes_shown(), st.spinner("Undoing it"):
            undo()
            done("Undone.")

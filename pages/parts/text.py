"""Showing users' text literally. Most Streamlit elements would read it as Markdown."""

from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from typing import Literal

import streamlit as st

from newsloom.errors import NewsloomError

_TINTS = {"info": "#5b6ee1", "success": "#2a9d62", "warning": "#e0a52f", "error": "#e5484d"}


def plain(text: str) -> None:
    st.html(f'<div class="nl-text">{escape(text)}</div>')


def quiet(text: str) -> None:
    """In place of `st.caption`."""
    st.html(f'<div class="nl-text nl-quiet">{escape(text)}</div>')


def heading(text: str, size: str = "1.4rem") -> None:
    st.html(f'<div class="nl-head" role="heading" style="font-size: {size}">{escape(text)}</div>')


def notice(text: str, kind: Literal["info", "success", "warning", "error"] = "info") -> None:
    """In place of `st.info`, `st.error` and the like."""
    role = "alert" if kind == "error" else "status"
    style = f"--c: {_TINTS[kind]}"
    st.html(f'<div class="nl-text nl-notice" role="{role}" style="{style}">{escape(text)}</div>')


def show_mistake(error: Exception) -> bool:
    """Show an error if it is one that the user can mend, and say whether it was."""
    if isinstance(error, NewsloomError):
        notice(str(error), "error")
    return isinstance(error, NewsloomError)


@contextmanager
def mistakes_shown() -> Iterator[None]:
    """Show a mistake where it happens, and carry on with the page below the block."""
    try:
        yield
    except NewsloomError as error:
        show_mistake(error)

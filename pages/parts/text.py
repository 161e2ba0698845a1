"""Showing users' text literally. Most Streamlit elements would read it as Markdown."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from itertools import pairwise
from typing import Literal

import pandas as pd
import streamlit as st

from newsloom.errors import NewsloomError

_TINTS = {"info": "#5b6ee1", "success": "#2a9d62", "warning": "#e0a52f", "error": "#e5484d"}
# Wires and mail break their lines before this many characters.
_WRAPPED = 100


def unwrapped(text: str) -> str:
    """A text without the line breaks that only kept it narrow. Paragraphs and lists keep theirs."""
    lines = text.split("\n")
    width = max(map(len, lines))
    if not _WRAPPED // 3 < width < _WRAPPED:
        return text
    pieces = lines[:1]
    for above, line in pairwise(lines):
        goes_on = len(above) > width / 2 and re.match(r"(?!\s|[-*•>] |\d+[.)] ).", line)
        spaced = " " * (" " in above)  # Japanese and Chinese lines break in mid-word.
        pieces += [spaced if goes_on else "\n", line]
    return "".join(pieces)


def plain(text: str) -> None:
    st.html(f'<div class="nl-text">{escape(text)}</div>')


def quiet(text: str) -> None:
    """In place of `st.caption`."""
    st.html(f'<div class="nl-text nl-quiet">{escape(text)}</div>')


def table(frame: pd.DataFrame) -> None:
    """For cells of prose, which wrap here. Streamlit's grid would cut them off."""
    formats = dict.fromkeys(frame.select_dtypes("integer"), "{:,}".format)
    with pd.option_context("display.max_colwidth", None):
        cells = frame.to_html(index=False, border=0, justify="left", formatters=formats)
    st.html(f'<div class="nl-long nl-table">{cells}</div>')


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

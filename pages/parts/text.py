"""Showing users' text literally. Most Streamlit elements would read it as Markdown."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from itertools import pairwise
from typing import Any, Literal

import pandas as pd
import streamlit as st

from newsloom.errors import NewsloomError

_TINTS = {"info": "#5b6ee1", "success": "#2a9d62", "warning": "#e0a52f", "error": "#e5484d"}
# Wires and mail break their lines before this many characters.
_WRAPPED = 100
_BRIEF_CELL, _LONG_CELL = 16, 200  # characters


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


def opening(text: str, length: int) -> str:
    """The start of a text on one line, cut between words if it has spaces."""
    cut = re.sub(r"\s\S{0,15}$", "", text[: length + 1]) + "…" if len(text) > length else text
    return " ".join(cut.split())


def plain(text: str) -> None:
    st.html(f'<div class="nl-text">{escape(text)}</div>')


def quiet(text: str) -> None:
    """In place of `st.caption`."""
    st.html(f'<div class="nl-text nl-quiet">{escape(text)}</div>')


def table(frame: pd.DataFrame) -> None:
    """For cells of prose, which wrap here. Streamlit's grid would cut them off."""
    names = [escape(str(name)) for name in frame.columns]
    head = "".join(f"<th>{name}</th>" for name in names)
    rows = ["".join(map(_cell, names, row)) for row in frame.itertuples(index=False)]
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    cells = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    st.html(f'<div class="nl-long nl-table" tabindex="0">{cells}</div>')


def _cell(column: str, value: Any) -> str:
    """A long one shows its start, and opens on a click."""
    form = "%Y-%m-%d" if isinstance(value, pd.Timestamp) else "," * isinstance(value, int)
    text = "" if pd.isna(value) else format(value, form)
    shown = escape(unwrapped(text))
    if len(text) > _LONG_CELL:
        start = f"<span>{escape(opening(text, _LONG_CELL - 40))} </span>"
        shown = f"<details><summary>{start}</summary><div>{shown}</div></details>"
    kind = "nl-brief" if len(text) <= _BRIEF_CELL else "nl-prose"
    return f'<td class="{kind}" data-column="{column}">{shown}</td>'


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

"""Rows that can be clicked, and whose text stays literal: a see-through button lies over each."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from html import escape
from math import isnan
from typing import Any

import pandas as pd
import streamlit as st

from newsloom.charts.style import POLARITY
from pages.parts import address, navigation

_FAINT_TONE = 0.05  # Closer to zero than this, a mean tone is given no colour.
TONE_SCALE = "Tone runs from −1, for bad news, to +1."


@contextmanager
def row(key: str, does: str, on_click: Callable[[], None], chosen: bool = False) -> Iterator[None]:
    """`does` is what a screen reader says of the row. It is Markdown."""
    with st.container(key=f"pick{'ed' * chosen}-{key}", gap=None):
        yield
        st.button(does, key=f"over {key}", on_click=on_click)


@contextmanager
def link(key: str, does: str, page: str, **parameters: object) -> Iterator[None]:
    """A row that leads to a page, as `navigation.link` does."""
    with st.container(key=f"pick-{key}", gap=None):
        yield
        navigation.link(page, does, **parameters)


def signed(value: float) -> str:
    """With a true minus, which is as wide as the plus."""
    return f"{round(value, 2) + 0:+.2f}".replace("-", "−")


def tone(value: float) -> str:
    """A tone as HTML."""
    if isnan(value):
        return '<span class="nl-tone nl-quiet" title="No tone was read">–</span>'
    side = POLARITY["positive" if value > 0 else "negative"]
    colour = side if abs(value) >= _FAINT_TONE else "inherit"
    return f'<span class="nl-tone" style="color: {colour}">{signed(value)}</span>'


def sparkline(counts: Sequence[int]) -> str:
    """Small bars as HTML."""
    tallest = max([*counts, 1])
    bars = "".join(f'<i style="height: {count / tallest:.0%}"></i>' for count in counts)
    return f'<span class="nl-spark">{bars}</span>' if counts else ""


def line(
    name: str, articles: int, value: float, trend: Sequence[int] = (), colour: str = ""
) -> str:
    """A name, its count and its tone as HTML."""
    figures = f'{sparkline(trend)}<span class="nl-count">{articles:,}</span>{tone(value)}'
    dot = f'<i class="nl-key" style="background: {colour}"></i>' * bool(colour)
    name = escape(name)
    return f'<div class="nl-row"><span>{dot}{name}</span>{figures}</div>'


def heads(trend: bool = False) -> None:
    """The titles over some of `line`."""
    gap = '<span class="nl-trend">over time</span>' * trend
    titles = '<span class="nl-count">articles</span><span class="nl-tone">tone</span>'
    st.html(f'<div class="nl-row nl-quiet"><span></span>{gap}{titles}</div>')


def groups(
    table: pd.DataFrame, key: str, pick: Callable[[Any], None], chosen: str | None = None
) -> None:
    """Each group's `name`, `articles`, `tone` and any `trend` and `colour`.

    A click hands `pick` the group's `key`.
    """
    with st.container(gap=None):
        heads("trend" in table)
        for place, own in enumerate(table.to_dict("records")):
            name = str(own["name"])
            with row(f"{key}-{place}", "Choose", partial(pick, own["key"]), name == chosen):
                star = "★ " * own.get("watched", False)
                st.html(
                    line(
                        star + name,
                        own["articles"],
                        own["tone"],
                        own.get("trend", ()),
                        own.get("colour", ""),
                    )
                )


def page(name: str, total: int, size: int) -> slice:
    """The rows of the page that the address names."""
    number = min(max(address.number(name) or 1, 1), max(-(-total // size), 1))
    return slice((number - 1) * size, number * size)


def pager(name: str, total: int, size: int) -> None:
    if total > size:
        shown = page(name, total, size).start // size + 1
        key = f"{name} {shown}"  # This control complains if its value is set through its key.
        st.pagination(
            -(-total // size),
            default=shown,
            max_visible_pages=5,
            key=key,
            on_change=lambda: address.put(**{name: st.session_state[key]}),
        )

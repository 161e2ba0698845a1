"""The one panel that shows any selection: its articles, then time, stories, entities and words."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from html import escape

import pandas as pd
import streamlit as st

from newsloom.answers.selection import ORDERS, Selected
from newsloom.charts.style import FAINT
from newsloom.charts.timeline import brushed_days
from pages.parts import address, cards, outputs, picks, selection, topic_edits

_LISTED, _GROUPS = 8, 10
Part = Callable[[Selected], None]


def show(
    selected: Selected,
    leave_out: Sequence[str] = (),
    first: Mapping[str, Part] | None = None,
) -> None:
    """A row of tabs. The page must show the address's `article`.

    `leave_out` names tabs, and `first` adds a page's own before the others.
    """
    _heading(selected)
    if not len(selected):
        st.caption("No article fits all of the selection. Drop a part of it, or change the search.")
        return
    dated = selected.answers.finder.dated
    parts: dict[str, Part] = {
        **(first or {}),
        "Articles": articles,
        **({"Time": over_time} if dated else {}),
        "Stories": partial(_breakdown, by="story"),
        "Who": partial(_breakdown, by="entity"),
        "Words": _words,
        **({} if dated else {"Groups": over_time}),
    }
    title, tab = address.tabs("show", [title for title in parts if title not in leave_out])
    with tab:
        parts[title](selected)


def _heading(selected: Selected) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        note = escape(f"{picks.TONE_SCALE} {selected.answers.tone.note()}")
        count = f"{len(selected):,} article{'s' * (len(selected) != 1)}"
        tone = f'<span class="nl-quiet" title="{note}">tone</span>{picks.tone(selected.tone)}' * (
            len(selected) > 0
        )
        st.html(f'<div class="nl-facts nl-total"><b role="status">{count}</b>{tone}</div>')
        if len(selected):
            outputs.download(selected.table, "selection")


def opened(selected: Selected) -> bool:
    """Show the address's article in full, if there is one."""
    if (row := cards.open_row(selected.answers)) is None:
        return False
    with cards.reading(row, border=True):
        cards.card(selected.answers, row, length=None)
        cards.links(selected.answers, row)
    return True


def articles(selected: Selected) -> None:
    orders = dict([*ORDERS.items()][0 if selected.periods() else 2 :])
    order = address.choose("order", "Order", orders, clears=["page"], label_visibility="collapsed")
    listed = selected.listed(order)
    headlines(selected, listed.iloc[picks.page("page", len(listed), _LISTED)], "article")
    picks.pager("page", len(listed), _LISTED)
    if selected.selection:
        topic_edits.from_selection(selected)


def headlines(selected: Selected, listed: pd.Series, key: str) -> None:
    """Some of `Selected.listed`. A click puts that article in the address."""
    answers, shown = selected.answers, address.get("article")
    with st.container(gap=None):
        for row, size in zip(listed.index.tolist(), listed.tolist(), strict=True):
            article = answers.run.ids[row]
            read = partial(address.put, article=article)
            with picks.row(f"{key}-{row}", "Read it", read, article == shown):
                copies = cards.with_copies(size - 1)
                headline, excerpt = map(_highlighted, selected.marked(row))
                cards.card(answers, row, length=0, notes=[copies], headline=headline)
                if excerpt:
                    st.html(f'<div class="nl-text nl-excerpt">{excerpt}</div>')


def _highlighted(pieces: list[str]) -> str:
    return "".join(
        f'<mark class="nl-shared">{escape(own)}</mark>' if at % 2 else escape(own)
        for at, own in enumerate(pieces)
    )


def over_time(selected: Selected, breaks_down: bool = True) -> None:
    """Volume and tone, with a brush that narrows the selection, and a breakdown."""
    periods, by = selected.periods(), ""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        quiet = {"label_visibility": "collapsed"}
        period = selected.usual_period if periods else ""
        if len(periods) > 1:
            choices = {own: own.title() for own in periods}
            period = address.switch("per", "Period", choices, period, (), **quiet)
        if breaks_down:
            ways = {name: f"By {title}" for name, title in selected.groupings().items()}
            ways = {"": "All together"} | ways if periods else ways
            by = address.choose("by", "Break down", ways, None, (), **quiet)
    if periods:
        _chart(selected, period, by or None)
        faint = " A faint tone rests on few articles." * (not by)
        st.caption(f"Drag across the chart to keep only that period.{faint}")
    else:
        st.caption("These articles have no dates, so there is no chart over time.")
    if by:
        _breakdown(selected, by, "by", selected.colours(by) if periods else None)


def _chart(selected: Selected, period: str, by: str | None) -> None:
    key = f"time {hash(selected.selection)}"

    def brush() -> None:
        for box in st.session_state[key].selection.box:
            since, until = brushed_days(selected.timeline(period), box["x"])
            selection.put(replace(selection.current(), since=since, until=until))

    st.plotly_chart(
        selected.figure(period, by, legend=False),
        key=key,
        on_select=brush,
        selection_mode="box",
        config={"displayModeBar": False},
    )


def _breakdown(
    selected: Selected, by: str, key: str = "tab", colours: Mapping[object, str] | None = None
) -> None:
    with st.spinner("Counting the articles of each"):
        table = selected.breakdown(by)
    if table.empty:
        st.caption("None in these articles.")
        return
    shown = table.head(_GROUPS)
    if colours is not None:  # The rows are the chart's legend.
        shown = shown.assign(colour=[colours.get(own, FAINT) for own in shown["key"]])
    picks.groups(shown, key, lambda own: selection.put(selection.current().with_group(by, own)))
    label = f"Download all {len(table):,}"
    outputs.download(lambda: table.drop(columns="key"), f"breakdown {key}", label)


def _words(selected: Selected) -> None:
    with st.spinner("Finding the words that set them apart"):
        words = selected.words()
    if words.empty:
        st.caption("No word sets these articles apart. Select fewer.")
        return
    with st.container(gap=None):
        heads = '<span class="nl-count">here</span><span class="nl-count">overall</span>'
        st.html(f'<div class="nl-row nl-quiet"><span>Articles with the word</span>{heads}</div>')
        for place, (word, here, overall) in enumerate(words.itertuples(index=False)):
            narrow = partial(selection.put, selection.current().with_phrase(word))
            with picks.row(f"word-{place}", "Add it to the search", narrow):
                st.html(
                    f'<div class="nl-row"><span>{escape(word)}</span>'
                    f'<span class="nl-count">{here:.0%}</span>'
                    f'<span class="nl-count nl-quiet">{overall:.1%}</span></div>'
                )

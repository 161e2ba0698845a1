"""The selection that the address holds, and the controls that change it on any page."""

from collections.abc import Sequence
from functools import partial
from html import escape

import streamlit as st

from newsloom.answers.answers import Answers
from newsloom.answers.selection import Selected, Selection, described
from pages.parts import address, picks, text
from pages.parts.searching import STALE

_PARAMETERS = {"search": "q"}


def current() -> Selection:
    return Selection(
        search=(address.get("q") or "").strip(),
        since=address.day("since"),
        until=address.day("until"),
        topic=address.number("topic"),
        story=address.number("story"),
        entity=address.get("entity"),
        lasso=tuple(address.many("lasso")) or None,
    )


def parameters(chosen: Selection) -> dict[str, object]:
    """A selection as the address holds it, for a link."""
    return {_PARAMETERS.get(name, name): value for name, value in vars(chosen).items()}


def put(chosen: Selection) -> None:
    address.put(**dict.fromkeys(STALE) | parameters(chosen))


def selected(answers: Answers, chosen: Selection | None = None) -> Selected | None:
    """The articles of a selection, by default the address's. If it is faulty, says why instead."""
    with text.mistakes_shown(), st.spinner("Selecting the articles"):
        return answers.select(current() if chosen is None else chosen)
    return None


def dates(answers: Answers) -> None:
    """A button that opens the two ends of the period, for a row of controls."""
    if answers.finder.dated:
        with st.popover("Dates", icon=":material/date_range:"):
            period()


def period(stale: Sequence[str] = STALE) -> None:
    """The two ends of the period. `stale` are the parameters that go when it changes."""
    address.date_input("since", "From", stale)
    address.date_input("until", "To", stale)


def chips(
    answers: Answers | None, besides: Sequence[str] = ("search",), stale: Sequence[str] = STALE
) -> None:
    """Each part of the selection, with a cross that drops it. `besides` are shown elsewhere."""
    parts = {
        name: own for name, own in described(answers, current()).items() if name not in besides
    }
    if not parts:
        return
    with st.container(horizontal=True, gap="xsmall", key="chips"):
        for name, words in parts.items():
            drop = partial(address.put, **dict.fromkeys((*stale, _PARAMETERS.get(name, name))))
            with picks.row(f"chip-{name}", f"Drop the {name}", drop):
                shown = escape(words if len(words) <= 60 else words[:59] + "…")
                st.html(f'<span class="nl-part">{shown} <b>×</b></span>')

"""Map: what is in here, and where is the good and the bad news?"""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from newsloom.answers.selection import Selected
from newsloom.arrays import Bools
from newsloom.charts.colouring import Colouring
from newsloom.project import Answers
from pages.parts import address, cards, current, live_map, panel, picks, searching, selection, text

_ABOUT = (
    "Each point is an article, near those most like it. **Click** one to read it. **Drag** to "
    "move, and **scroll** to zoom from topics to stories to headlines. To **lasso**, drag with "
    "Shift down, or press, pause and drag. Distances between far-apart islands mean little."
)


def show() -> None:
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    bar.title("Map", width="content", anchor=False, help=_ABOUT)
    answers = current.need_answers()
    with bar:
        colouring = _colouring(answers)
        searching.search_box(answers.finder, 220)
        guided = answers.map.can_be_guided and address.toggle(
            "guided",
            "Split by guess",
            help="Draws the map once for each polarity or label, side by side, by the guesses.",
        )
    left, right = st.columns([2.1, 1], gap="medium")
    showing = colouring.showing(address.many("hide"))
    with right.container(key="beside", gap="xsmall"):
        for caveat in answers.map.caveats(guided):
            text.notice(caveat, "warning")
        selection.chips(answers)
        # The slider applies the dates, so that playing asks nothing of the server.
        undated = selection.selected(answers, replace(selection.current(), since=None, until=None))
        row = cards.open_row(answers)
        ring = [] if row is None else _article(answers, row)
        with left:
            chosen = np.ones(len(answers.run), bool) if undated is None else undated.mask
            act = partial(_act, answers, guided, showing)
            live_map.show(answers.map, guided, colouring, chosen, ring, act)
        if row is None and undated is not None:
            panel.show(_showing(answers, showing))


def _colouring(answers: Answers) -> Colouring:
    choices = answers.map.choices() | {"unit": "A unit"}
    by = address.choose("colour", "Colour by", choices, clears=["hide"], width=150)
    if by != "unit":
        return answers.map.colouring(by)
    layer = address.choose("layer", "Layer", answers.units.titles, None, ["hide"], width=110)
    units = dict(enumerate(answers.units.layer(layer).titles()))
    unit = address.choose("unit", "Unit", units, clears=["hide"], width=180)
    return answers.map.unit_colouring(layer, unit)


def _showing(answers: Answers, showing: Bools) -> Selected:
    """The address's selection, less the classes that the legend hides."""
    selected = answers.select(selection.current())
    if showing.all():
        return selected
    left = answers.run.ids[selected.mask & showing]
    return answers.select(replace(selected.selection, lasso=tuple(left)))


def _act(answers: Answers, guided: bool, showing: Bools, action: dict[str, Any]) -> None:
    """Put what was done on the map in the address."""
    match action:
        case {"open": row}:
            address.put(article=answers.run.ids[row])
        case {"hide": names}:
            address.put(hide=names, page=None)
        case {"period": [since, until]}:
            address.put(since=since, until=until, page=None)
        case {"lasso": outline}:
            rest = replace(selection.current(), lasso=None)
            inside = answers.map.within(np.array(outline), guided)
            if len(taken := answers.run.ids[inside & showing & answers.select(rest).mask]):
                selection.put(replace(rest, lasso=tuple(taken)))
            else:
                st.toast("That lasso held none of the articles that you are looking at.")


def _article(answers: Answers, row: int) -> list[int]:
    """Show an article and its neighbours, and return the rows of those that are on the map."""
    with cards.reading(row):
        cards.card(answers, row, length=None)
        if not answers.run.known[row]:
            return []
        cards.links(answers, row, ("stories", "similar", "units", "polarity"))
        near = answers.similar.find(answers.similar.of_articles(np.array([row]))).index.tolist()
        text.heading("Its neighbours", "1.05rem")
        with st.container(gap=None):
            for other in near:
                read = partial(address.put, article=answers.run.ids[other])
                with picks.row(f"near-{other}", "Read it", read):
                    cards.card(answers, other, length=0)
    return [row, *near]

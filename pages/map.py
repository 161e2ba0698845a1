"""Map: what is in here, and where is the good and the bad news?"""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from newsloom.answers import filters, tables
from newsloom.arrays import Bools, Floats, Ints
from newsloom.charts import plots
from newsloom.charts.colouring import Colouring
from newsloom.project import Answers
from pages.parts import address, cards, current, live_map, outputs, searching, text

_LISTED = 8


def show() -> None:
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    bar.title("Map", width="content", anchor=False)
    answers = current.need_answers()
    with bar:
        colouring = _colouring(answers)
        search = searching.search_box(answers.finder, 220)
        guided = answers.guessing.guesses() is not None and address.toggle(
            "guided",
            "Guided by labels",
            help="Draws the map once for each label, side by side, by the guesses.",
        )
    articles, lasso = answers.run.articles, address.many("lasso")
    found = answers.finder.matching(search)
    chosen = found & answers.run.ids.isin(lasso) if lasso else found
    period = filters.within(articles, address.day("since"), address.day("until"))
    showing = colouring.showing(address.many("hide")) & period
    row, ring = cards.open_row(answers), []
    if row is not None:
        near = answers.similar.find(answers.similar.of_articles(np.array([row])))
        ring = [row, *near.index] * bool(answers.run.known[row])

    left, right = st.columns([2.3, 1], gap="medium")
    with left:
        act = partial(_act, answers, guided, found & showing)
        live_map.show(answers.map, guided, colouring, chosen, ring, act)
    with right, st.container(key="beside"):
        for caveat in answers.map.caveats(guided):
            text.notice(caveat, "warning")
        if row is None:
            _group(answers, np.flatnonzero(chosen & showing), bool(lasso))
            return
        with st.container(key=f"article-{row}"):
            close = partial(address.put, article=None)
            st.button("Close", icon=":material/close:", type="tertiary", on_click=close)
            cards.card(answers, row, length=None)
            cards.links(answers, row, ("similar", "units"))
            st.markdown("**Its neighbours**")
            _listing(answers, near.index.to_numpy(), near["score"].to_numpy())


def _colouring(answers: Answers) -> Colouring:
    choices = answers.map.choices() | {"unit": "A unit"}
    by = address.choose("colour", "Colour by", choices, clears=["hide"], width=170)
    if by != "unit":
        return answers.map.colouring(by)
    layer = address.choose("layer", "Layer", answers.units.titles, None, ["hide"], width=110)
    units = dict(enumerate(answers.units.layer(layer).titles()))
    unit = address.choose("unit", "Unit", units, clears=["hide"], width=200)
    return answers.map.unit_colouring(layer, unit)


def _act(answers: Answers, guided: bool, showing: Bools, action: dict[str, Any]) -> None:
    """Put what was done on the map in the address. A lasso takes only what is `showing`."""
    match action:
        case {"open": row}:
            address.put(article=answers.run.ids[row])
        case {"hide": names}:
            address.put(hide=names)
        case {"period": [since, until]}:
            address.put(since=since, until=until)
        case {"lasso": outline}:
            inside = answers.map.within(np.array(outline), guided) & showing
            if inside.any():
                address.put(lasso=answers.run.ids[inside].tolist(), article=None, page=None)
            else:
                st.toast("No coloured point lies inside that lasso.")


def _listing(answers: Answers, rows: Ints, scores: Floats | None = None) -> None:
    for place, row in enumerate(rows):
        with st.container(horizontal=True, wrap=False):
            cards.card(
                answers, row, length=0, score="" if scores is None else f"{scores[place]:.2f}"
            )
            st.button(
                ":material/arrow_forward:",
                key=f"open {row}",
                type="tertiary",
                help="Open",
                on_click=partial(address.put, article=answers.run.ids[row]),
            )


def _group(answers: Answers, rows: Ints, lassoed: bool) -> None:
    st.subheader(f"{len(rows):,} articles", anchor=False)
    with st.container(horizontal=True):
        if lassoed:
            st.button(
                "Clear",
                icon=":material/close:",
                type="tertiary",
                on_click=partial(address.put, lasso=None),
            )
        if not len(rows):
            return
        outputs.download(lambda: tables.article_table(answers, rows, codes=False), "selection")
    st.markdown("**Distinctive words**", help="The share of articles that hold each word.")
    outputs.chart(
        plots.word_bars(tables.marking_words(answers.run, rows, 10), "Here", "Corpus", True),
        "marks",
    )
    st.markdown("**Articles**")
    pages = -(-len(rows) // _LISTED)
    page = st.number_input(f"Page, of {pages:,}", 1, pages, width=150) if pages > 1 else 1
    _listing(answers, rows[(page - 1) * _LISTED : page * _LISTED])

"""The left side of Similar: the articles or the text to start from."""

import numpy as np
import streamlit as st

from newsloom.answers.similar.query import Query
from newsloom.arrays import Bools
from newsloom.project import Answers
from pages.parts import address, cards, picks, searching, text

# What belongs to one query, and goes when another takes its place.
_OF_A_QUERY = ("with", "part", "anyway")
_OFFERED = 50


def start() -> bool:
    """Ask what to start from, and say whether it is a pasted text."""
    starts = {"article": "An article", "text": "Pasted text"}
    chosen = address.switch(
        "start", "Start from", starts, None, _OF_A_QUERY, label_visibility="collapsed"
    )
    return chosen == "text"


def articles(answers: Answers, among: Bools) -> Query:
    """`among` are the articles to offer. The address may name any other."""
    row, ids = _chosen(answers, among), answers.run.ids
    others = [own for own in address.many("with") if own in ids and own != ids[row]]
    rows = answers.run.store.rows_of(others)
    for other, own in zip(others, rows, strict=True):
        with st.container(horizontal=True, wrap=False, border=True):
            cards.card(answers, own, length=0, notes=["Also in the query"])
            st.button(
                ":material/close:",
                key=f"drop {own}",
                type="tertiary",
                help="Take out of the query",
                on_click=address.put,
                kwargs={"with": [each for each in others if each != other]},
            )
    with st.container(border=True, key="query"):
        cards.card(answers, row, length=None)
        cards.links(answers, row, ("map", "units", "polarity"))
    query = answers.similar.of_articles(np.array([row, *rows]))
    if copies := answers.similar.copies(query):
        st.caption(f"Copies, left out of the results: {copies:,}.")
    return query


def add(article: str) -> None:
    address.put(**{"with": list(dict.fromkeys([*address.many("with"), article]))})


def _chosen(answers: Answers, among: Bools) -> int:
    """The row of the open article, or else of the search's first, or else of a leading one."""
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        search = searching.search_box(answers.finder, 230, _OF_A_QUERY)
    row = cards.open_row(answers)
    with text.mistakes_shown():
        if search:
            row = _offer(answers, search, among, row)
    row = answers.similar.choices.first(among) if row is None else row
    address.put(article=answers.run.ids[row])
    return row


def _offer(answers: Answers, search: str, among: Bools, row: int | None) -> int | None:
    """Let the user choose among all the articles found, a page of them at a time."""
    if not len(found := answers.similar.choices.found(search, among)):
        st.warning(f"No {'' if among.all() else 'selected '}article matches that search.")
        return row
    part = picks.page("page", len(found), _OFFERED)
    titles = answers.similar.choices.headlines(found[part])
    row = int(found[part][0]) if row is None else row
    shown = answers.run.ids[row] if answers.run.ids[row] in titles else None
    span = f"{part.start + 1:,} to {part.start + len(titles):,} of " * (len(found) > _OFFERED)
    key = f"found {hash(tuple(titles))}"
    st.selectbox(
        f"{span}{len(found):,} found",
        titles,
        format_func=titles.__getitem__,
        placeholder="Choose one",
        **address.bound("article", shown, clears=_OF_A_QUERY, key=key),
    )
    picks.pager("page", len(found), _OFFERED)
    return row


def pasted(answers: Answers) -> Query | None:
    typed = address.text_area(
        "text", "Text", _OF_A_QUERY, height=200, placeholder="A headline, or a whole article"
    )
    st.button("Find similar articles", type="primary")  # Leaving the box is what sends the text.
    if not typed:
        return None
    query = answers.similar.of_text(typed)
    if query.unknown_words:
        text.quiet("Words that the models do not know: " + ", ".join(query.unknown_words[:25]))
    if topic := answers.similar.topic_of(query):
        text.quiet(f"Topic {topic}")
    if query.placed:
        st.html(cards.text_chip(answers, typed))
    return query

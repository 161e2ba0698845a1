"""Similar: which articles are most like this one, and why?"""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from newsloom.answers.similar.finding import FIRST_LIST, ORDERS
from newsloom.answers.similar.query import Query
from newsloom.arrays import Bools
from newsloom.project import Answers
from pages.parts import address, cards, current, navigation, outputs, picks, selection
from pages.parts import query as asking

_COUNTS = {count: f"The best {count:,}" for count in (FIRST_LIST, 25, 50, 100, 250)}
_PAGE = 50
_MEANING_HELP = (
    "**Kind of news** compares the RBMs' codes. **Company or story** counts rare shared words, by "
    "TF-IDF. **Polarity** blends the tone into the code."
)
_LEGEND = (
    '<div class="nl-quiet"><b>Close</b>, <b>fair</b> and <b>loose</b> go by the telling words in '
    'common. <mark class="nl-shared">Shared</mark> · <mark class="nl-differs">not in the query'
    "</mark></div>"
)


def show() -> None:
    bar = st.container(horizontal=True, vertical_alignment="center")
    bar.title("Similar", width="content")
    answers = current.need_answers()
    # The search finds an article to start from, and limits the list only on request.
    chosen = selection.current()
    with bar:
        pasting = asking.start()
        selection.chips(answers, ["search"] * (address.get("searched") != "1"), stale=["part"])
    if (selected := selection.selected(answers, replace(chosen, search=""))) is None:
        return
    left, right = st.columns([1, 1.8], gap="medium")
    with left:
        query = asking.pasted(answers) if pasting else asking.articles(answers, selected.mask)
    with right:
        if query is None:
            st.info("Paste a headline or an article to see which of yours are most like it.")
            return
        with st.container(horizontal=True, vertical_alignment="bottom", key="listing"):
            meanings = answers.similar.meanings()
            meaning = address.choose(
                "meaning", "Similar means", meanings, width=200, help=_MEANING_HELP
            )
            count = address.choose("count", "Show", _COUNTS, clears=["part"], width=130)
            dated = answers.finder.dated
            order = address.choose("order", "Order", ORDERS, width=130) if dated else "best"
            with st.popover("Options", icon=":material/filter_list:"):
                among = selected.mask & _filters(answers, chosen.search)
                fold = address.toggle("fold", "Fold stories from one template together", True)
                compare = meaning != "story" and address.toggle("beside", "Show TF-IDF's beside")
        if not among.all():
            st.caption(f"Looking among {among.sum():,} of the {len(among):,} articles.")
        asked = (count, among, fold, order, address.get("anyway") == "1")
        found = answers.similar.matches(query, meaning, *asked)
        if found.refusal:
            st.warning(found.refusal)
            if query.weights.nnz:
                address.toggle("anyway", "Show the nearest all the same")
        if found.remark:
            st.info(found.remark)
        if found.table.empty:
            return
        if found.meaning == "polarity":
            st.caption("**Guided by tone**: these matches follow the guesses, which can be wrong.")
        if compare:
            _compare(answers, found.table, answers.similar.matches(query, "story", *asked).table)
        else:
            _results(answers, query, found.table, found.meaning)
        with st.container(horizontal=True, vertical_alignment="center"):
            more = next((own for own in _COUNTS if own > count), None)
            if more and len(found.table) == count:
                st.button("Show more", on_click=address.put, kwargs={"count": more})
            outputs.download(lambda: found.table, "similar articles")
    with left:
        _nearest_labelled(answers, query, found.meaning, among)


def _filters(answers: Answers, search: str) -> Bools:
    """The articles that the options leave. The dates are part of the selection."""
    if answers.finder.dated:
        selection.period(["part"])
    searched = search and address.toggle("searched", "Only articles that the search finds")
    columns = {"": "Any article"} | {name: name for name in answers.similar.choices.columns()}
    where = {}
    if column := address.choose("column", "Only where the column", columns, clears=["values"]):
        offered = answers.similar.choices.values(column)
        values = [own for own in address.many("values") if own in offered]
        st.multiselect("is one of", offered, **address.bound("values", values))
        where = {column: values} if values else {}
    return answers.similar.choices.among(where=where) & answers.finder.matching(
        search if searched else ""
    )


def _results(answers: Answers, query: Query, found: pd.DataFrame, meaning: str) -> None:
    st.html(_LEGEND)
    shown = found[picks.page("part", len(found), _PAGE)]
    for row, match in zip(shown.index, shown.to_dict("records"), strict=True):
        why = answers.similar.reasons(query, row)
        facts = [f"Topic {match['topic']} · {match['topic_name']}"] * bool(match["topic_name"])
        facts.append(f"Cosine {match['score']:.2f}")
        if why.unit is not None and meaning != "story":
            facts[-1] += f", partly from code unit {why.unit} ({', '.join(why.unit_words)})"
        notes = ["Shared: " + (", ".join(match["shared"]) or "no telling word"), ". ".join(facts)]
        with st.container(border=True, gap="xsmall"):
            marked = cards.marks(why.shared, why.differing)
            cards.card(answers, row, marked, score=match["match"], notes=notes)
            _actions(answers, query, row, match)
    picks.pager("part", len(found), _PAGE)


def _actions(answers: Answers, query: Query, row: int, match: dict[Any, Any]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        navigation.link(
            "similar", "Its neighbours", article=match["id"], meaning=address.get("meaning")
        )
        navigation.link("map", "On the map", article=match["id"])
        if len(query.rows):
            st.button(
                "Add to the query",
                icon=":material/add:",
                key=f"add {row}",
                type="tertiary",
                on_click=asking.add,
                args=(match["id"],),
            )
        if folded := match["folded"]:
            with st.popover(f"{len(folded):,} alike", type="tertiary"):
                first = f" The first {FIRST_LIST}:" * (len(folded) > FIRST_LIST)
                st.caption(f"Reprints, and stories from the same template.{first}")
                for other in answers.run.store.rows_of(folded[:FIRST_LIST]):
                    cards.card(answers, other, length=100)


def _brief(answers: Answers, found: pd.DataFrame) -> None:
    for row, match in zip(found.index, found["match"], strict=True):
        cards.card(answers, row, length=100, score=match)


def _compare(answers: Answers, ours: pd.DataFrame, theirs: pd.DataFrame) -> None:
    st.caption(
        f"In both lists: {len(ours.index.intersection(theirs.index))}. Close, fair and loose go by "
        "shared words, which is TF-IDF's own measure."
    )
    lists = {"Newsloom": ours, "TF-IDF": theirs}
    for column, (title, found) in zip(st.columns(2), lists.items(), strict=True):
        with column:
            st.subheader(title, anchor=False)
            _brief(answers, found)


def _nearest_labelled(answers: Answers, query: Query, meaning: str, among: Bools) -> None:
    labelled = answers.similar.choices.among(labelled=True)
    if (labelled & among).any() and not labelled.all():
        st.subheader("Nearest labelled articles", anchor=False)
        _brief(answers, answers.similar.find(query, meaning, 5, among & labelled))

"""Similar: which ten articles are most like this one, and why?"""

from datetime import date

import numpy as np
import pandas as pd
import streamlit as st

from newsloom.answers import filters, similar
from newsloom.answers.similar import Query
from newsloom.arrays import Bools, top_indices
from newsloom.corpus.articles import extra_columns, headlines
from newsloom.project import Answers
from pages.parts import address, cards, current, navigation, outputs, text

_OFFERED = 50
_MEANING_HELP = (
    "**Kind of news** compares the RBMs' codes. **Company or story** counts rare shared words, by "
    "TF-IDF. **Polarity** blends the tone into the code."
)


def show() -> None:
    st.title("Similar")
    answers = current.need_answers()
    left, right = st.columns([1, 1.7], gap="large")
    with left:
        query = _query(answers)
    if query is None:
        return
    with right:
        meaning, among, fold, compare = _options(answers)
        if doubt := query.doubt(meaning):
            st.warning(doubt)
            if doubt == similar.NO_WORDS or not st.toggle("Show the nearest all the same"):
                return
        found = answers.similar.find(query, meaning, among=among, fold=fold)
        if meaning == "polarity":
            st.caption("**Guided by tone**: these matches follow the guesses, which can be wrong.")
        if compare:
            _compare(answers, found, answers.similar.find(query, "story", among=among, fold=fold))
        else:
            _results(answers, query, found, meaning)
        outputs.download(lambda: found, "similar articles")
    with left:
        _nearest_labelled(answers, query, meaning, among)


def _query(answers: Answers) -> Query | None:
    kinds = ["An article", "Pasted text"]
    if address.switch("start", "Start from", {kind: kind for kind in kinds}) == kinds[1]:
        return _pasted(answers)
    row = cards.open_row(answers)
    row = cards.typical_row(answers) if row is None else row
    search = st.text_input("Search for an article", placeholder="Words in it, or its id").strip()
    if search:
        rows = np.flatnonzero(answers.finder.matching(search))
        if not len(rows):
            st.warning("No article holds all of those words.")
        else:
            if st.session_state.get("last search") != search:
                row = int(rows[0])
                address.put(article=answers.run.ids[row])
            offered = answers.run.articles.iloc[
                [row, *rows[rows != row][: _OFFERED - 1]]
            ].sort_index()
            titles = headlines(offered) + " (" + offered["id"] + ")"
            address.choose(
                "article", f"{len(rows):,} found", dict(zip(offered["id"], titles, strict=True))
            )
    st.session_state["last search"] = search
    address.put(article=answers.run.ids[row])

    others: list[int] = st.session_state.setdefault(f"query {answers.run.store.folder.name}", [])
    rows = np.unique([*others, row]).astype(int)
    with st.container(border=True):
        cards.card(answers, row, length=None)
        cards.links(answers, row, ("map", "units"))
        with st.container(horizontal=True):
            for unit in top_indices(answers.run.codes[row], 2 * answers.run.known[row]):
                navigation.link("units", f"Code unit {unit}", layer="code", unit=unit)
    for other in rows[rows != row]:
        with st.container(horizontal=True, wrap=False, border=True):
            cards.card(answers, other, length=0)
            st.button(
                ":material/close:",
                key=f"drop {other}",
                type="tertiary",
                help="Take out of the query",
                on_click=others.remove,
                args=(other,),
            )
    if (copies := np.count_nonzero(answers.run.copy_of == answers.run.copy_of[row]) - 1) > 0:
        st.caption(f"Copies of this article, left out of the results: {copies:,}.")
    return answers.similar.of_articles(rows)


def _pasted(answers: Answers) -> Query | None:
    with st.form("pasted", border=False):
        typed = st.text_area("Text", height=170, placeholder="A headline, or a whole article")
        st.form_submit_button("Find similar articles", type="primary")
    if not typed.strip():
        return None
    query = answers.similar.of_text(typed)
    if query.unknown_words:
        text.quiet("Words that the models do not know: " + ", ".join(query.unknown_words[:25]))
    if not query.doubt():
        topic = int(answers.run.topic_model.assign(answers.run.counter.for_models(query.counts))[0])
        text.quiet(f"Topic {answers.units.layer().titles()[topic]}")
        st.html(cards.text_chip(answers, query.text))
    return query


def _options(answers: Answers) -> tuple[str, Bools, bool, bool]:
    meanings = {
        key: name
        for key, name in similar.MEANINGS.items()
        if key != "polarity" or answers.tone.available
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        meaning = address.choose(
            "meaning", "Similar means", meanings, width=230, help=_MEANING_HELP
        )
        with st.popover("Filters", icon=":material/filter_list:"):
            among = _filters(answers)
            fold = st.toggle("Fold stories from one template together", True)
        compare = meaning != "story" and st.toggle("Beside TF-IDF")
    if not among.all():
        st.caption(f"Filtered to {among.sum():,} of {len(among):,} articles.")
    return meaning, among, fold, compare


def _filters(answers: Answers) -> Bools:
    articles, name = answers.run.articles, answers.run.store.folder.name
    since: date | None = None
    until: date | None = None
    if len(dates := answers.run.dates()):
        first, last = dates.min().date(), dates.max().date()
        since = st.date_input("From", None, first, last, key=f"since {name}", format="YYYY-MM-DD")
        until = st.date_input("To", None, first, last, key=f"until {name}", format="YYYY-MM-DD")
    where = {}
    if column := st.selectbox("Column", ["label", *extra_columns(articles), "source"], None):
        values = st.multiselect("Is one of", articles[column].value_counts().index[:2000])
        where = {column: values} if values else {}
    return filters.within(articles, since, until, where)


def _results(answers: Answers, query: Query, found: pd.DataFrame, meaning: str) -> None:
    if found.empty:
        st.info("No other article passes the filters and has anything in common with this.")
        return
    st.html(
        '<div class="nl-quiet">Scores are cosines, up to 1. <mark class="nl-shared">Shared words'
        '</mark> · <mark class="nl-differs">telling words that the query lacks</mark></div>'
    )
    code = answers.units.layer("code")
    others = st.session_state.get(f"query {answers.run.store.folder.name}")
    for row, match in zip(found.index, found.to_dict("records"), strict=True):
        why = answers.similar.reasons(query, row)
        units = [
            f"{unit} ({code.end_name(unit, low)})"
            for unit, low in zip(why.units[:2], why.low_end, strict=False)
        ]
        notes = [
            "Code units in common: " + "; ".join(units) if units and meaning != "story" else ""
        ]
        with st.container(border=True, gap="xsmall"):
            marked = cards.marks(why.shared, why.differing)
            cards.card(
                answers, row, marked, score=f"{match['score']:.2f} · {match['match']}", notes=notes
            )
            with st.container(horizontal=True, vertical_alignment="center"):
                navigation.link("similar", "Its neighbours", article=match["id"])
                navigation.link("map", "On the map", article=match["id"])
                if others is not None and len(query.rows):
                    st.button(
                        "Add to the query",
                        icon=":material/add:",
                        key=f"add {row}",
                        type="tertiary",
                        on_click=others.append,
                        args=(row,),
                    )
                if folded := match["folded"]:
                    with st.popover(f"{len(folded):,} alike", type="tertiary"):
                        st.caption("Reprints, and stories from the same template")
                        for other in answers.run.store.rows_of(folded[:10]):
                            cards.card(answers, other, length=100)


def _compare(answers: Answers, ours: pd.DataFrame, theirs: pd.DataFrame) -> None:
    st.caption(f"In both lists: {len(ours.index.intersection(theirs.index))}.")
    for column, (title, found) in zip(
        st.columns(2), (("Newsloom", ours), ("TF-IDF", theirs)), strict=True
    ):
        with column:
            st.subheader(title, anchor=False)
            for row, score in zip(found.index, found["score"], strict=True):
                cards.card(answers, row, length=100, score=f"{score:.2f}")


def _nearest_labelled(answers: Answers, query: Query, meaning: str, among: Bools) -> None:
    labelled = answers.run.articles["label"].notna().to_numpy()
    if labelled.all() or not labelled.any():
        return
    st.subheader("Nearest labelled articles", anchor=False)
    found = answers.similar.find(query, meaning, 5, among & labelled)
    for row, match in zip(found.index, found.to_dict("records"), strict=True):
        cards.card(answers, row, length=100, score=f"{match['score']:.2f} · {match['match']}")

"""Polarity: how far can I trust the tone, and how do I improve it?"""

import pandas as pd
import streamlit as st

from newsloom.answers import colours
from newsloom.answers.leanings import FEWEST_A_SIDE
from newsloom.answers.polarity import Kind
from newsloom.charts import plots
from newsloom.project import Answers
from pages.parts import address, current, guess_list, labelling, notices, outputs, text, tone_words

_KINDS: dict[Kind, str] = {"polarity": "Polarity", "category": "Categories"}
# More lines than this cannot be told apart.
_FIRST_LINES, _MOST_LINES = 5, 10


def show() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title("Polarity")
        answers, kind = current.need_answers(), next(iter(_KINDS))
        if len(answers.guessing.labels("category").present) > 1:
            clears = ("tab", "show", "guessed", "article", "lines")
            kind = address.switch(
                "kind", "Labels", _KINDS, clears=clears, label_visibility="hidden"
            )
    views = {
        "Label": labelling.show,
        "Guesses": guess_list.show,
        "Tone words": tone_words.show,
        "Leaning words and units": _leanings,
        "Over time": _over_time,
    }
    if kind == "polarity":
        text.quiet(answers.tone.note())
    else:
        text.quiet("Articles with no category are guessed one, from those that have one.")
        del views["Label"], views["Tone words"]
        views["Accuracy"] = labelling.accuracy
    title, tab = address.tabs("tab", list(views))
    with tab:
        with st.container():
            notices.show()
        views[title](answers, kind)


def _leanings(answers: Answers, kind: Kind) -> None:
    if (sides := answers.guessing.contrast(kind)) is None:
        st.info(
            f"This needs at least {FEWEST_A_SIDE} labels on each side. Guesses are no evidence."
        )
        return
    findings = answers.polarity.of(kind)
    text.quiet(
        f"From {len(sides.rows):,} labels, {sides.names[0]} against {sides.names[1]}. "
        "The 95% intervals allow for how many were tested. A grey dot could be chance."
    )
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Words", anchor=False, help="The log odds ratio of holding the word.")
        _leaning(findings.words(), "word", sides.names, findings.colours())
    with right:
        with st.container(horizontal=True):
            st.subheader(
                "Units",
                anchor=False,
                help="The difference in mean activation, in standard deviations.",
            )
            layer = address.choose(
                "layer", "Layer", answers.units.titles, label_visibility="collapsed", width=130
            )
        _leaning(findings.units(layer), "unit", sides.names, findings.colours())


def _leaning(
    table: pd.DataFrame, name: str, sides: tuple[str, str], palette: dict[str, str]
) -> None:
    if table.empty:
        st.caption("No word is in enough of the labelled articles yet.")
        return
    outputs.chart(plots.leanings(table, name, sides, palette), f"leaning {name}")
    st.caption(f"{table['clear'].sum():,} of {len(table):,} lean clearly.")
    outputs.download(lambda: table, f"leaning {name}s")


def _over_time(answers: Answers, kind: Kind) -> None:
    findings = answers.polarity.of(kind)
    topics = findings.topics_over_time()
    if topics.empty:
        st.info("These articles have no dates. Choose a date column when you add them.")
        return
    if (shares := findings.over_time()).empty:
        st.info("No dated article has a label or a guess yet.")
    else:
        palette = findings.colours()
        lines = _chosen_lines("lines", "Categories", palette) if kind == "category" else None
        outputs.chart(plots.shares_over_time(shares, lines, 320, colours=palette), "shares")
        st.caption(
            "Counted, with no correction: each article's label or else its guess, and copies once. "
            "The 95% bands allow for the number of articles, and not for wrong guesses."
        )
        outputs.download(lambda: shares, "labels over time")
    st.subheader("Topics", anchor=False)
    palette = colours.topic_colours(answers)
    lines = _chosen_lines("topics", "Topics", palette)
    outputs.chart(plots.shares_over_time(topics, lines, colours=palette), "topics")
    outputs.download(lambda: topics, "topics over time")


def _chosen_lines(name: str, label: str, palette: dict[str, str]) -> list[str]:
    shown = [own for own in address.many(name) if own in palette] or [*palette][:_FIRST_LINES]
    st.multiselect(
        label,
        list(palette),
        max_selections=_MOST_LINES,
        label_visibility="collapsed",
        **address.bound(name, shown[:_MOST_LINES]),
    )
    return shown[:_MOST_LINES]

"""Units: what does this hidden unit stand for?"""

import streamlit as st

from newsloom.answers.colours import unit_colour
from newsloom.answers.unit_layer import RELEVANCE, UnitLayer
from newsloom.charts import plots
from pages.parts import (
    address,
    cards,
    current,
    navigation,
    notices,
    outputs,
    picks,
    text,
    topic_edits,
    unit_lists,
)

_PAGE, _BARS, _HEADLINES = 5, 12, 4
_LAYER_HELP = (
    "Topics are the Helmholtz machine's units. A unit of RBM 1 stands for a narrow subject, and "
    "those of each higher RBM for broader ones. The code is the numbers that similarity and the "
    "map use."
)
_DENSE = (
    "This run's RBMs are dense: every unit is on for about half of the articles, and none means "
    "much alone. Train with the default settings for units that can be named."
)
_RANKINGS = {"distinctive": "Distinctive", "raw": "Raw P(w|z)"}


def show() -> None:
    answers = current.need_answers()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title("Units", width="content")
        clears = unit_lists.OF_A_UNIT
        key = address.choose(
            "layer", "Layer", answers.units.titles, None, ("unit", *clears), width=130,
            help=_LAYER_HELP,
        )  # fmt: skip
        layer = answers.units.layer(key)
        unit = address.choose("unit", "Unit", dict(enumerate(layer.titles())), None, clears)
        low_end = layer.two_ended and address.toggle(
            "low", "Low end", clears=("page",), help="A code unit has two ends."
        )
        if key == "topics":
            topic_edits.controls(answers, unit)
    if key.startswith("rbm-") and answers.units.dense:
        text.notice(_DENSE)
    notices.show()
    _heading(layer, unit, low_end)
    views = {
        unit_lists.WORDS: _words,
        "Articles": _articles,
        unit_lists.CONNECTIONS: _connections,
        "Over time": _over_time,
        "All units": lambda layer, *_: unit_lists.overview(layer),
        unit_lists.OF_ARTICLE: unit_lists.switched_on,
    }
    title, tab = address.tabs("tab", list(views))
    with tab:
        views[title](layer, unit, low_end)


def _heading(layer: UnitLayer, unit: int, low_end: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        text.heading(f"{layer.noun} {unit} · {layer.end_name(unit, low_end)}")
        if not low_end:
            with (
                st.popover("Name it", icon=":material/edit:", type="tertiary"),
                st.form(f"name {layer.key} {unit}", border=False),
            ):
                name = st.text_input("Name", layer.given_names().get(unit, ""), max_chars=60)
                if st.form_submit_button("Save"):
                    layer.rename(unit, name)
                    st.rerun()
        navigation.link("map", "On the map", colour="unit", layer=layer.key, unit=unit)
        if layer.key == "topics":
            navigation.link("stories", "Its stories", topic=unit, story=None)
        if layer.key != "code":
            navigation.link("learn", "Dream with it", lesson="dreams", layer=layer.key, unit=unit)


def _words(layer: UnitLayer, unit: int, low_end: bool) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown("**Words that it generates**", help=layer.definition, width="stretch")
            ranking = address.switch("rank", "Order", _RANKINGS, label_visibility="collapsed")
        words = layer.words(unit, 1.0 if ranking == "raw" else RELEVANCE, _BARS, low_end)
        outputs.chart(plots.word_bars(words, "P(w|z)", layer.baseline_name), "generates")
        outputs.download(lambda: words, f"{layer.key} {unit} words")
    with right, st.container(gap="xsmall"):
        marked = cards.marks(words.index)
        if layer.key == "topics" and (row := layer.answers.topics.typical_rows[unit]) >= 0:
            st.markdown("**A typical article**")
            cards.card(layer.answers, row, marked, length=0, polarity=False)
        st.markdown("**Its strongest articles**")
        for row in layer.ranked(unit, low_end)[:_HEADLINES]:
            cards.card(layer.answers, row, marked, length=0, polarity=False)


def _articles(layer: UnitLayer, unit: int, low_end: bool) -> None:
    answers, values = layer.answers, layer.activations(unit)
    ranked = layer.ranked(unit, low_end)
    marked = cards.marks(layer.words(unit, count=30, low_end=low_end).index)
    left, right = st.columns([3, 2], gap="large")
    with left:
        with st.container(horizontal=True, vertical_alignment="center"):
            first = f"**{'Lowest' if low_end else 'Strongest'} first**"
            st.markdown(first, help=f"The number in bold: {layer.measure}.", width="stretch")
            picks.pager("page", len(ranked), _PAGE)
            outputs.download(lambda: layer.articles(unit, low_end), f"{layer.key} {unit} articles")
        for row in ranked[picks.page("page", len(ranked), _PAGE)]:
            with st.container(border=True, gap="xsmall"):
                cards.card(answers, row, marked, score=f"{values[row]:.2f}")
                cards.links(answers, row, ("similar", "map", "units"))
    with right:
        outputs.chart(plots.histogram(values[answers.run.distinct], layer.measure), "histogram")
        st.markdown("**From further down the range**", help="Top articles flatter a unit.")
        for row in layer.further_down(unit, low_end):
            cards.card(answers, row, marked, length=120, score=f"{values[row]:.2f}")


def _connections(layer: UnitLayer, unit: int, low_end: bool) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        if not (feeders := layer.feeders(unit, low_end)).empty:
            below = layer.answers.units.titles[feeders["layer"][0]]
            st.markdown(f"**Fed by these units of {below}**")
            unit_lists.linked(feeders, layer.link_measure, "feeders", unit_lists.CONNECTIONS)
        st.markdown("**Words that switch it on**")
        triggers = layer.triggers(unit, _BARS, low_end)
        name = "What the word adds, in its top articles"
        outputs.chart(plots.ranked_bars(triggers["word"].tolist(), triggers["effect"], name), name)
    with right:
        if not (fed := layer.feeds(unit)).empty:
            st.markdown(f"**Feeds these units of {layer.answers.units.titles[fed['layer'][0]]}**")
            unit_lists.linked(fed, "Weight", "fed", unit_lists.CONNECTIONS)
        if not (alike := layer.alike(unit, low_end)).empty:
            st.markdown("**On together with**")
            unit_lists.linked(alike, "Correlation", "alike", unit_lists.CONNECTIONS)


def _over_time(layer: UnitLayer, unit: int, low_end: bool) -> None:
    table = layer.over_time(unit, low_end)
    if table.empty:
        st.info("These articles have no dates.")
        return
    st.caption("The share of articles in which the unit is on, with a 95% interval.")
    palette = dict.fromkeys(table["kind"], unit_colour(layer.key, unit))
    outputs.chart(plots.shares_over_time(table, colours=palette), "over time")
    outputs.download(lambda: table, f"{layer.key} {unit} over time")

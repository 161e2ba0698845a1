"""Units: what does this hidden unit stand for?"""

import numpy as np
import pandas as pd
import streamlit as st

from newsloom.answers.unit_layer import RELEVANCE, SAMPLE, UnitLayer
from newsloom.charts import plots
from pages.parts import address, cards, current, navigation, outputs, text

_PAGE = 5
_LAYER_HELP = (
    "Topics are the Helmholtz machine's units. The code is the 100 numbers that similarity and the "
    "map use. The RBMs are the layers beneath it, as CD-1 left them; their units share the work, "
    "so each alone is harder to read."
)


def show() -> None:
    st.title("Units")
    answers = current.need_answers()
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    with bar:
        layer = answers.units.layer(
            address.choose("layer", "Layer", answers.units.titles, width=140, help=_LAYER_HELP)
        )
        unit = address.choose("unit", "Unit", dict(enumerate(layer.titles())), width=330)
        address.put(layer=layer.key, unit=unit)
        search = st.text_input("Find units by word", width=200).strip()
    _overview(layer, search)
    _heading(layer, unit)
    low_end = layer.two_ended and st.toggle("Show its low end", help="A code unit has two ends.")
    names = ["Words", "Articles", "Connections", "Over time", "Try a text"]
    tabs = st.tabs(names, key="unit view", on_change="rerun")
    for tab, view in zip(tabs, (_words, _articles, _connections, _over_time, _try), strict=True):
        if tab.open:
            with tab:
                view(layer, unit, low_end)


def _overview(layer: UnitLayer, search: str) -> None:
    table, sides = layer.overview(), layer.answers.guessing.contrast()
    if search:
        table = table.iloc[layer.with_word(search)]
    if table.empty:
        st.info("No unit of this layer has that among its leading words.")
        return
    given = layer.given_names()
    shown = (
        table.assign(
            name=table["unit"].map(given).astype("str").mask(table["dead"], "dead"),
            words=table["words"].str.join(", "),
            use=100 * table["use"],
        )
        .drop(columns=["probabilities", "dead"])
        .dropna(axis="columns", how="all")
    )
    key = f"units {layer.key} {search}"

    def open_unit() -> None:
        for row, _ in st.session_state[key].selection.cells:
            address.put(unit=table["unit"].iloc[row])

    polar = sides is not None and sides.names[0] == "positive"
    lean = (
        "How much more it is on in positive than in negative articles"
        if polar
        else "How much more it is on under the commonest label"
    )
    column = st.column_config
    st.dataframe(
        shown,
        key=key,
        hide_index=True,
        placeholder="",
        row_height=28,
        height=min(len(shown), 7) * 28 + 38,
        on_select=open_unit,
        selection_mode="single-cell",
        column_config={
            "unit": column.NumberColumn("Unit", width=45),
            "name": column.TextColumn("Name", width=130),
            "words": column.TextColumn("Words", width=520),
            "use": column.NumberColumn(
                "Use", format="%.0f%%", width=70, help="The share of articles in which it is on"
            ),
            "coherence": column.NumberColumn(
                "Coherence",
                format="%.2f",
                width=85,
                help="How often its words occur together (NPMI, -1 to 1)",
            ),
            "lean": column.NumberColumn(
                "Lean", format="%+.2f", width=65, help=f"{lean}, in standard deviations"
            ),
        },
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        sampled = f" Measured on {SAMPLE:,} articles." * (len(layer.run.distinct) > SAMPLE)
        st.caption(f"Click a row to open its unit, or a heading to sort.{sampled}")
        outputs.download(lambda: table, f"{layer.key} units")


def _heading(layer: UnitLayer, unit: int) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        text.heading(f"{layer.noun} {layer.titles()[unit]}")
        with (
            st.popover("Name it", icon=":material/edit:", type="tertiary"),
            st.form(f"name {layer.key} {unit}", border=False),
        ):
            name = st.text_input("Name", layer.given_names().get(unit, ""), max_chars=60)
            if st.form_submit_button("Save"):
                layer.rename(unit, name)
                st.rerun()
        navigation.link("map", "On the map", colour="unit", layer=layer.key, unit=unit)
        if layer.key != "code":
            navigation.link("learn", "Dream with it", lesson="dreams", layer=layer.key, unit=unit)


def _words(layer: UnitLayer, unit: int, low_end: bool) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown("**Words that it generates**, P(w|z)")
        chart = st.container()
        weight = st.slider(
            "Relevance: distinctive words at 0, raw P(w|z) at 1",
            0.0,
            1.0,
            RELEVANCE,
            0.1,
            format="%.1f",
        )
        words = layer.words(unit, weight, low_end=low_end)
        with chart:
            outputs.chart(plots.word_bars(words, "P(w|z)", layer.baseline_name), "generates")
        st.caption(layer.definition)
        outputs.download(lambda: words, f"{layer.key} {unit} words")
    with right:
        st.markdown("**Words that switch it on**")
        triggers = layer.triggers(unit, low_end=low_end)
        figure = plots.ranked_bars(
            triggers["word"].tolist(), triggers["effect"], "What the word adds, in its top articles"
        )
        outputs.chart(figure, "triggers")


def _articles(layer: UnitLayer, unit: int, low_end: bool) -> None:
    answers, values = layer.answers, layer.activations(unit)
    ranked = layer.ranked(unit, low_end)
    marked = cards.marks(layer.words(unit, count=30, low_end=low_end).index)
    left, right = st.columns([3, 2], gap="large")
    with left:
        pages = -(-len(ranked) // _PAGE)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            page = st.number_input(
                f"Strongest first: page, of {pages:,}",
                1,
                pages,
                width=230,
                key=f"page {layer.key} {unit}",
            )
            columns = ["id", "title", "text", "label", "date"]
            outputs.download(
                lambda: answers.run.articles[columns].assign(activation=values).iloc[ranked],
                f"{layer.key} {unit} articles",
            )
        for row in ranked[(page - 1) * _PAGE : page * _PAGE]:
            with st.container(border=True, gap="xsmall"):
                cards.card(answers, row, marked, score=f"{values[row]:.2f}")
                cards.links(answers, row, ("similar", "map"))
    with right:
        outputs.chart(plots.histogram(values[answers.run.distinct], layer.measure), "histogram")
        st.markdown("**From further down the range**", help="Top articles flatter a unit.")
        for row in layer.further_down(unit, low_end):
            cards.card(answers, row, marked, length=120, score=f"{values[row]:.2f}")


def _connections(layer: UnitLayer, unit: int, low_end: bool) -> None:
    left, right = st.columns(2, gap="large")
    sign = -1 if low_end else 1
    with left:
        st.markdown("**Units that are on with it**")
        alike = pd.Series(sign * layer.correlations()[unit]).drop(unit).nlargest(8)
        _linked_bars(layer, alike, "Correlation over the articles")
    with right:
        st.markdown("**Lower units that feed it**")
        if (feeders := layer.feeders(unit)) is None:
            st.caption("This layer reads the words directly. See the words that switch it on.")
        else:
            _linked_bars(feeders[0], pd.Series(sign * feeders[1]).nlargest(8), "Weight")


def _linked_bars(layer: UnitLayer, values: pd.Series, name: str) -> None:
    titles = layer.titles()
    outputs.chart(plots.ranked_bars([titles[unit] for unit in values.index], values, name), name)
    with st.container(horizontal=True):
        for unit in values.index[:3]:
            navigation.link("units", f"{layer.noun} {unit}", layer=layer.key, unit=unit)


def _over_time(layer: UnitLayer, unit: int, low_end: bool) -> None:
    table = layer.over_time(unit, low_end)
    if table.empty:
        st.info("These articles have no dates.")
        return
    st.caption("The share of articles in which the unit is on, with a 95% interval.")
    outputs.chart(plots.shares_over_time(table), "over time")
    outputs.download(lambda: table, f"{layer.key} {unit} over time")


def _try(layer: UnitLayer, unit: int, low_end: bool) -> None:
    answers = layer.answers
    with st.form("try", border=False):
        typed = st.text_area("Type or paste a text")
        st.form_submit_button("Try it")
    if not typed.strip():
        return
    query = answers.similar.of_text(typed)
    if doubt := query.doubt():
        st.warning(doubt)
        return
    value = float(layer.activate(answers.run.counter.for_models(query.counts))[0, unit])
    values = layer.activations(unit)[answers.run.distinct]
    st.write(
        f"It scores **{value:.2f}**, higher than {np.mean(values < value):.0%} of the articles."
    )
    marked = cards.marks(layer.words(unit, count=50, low_end=low_end).index)
    st.html(f'<div class="nl-text nl-long">{cards.highlighted(answers, typed, marked)}</div>')
    outputs.chart(plots.histogram(values, layer.measure, value), "tried")

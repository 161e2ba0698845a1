"""Map: what is in here, and where are the positive and negative articles?"""

import numpy as np
import streamlit as st

from newsloom.analysis.layout import MOST_LAID_OUT
from newsloom.answers import tables
from newsloom.answers.map import ArticleMap
from newsloom.arrays import Floats, Ints
from newsloom.charts import plots
from newsloom.charts.map import Colouring
from newsloom.project import Answers
from pages.parts import address, cards, current, navigation, outputs

_COLOURS = {"label": "Label", "guess": "Label, or else guess", "topic": "Topic", "unit": "A unit"}
_TOOLS = {"pan": ":material/ads_click: Click", "lasso": ":material/lasso_select: Lasso"}
_LISTED = 8


def show() -> None:
    st.title("Map")
    answers = current.need_answers()
    can_guess = answers.guessing.guesses() is not None
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    with bar:
        colouring = _colouring(answers.map.view(), can_guess)
        search = st.text_input(
            "Search",
            key="map search",
            on_change=lambda: address.put(article=None),
            placeholder="Words to light up",
            width=190,
        )
        tool = st.segmented_control(
            "Tool", _TOOLS, default="pan", required=True, format_func=_TOOLS.__getitem__
        )
        guided = can_guess and st.toggle(
            "Guided by labels",
            help="Draws the map once for each label, side by side, by the guesses.",
        )
    atlas = answers.map.view(guided)
    if address.get("article"):
        st.session_state.pop(_selection_key(answers), None)
    selection: Ints | None = st.session_state.get(_selection_key(answers))
    matches = answers.finder.matching(search) if search.strip() else None
    lit = matches if selection is None else np.isin(np.arange(len(answers.run)), selection)
    if matches is not None and lit is not None:
        lit = lit & matches
    focus = cards.open_row(answers) if selection is None else None
    near = (
        None
        if focus is None
        else answers.similar.find(answers.similar.of_articles(np.array([focus])))
    )

    left, right = st.columns([2.3, 1], gap="medium")
    with left:
        _caveats(atlas)
        figure = atlas.figure(
            colouring, lit, focus, None if near is None else near.index.to_numpy()
        )
        figure.update_layout(
            dragmode=tool, uirevision=f"{answers.run.number} {guided} {answers.run.job.has_map}"
        )
        st.plotly_chart(
            figure,
            key="map",
            on_select=lambda: _select(atlas),
            config={
                "scrollZoom": True,
                "displaylogo": False,
                "modeBarButtons": [["zoomIn2d", "zoomOut2d", "resetScale2d", "toImage"]],
            },
        )
    with right, st.container(height=650, border=False):
        if focus is not None and near is not None:
            st.button(
                "Close",
                icon=":material/close:",
                type="tertiary",
                on_click=lambda: address.put(article=None),
            )
            cards.card(answers, focus, length=None)
            cards.links(answers, focus, ("similar", "units"))
            st.markdown("**Its neighbours**")
            _listing(answers, near.index.to_numpy(), near["score"].to_numpy())
        elif lit is not None:
            _group(answers, np.flatnonzero(lit), selection is not None)
        else:
            _guide(answers)


def _selection_key(answers: Answers) -> str:
    return f"selection {answers.run.store.folder.name}"


def _colouring(atlas: ArticleMap, can_guess: bool) -> Colouring:
    answers = atlas.answers
    choices = {key: name for key, name in _COLOURS.items() if key != "guess" or can_guess}
    if answers.guessing.labels().classes[:1] in (["positive"], ["negative"]):
        choices |= {"label": "Polarity"} | (
            {"guess": "Polarity, with guesses"} if can_guess else {}
        )
    choices |= {f"column:{name}": f"Column: {name}" for name in atlas.columns()}
    usual = "label" if answers.run.articles["label"].count() else "topic"
    chosen = address.choose("colour", "Colour by", choices, usual, width=200)
    if chosen.startswith("column:"):
        return atlas.column_colouring(chosen.removeprefix("column:"))
    if chosen != "unit":
        return atlas.colouring(chosen)
    layers = answers.units.titles
    layer = address.choose("layer", "Layer", layers, width=110)
    unit = address.choose(
        "unit", "Unit", dict(enumerate(answers.units.layer(layer).titles())), width=220
    )
    return atlas.unit_colouring(layer, unit)


def _caveats(atlas: ArticleMap) -> None:
    answers = atlas.answers
    if not answers.run.job.has_map:
        coming = (
            "UMAP's map replaces it when it is ready."
            if answers.job.status().active
            else "The Train page can draw UMAP's."
        )
        st.warning(f"**Quick layout**: the codes' two main directions. {coming}")
    if atlas.guided:
        st.info("**Guided by labels**: the guesses make this split. It is no evidence of one.")
    if len(answers.run.distinct) > tables.MOST_DRAWN:
        placed = f" UMAP laid out {MOST_LAID_OUT:,}, and the rest lie among their neighbours."
        st.caption(
            f"A fair sample of {len(atlas.rows):,} of {len(answers.run.distinct):,} is drawn. "
            "Search and the lasso cover them all."
            + placed
            * (len(answers.run.distinct) > MOST_LAID_OUT)
        )


def _select(atlas: ArticleMap) -> None:
    """Any change to the figure clears its selection, so it is copied out here."""
    chosen, key = st.session_state["map"].selection, _selection_key(atlas.answers)
    if chosen.lasso:
        address.put(article=None)
        st.session_state[key] = atlas.within(
            np.column_stack([chosen.lasso[0]["x"], chosen.lasso[0]["y"]])
        )
    elif clicked := [point["customdata"] for point in chosen.points if "customdata" in point]:
        _open(atlas.answers, int(np.ravel(clicked[0])[0]))


def _open(answers: Answers, row: int) -> None:
    st.session_state.pop(_selection_key(answers), None)
    address.put(article=answers.run.ids[row])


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
                on_click=_open,
                args=(answers, row),
            )


def _group(answers: Answers, rows: Ints, lassoed: bool) -> None:
    st.subheader(f"{len(rows):,} {'selected' if lassoed else 'found'}", anchor=False)
    with st.container(horizontal=True):
        if lassoed:
            st.button(
                "Clear",
                icon=":material/close:",
                type="tertiary",
                on_click=lambda: st.session_state.pop(_selection_key(answers)),
            )
        if not len(rows):
            return
        outputs.download(lambda: tables.article_table(answers, rows, codes=False), "selection")
    if len(mix := tables.label_mix(answers, rows)):
        outputs.chart(plots.label_bars(mix), "mix")
    st.markdown("**Distinctive words**", help="The share of articles that hold each word.")
    outputs.chart(
        plots.word_bars(tables.marking_words(answers.run, rows, 10), "Here", "Corpus", True),
        "marks",
    )
    st.markdown("**Articles**")
    pages = -(-len(rows) // _LISTED)
    page = st.number_input(f"Page, of {pages:,}", 1, pages, width=150) if pages > 1 else 1
    _listing(answers, rows[(page - 1) * _LISTED : page * _LISTED])


def _guide(answers: Answers) -> None:
    st.write("Each point is an article, near the ones most like it. The names are its topics.")
    st.write("**Click** a point to read it, or **lasso** a region to see what is in it.")
    st.caption("Scroll to zoom. Distances between far-apart islands mean little.")
    if len(mix := tables.label_mix(answers, answers.run.distinct)):
        outputs.chart(plots.label_bars(mix), "mix")
    else:
        navigation.link("polarity", "Label some articles")

"""Polarity: what can my few labels tell me about the rest?"""

import pandas as pd
import streamlit as st

from newsloom.answers import tables
from newsloom.answers.labels import FEWEST_TO_SCORE
from newsloom.answers.leanings import FEWEST_A_SIDE
from newsloom.charts import plots
from newsloom.corpus.articles import POLARITIES, headlines
from newsloom.project import Answers
from pages.parts import cards, current, outputs, text

_LISTED = 500
_SCORING = (
    "Five-fold cross-validation, with 95% intervals. Copies and stories from one template stay in "
    "one fold. Articles that the queue picked for being hard teach the guesses, but are not scored."
)


def show() -> None:
    st.title("Polarity")
    answers = current.need_answers()
    names = ["Label", "Guesses", "Leaning words and units", "Over time"]
    tabs = st.tabs(names, key="polarity view", on_change="rerun")
    for tab, view in zip(tabs, (_label, _guesses, _leanings, _over_time), strict=True):
        if tab.open:
            with tab:
                view(answers)


def _label(answers: Answers) -> None:
    left, right = st.columns([3, 2], gap="large")
    with left:
        _queue(answers)
    with right:
        _accuracy(answers)


def _queue(answers: Answers) -> None:
    store, name = answers.run.store, answers.run.store.folder.name
    skipped: list[str] = st.session_state.setdefault(f"skipped {name}", [])
    offer = answers.label_queue.next(skipped)
    log = answers.run.table.labelling.log
    # The buttons come first, so that they stay under the pointer from one article to the next.
    with st.container(horizontal=True):
        if offer is not None:
            row, origin = offer.row, offer.origin
            article = store.ids[row]
            for key, label in enumerate(POLARITIES, 1):
                st.button(
                    label.capitalize(),
                    key=f"{label} {article}",  # A late second click must not label the next one.
                    shortcut=str(key),
                    on_click=store.set_labels,
                    args=({article: label}, origin),
                )
            st.button("Skip", type="tertiary", on_click=skipped.append, args=(article,))
        if st.button(
            "Undo",
            icon=":material/undo:",
            type="tertiary",
            disabled=log.empty,
        ):
            store.undo_label()
            st.rerun()
    if offer is None:
        st.success("Every article has a polarity, or was skipped.")
    else:
        with st.container(border=True):
            cards.card(answers, row, length=None, polarity=False)
        reason = (
            "Drawn at random, to score the guesses fairly."
            if origin == "random"
            else "Picked because the guesses would learn most from it."
        )
        st.caption(f"{reason} Labels are saved at once.")
    if len(log):
        with st.expander(f"Your labels ({log['row'].nunique():,})"):
            own = answers.run.articles.iloc[log["row"][::-1].drop_duplicates()]
            outputs.table(
                own[["label", "title", "text", "id"]].dropna(axis="columns", how="all"),
                "your labels",
            )


def _accuracy(answers: Answers) -> None:
    st.subheader("How good are the guesses?", anchor=False, help=_SCORING)
    guesses = answers.guessing.guesses()
    if guesses is None or (score := guesses.score) is None:
        st.info(
            f"Too few labels to say. Guessing starts with labels of two kinds, and scoring with "
            f"{FEWEST_TO_SCORE} of different stories, from a file or drawn at random."
        )
    else:
        history = st.session_state.setdefault(
            f"accuracy {answers.run.store.folder.name} {answers.run.number}", {}
        )
        count, ours = len(guesses.labels.rows), score.guesses
        history[count] = ours.value
        before = history.get(count - 1)
        st.metric(
            f"Right, of {score.labels:,} labels that they did not see",
            f"{ours.value:.0%}",
            None if before is None else f"{100 * (ours.value - before):+.1f} points",
        )
        outputs.chart(plots.accuracy(answers.polarity.accuracy()), "accuracy")
        st.caption(score.verdict())
        if guesses.taught_by < count:
            st.caption(f"The guesses learn from a sample of {guesses.taught_by:,} labels.")
    if len(mix := tables.label_mix(answers, answers.run.distinct)):
        outputs.chart(plots.label_bars(mix), "mix")


def _guesses(answers: Answers) -> None:
    if (guesses := answers.guessing.guesses()) is None:
        st.info("Label articles of two kinds, and the rest are guessed.")
        return
    table = pd.concat(
        [answers.run.articles[["id", "title", "text", "label"]], guesses.table()], axis="columns"
    ).iloc[answers.run.distinct]
    views = {
        "Unlabelled articles": table["label"].isna(),
        "Labels that the guesses dispute": table["label"].isin(guesses.classes)
        & (table["label"] != table["guess"]),
        "Labelled articles": table["label"].notna(),
    }
    with st.container(horizontal=True):
        view = st.selectbox("Show", [name for name, rows in views.items() if rows.any()], width=280)
        kind = st.selectbox("Guessed to be", guesses.classes, width=200)
    chosen = table[views[view] & (table["guess"] == kind)]
    top = chosen.nlargest(_LISTED, "guess_probability")
    left, right = st.columns([3, 2], gap="large")
    with left:
        shown = (
            top[["guess_probability", "label"]]
            .round(2)
            .assign(article=headlines(top))
            .dropna(axis="columns", how="all")
        )
        event = st.dataframe(
            shown,
            hide_index=True,
            on_select="rerun",
            selection_mode="single-cell",
            column_config={
                "guess_probability": st.column_config.ProgressColumn(
                    "Probability", format="percent", min_value=0, max_value=1, width=130
                ),
                "label": "Label",
                "article": "Article",
            },
        )
        st.caption(
            f"The surest {len(top):,} of {len(chosen):,}. A labelled article's probability comes "
            "from a fold that did not see its label."
        )
        outputs.download(lambda: table, "guesses")
    if len(top):
        cells = event.selection.cells
        with right:
            _correct(
                answers,
                int(top.index[min(cells[0][0], len(top) - 1) if cells else 0]),
                guesses.classes,
            )


def _correct(answers: Answers, row: int, classes: list[str]) -> None:
    with st.container(border=True):
        cards.card(answers, row, length=None)
        cards.links(answers, row)
    with (
        st.form(f"correct {row}", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        label = st.selectbox("Give it a label", dict.fromkeys([*classes, *POLARITIES]), width=200)
        if st.form_submit_button("Save"):
            answers.run.store.set_labels({answers.run.ids[row]: label})
            st.rerun()


def _leanings(answers: Answers) -> None:
    if (sides := answers.guessing.contrast()) is None:
        st.info(
            f"This needs {FEWEST_A_SIDE} positive and {FEWEST_A_SIDE} negative labels at least."
        )
        return
    findings = answers.polarity
    text.quiet(
        f"From {len(sides.rows):,} labels, {sides.names[0]} against {sides.names[1]}. "
        "The 95% intervals allow for how many were tested. A grey dot could be chance."
    )
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Words", anchor=False, help="The log odds ratio of holding the word.")
        _leaning(findings.words(), "word", sides.names)
    with right:
        with st.container(horizontal=True):
            st.subheader(
                "Units",
                anchor=False,
                help="The difference in mean activation, in standard deviations.",
            )
            layers = answers.units.titles
            layer = st.selectbox(
                "Layer",
                layers,
                format_func=layers.__getitem__,
                label_visibility="collapsed",
                width=130,
            )
        _leaning(findings.units(layer), "unit", sides.names)


def _leaning(table: pd.DataFrame, name: str, sides: tuple[str, str]) -> None:
    if table.empty:
        st.caption("No word is in enough of the labelled articles yet.")
        return
    outputs.chart(plots.leanings(table, name, sides), f"leaning {name}")
    st.caption(f"{table['clear'].sum():,} of {len(table):,} lean clearly.")
    outputs.download(lambda: table, f"leaning {name}s")


def _over_time(answers: Answers) -> None:
    findings = answers.polarity
    topics = findings.topics_over_time()
    if topics.empty:
        st.info("These articles have no dates. Choose a date column when you add them.")
        return
    st.subheader("Labels and guesses", anchor=False)
    if (shares := findings.over_time()).empty:
        st.info("This needs enough labels to score the guesses with.")
    else:
        outputs.chart(plots.shares_over_time(shares), "shares")
        st.caption("Counted labels and guesses.")
        outputs.download(lambda: shares, "labels over time")
    st.subheader("Topics", anchor=False)
    titles = topics["kind"].unique().tolist()
    shown = st.multiselect("Topics", titles, titles[:4], label_visibility="collapsed")
    outputs.chart(plots.shares_over_time(topics, shown), "topics")
    outputs.download(lambda: topics, "topics over time")

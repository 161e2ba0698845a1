"""Evaluate: should I trust this run more than the simple methods?"""

from collections.abc import Callable
from typing import Literal

import pandas as pd
import streamlit as st

from newsloom.answers.evaluation import K_MEANS, SYNTHETIC, TOPICS, Evaluation
from newsloom.answers.health import shown
from newsloom.answers.topic_trials import SAME_TOPIC, SEEDS, SWEEP_ARTICLES, Watch
from newsloom.charts import scores
from pages.parts import address, current, navigation, outputs, text

_TINTS: dict[str, Literal["info", "success", "warning"]] = {"better": "success", "unknown": "info"}
_MOST_COMPARED = 5
_RETRIEVAL = (
    "P@10: the share of an article's ten nearest others that carry its label. The baselines use "
    "every word seen in two articles: sublinear TF-IDF, its 100-dimensional LSA, that LSA with "
    "each article moved halfway to its ten nearest by TF-IDF, BM25, and the cosine of plain counts."
)
_TABLE_ONE = (
    "Yanagimoto's Table 1. Each labelled article's top ten is taken among the others, first by "
    "word counts and then by the code. Did the number with its own label rise or fall?"
)
_CLUSTERING = (
    "Error is the share of articles in a topic that stands for another label. NMI runs from 0 (no "
    "relation) to 1 (the same division). K-means makes as many clusters from a small LSA, and "
    "chance is the topics shuffled."
)


def show() -> None:
    st.title("Evaluate")
    answers = current.need_answers()
    if answers.run.store.synthetic:
        text.notice(SYNTHETIC, "warning")
    kinds = {kind: kind.capitalize() for kind in answers.evaluation.kinds()}
    kind = address.switch("kind", "Score against", kinds) if len(kinds) > 1 else None
    evaluation = answers.evaluation.of(kind)
    with st.spinner("Scoring the run against its rivals"):
        text.notice(evaluation.verdict(), _TINTS.get(evaluation.outcome(), "warning"))
    views = {"Without labels": _health, "How many topics?": _trials, "Compare runs": _runs}
    if evaluation.lack:
        navigation.link("polarity", "Label some articles")
    else:
        views = {"Similar articles": _retrieval, "Topics against labels": _clustering} | views
    title, tab = address.tabs("tab", list(views))
    with tab:
        views[title](evaluation)


def _retrieval(evaluation: Evaluation) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("The top ten", anchor=False, help=_RETRIEVAL)
        outputs.chart(scores.precision(evaluation.retrieval()), "precision")
        outputs.download(evaluation.retrieval, "precision at ten")
    with right:
        recall = "Precision, by the share of the articles with the same label found so far."
        st.subheader("Further down the list", anchor=False, help=recall)
        outputs.chart(scores.precision_recall(evaluation.curves()), "precision and recall")
        outputs.download(evaluation.curves, "precision and recall")
    text.quiet(" ".join(evaluation.notes()))
    st.subheader("From word counts to the code", anchor=False, help=_TABLE_ONE)
    table = evaluation.table_one().round(1).rename(columns=str.capitalize)
    outputs.table(table, "table 1", width="content")


def _clustering(evaluation: Evaluation) -> None:
    st.subheader("Do the topics follow the labels?", anchor=False, help=_CLUSTERING)
    formats = {
        "method": "Method",
        "error": st.column_config.NumberColumn("Error", format="percent"),
        "nmi": st.column_config.NumberColumn("NMI", format="%.3f"),
    }
    table = evaluation.clustering().round(3)
    outputs.table(table, "clustering", width="content", column_config=formats)
    matrices = {method: evaluation.confusion(method) for method in (TOPICS, K_MEANS)}
    if evaluation.kind == "polarity":
        st.caption("Topics follow subjects, so expect them to match polarity only loosely.")
    wide = len(matrices[TOPICS]) > 8
    places = [st.container(), st.container()] if wide else st.columns(2, gap="large")
    for place, (method, matrix) in zip(places, matrices.items(), strict=True):
        with place:
            st.markdown(f"**{method}**")
            outputs.chart(scores.confusion(matrix), f"confusion {method}")
            outputs.download(matrix.reset_index, f"labels by {method}")


def _health(evaluation: Evaluation) -> None:
    table = evaluation.health()
    cells = [cell for _ in range(0, len(table), 4) for cell in st.columns(4)]
    for cell, (measure, value, meaning) in zip(cells, table.to_numpy(), strict=False):
        with cell.container(border=True, height="stretch"):
            st.metric(measure, shown(value) or None)
            text.quiet(meaning)
    outputs.download(lambda: table, "checks without labels")


def _on_request(label: str, trial: Callable[[Watch], pd.DataFrame]) -> None:
    if st.button(label, icon=":material/play_arrow:"):
        bar = st.progress(0.0)
        trial(bar.progress)
        st.rerun()


def _trials(evaluation: Evaluation) -> None:
    trials = evaluation.answers.topic_trials
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("How many topics?", anchor=False)
        st.caption(
            f"Each number is tried on up to {SWEEP_ARTICLES:,} articles, without labels. The "
            "suggestion has the best separation: like articles share a topic, and each is far from "
            "the next topic. Training chooses its number in the same way."
        )
        if (sizes := trials.sizes) is None:
            _on_request("Try several numbers", trials.sweep)
        else:
            best, fewest, most = trials.suggestion()
            navigation.link("train", f"**Suggested: train with {best} topics**", topics=best)
            if fewest < most:
                st.caption(f"From {fewest} to {most} do nearly as well. More give finer topics.")
            outputs.chart(scores.sweep(sizes), "sweep")
            outputs.download(lambda: sizes, "numbers of topics")
    with right:
        st.subheader("Does each topic return?", anchor=False)
        st.caption(
            f"Both models are trained with {SEEDS} other seeds. A topic returns if a new one "
            f"overlaps it by {SAME_TOPIC:.0%}: the articles in both, out of those in either. Be "
            "wary of one that does not."
        )
        if trials.returns is None:
            _on_request("Try other seeds", trials.try_seeds)
        else:
            formats = {
                "topic": "Topic",
                "articles": None,
                "overlap": st.column_config.ProgressColumn("Overlap", format="percent"),
                "returns": st.column_config.NumberColumn("Returns", format=f"%d of {SEEDS}"),
            }
            table = trials.returns.round(2).assign(topic=evaluation.answers.units.layer().titles())
            outputs.table(table, "topics under other seeds", column_config=formats)


def _runs(evaluation: Evaluation) -> None:
    answers = evaluation.answers
    others = [each for each in current.need_articles().run_numbers() if each != answers.run.number]
    if not others:
        st.info("There is only one run. Train another, with other settings, to see them together.")
        navigation.link("train", "Train another run")
        return
    asked = address.many("beside")
    shown_runs = [each for each in others if str(each) in asked] if asked else others[:1]
    chosen = st.multiselect(
        f"Compare run {answers.run.number} with",
        others,
        format_func="Run {}".format,
        max_selections=_MOST_COMPARED,
        **address.bound("beside", shown_runs[:_MOST_COMPARED], lambda runs: runs or "none"),
    )
    with st.spinner("Scoring the other runs"):
        table = evaluation.beside(chosen)
    sides = table.set_index("Run").map(shown).T.add_prefix("Run ").rename_axis("Measure")
    st.dataframe(sides.reset_index(), hide_index=True, width="content", height="content")
    outputs.download(lambda: table, "runs compared")
    st.caption("Reconstruction errors compare only between runs with the same words and units.")

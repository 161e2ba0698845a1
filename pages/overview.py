"""Overview: where do I start, and what does this project hold?"""

import pandas as pd
import streamlit as st

from newsloom.charts import plots
from newsloom.corpus.sample import SAMPLE_NOTE
from newsloom.project import Answers, Project
from newsloom.storage.home import file_stem
from pages.parts import current, navigation, outputs, projects, text

_TOUR = {
    "map": ("Browse a map", "Every article is a point, near those like it, coloured by polarity."),
    "similar": ("Find similar articles", "The ten closest to any article or text, and why."),
    "units": ("Read the topics", "The words and articles behind every hidden unit."),
    "polarity": ("Stretch a few labels", "Label some articles, and the rest are guessed."),
}


def show() -> None:
    project = current.project()
    if project is None:
        _welcome()
        return
    text.heading(project.name, "1.9rem")
    if project.invented_note:
        text.quiet(project.invented_note)
    if not project.stored_articles.empty:
        _figures(project)
    answers = current.need_answers()
    text.quiet(" ".join(answers.run.summary()))
    _contents(answers)
    _tour()
    _hand_on(project, answers)


def _welcome() -> None:
    st.title("See what is in a pile of articles")
    st.write(
        "Upload news in English, Japanese, Korean or Chinese, and watch two small neural models "
        "learn from it. It takes seconds, needs no labels, and nothing leaves this computer."
    )
    current.offer_start()
    text.quiet(SAMPLE_NOTE)
    st.space()
    _tour()
    navigation.link("learn", "Teaching a class? Step through how the models learn")


def _tour() -> None:
    for column, (page, (title, words)) in zip(
        st.columns(4, border=True), _TOUR.items(), strict=True
    ):
        with column:
            navigation.link(page, f"**{title}**")
            st.caption(words)


def _figures(project: Project) -> None:
    articles = project.articles
    dates = articles["date"].dropna()
    with st.container(horizontal=True, gap="large"):
        st.metric("Articles", f"{len(articles):,}", width="content")
        st.metric("Labelled", f"{articles['label'].count():,}", width="content")
        st.metric("Runs", len(project.run_numbers()), width="content")
        if len(dates):
            st.metric("Dates", f"{dates.min():%b %Y} to {dates.max():%b %Y}", width="content")


def _contents(answers: Answers) -> None:
    left, right = st.columns([3, 2], gap="large")
    with left:
        st.subheader("Topics", anchor=False)
        topics = answers.units.layer()
        sizes = pd.Series(answers.topics.sizes[:20])
        outputs.chart(plots.ranked_bars(topics.titles()[:20], sizes, "articles", True), "topics")
    with right:
        st.subheader("Labels", anchor=False)
        counts = (
            answers.run.table.labelling.kinds[answers.guessing.labels().kind]
            .present.value_counts()
            .rename_axis("label")
        )
        if counts.empty:
            st.write("None yet. The map, topics and search work without them.")
            navigation.link("polarity", "Label a few articles")
        else:
            outputs.chart(plots.label_bars(counts.rename("labelled").reset_index()), "labels")


def _hand_on(project: Project, answers: Answers) -> None:
    def report() -> str:
        from newsloom.export.report import report_html

        return report_html(answers)

    st.subheader("Hand it on", anchor=False)
    stem = file_stem(project.name)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Report",
            report,
            f"{stem}.html",
            "text/html",
            icon=":material/description:",
            on_click="ignore",
            help="An HTML file that opens offline: map, topics, polarity, evaluation, settings.",
        )
        projects.download(project)
        outputs.download(
            lambda: project.table(run=answers.run.number), stem, "A row for every article"
        )

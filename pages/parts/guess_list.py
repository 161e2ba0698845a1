"""The surest guesses, and one article beside them whose label or words can be changed."""

from functools import partial
from html import escape

import pandas as pd
import streamlit as st

from newsloom.answers.polarity import Kind, PolarityResults
from newsloom.project import Answers
from pages.parts import address, cards, notices, outputs, picks, text, tone_words

_LISTED, _A_PAGE = 500, 12


def show(answers: Answers, kind: Kind) -> None:
    findings = answers.polarity.of(kind)
    if not (views := findings.views()):
        st.info("Give two articles different labels, and the rest are guessed.")
        return
    left, right = st.columns(2, gap="large")
    with left:
        with st.container(horizontal=True):
            clears = ("article", "page")
            view = address.choose("show", "Show", views, clears=clears)
            classes = {name: name for name in findings.classes()}
            guessed = address.choose("guessed", "Guessed to be", classes, clears=clears, width=150)
        with st.spinner("Finding the surest guesses"):
            found = findings.surest(view, guessed, _LISTED)
        shown = found.iloc[picks.page("page", len(found), _A_PAGE)]
        row = cards.open_row(answers)
        if row is None and len(shown):
            row = int(shown.index[0])
        _list(shown, row, findings.colours())
        picks.pager("page", len(found), _A_PAGE)
        unseen = " Each guess comes from a fold that did not see its label." * (
            view != "unlabelled"
        )
        st.caption(f"The surest {len(found):,} of {found.attrs['total']:,}.{unseen}")
        outputs.download(findings.guesses, "guesses")
    if row is not None:
        with right, cards.reading(row):
            _article(answers, findings, row)


def _list(shown: pd.DataFrame, open_row: int | None, palette: dict[str, str]) -> None:
    with st.container(gap=None):
        title = "tone" if "tone" in shown else "sure"
        st.html(
            f'<div class="nl-row nl-quiet"><span></span><span class="nl-count">{title}</span></div>'
        )
        for row, own in zip(shown.index, shown.to_dict("records"), strict=True):
            label = (
                cards.chip(own["label"], palette=palette) if isinstance(own["label"], str) else ""
            )
            sureness = f'<span class="nl-count">{own["guess_probability"]:.0%}</span>'
            figure = picks.tone(own["tone"]) if "tone" in own else sureness
            opens = partial(address.put, article=own["id"])
            with picks.row(f"guess-{row}", "Open it", opens, row == open_row):
                line = f"<span>{escape(own['headline'])}</span>{label}{figure}"
                st.html(f'<div class="nl-row">{line}</div>')


def _article(answers: Answers, findings: PolarityResults, row: int) -> None:
    with st.container(border=True):
        cards.card(answers, row, length=None)
        cards.links(answers, row, ("similar", "map"))
    classes, now = findings.classes(every=True), findings.label_or_guess(row)
    with (
        st.form(f"correct {row} {now}", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        start = classes.index(now) if now in classes else None
        label = st.selectbox("Give it a label", classes, start, width=200)
        saved = st.form_submit_button("Save")
    if saved and label:
        with text.mistakes_shown():
            undo = answers.label_queue.relabel(row, label)
            address.put(article=answers.run.ids[row])
            notices.done(f"Labelled {label}.", undo)
    if findings.kind == "polarity":
        tone_words.of_article(answers, row)

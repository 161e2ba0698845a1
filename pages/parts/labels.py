"""What labels mean, and labels from a second file."""

from collections.abc import Mapping

import pandas as pd
import streamlit as st

from newsloom.corpus.articles import POLARITIES
from newsloom.corpus.cells.columns import is_number
from newsloom.corpus.cells.labels import are_scores, map_labels, written_labels
from newsloom.corpus.options import ReadOptions
from newsloom.corpus.read import Reading, add_labels
from newsloom.corpus.report import Report, counted
from newsloom.corpus.sources import Upload
from newsloom.errors import NewsloomError
from newsloom.project import Project
from pages.parts import navigation, text

_MOST_ASKED = 30
_AS_WRITTEN, _NO_LABEL = "as it is", "no label"


def mapping(counts: Mapping[str, int], key: str, now: Mapping[str, str]) -> dict[str, str]:
    """Ask what each label means. `now` has those mapped already, and the changes are returned."""
    changes = {}
    if are_scores(list(filter(is_number, counts))):
        changes = _thresholds(key)
        counts = {label: count for label, count in counts.items() if not is_number(label)}
    asked = sorted(list(counts)[:_MOST_ASKED], key=lambda label: (not is_number(label), label))
    choices = [_AS_WRITTEN, *POLARITIES, _NO_LABEL]
    row = st.container(horizontal=True, vertical_alignment="bottom")
    for number, label in enumerate(asked):
        before = now.get(label, label)
        shown = before if before in POLARITIES else _AS_WRITTEN if before else _NO_LABEL
        with row.container(width=170, gap="xxsmall", key=f"meaning-{number}"):
            text.heading(f"{label[:60]} ({counts[label]:,})", "1.1rem")
            choice = st.selectbox(
                f"Meaning of label {number + 1}",
                choices,
                choices.index(shown),
                key=f"{key} {label} {shown}",
                label_visibility="collapsed",
            )
        if choice != shown:
            changes[label] = {_AS_WRITTEN: label, _NO_LABEL: ""}.get(choice, choice)
    if len(counts) > _MOST_ASKED:
        st.caption(f"These are the commonest {_MOST_ASKED} labels. The others stay as they are.")
    return changes


def _thresholds(key: str) -> dict[str, str]:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        low, high = (
            st.number_input(label, value=None, step=0.1, key=f"{key} {label}", width=170)
            for label in ("Negative below", "Positive above")
        )
        st.caption("These look like scores. Give both limits, and those between are neutral.")
    if low is None or high is None:
        return {}
    if low > high:
        text.notice("The negative limit must not be above the positive one.", "warning")
        return {}
    # The last rule takes the remaining numbers, and leaves labels that are words alone.
    return {f"<{low:f}": "negative", f">{high:f}": "positive", f"<={high:f}": "neutral"}


def show(project: Project) -> None:
    if done := st.session_state.pop("labels done", None):
        text.notice(done, "success")
    _meanings(project)
    st.subheader("Labels from a second file", anchor=False)
    _second_file(project)


def _meanings(project: Project) -> None:
    articles = project.stored_articles
    written = written_labels(articles)
    counts = {str(label): int(count) for label, count in written.value_counts().items()}
    if not counts:
        st.write("No labels came with the files. The map, topics and search work without them.")
        navigation.link("polarity", "Label a few articles yourself")
        return
    st.subheader("What the labels mean", anchor=False)
    st.caption(
        "These are the files' labels, with their counts. Say which stand for polarity; the others "
        "work as categories. The originals are kept, and no retraining is needed."
    )
    first = written.notna() & ~written.duplicated()
    now = dict(zip(written[first], articles["label"][first].fillna(""), strict=True))
    changes = mapping(counts, f"stored {project.folder.name}", now)
    if st.button("Save the meanings", type="primary", disabled=not changes):
        project.relabel(lambda stored: map_labels(stored, changes))
        totals = project.stored_articles["label"].value_counts()
        polar = ", ".join(f"{totals.get(name, 0):,} {name}" for name in POLARITIES)
        _finish(f"Saved. The files' labels are now {polar}.")


def _second_file(project: Project) -> None:
    file = st.file_uploader(
        "A table with a column of ids and a column of labels",
        key=f"labels file {st.session_state.get('labels round', 0)}",
        help='Call the columns "id" and "label" if there are more than two. Its labels replace '
        "those of the articles' own files, but not those that you gave on the Polarity page.",
        width=640,
    )
    if file is None:
        return
    upload = Upload(file.name, file.getvalue())

    def labelled(articles: pd.DataFrame) -> Reading:
        return add_labels(Reading(articles, Report()), upload, ReadOptions())

    try:
        reading = labelled(project.stored_articles)
    except NewsloomError as error:
        text.show_mistake(error)
        return
    before, after = project.stored_articles["label"], reading.articles["label"]
    replaced = int((before.notna() & (before != after)).sum())
    new = int((before.isna() & after.notna()).sum())
    effect = f"It gives {counted(new, 'article')} a first label, and {replaced:,} another label."
    text.notice("\n".join([effect, *reading.report.notes[1:]]))
    if st.button("Use these labels", type="primary", disabled=not new + replaced):
        project.relabel(lambda stored: labelled(stored).articles)
        st.session_state["labels round"] = st.session_state.get("labels round", 0) + 1
        ask = " Say below what its labels mean." if reading.report.questions else ""
        _finish(reading.report.notes[0] + ask)


def _finish(message: str) -> None:
    st.session_state["labels done"] = message
    st.rerun()

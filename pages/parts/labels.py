"""What labels mean, and labels from a second file."""

from collections.abc import Mapping

import streamlit as st

from newsloom.answers.imports import marks_to_ask
from newsloom.answers.wording import POLARITIES
from newsloom.intake import Upload
from newsloom.project import Project
from pages.parts import navigation, notices, text

_MOST_ASKED = 30
_AS_WRITTEN, _NO_LABEL = "as it is", "no label"


def mapping(counts: Mapping[str, int], key: str, now: Mapping[str, str]) -> dict[str, str]:
    """Ask what each label means. `now` has those mapped already, and the changes are returned."""
    asked, more, has_scores = marks_to_ask(list(counts), _MOST_ASKED)
    changes = _thresholds(key) if has_scores else {}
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
    if more:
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
    _meanings(project)
    st.subheader("Labels from a second file", anchor=False)
    _second_file(project)


def _meanings(project: Project) -> None:
    marks = project.marks().set_index("mark")
    if marks.empty:
        st.write("No labels came with the files. The map, topics and search work without them.")
        navigation.link("polarity", "Label a few articles yourself")
        return
    st.subheader("What the labels mean", anchor=False)
    st.caption(
        "These are the files' labels, with their counts. Say which stand for polarity; the others "
        "work as categories. It holds for files that you add later too, and needs no retraining."
    )
    now = dict(zip(marks.index, marks["meaning"], strict=True))
    counts = dict(zip(marks.index, marks["articles"], strict=True))
    changes = mapping(counts, f"stored {project.folder.name}", now)
    if st.button("Save the meanings", type="primary", disabled=not changes):
        project.set_meanings(changes)
        totals = project.marks().groupby("meaning")["articles"].sum()
        polar = ", ".join(f"{totals.get(name, 0):,} {name}" for name in POLARITIES)
        notices.done(f"Saved. The files' labels are now {polar}.", project.undo_meanings)


def _second_file(project: Project) -> None:
    imports = project.imports()
    file = st.file_uploader(
        "A table with a column of ids and a column of labels",
        key=f"labels file {project.folder.name} {imports['import'].max()}",
        help='Call the columns "id" and "label" if there are more than two. Its labels replace '
        "those of the articles' own files, but not those that you gave on the Polarity page.",
        width=640,
    )
    if file is None:
        return
    upload, number = Upload(file.name, file.getvalue()), None
    if fitting := project.imports_fitting(upload):
        summaries = imports.set_index("import")["summary"]
        number = st.selectbox(
            "Several imports have articles with these ids. Which are the labels for?",
            fitting,
            None,
            lambda own: f"{own}. {summaries[own]}",
            width=640,
        )
    if st.button("Use these labels", type="primary", disabled=bool(fitting) and number is None):
        outcome = project.add_labels(upload, number)
        ask = ["Say below what its labels mean."] * bool(outcome.report.questions)
        notices.done(
            " ".join(outcome.report.notes + ask),
            lambda: project.remove(import_number=outcome.number),
        )

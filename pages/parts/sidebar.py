"""The menu of pages and the choice of project and run, on every page."""

from pathlib import Path

import streamlit as st

from newsloom.errors import NewsloomError
from newsloom.project import Project
from newsloom.workspace import project_folders
from pages.parts import address, current, navigation, text


def _title(folder: Path) -> str:
    try:
        return str(Project.about_at(folder)["name"])
    except NewsloomError:
        return f"{folder.name} (cannot be opened)"


def show() -> None:
    menu = st.sidebar.container()
    try:
        if folder := current.folder():
            _projects(folder)
    finally:
        with menu:  # Last, since its links carry the project and the run.
            navigation.menu()


def _projects(folder: Path) -> None:
    if address.get("project") not in (None, folder.name):
        address.open_project(folder.name)
    address.put(project=folder.name)
    if address.drop_lost():
        st.toast("This address held a lasso or a pasted text that is no longer kept.")

    titles = {each.name: _title(each) for each in project_folders()}
    names = list(titles.values())
    titles = {
        key: f"{name} ({key})" if names.count(name) > 1 else name for key, name in titles.items()
    }
    st.session_state["project"] = folder.name
    st.sidebar.selectbox(
        "Project",
        titles,
        format_func=titles.__getitem__,
        key="project",
        on_change=lambda: address.open_project(st.session_state["project"]),
    )
    with st.sidebar, text.mistakes_shown():  # A damaged project must leave the way to deleting it.
        if opened := current.project():
            _runs(opened)


def _runs(opened: Project) -> None:
    jobs = {job.number: job for job in opened.jobs()}
    ready, wanted = opened.ready_runs(), address.number("run")
    busy = current.training(opened)
    shown = wanted if wanted in ready else next(iter(ready), None)
    # A run that is still training stays in the address, and opens when it is ready.
    address.put(run=wanted if busy and wanted in jobs else shown)
    if len(ready) > 1:
        st.session_state["run"] = shown
        st.selectbox(
            "Run",
            ready,
            format_func=lambda number: f"Run {number}, {jobs[number].settings.preset}",
            key="run",
            on_change=lambda: address.open_run(st.session_state["run"]),
        )
    if note := opened.invented_note:
        st.caption(note)
    if shown is not None and len(opened.ids) and (note := opened.run(shown).removal_note):
        st.caption(note)
    if busy:
        _follow(opened, _milestones(opened))


def _milestones(opened: Project) -> list[tuple[bool, bool]]:
    return [(job.is_ready, job.status().active) for job in opened.jobs()]


@st.fragment(run_every=1)
def _follow(opened: Project, seen: list[tuple[bool, bool]]) -> None:
    """Show the progress, and redraw the page when the models or the map arrive."""
    if _milestones(opened) != seen:
        st.rerun()
    for job in opened.jobs():
        if (status := job.status()).active:
            verb = {"queued": "waiting", "mapping": "finishing"}.get(status.state, "training")
            st.progress(status.fraction, f"Run {job.number}: {verb}")

"""The open project and run, and what a page says when it has neither."""

from contextlib import suppress
from pathlib import Path

import streamlit as st

from newsloom.errors import NewsloomError
from newsloom.project import Answers, Job, Project, Run
from newsloom.workspace import project_folders, sample_project
from pages.parts import address, navigation


@st.cache_resource(max_entries=3, show_spinner="Opening the project")
def _opened(folder: Path) -> Project:
    """Shared by all tabs, so that a run's arrays are loaded once."""
    return Project(folder)


def folder() -> Path | None:
    """The folder of the project that the address names, or else of the newest."""
    folders = project_folders()
    named = [each for each in folders if each.name == address.get("project")]
    return next(iter(named or folders), None)


def project() -> Project | None:
    found = folder()
    return None if found is None else _opened(found)


def run() -> Run | None:
    """The run that the address names if it is ready, or else the newest that is."""
    opened = project()
    if opened is None or not (numbers := opened.ready_runs()):
        return None
    wanted = address.number("run")
    return opened.run(wanted if wanted in numbers else numbers[0])


def training(opened: Project) -> bool:
    with suppress(NewsloomError):  # A damaged run is reported on the Train page.
        return any(job.status().active for job in opened.jobs())
    return False


def follow(job: Job) -> None:
    """Make a training that has just started the open run."""
    address.open_run(job.number)


def train_again(opened: Project) -> None:
    """Train as the open run was trained, or as the last attempt was, or else by default."""
    ready = run()
    with st.spinner("Starting the training"):
        follow(opened.train_again(None if ready is None else ready.number))


def open_sample() -> Project:
    with st.spinner("Writing the sample"):
        found = sample_project().folder
    address.open_project(found.name)
    return _opened(found)


def offer_start() -> None:
    """The two ways in for someone with no articles yet."""
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Train on the sample", type="primary", icon=":material/play_arrow:"):
            if not (sample := open_sample()).jobs():
                follow(sample.start_training())
            navigation.go("train")
        navigation.link("articles", "Upload your own articles")


def need_articles() -> Project:
    """The open project. Without one, or with an empty one, the page says what to do and stops."""
    opened = project()
    if opened is None or opened.stored_articles.empty:
        st.info("There are no articles yet. Try the built-in sample, or upload your own.")
        offer_start()
        st.stop()
    return opened


def need_run() -> Run:
    """The open run. Without one, the page says what to do and stops."""
    opened = need_articles()
    if (ready := run()) is None:
        _offer_training(opened)
        st.stop()
    return ready


def need_answers() -> Answers:
    """All that the open run can be asked. Without one, the page says what to do and stops."""
    return need_articles().answers(need_run().number)


def _offer_training(opened: Project) -> None:
    if training(opened):
        st.info("The models are training. This page fills in as soon as they are done.")
        navigation.link("train", "Watch them train")
    else:
        st.info("This page needs trained models. Training takes seconds, and you can watch it.")
        if st.button("Train the models", type="primary", icon=":material/play_arrow:"):
            train_again(opened)
            navigation.go("train")

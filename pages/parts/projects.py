"""Making, renaming, importing and deleting projects. The sidebar switches between them."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st

from newsloom.errors import NewsloomError
from newsloom.project import Project
from newsloom.storage.files import remove_folder
from newsloom.storage.home import new_folder
from pages.parts import address, current, text


@contextmanager
def new_project(name: str) -> Iterator[Path]:
    """A folder to make a project in, which is then opened. If that fails, nothing is left."""
    folder = new_folder(name)
    try:
        yield folder
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    address.open_project(folder.name)


def show(project: Project | None) -> None:
    """`project` is None if there is none, or if the open one is damaged."""
    left, right = st.columns(2, gap="large")
    folder = current.folder()
    if folder is not None:
        with left, text.mistakes_shown():
            _open_project(project, folder)
    with right if folder else left:
        st.subheader("Start another" if folder else "Start a project", anchor=False)
        for way in (_create, _import, _sample):
            with text.mistakes_shown():
                way()


def _open_project(project: Project | None, folder: Path) -> None:
    st.subheader("The open project", anchor=False)
    if project is not None and (name := _ask_name("Name", project.name, "Rename")) is not None:
        with text.mistakes_shown():
            project.rename(name)
            st.rerun()
    text.quiet(f"It is kept in {folder}. Switch projects in the sidebar.")
    if st.button("Delete this project…", icon=":material/delete:"):
        _confirm_deletion(project, folder)


def _ask_name(label: str, value: str, action: str) -> str | None:
    with (
        st.form(f"{action} {value}", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        name = st.text_input(label, value)
        return name if st.form_submit_button(action, width=100) else None


@st.dialog("Delete this project?")
def _confirm_deletion(project: Project | None, folder: Path) -> None:
    if project is None:
        text.plain(f"The folder {folder} and everything in it go for good.")
    else:
        text.plain(f"“{project.name}” goes for good, with its articles, labels and runs.")
    st.caption("The files that you uploaded from are not touched.")
    with st.container(horizontal=True):
        delete = st.button("Delete", type="primary")
        if st.button("Keep it"):
            st.rerun()
    if delete:
        with text.mistakes_shown():
            if project is None:
                remove_folder(folder)
            else:
                project.delete()
            address.open_project(None)
            st.rerun()


def _create() -> None:
    name = _ask_name("Name of an empty project", "", "Create")
    if name is None:
        return
    if not name.strip():
        raise NewsloomError("A project needs a name. Type one.")
    with new_project(name) as folder:
        Project.create(folder, name)
    st.rerun()


def _import() -> None:
    from newsloom.export.bundle import unpack

    file = st.file_uploader(
        "Import a project",
        type="newsloom",
        help="The file that “Whole project” on the Overview page saves.",
    )
    if file is not None and st.button("Import", type="primary"):
        name = file.name.removesuffix(".newsloom")
        with st.spinner("Checking the project"), new_project(name) as folder:
            unpack(file, folder)
        st.rerun()


def _sample() -> None:
    if st.button("Add the sample project", help="Synthetic news about invented companies."):
        with st.spinner("Writing the sample"), new_project("sample") as folder:
            Project.sample(folder)
        st.rerun()

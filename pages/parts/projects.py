"""Making, renaming, importing and deleting projects. The sidebar switches between them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st

from newsloom.errors import NewsloomError
from newsloom.project import Project
from newsloom.workspace import file_stem, new_project_folder
from pages.parts import address, current, text


@contextmanager
def new_project(name: str) -> Iterator[Path]:
    """A folder to make a project in, which is then opened. If that fails, nothing is left."""
    with new_project_folder(name) as folder:
        yield folder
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
    with st.container(horizontal=True):
        if project is not None:
            download(project)
        if st.button("Delete this project…", icon=":material/delete:"):
            _confirm_deletion(project, folder)


def download(project: Project) -> None:
    """The whole project as one file, behind a note of what that holds."""
    with st.popover("Whole project", icon=":material/inventory_2:"), st.container(width=340):
        st.write(
            "**It holds** every article with all of its columns and its text before cleaning, your "
            "labels, names and other choices, and the finished runs. Removed articles and cleared "
            "labels are left out."
        )
        st.caption("Import it on the Articles page of another computer.")
        name = f"{file_stem(project.name)}.newsloom"
        st.download_button("Download the project", project.packed, name, on_click="ignore")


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
        text.plain(f"The project in {folder} goes for good.")
    else:
        text.plain(f"“{project.name}” goes for good, with its articles, labels and runs.")
    st.caption("The files that you uploaded from are not touched.")
    with st.container(horizontal=True):
        delete = st.button("Delete", type="primary")
        if st.button("Keep it"):
            st.rerun()
    if delete:
        with text.mistakes_shown():
            Project.delete_at(folder)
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
    file = st.file_uploader(
        "Import a project", type="newsloom", help="The file that “Whole project” saves."
    )
    if file is None:
        return
    name = _ask_name("Name of the imported project", file.name.removesuffix(".newsloom"), "Import")
    if name is not None:
        with st.spinner("Checking the project"), new_project(name) as folder:
            Project.unpack(file, folder).rename(name)
        st.rerun()


def _sample() -> None:
    if st.button("Add the sample project", help="Synthetic news about invented companies."):
        current.open_sample()
        st.rerun()

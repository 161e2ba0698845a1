"""Bringing articles in: files, a folder, pasted text or a public corpus."""

from pathlib import PurePosixPath

import streamlit as st

from newsloom.corpus.load import SUFFIXES
from newsloom.corpus.public import PUBLIC_CORPORA, fetch_corpus
from newsloom.corpus.read import Reading
from newsloom.corpus.sources import Upload
from newsloom.project import Project
from newsloom.storage.home import private_folder
from newsloom.storage.store import LONGEST_NAME
from newsloom.training.checks import FEWEST_ARTICLES
from pages.parts import address, current, memory, navigation, projects, reading, text

_WAYS = ["Files", "A folder", "Pasted text", "Public corpora"]


def show(project: Project | None) -> None:
    added = st.session_state.get("added")
    if project and added and added[0] == (project.folder, len(project.ids)):
        _next_step(project, added[1])
        return
    way = st.segmented_control(
        "Add from", _WAYS, default=_WAYS[0], required=True, label_visibility="collapsed"
    )
    if way == "Public corpora":
        _public_corpora()
        return
    uploads, key = _pasted() if way == "Pasted text" else _files(folder=way == "A folder")
    if not uploads:
        memory.forget()
        return
    read = reading.preview(uploads, key, "utf-8" if way == "Pasted text" else None)
    if read is not None:
        _destination(project, read, uploads[0].name, key)


def _files(folder: bool) -> tuple[list[Upload], str]:
    files = st.file_uploader(
        "A folder of articles" if folder else "Files of articles",
        accept_multiple_files="directory" if folder else True,
        key=f"upload {folder}",
        label_visibility="collapsed",
    )
    if not files and folder:
        st.caption(
            "Each document in it is an article, and subfolder names can be labels. "
            "A folder of thousands of files is quicker as a zip, under Files."
        )
    elif not files:
        st.caption(
            "Spreadsheets, CSV, JSON, Parquet, text, web pages, Word or PDF, one or many, zipped "
            "or not. You will see how they are read before anything is added, and nothing leaves "
            "this computer.",
            help=" ".join(SUFFIXES),
        )
    key = str(hash(tuple(file.file_id for file in files)))
    return [Upload(file.name, file.getvalue()) for file in files], key


def _pasted() -> tuple[list[Upload], str]:
    pasted = st.text_area(
        "Pasted text",
        placeholder="One article, one article a line, or cells copied from a spreadsheet",
        height=150,
        label_visibility="collapsed",
    )
    st.button("Preview")  # Leaving the box is what sends its text.
    upload = Upload("Pasted text.txt", pasted.encode(errors="replace"))
    return [upload] if pasted.strip() else [], str(hash(pasted))


def _destination(project: Project | None, read: Reading, file_name: str, key: str) -> None:
    stem = PurePosixPath(file_name.removeprefix("./").lstrip("/").split("/")[0].removesuffix(".gz"))
    suggested = (stem.stem if stem.suffix.lower() in SUFFIXES else stem.name)[:LONGEST_NAME]
    # Real articles do not belong among the sample's invented ones.
    prefer_open = project is not None and not project.synthetic
    with st.container(horizontal=True, vertical_alignment="bottom"):
        to_open = project is not None and st.button(
            "Add to the open project", type="primary" if prefer_open else "secondary"
        )
        if project is not None:
            st.space("medium")
        name = st.text_input("Name of a new project", suggested, key=f"{key} name", width=300)
        to_new = st.button("Add to a new project", type="secondary" if prefer_open else "primary")
    if to_open and project is not None:
        _add(project, read)
    elif to_new:
        _add_to_new(name.strip() or suggested, read)


def _add_to_new(name: str, read: Reading) -> None:
    with projects.new_project(name) as folder:
        project = Project.create(folder, name)
        lines = _store(project, read)
    _finish(project, lines)


def _add(project: Project, read: Reading) -> None:
    _finish(project, _store(project, read))


def _store(project: Project, read: Reading) -> list[str]:
    with st.spinner("Adding the articles"):
        return project.add_reading(read).lines()


def _finish(project: Project, lines: list[str]) -> None:
    memory.forget()
    address.put(tab="Add")
    st.session_state["added"] = ((project.folder, len(project.ids)), " ".join(lines))
    st.rerun()


def _next_step(project: Project, outcome: str) -> None:
    total = len(project.ids)
    text.notice(f"{outcome} “{project.name}” now holds {total:,}.", "success")
    run = current.run()
    if run is not None:
        with st.spinner("Putting the new articles through the models"):
            wordless = int((run.topics < 0).sum())
        st.write(
            "New articles get a code, a topic, a place on the map and, given labels, a guess, "
            "without retraining. Train again to learn new words and subjects."
        )
        if wordless:
            st.caption(f"Articles in this project with no word that the models know: {wordless:,}.")
    elif total < FEWEST_ARTICLES:
        st.write(f"Training needs at least {FEWEST_ARTICLES} different articles.")
    else:
        st.write("Next, train the models on them. You can watch them learn.")

    def leave(tab: str) -> None:
        del st.session_state["added"]
        address.put(tab=tab)

    with st.container(horizontal=True, vertical_alignment="center"):
        train = total >= FEWEST_ARTICLES and st.button(
            "Train again" if run else "Train the models",
            type="secondary" if run else "primary",
            icon=":material/play_arrow:",
        )
        st.button("Browse the articles", on_click=leave, args=("Browse",))
        st.button("Check the words", on_click=leave, args=("Words",))
        st.button("Add more", on_click=leave, args=("Add",))
        if run is not None:
            navigation.link("map", "See the map")
    if train:
        current.start_training(project)
        leave("Browse")
        navigation.go("train")


def _public_corpora() -> None:
    st.caption("Each is downloaded when you ask for it, and becomes a project of its own.")
    wanted = None
    columns = st.columns(len(PUBLIC_CORPORA), border=True)
    for column, (name, corpus) in zip(columns, PUBLIC_CORPORA.items(), strict=True):
        with column:
            text.heading(corpus.title, "1.15rem")
            with st.container(height="stretch"):
                text.plain(corpus.description)
                text.quiet(f"{corpus.credit} Licence: {corpus.licence}.")
            if st.button("Download", key=f"fetch-{name}", icon=":material/download:"):
                wanted = name
    if wanted is not None:
        with st.spinner("Downloading"):
            read = fetch_corpus(wanted, private_folder("downloads"))
        _add_to_new(PUBLIC_CORPORA[wanted].title, read)

"""Bringing articles in: files, a folder, pasted text or a public corpus."""

from pathlib import PurePosixPath

import streamlit as st

from newsloom.answers.preview import SUFFIXES, Reading
from newsloom.intake import Upload
from newsloom.project import FEWEST_ARTICLES, Outcome, Project, Request
from newsloom.workspace import LONGEST_NAME, PUBLIC_CORPORA, fetch
from pages.parts import address, current, memory, navigation, projects, reading, text

_WAYS = ["Files", "A folder", "Pasted text", "Public corpora"]


def show(project: Project | None, is_open: bool) -> None:
    added = st.session_state.get("added")
    if project and added and added[0] is project.article_table:
        if is_open:
            _next_step(project, added[1])
        return
    way = address.switch(
        "way", "Add from", {own: own for own in _WAYS}, label_visibility="collapsed"
    )
    if way == "Public corpora":
        _public_corpora()
        return
    uploads, key = _pasted() if way == "Pasted text" else _files(folder=way == "A folder")
    if not uploads:
        if is_open:
            memory.forget()
        return
    request = Request.of(sorted(uploads, key=lambda upload: upload.name.split("/")))
    if way == "Pasted text":
        request = request.changed(encoding="utf-8")
    if is_open or address.get("again") is None:  # The Imports tab has a preview of its own.
        settled = reading.preview(request, key, project)
        if settled is not None:
            _destination(project, settled, uploads[0].name, key)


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
            "Downloads from Nexis, Factiva, ProQuest and other news databases, feeds, "
            "spreadsheets, CSV, JSON, text, web pages, Word or PDF: one or many, zipped or not. "
            "You will see how they are read before anything is added, and nothing leaves this "
            "computer.",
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


def _destination(
    project: Project | None, read: tuple[Request, Reading], file_name: str, key: str
) -> None:
    stem = PurePosixPath(file_name.removeprefix("./").lstrip("/").split("/")[0].removesuffix(".gz"))
    suggested = (stem.stem if stem.suffix.lower() in SUFFIXES else stem.name)[:LONGEST_NAME]
    # Real articles do not belong among the sample's invented ones.
    prefer_open = project is not None and not project.synthetic
    with st.container(horizontal=True, vertical_alignment="bottom", key="destination"):
        to_open = project is not None and st.button(
            "Add to the open project", type="primary" if prefer_open else "secondary"
        )
        if project is not None:
            st.space("small")
        name = st.text_input("Name of a new project", suggested, key=f"{key} name", width=190)
        to_new = st.button("Add to a new project", type="secondary" if prefer_open else "primary")
    if to_open and project is not None:
        _finish(project, _store(project, read))
    elif to_new:
        name = name.strip() or suggested
        with projects.new_project(name) as folder:
            outcome = _store(Project.create(folder, name), read)
        _finish(current.need_articles(), outcome)


def _store(project: Project, read: tuple[Request, Reading]) -> Outcome:
    with st.spinner("Adding the articles"):
        return project.add_reading(*read)


def _finish(project: Project, outcome: Outcome) -> None:
    memory.forget()
    address.put(tab="Add", **{"import": None})  # The Imports tab then opens on the new one.
    st.session_state["added"] = (project.article_table, outcome)
    st.rerun()


def _same_ids(project: Project, outcome: Outcome) -> None:
    with st.container(border=True):
        st.write(
            "**Are these corrections?** Some of the new articles have the id of an earlier one, "
            "but another text. For now both are kept."
        )
        if st.button("Replace the earlier texts"):
            with st.spinner("Replacing them"):
                _finish(project, project.read_again(outcome.rows_in, replace=True))


def _next_step(project: Project, outcome: Outcome) -> None:
    total = len(project.ids)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        text.notice(f"{' '.join(outcome.lines())} “{project.name}” now holds {total:,}.", "success")
        if not outcome.read_again and st.button("Undo", icon=":material/undo:"):
            project.remove(import_number=outcome.number)
            st.rerun()
    if outcome.renamed:
        _same_ids(project, outcome)
    run = current.run()
    if run is not None:
        with st.spinner("Putting the new articles through the models"):
            wordless = int((~run.known).sum())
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
        current.train_again(project)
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
            project, outcome = fetch(wanted)
        address.open_project(project.folder.name)
        _finish(current.need_articles(), outcome)

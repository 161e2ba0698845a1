"""The project's imports: what each brought, and removing it or reading it again."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from newsloom.project import Project
from pages.parts import accounts, address, memory, notices, reading, text


def show(project: Project) -> None:
    table = project.imports()[::-1]
    if table.empty:
        st.info("There are no imports yet.")
    else:
        titles = {
            own[
                "import"
            ]: f"{own['import']}. {own['added'][:16].replace('T', ' ')} · {own['summary']}"
            for own in table.to_dict("records")
        }
        bar = st.container(horizontal=True, vertical_alignment="bottom")
        with bar:
            number = address.choose("import", "Import", titles, clears=["again"], width=520)
        entry = project.import_log.get(number)
        if address.get("again") and entry.can_be_read_again:
            _read_again(project, number, bar)
            return
        if entry.can_be_read_again:
            bar.button(
                "Read it again…",
                icon=":material/refresh:",
                help="With other columns, encoding, date order or meanings. Your labels follow.",
                on_click=lambda: address.put(again=1, **{"import": number}),
            )
        # The key names the import, so that a second click cannot remove the next one.
        if bar.button("Remove", key=f"remove {number}", icon=":material/delete:"):
            with st.spinner("Removing the import"):
                gone = len(project.remove(import_number=number))
            address.put(**{"import": None})
            notices.done(
                f"Import {number} was removed. Articles that went with it: {gone:,}.",
                lambda: project.restore(import_number=number),
            )
        accounts.show(entry.report, f"import {number}")
    _removed(project)


def _read_again(project: Project, number: int, bar: DeltaGenerator) -> None:
    entry = project.import_log.get(number)
    key = f"again {project.folder.name} {entry.folder}"
    before = memory.kept("request", key, lambda: project.request_of(number), "Opening its files")
    if before.table is not None:
        st.caption("The project holds these rows, but not the files that they came from.")
    settled = reading.preview(before, key, project)
    use = bar.button("Use this reading", type="primary", disabled=settled is None)
    bar.button("Cancel", on_click=lambda: address.put(again=None))
    says = "Where an id is taken, replace that article's text"
    replace = st.checkbox(says, entry.replaces, key=f"{key} replace")
    if use and settled is not None:
        with st.spinner("Reading it again"):
            outcome = project.read_again(number, settled[0], replace=replace)
        memory.forget()
        address.put(again=None)
        notices.done(
            " ".join(outcome.lines()),
            lambda: project.read_again(number, before, replace=entry.replaces),
        )


def _removed(project: Project) -> None:
    imports, articles = project.imports(removed=True), project.removed_articles()
    if imports.empty and articles.empty:
        return
    st.subheader("Removed", anchor=False)
    st.caption(
        "These are in no answer, export or packed project. They stay in the project's folder, so "
        "that you can bring them back."
    )
    for own in imports[::-1].to_dict("records"):
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button("Restore", key=f"restore {own['import']}", icon=":material/undo:"):
                project.restore(import_number=own["import"])
                notices.done(f"Import {own['import']} is back.")
            text.plain(f"Import {own['import']} · {own['summary']}")
    if len(articles):
        event = st.dataframe(
            articles[["id", "start"]].rename(columns={"start": "Article"}),
            hide_index=True,
            key=f"removed articles {len(articles)}",
            on_select="rerun",
        )
        chosen = articles["id"].iloc[event.selection.rows].tolist()
        label = "Restore the ticked articles" if chosen else "Restore all of these articles"
        if st.button(label, icon=":material/undo:"):
            project.restore(chosen or articles["id"].tolist())
            notices.done(f"Articles brought back: {len(chosen) or len(articles):,}.")

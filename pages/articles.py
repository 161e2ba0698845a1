"""Articles: what did I load, what was skipped, and which words will the models see?"""

from collections.abc import Callable

import streamlit as st

from newsloom.errors import NewsloomError
from newsloom.project import Project
from pages.parts import (
    adding,
    address,
    browsing,
    current,
    imports,
    labels,
    notices,
    projects,
    text,
    words,
)

_VIEWS: dict[str, Callable[[Project], None]] = {
    "Browse": browsing.show,
    "Words": words.show,
    "Labels": labels.show,
    "Imports": imports.show,
}
_TABS = ["Add", *_VIEWS, "Projects"]


def show() -> None:
    st.title("Articles")
    project, damage = None, None
    try:
        project = current.project()
        has_articles = project is not None and not project.stored_articles.empty
    except NewsloomError as error:
        project, damage, has_articles = None, error, False
        text.show_mistake(error)

    if address.get("tab") not in _TABS:
        address.put(tab="Projects" if damage else "Browse" if has_articles else "Add")
    name = address.get("tab") or _TABS[0]
    tabs = dict(zip(_TABS, st.tabs(_TABS, **address.bound("tab", name)), strict=True))
    with tabs["Add"], text.mistakes_shown():  # Drawn even when closed, or its upload would be lost.
        adding.show(project, is_open=name == "Add")
    with tabs[name], text.mistakes_shown():
        if name == "Add":
            return
        notices.show()
        if name == "Projects":
            projects.show(project)
        elif project is not None and (has_articles or name == "Imports"):
            _VIEWS[name](project)
        else:
            st.info("There are no articles yet.")
            st.button("Add articles", type="primary", on_click=lambda: address.put(tab="Add"))

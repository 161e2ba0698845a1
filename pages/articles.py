"""Articles: what did I load, what was skipped, and which words will the models see?"""

from collections.abc import Callable

import streamlit as st

from newsloom.errors import NewsloomError
from newsloom.project import Project
from pages.parts import accounts, adding, address, browsing, current, labels, projects, text, words

_VIEWS: dict[str, Callable[[Project], None]] = {
    "Browse": browsing.show,
    "Words": words.show,
    "Labels": labels.show,
    "Imports": accounts.history,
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
    st.session_state["articles tab"] = address.get("tab")
    tabs = st.tabs(
        _TABS,
        key="articles tab",
        on_change=lambda: address.put(tab=st.session_state["articles tab"]),
    )
    name, tab = next((name, tab) for name, tab in zip(_TABS, tabs, strict=True) if tab.open)
    with tab, text.mistakes_shown():
        if name == "Add":
            adding.show(project)
        elif name == "Projects":
            projects.show(project)
        elif project is not None and has_articles:
            _VIEWS[name](project)
        else:
            st.info("There are no articles yet.")
            st.button("Add articles", type="primary", on_click=lambda: address.put(tab="Add"))

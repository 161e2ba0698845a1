"""The pages, and links between them."""

from importlib import import_module

import streamlit as st
from streamlit.navigation.page import Page

from newsloom.resources import ASSETS
from pages.parts import address

# The pages in the sidebar's order, under their headings. Each is `pages/NAME.py`, with its icon.
GROUPS = {
    "": {"overview": "home"},
    "Prepare": {
        "articles": "article",
        "train": "model_training",
    },
    "Explore": {
        "stories": "newspaper",
        "map": "scatter_plot",
        "similar": "compare_arrows",
        "entities": "groups",
        "polarity": "thumbs_up_down",
    },
    "Models": {
        "units": "hub",
        "evaluate": "fact_check",
        "learn": "school",
    },
}
PAGES = {name: icon for group in GROUPS.values() for name, icon in group.items()}
_SCRIPTS = ("history.js", "select_boxes.js")

# What the spinner says while a page is slow to come.
_DOING = {
    "overview": "Reading the news",
    "articles": "Reading the articles",
    "train": "Reading the runs",
    "stories": "Gathering the stories",
    "map": "Preparing the map",
    "similar": "Finding similar articles",
    "entities": "Counting the names",
    "polarity": "Working out the guesses",
    "units": "Measuring the units",
    "evaluate": "Scoring the run",
    "learn": "Preparing the lesson",
}


def _icon(name: str) -> str:
    return f":material/{PAGES[name]}:"


def page(name: str) -> Page:
    def show() -> None:
        with st.container(key="busy").spinner(_DOING[name]):
            import_module(f"pages.{name}").show()  # only now, so that the first page opens quickly

    return st.Page(
        show, title=name.title(), icon=_icon(name), url_path=name, default=name == "overview"
    )


def start() -> Page:
    """The page that the address names. `menu` stands in for Streamlit's, whose links are bare."""
    named = st.navigation([page(name) for name in PAGES], position="hidden")
    script = "".join((ASSETS / name).read_text("utf-8") for name in _SCRIPTS)
    # The sidebar is about to complete a bare address, which must not add entries to the history.
    bare = "started" not in st.session_state and not address.get("run")
    st.session_state["started"] = True
    with st.container(key="history"):
        mount = st.components.v2.component("history", js=script, isolate_styles=False)
        mount(data={"awaited": bare}, key="history script", on_ready_change=lambda: None)
    if bare:
        st.stop()
    return named


def menu() -> None:
    with st.container(key="menu", gap=None):
        for heading, names in GROUPS.items():
            if heading:
                st.html(f'<div class="nl-quiet nl-group">{heading}</div>')
            for name in names:
                link(name, name.title())


def link(name: str, label: str, **parameters: object) -> None:
    """A link that carries the project, the run and the selection. None leaves a parameter out.

    `label` is Markdown, so it must hold none of the user's text.
    """
    query = address.shared(**parameters)
    st.page_link(page(name), label=label, icon=_icon(name), query_params=query)


def go(name: str, **parameters: object) -> None:
    st.switch_page(page(name), query_params=address.shared(**parameters))

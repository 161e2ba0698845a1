"""The pages, and links between them."""

from importlib import import_module

import streamlit as st
from streamlit.navigation.page import Page

from pages.parts import address

PAGES = {
    "overview": "home",
    "articles": "article",
    "train": "model_training",
    "map": "scatter_plot",
    "similar": "compare_arrows",
    "units": "hub",
    "polarity": "thumbs_up_down",
    "evaluate": "fact_check",
    "learn": "school",
}


def _icon(name: str) -> str:
    return f":material/{PAGES[name]}:"


def page(name: str) -> Page:
    def show() -> None:
        import_module(f"pages.{name}").show()  # only now, so that the first page opens quickly

    return st.Page(
        show, title=name.title(), icon=_icon(name), url_path=name, default=name == "overview"
    )


def _parameters(given: dict[str, object]) -> dict[str, str]:
    return address.shared() | {name: str(value) for name, value in given.items()}


def link(name: str, label: str, **parameters: object) -> None:
    """`label` is Markdown, so it must hold none of the user's text."""
    st.page_link(page(name), label=label, icon=_icon(name), query_params=_parameters(parameters))


def go(name: str, **parameters: object) -> None:
    st.switch_page(page(name), query_params=_parameters(parameters))

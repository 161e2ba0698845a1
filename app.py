"""The router. Run it with `streamlit run app.py`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import streamlit as st

from newsloom.errors import NewsloomError
from newsloom.resources import ASSETS
from newsloom.training.worker import warm_up_in_background
from pages.parts import navigation, sidebar, text


def main() -> None:
    st.set_page_config("Newsloom", ASSETS / "icon.svg", layout="wide", initial_sidebar_state=230)
    st.logo(ASSETS / "logo.svg", icon_image=ASSETS / "icon.svg", size="large")
    st.html(ASSETS / "style.css")
    page = navigation.start()
    with text.mistakes_shown():
        sidebar.show()
        page.run()


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    with suppress(NewsloomError):  # A home that cannot be written to is reported in the page.
        warm_up_in_background()
    yield


app = st.App(main, lifespan=lifespan, on_script_error=text.show_mistake)

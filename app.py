"""The router. Run it with `streamlit run app.py`."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import streamlit as st
from starlette.middleware import Middleware

from newsloom.errors import NewsloomError
from newsloom.resources import ASSETS
from newsloom.server.guard import Guard, new_key
from newsloom.server.welcome import OPEN_BROWSER, Listener, welcome
from newsloom.training.worker import warm_up_in_background
from pages.parts import map_files, navigation, sidebar, text

_KEY = new_key()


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
    listener = Listener(
        st.get_option("server.address") or "0.0.0.0",
        st.get_option("server.port"),
        _KEY,
        https=bool(st.get_option("server.sslCertFile")),
        path=st.get_option("server.baseUrlPath"),
    )
    with welcome(listener, OPEN_BROWSER in sys.argv or not st.get_option("server.headless")):
        yield


app = st.App(
    main,
    lifespan=lifespan,
    routes=[map_files.ROUTE],
    middleware=[Middleware(Guard, key=_KEY)],
    on_script_error=text.show_mistake,
)

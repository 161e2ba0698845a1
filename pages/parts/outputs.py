"""Charts, tables and downloads, shown the same way on every page."""

from collections.abc import Callable
from typing import Any, Literal

import pandas as pd
import streamlit as st
from plotly.graph_objects import Figure

from newsloom.workspace import file_stem, table_bytes

_KINDS = {"csv": "CSV", "xlsx": "Excel workbook"}


def chart(figure: Figure, key: str, height: Literal["content", "stretch"] = "content") -> None:
    """A drag across it scrolls the page: with no toolbar, a zoom could not be undone."""
    figure.update_layout(dragmode=False)
    st.plotly_chart(figure, key=key, height=height, config={"displayModeBar": False})


def file_name(name: str, kind: str) -> str:
    return f"{file_stem(name)}.{kind}"


def download(table: Callable[[], pd.DataFrame], name: str, label: str = "Download") -> None:
    """`table` is called on a click, in another thread and without the session's state."""
    with st.popover(label, icon=":material/download:", type="tertiary", key=f"download {name}"):
        for kind, title in _KINDS.items():

            def data(kind: str = kind) -> bytes:
                return table_bytes(table(), kind)

            file = file_name(name, kind)
            st.download_button(
                title, data, file, key=f"{kind} {name}", on_click="ignore", width="stretch"
            )


def table(frame: pd.DataFrame, name: str, **options: Any) -> Any:
    """A table with its download beneath. Returns what `st.dataframe` does."""
    event = st.dataframe(frame, hide_index=True, placeholder="", **options)
    download(lambda: frame, name)
    return event

"""Slow results that one browser tab keeps between clicks."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

T = TypeVar("T")


def kept(name: str, inputs: object, make: Callable[[], T], waiting: str) -> T:
    """`make()`, made again under a spinner whenever `inputs` change."""
    results = st.session_state.setdefault("kept", {})
    if name not in results or results[name][0] != inputs:
        results.pop(name, None)  # first, so that two large results are never held together
        with st.spinner(waiting):
            results[name] = (inputs, make())
    result: T = results[name][1]
    return result


def forget() -> None:
    st.session_state.pop("kept", None)

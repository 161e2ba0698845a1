"""What the address says is open, so that a reload or a bookmark comes back to the same view.

Streamlit drops the query string when the user changes page, so the session keeps a copy.
"""

from collections.abc import Mapping
from typing import Any, TypeVar

import streamlit as st

T = TypeVar("T")


def _kept() -> dict[str, str]:
    kept: dict[str, str] = st.session_state.setdefault("address", {})
    return kept


def get(name: str) -> str | None:
    return st.query_params.get(name) or _kept().get(name)


def number(name: str) -> int | None:
    value = get(name) or ""
    return int(value) if value.isdecimal() and len(value) < 10 else None


def put(**values: object) -> None:
    """Set parameters, or with None remove them."""
    for name, value in values.items():
        if value is None:
            _kept().pop(name, None)
            if name in st.query_params:
                del st.query_params[name]
            continue
        _kept()[name] = str(value)
        if st.query_params.get(name) != str(value):
            st.query_params[name] = str(value)


def changed(name: str, asker: str) -> bool:
    """Whether a parameter has changed since `asker` last looked, as when a link was followed."""
    key = f"{name} as seen by {asker}"
    before, st.session_state[key] = st.session_state.get(key), get(name)
    return bool(before != get(name))


def open_project(folder_name: str | None) -> None:
    """Move to another project, and forget all that belonged to the last."""
    put(**dict.fromkeys({*_kept(), *st.query_params}))
    put(project=folder_name)


def shared() -> dict[str, str]:
    """The parameters that every link carries."""
    return {name: value for name in ("project", "run") if (value := get(name))}


def choose(
    name: str, label: str, choices: Mapping[T, str], default: T | None = None, **options: Any
) -> T:
    """A select box whose value lives in the address. Its choices are shown literally."""
    by_text = {str(value): value for value in choices}
    first = next(iter(choices)) if default is None else default
    chosen = by_text.get(get(name) or "", first)
    # A new key whenever the choices change, or the box would go on showing an old name.
    key = f"choose {name} {hash(tuple(choices.values()))}"
    st.session_state[key] = chosen
    if get(name) is not None:
        put(**{name: chosen})
    st.selectbox(
        label,
        list(choices),
        format_func=choices.__getitem__,
        key=key,
        on_change=lambda: put(**{name: st.session_state[key]}),
        **options,
    )
    return chosen

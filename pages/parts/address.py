"""The address holds the whole view, so Back, Forward, reload and a bookmark all return to it.

A page reads its view from here and from nowhere else. A control made here shows what the address
says, and changes the address when it is used. A control at its default leaves no parameter.
`assets/history.js` makes all the changes that follow one user action a single history entry.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from newsloom.workspace import kept

T = TypeVar("T")
Values = Mapping[str, object]

# The parameters that choose articles. They travel between pages, with the project and the run.
SELECTION = ("q", "since", "until", "topic", "story", "entity", "lasso")
# The parameters that number something in one run, and mean nothing in another.
_OF_A_RUN = ("job", "topic", "story", "unit")
# A longer value is kept on disk, and the address holds this mark and its key.
_LONGEST, _KEPT = 200, "~"


def get(name: str) -> str | None:
    value = st.query_params.get(name)
    if value and value.startswith(_KEPT):
        return kept.recall(st.query_params.get("project", ""), value.removeprefix(_KEPT))
    return value or None


def number(name: str) -> int | None:
    value = get(name) or ""
    return int(value) if value.isdecimal() and len(value) < 10 else None


def day(name: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(get(name) or "")
    return None


def many(name: str) -> list[str]:
    """A list that was given to `put`, such as some articles' ids."""
    value = get(name)
    return value.split("\x1f") if value else []


def _written(value: object) -> str:
    """A value as the address holds it. Nothing at all is the empty string."""
    if value is None:
        return ""
    text = "\x1f".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    if len(text) > _LONGEST or text.startswith(_KEPT):
        return _KEPT + kept.keep(st.query_params.get("project", ""), text)
    return text


def _merged(parameters: Mapping[str, str], values: Values) -> dict[str, str]:
    merged = {**parameters, **{name: _written(value) for name, value in values.items()}}
    return {name: value for name, value in merged.items() if value}


def put(**values: object) -> None:
    """Set parameters, of any length. None, "" or an empty list removes one."""
    before = st.query_params.to_dict()
    if (after := _merged(before, values)) != before:
        st.query_params.from_dict(after)


def shared(**values: object) -> dict[str, str]:
    """The parameters of a link: the project, run and selection, changed as `put` would."""
    travelling = ("project", "run", *SELECTION)
    return _merged({name: st.query_params.get(name, "") for name in travelling}, values)


def drop_lost() -> bool:
    """Remove the keys whose values are no longer kept, and say whether there were any."""
    lost = [name for name, value in st.query_params.items() if value and get(name) is None]
    put(**dict.fromkeys(lost))
    return bool(lost)


def open_project(folder_name: str | None) -> None:
    """Move to another project, and leave behind all that belonged to the last."""
    st.query_params.from_dict({"project": folder_name} if folder_name else {})
    kept.forget_deleted_projects()


def open_run(run: int | None) -> None:
    put(run=run, **dict.fromkeys(_OF_A_RUN))


def bound(
    name: str,
    shown: object,
    written: Callable[[Any], object] = lambda value: value,
    clears: Sequence[str] = (),
    key: str | None = None,
) -> dict[str, Any]:
    """The `key` and `on_change` that tie any Streamlit control to a parameter.

    The control shows `shown`. When the user changes it, the parameter becomes `written` of its new
    value, and the parameters named in `clears` are removed.
    """
    key = key or f"address {name}"
    st.session_state[key] = shown

    def changed() -> None:
        put(**dict.fromkeys(clears) | {name: written(st.session_state[key])})

    return {"key": key, "on_change": changed}


def _chosen(name: str, choices: Mapping[T, str], default: T | None) -> T:
    first = next(iter(choices)) if default is None else default
    return {str(value): value for value in choices}.get(get(name) or "", first)


def choose(
    name: str,
    label: str,
    choices: Mapping[T, str],
    default: T | None = None,
    clears: Sequence[str] = (),
    **options: Any,
) -> T:
    """A select box. Its choices are shown literally."""
    chosen = _chosen(name, choices, default)
    # A new key whenever the choices change, or the box would go on showing an old name.
    key = f"choose {name} {hash(tuple(choices.values()))}"
    options |= bound(name, chosen, clears=clears, key=key)
    st.selectbox(label, list(choices), format_func=choices.__getitem__, **options)
    return chosen


def switch(
    name: str,
    label: str,
    choices: Mapping[T, str],
    default: T | None = None,
    clears: Sequence[str] = (),
    **options: Any,
) -> T:
    """A row of buttons, of which one is down. The titles are Markdown."""
    chosen = _chosen(name, choices, default)
    options |= bound(name, chosen, clears=clears)
    st.segmented_control(
        label, list(choices), format_func=choices.__getitem__, required=True, **options
    )
    return chosen


def tabs(
    name: str, titles: Sequence[str], default: str | None = None
) -> tuple[str, DeltaGenerator]:
    """A row of tabs. Returns the open one's title and its container."""
    chosen = _chosen(name, {title: title for title in titles}, default)
    made = st.tabs(list(titles), **bound(name, chosen, key=f"tabs {name} {hash(tuple(titles))}"))
    return chosen, made[titles.index(chosen)]


def text_input(name: str, label: str, clears: Sequence[str] = (), **options: Any) -> str:
    typed = get(name) or ""
    st.text_input(label, **options, **bound(name, typed, clears=clears))
    return typed.strip()


def text_area(name: str, label: str, clears: Sequence[str] = (), **options: Any) -> str:
    typed = get(name) or ""
    st.text_area(label, **options, **bound(name, typed, clears=clears))
    return typed.strip()


def toggle(
    name: str, label: str, default: bool = False, clears: Sequence[str] = (), **options: Any
) -> bool:
    on = {"1": True, "0": False}.get(get(name) or "", default)
    options |= bound(name, on, lambda now: None if now == default else int(now), clears)
    st.toggle(label, **options)
    return on


def date_input(name: str, label: str, clears: Sequence[str] = (), **options: Any) -> date | None:
    """A day, or None while the box is empty. Any day is taken, in the articles' period or not."""
    chosen = day(name)
    options |= {"min_value": date.min, "max_value": date.max, "format": "YYYY-MM-DD"}
    st.date_input(label, None, **options, **bound(name, chosen, clears=clears))
    return chosen

"""The preview of a reading, on which every guess can be changed."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from newsloom.corpus.articles import extra_columns
from newsloom.corpus.cells.labels import meanings_of
from newsloom.corpus.load import Loaded
from newsloom.corpus.read import Reading, answer_labels
from newsloom.corpus.report import Question, some
from newsloom.corpus.sources import ENCODINGS
from newsloom.corpus.table import Table
from newsloom.errors import NewsloomError
from newsloom.project import Project, Request
from pages.parts import accounts, labels, memory, text

_SHOWN_ROWS = 50
_SHOWN_CHARACTERS = 300
_FILE_OPTIONS: dict[str, tuple[str, dict[Any, str]]] = {
    "header": ("Header", {True: "A row names the columns", False: "There is none"}),
    "separator": ("Separator", {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar"}),
    "txt_mode": (
        "Plain text is",
        {"article": "One article", "lines": "An article a line", "table": "A table"},
    ),
}
_DATE_ORDERS = {
    "dmy": "day, month, year",
    "mdy": "month, day, year",
    "ymd": "year, month, day",
}


def preview(
    start: Request, key: str, project: Project | None = None
) -> tuple[Request, Reading] | None:
    """The request as the user has settled it, with its reading. `key` changes with the files."""
    state = st.session_state
    given: dict[str, Any] = {
        name: state.setdefault(f"{key} {name}", getattr(start.options, name))
        for name in (*_FILE_OPTIONS, "sheet", "encoding")
    }
    request = start.changed(**given)
    options = request.options
    loaded = memory.kept("tables", (key, options), request.load, "Reading")
    bar, viewed, columns = _columns(request, loaded, f"{key} {options}")
    if start.table is None:
        with bar.popover("File options", icon=":material/tune:", key=f"{key} options"):
            _file_options(loaded, key)

    dates = [own.get("date", "") for own in columns.values() if "date" in own]
    order_key = f"{key} {options} {dates} order"
    order = state.setdefault(order_key, options.date_order)
    request = replace(request.changed(date_order=order, label_map={}), columns=columns)
    try:
        reading = memory.kept(
            "reading", (key, request.options, columns), lambda: request.read(loaded), "Reading"
        )
    except NewsloomError as error:
        text.show_mistake(error)
        if viewed:
            _table(viewed[0].cells)
        return None

    questions = reading.report.questions
    _ask_date_order([own for own in questions if own.kind == "date_order"], order_key)
    marks = [mark for own in questions if own.kind == "labels" for mark in own.values]
    known = (project.meanings(marks) if project else {}) | meanings_of(marks, options.label_map)
    label_map = _ask_labels(reading, f"{key} {columns}", known)
    request = request.changed(label_map={**options.label_map, **label_map})
    shown = answer_labels(reading, known | label_map)
    sources = [name for table in viewed for name in table.files or [table.name]]
    rows = np.flatnonzero(shown.articles["source"].isin(sources))
    articles = shown.articles.iloc[rows[:_SHOWN_ROWS]]
    parts = ["label", "date", "title", "text", "id", *extra_columns(articles)]
    _table(articles[parts].dropna(axis="columns", how="all") if len(rows) else viewed[0].cells)
    with st.expander(accounts.summary(reading.report), expanded=bool(reading.report.skipped_files)):
        accounts.show(shown.report, f"account of {key}")
    return request, answer_labels(reading, request.options.label_map)


def _columns(
    request: Request, loaded: Loaded, key: str
) -> tuple[DeltaGenerator, list[Table], dict[str, dict[str, str | None]]]:
    """The bar of controls, the tables that it is for, and the columns chosen for each table.

    A choice holds for all tables with the same column names.
    """
    guesses = memory.kept(
        "guesses", key, lambda: list(map(request.columns_of, loaded.tables)), "Reading"
    )
    choices = memory.kept("choices", key, dict[tuple[str, ...], dict[str, str | None]], "Reading")
    shapes: dict[tuple[str, ...], list[int]] = {}
    for number, table in enumerate(loaded.tables):
        shapes.setdefault(tuple(table.columns), []).append(number)

    shape = next(iter(shapes), None)
    if len(shapes) > 1:
        shape = st.selectbox(
            "The files have different columns. Check each kind",
            shapes,
            format_func=lambda own: some([loaded.tables[number].name for number in shapes[own]]),
            width=640,
        )
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    if shape is not None:
        chosen = choices.setdefault(shape, {})
        for part, guess in asdict(guesses[shapes[shape][0]]).items():
            names, own_key = [None, *shape], f"{key} {shape} {part}"
            st.session_state[own_key] = names.index(chosen.get(part, guess))
            bar.selectbox(
                part.title(),
                range(len(names)),
                format_func=["(none)", *shape].__getitem__,
                key=own_key,
                on_change=_choose,
                args=(chosen, part, names, own_key),
                width=175,
            )
    columns = {
        table.name: {**request.columns.get(table.name, {}), **choices.get(tuple(table.columns), {})}
        for table in loaded.tables
    }
    columns = {name: own for name, own in columns.items() if own}
    return bar, [table for table in loaded.tables if tuple(table.columns) == shape], columns


def _choose(chosen: dict[str, str | None], part: str, names: list[str | None], key: str) -> None:
    chosen[part] = names[st.session_state[key]]


def _file_options(loaded: Loaded, key: str) -> None:
    tables = loaded.tables

    def ask(name: str, label: str, choices: dict[Any, str], found: str, **options: Any) -> None:
        st.selectbox(
            label,
            choices,
            None,
            lambda value: choices.get(value, value),
            f"{key} {name}",
            placeholder=f"Guessed: {found}" if found else "Guessed",
            width=300,
            **options,
        )

    if sheets := {sheet: sheet for table in tables for sheet in table.sheets}:
        ask("sheet", "Sheet", sheets, _found(tables, "sheet"))
    names = {name: name.replace("_", "-") for name in ENCODINGS}
    ask("encoding", "Encoding", names, _found(tables, "encoding"), accept_new_options=True)
    headers = _FILE_OPTIONS["header"][1]
    for name, (label, choices) in _FILE_OPTIONS.items():
        found = headers[tables[0].has_header].lower() if tables and name == "header" else ""
        ask(name, label, choices, found)


def _found(tables: list[Table], what: str) -> str:
    return ", ".join(dict.fromkeys(filter(None, (getattr(table, what) for table in tables))))


def _ask_date_order(questions: list[Question], key: str) -> None:
    if not questions and not st.session_state.get(key):
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Order in the dates",
            _DATE_ORDERS,
            None,
            _DATE_ORDERS.__getitem__,
            key,
            placeholder="Choose",
            width=200,
        )
        if questions:
            text.notice(questions[0].message, "warning")


def _ask_labels(reading: Reading, key: str, known: dict[str, str]) -> dict[str, str]:
    questions = [own for own in reading.report.questions if own.kind == "labels"]
    if not questions:
        return {}
    counts = reading.articles["label"].value_counts()
    unclear = {label for question in questions for label in question.values}
    with st.container(border=True):
        st.markdown(
            "**What do these labels mean?** Until you say, they are plain categories. "
            "You can also say later, under Labels."
        )
        asked = {str(mark): int(count) for mark, count in counts.items() if mark in unclear}
        return labels.mapping(asked, key, known)


def _table(rows: pd.DataFrame) -> None:
    shown = rows.head(_SHOWN_ROWS).copy()
    dates = list(shown.select_dtypes("datetime").columns)
    for name in shown.columns.drop(dates):
        shown[name] = shown[name].str.slice(0, _SHOWN_CHARACTERS)
    st.dataframe(
        shown,
        height=min(len(shown), 7) * 30 + 38,
        row_height=30,
        hide_index=True,
        placeholder="",
        column_config={
            "text": st.column_config.TextColumn(width=520),
            "title": st.column_config.TextColumn(width=260),
            "label": st.column_config.TextColumn(width=90),
            **{name: st.column_config.DateColumn() for name in dates},
        },
    )

"""The preview of a reading, on which every guess can be changed."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from newsloom.corpus.articles import extra_columns
from newsloom.corpus.cells.columns import guess_columns
from newsloom.corpus.load import Loaded, load_tables
from newsloom.corpus.options import Columns, ReadOptions
from newsloom.corpus.read import Reading, answer_labels, to_articles
from newsloom.corpus.report import Question, some
from newsloom.corpus.sources import ENCODINGS, Upload
from newsloom.corpus.table import Table
from newsloom.errors import NewsloomError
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


def preview(uploads: Sequence[Upload], key: str, encoding: str | None = None) -> Reading | None:
    """The articles as the user has settled them, or None. `key` changes with the uploads."""
    state = st.session_state
    given: dict[str, Any] = {
        name: state.get(f"{key} {name}") for name in (*_FILE_OPTIONS, "sheet", "encoding")
    }
    options = replace(ReadOptions(**given), encoding=encoding or given["encoding"])
    loaded = memory.kept("tables", (key, options), lambda: _load(uploads, options), "Reading")
    bar, viewed, columns = _columns(loaded, f"{key} {options}")
    with bar.popover("File options", icon=":material/tune:", key=f"{key} options"):
        _file_options(loaded, key, ask_encoding=encoding is None)

    order_key = f"{key} {options} {[own.date for own in columns]} order"
    dated = replace(options, date_order=state.get(order_key))
    try:
        reading = memory.kept(
            "reading",
            (key, dated, columns),
            lambda: to_articles(loaded, dated, columns),
            "Reading",
        )
    except NewsloomError as error:
        text.show_mistake(error)
        if viewed:
            _table(viewed[0].cells)
        return None

    questions = reading.report.questions
    _ask_date_order([own for own in questions if own.kind == "date_order"], order_key)
    reading = answer_labels(reading, _ask_labels(reading, f"{key} {[c.label for c in columns]}"))
    sources = [name for table in viewed for name in table.files or [table.name]]
    rows = np.flatnonzero(reading.articles["source"].isin(sources))
    articles = reading.articles.iloc[rows[:_SHOWN_ROWS]]
    order = ["label", "date", "title", "text", "id", *extra_columns(articles)]
    _table(articles[order].dropna(axis="columns", how="all") if len(rows) else viewed[0].cells)
    with st.expander(accounts.summary(reading.report), expanded=bool(reading.report.skipped_files)):
        accounts.show(reading.report, "account of the rows")
    return reading


def _load(uploads: Sequence[Upload], options: ReadOptions) -> Loaded:
    return load_tables(sorted(uploads, key=lambda upload: upload.name.split("/")), options)


def _columns(loaded: Loaded, key: str) -> tuple[DeltaGenerator, list[Table], list[Columns]]:
    """The bar of controls, the tables that it is for, and every table's columns.

    A choice holds for all tables with the same column names.
    """
    guesses = memory.kept(
        "guesses", key, lambda: list(map(guess_columns, loaded.tables)), "Reading"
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
    columns = [
        replace(guess, **choices.get(tuple(table.columns), {}))
        for table, guess in zip(loaded.tables, guesses, strict=True)
    ]
    return bar, [table for table in loaded.tables if tuple(table.columns) == shape], columns


def _choose(chosen: dict[str, str | None], part: str, names: list[str | None], key: str) -> None:
    chosen[part] = names[st.session_state[key]]


def _file_options(loaded: Loaded, key: str, ask_encoding: bool) -> None:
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
    if ask_encoding:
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


def _ask_labels(reading: Reading, key: str) -> dict[str, str]:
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
        return labels.mapping({str(k): int(n) for k, n in counts.items() if k in unclear}, key, {})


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

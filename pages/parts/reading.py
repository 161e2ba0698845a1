"""The preview of a reading, on which every guess can be changed."""

from dataclasses import replace
from datetime import date
from typing import Any
from zoneinfo import available_timezones

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from newsloom.answers.preview import (
    Choices,
    Preview,
    Question,
    Reading,
    Shape,
    answer_labels,
    meanings_of,
    questions,
    some,
    unclear_labels,
    undated_files,
)
from newsloom.errors import NewsloomError
from newsloom.project import Project, Request
from pages.parts import accounts, labels, memory, text

_ENCODINGS = "utf-8 utf-16 cp932 euc-jp cp949 gb18030 big5 cp1252 cp1251 mac-roman"
_FILE_OPTIONS: dict[str, tuple[str, dict[Any, str]]] = {
    "header": ("Header", {True: "A row names the columns", False: "There is none"}),
    "separator": ("Separator", {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar"}),
    "txt_mode": (
        "A document or plain text is",
        {"article": "One article", "lines": "An article a line", "table": "A table"},
    ),
}
_EDGES = {"article_start": "starts", "article_end": "ends"}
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

    def given(*names: str) -> dict[str, Any]:
        values = {n: state.setdefault(f"{key} {n}", getattr(start.options, n)) for n in names}
        return {name: None if value == "" else value for name, value in values.items()}

    request = start.changed(**given(*_FILE_OPTIONS, *_EDGES, "sheet", "encoding"))
    options = request.options
    files = memory.kept("tables", (key, options), lambda: Preview(request), "Reading")
    bar, shape, columns = _columns(files, f"{key} {options}")
    zone = given("time_zone")
    if start.table is None:
        with bar.popover("File options", icon=":material/tune:", key=f"{key} options"):
            _file_options(files, key)

    dates = [own.get("date", "") for own in columns.values() if "date" in own]
    order_key, day_key = f"{key} {options} {dates} order", f"{key} day"
    order = state.setdefault(order_key, options.date_order)
    day = state.setdefault(day_key, pd.Timestamp(options.date).date() if options.date else None)
    dated = request.changed(date_order=order, date=day and day.isoformat(), label_map={}, **zone)
    dated = replace(dated, columns=columns)
    try:
        reading = memory.kept(
            "reading", (key, dated.options, columns), lambda: dated.read(files.loaded), "Reading"
        )
    except NewsloomError as error:
        text.show_mistake(error)
        if shape is not None:
            text.table(files.rows(shape, None))
        return None

    if doubts := questions(reading, "split"):
        text.notice(f"{doubts[0].source}: {doubts[0].message} See File options.", "warning")
    _ask_date_order(questions(reading, "date_order"), order_key)
    unclear = unclear_labels(reading)
    marks = list(unclear)
    known = (project.meanings(marks) if project else {}) | meanings_of(marks, options.label_map)
    label_key = f"{key} {[own['label'] for own in columns.values() if 'label' in own]}"
    label_map = {**options.label_map, **_ask_labels(unclear, label_key, known)}
    shown = answer_labels(reading, known | label_map)
    if shape is not None:
        text.table(files.rows(shape, shown))
    if undated := undated_files(reading):
        _ask_day(undated, day_key)
    with st.expander(accounts.summary(reading.report), expanded=bool(reading.report.skipped_files)):
        accounts.show(shown.report, f"account of {key}")
    return dated.changed(label_map=label_map), answer_labels(reading, label_map)


def _columns(files: Preview, key: str) -> tuple[DeltaGenerator, Shape | None, dict[str, Choices]]:
    """The bar of controls, the shape of the tables that it is for, and every table's columns."""
    choices = memory.kept("choices", key, dict[Shape, Choices], "Reading")
    shape = next(iter(files.shapes), None)
    if len(files.shapes) > 1:
        shape = st.selectbox(
            "The files have different columns. Check each kind",
            files.shapes,
            format_func=lambda own: some([table.name for table in files.shapes[own]]),
            width=640,
        )
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    if shape is not None:
        chosen = choices.setdefault(shape, {})
        for part, guess in files.guesses[shape].items():
            names, own_key = [None, *shape], f"{key} {shape} {part}"
            st.session_state[own_key] = names.index(chosen.get(part, guess))
            bar.selectbox(
                part.title(),
                range(len(names)),
                format_func=["(none)", *shape].__getitem__,
                key=own_key,
                on_change=_choose,
                args=(chosen, part, names, own_key),
                width=150,
            )
    return bar, shape, files.columns(choices)


def _choose(chosen: Choices, part: str, names: list[str | None], key: str) -> None:
    chosen[part] = names[st.session_state[key]]


def _file_options(files: Preview, key: str) -> None:
    def ask(name: str, label: str, choices: dict[Any, str], blank: str = "", **more: Any) -> None:
        st.selectbox(
            label,
            choices,
            None,
            lambda value: choices.get(value, value),
            f"{key} {name}",
            placeholder=blank or "Guessed",
            **more,
        )

    def guessed(what: str) -> str:
        return f"Guessed: {', '.join(files.found(what))}" if files.found(what) else ""

    left, right = st.container(width=580).columns(2)
    with left:
        if sheets := {sheet: sheet for own in files.loaded.tables for sheet in own.sheets}:
            ask("sheet", "Sheet", sheets, guessed("sheet"))
        names = {name: name for name in _ENCODINGS.split()}
        ask("encoding", "Encoding", names, guessed("encoding"), accept_new_options=True)
        for name in ("header", "separator"):
            ask(name, *_FILE_OPTIONS[name])
        zones = {zone: zone for zone in sorted(available_timezones())}
        ask("time_zone", "Give times that name their zone in", zones, "UTC")
    with right:
        ask("txt_mode", *_FILE_OPTIONS["txt_mode"])
        for name, edge in _EDGES.items():
            st.text_input(
                f"The line that {edge} an article", key=f"{key} {name}", placeholder="Guessed"
            )
        st.caption(
            "For a file of many articles. Type how that line begins, such as Document 1 or -----. "
            "A number stands for any number, and one of the two lines is enough."
        )


def _ask_date_order(doubts: list[Question], key: str) -> None:
    if not doubts and not st.session_state.get(key):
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
        if doubts:
            text.notice(doubts[0].message, "warning")


def _ask_day(undated: list[str], key: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.date_input(
            "A date for files with none",
            min_value=date(1600, 1, 1),
            max_value=date(2199, 12, 31),
            key=key,
            format="YYYY-MM-DD",
            width=150,
            label_visibility="collapsed",
        )
        text.quiet(f"No dates in {some(undated)}. If the articles are of one day, you can give it.")


def _ask_labels(unclear: dict[str, int], key: str, known: dict[str, str]) -> dict[str, str]:
    if not unclear:
        return {}
    with st.container(border=True):
        st.markdown(
            "**What do these labels mean?** Until you say, they are plain categories. "
            "You can also say later, under Labels."
        )
        return labels.mapping(unclear, key, known)

"""The watchlist, and the merges and hidden names that the user can take back."""

from functools import partial

import streamlit as st

from newsloom.answers.answers import Answers
from newsloom.answers.entity_edits import EntityEdits
from pages.parts import address, outputs, picks, text

_LISTED = 12


def show(answers: Answers) -> None:
    edits = answers.entities.edits
    left, right = st.columns([3, 2], gap="large")
    with right:
        _adding(edits)
    with left:
        with st.spinner("Counting"):
            table = answers.entities.watched()
        if table.empty:
            st.info("Nothing is watched yet. The digest reports every article on a watched name.")
            return
        with st.container(horizontal=True, wrap=False):
            picks.heads()
            st.space(16)  # over the rows' crosses
        for own in table.iloc[picks.page("watched", len(table), _LISTED)].to_dict("records"):
            name = own["name"]
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                see = partial(address.put, entity=name, view=None)
                with picks.row(f"watched-{hash(name)}", "Open it", see):
                    st.html(picks.line(name, own["articles"], own["tone"]))
                    if own["aliases"]:
                        text.quiet(own["aliases"])
                drop = partial(edits.unwatch, name)
                st.button(
                    ":material/close:", f"drop {name}", "Stop watching", drop, type="tertiary"
                )
        with st.container(horizontal=True, vertical_alignment="center"):
            picks.pager("watched", len(table), _LISTED)
            outputs.download(lambda: table, "watchlist")
            _undo(edits)


def _adding(edits: EntityEdits) -> None:
    with st.form("watch", clear_on_submit=True):
        typed = st.text_area(
            "Names to watch, one a line, with any aliases after commas",
            placeholder="International Business Machines, IBM, Big Blue",
            help="An alias with capitals is found only with those capitals.",
        )
        file = st.file_uploader(
            "Or a file of the same kind",
            ["csv", "tsv", "txt", "xlsx"],
            help="Under a header, aliases come from columns such as `aliases` and `ticker`.",
        )
        if not st.form_submit_button("Add to the watchlist", type="primary"):
            return
    with text.mistakes_shown():
        if file is not None:
            edits.watch_file(file.name, file.getvalue())
        if typed.strip() or file is None:
            edits.watch_file("typed.txt", typed.encode(errors="replace"))


def _undo(edits: EntityEdits) -> None:
    st.button(
        "Undo",
        icon=":material/undo:",
        type="tertiary",
        on_click=edits.undo,
        disabled=not edits.can_undo,
        help="Takes back the latest merge, hiding or change to the watchlist.",
    )


def corrections(edits: EntityEdits) -> None:
    choices = edits.choices
    merged = [
        (f"{name} counts as {into}", edits.part, name) for name, into in choices.merged.items()
    ]
    hidden = [(f"{name} is hidden", edits.show, name) for name in choices.hidden]
    if not merged and not hidden:
        st.info("Nothing is merged or hidden. Open an entity to do either.")
    for place, (words, take_back, name) in enumerate([*merged, *hidden]):
        with st.container(horizontal=True, vertical_alignment="center", width=640):
            text.plain(words)
            st.button("Take back", f"back {place}", on_click=take_back, args=[name])
    _undo(edits)

"""The search box that every page shares, and the saved searches beside it."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st

from newsloom.answers.search import Finder
from pages.parts import address, picks, text

# What belongs to one selection, and goes when it changes.
STALE = ("article", "page")
_SYNTAX = """
| Type | To find |
|---|---|
| `oil price` | both words, whole |
| `"wall street"` | the phrase |
| `oil OR gas` | either |
| `oil NOT opec` | the first without the second |
| `merg*` | merger, merged, merging |
| `(oil OR gas) tax` | brackets group |
| `title:ford` | a word in the headline, or in any column |
| `outlet="Fox News"` | a column's whole value |
| `date:2020-03` | a year, month or day; `date:2020-03..2020-05` for a span |
"""


def search_box(finder: Finder, width: int = 260, clears: Sequence[str] = ()) -> str:
    """The search box and its saved searches, for a row of controls. Returns the query."""
    clears = (*STALE, *clears)
    query = address.text_input(
        "q", "Search", clears, placeholder='oil OR "natural gas"', help=_SYNTAX, width=width
    )
    saved = st.popover("Saved", key="saved searches", on_change="rerun")
    if saved.open:
        with saved, st.container(width=380):
            _saved(finder, query, clears)
    return query


def _saved(finder: Finder, query: str, clears: Sequence[str]) -> None:
    if query:
        with st.form("save search", clear_on_submit=True, border=False):
            with st.container(horizontal=True, vertical_alignment="bottom"):
                name = st.text_input("Save this search as", placeholder=query[:60])
                saving = st.form_submit_button("Save")
            if saving:
                with text.mistakes_shown():
                    finder.save(query, name)
    tracked = finder.tracked()
    if tracked.empty:
        st.caption("A saved search is counted here and in the digest as new articles come.")

    def run(saved: str) -> None:
        address.put(**dict.fromkeys(clears) | {"q": saved})
        st.session_state["saved searches"] = False

    for place, own in enumerate(tracked.to_dict("records")):
        facts = own["problem"] or f"{own['articles']:,} articles"
        if pd.notna(own["recent"]) and finder.dated:
            facts += f", {own['recent']:,} in the last week of the news"
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            with picks.row(f"saved-{place}", "Search for it", partial(run, own["query"])):
                text.heading(own["name"], "1rem")
                text.quiet(facts if own["name"] == own["query"] else f"{own['query']}\n{facts}")
            forget = partial(finder.forget, own["name"])
            st.button(":material/delete:", f"forget {place}", "Forget it", forget, type="tertiary")

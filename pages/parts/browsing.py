"""The articles, a page at a time, and one of them in full."""

from functools import partial
from html import escape

import pandas as pd
import streamlit as st

from newsloom.answers.browsing import KINDS, Listing
from newsloom.answers.wording import counted, extra_columns, full_texts, headlines, some
from newsloom.answers.words import SEEN
from newsloom.project import Project
from pages.parts import (
    address,
    cards,
    current,
    notices,
    outputs,
    picks,
    searching,
    selection,
    text,
    words,
)

_PAGE_ROWS = 15
_LONGEST_SHOWN = 20_000


def show(project: Project) -> None:
    left, right = st.columns([3, 2], gap="large")
    with left:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            searching.search_box(project.finder, width=240)
            kind = address.choose("show", "Show", KINDS, clears=["page"], width=180)
        run, chosen = current.run(), selection.current()
        selection.chips(None if run is None else project.answers(run.number))
        with st.spinner("Searching"):
            listing = project.browse(chosen, kind, None if run is None else run.number)
        if kind == "copies":
            note = words.sample_note(words.preview(project)) if run is None else ""
            st.caption(f"Copies are all kept, and count once in training and scores. {note}")
        if not len(listing.rows):
            st.info("No article fits.")
            return
        row = _list(project, listing)
    with right, cards.reading(row):
        _article(project, listing.articles, row)
        if kind == "copies":
            _copies(listing, row)


def _list(project: Project, listing: Listing) -> int:
    """Show a page of the listing, and return the row that is open."""
    rows, place = listing.rows, st.container(gap=None)
    named = address.get("article") or ""
    wanted = project.rows_of([named])[0] if named in project.ids else -1
    with st.container(horizontal=True, vertical_alignment="center"):
        found = counted(len(rows), "article" if listing.copy_of is None else "group")
        st.caption(f"{found}. Click one to read it.", width="content")
        picks.pager("page", len(rows), _PAGE_ROWS)
        outputs.download(listing.table, "articles")
        narrowed = listing.copy_of is None and 1 < len(rows) < len(listing.articles)
        label = f"Remove these {len(rows):,}"
        if narrowed and st.button(label, type="tertiary", icon=":material/delete:"):
            _remove(project, project.ids[rows].tolist())
    shown = listing.table(picks.page("page", len(rows), _PAGE_ROWS))
    row = int(wanted if wanted in rows else shown.index[0])
    with place:
        for own, article, headline in zip(
            shown.index, shown.to_dict("records"), headlines(shown, 160), strict=True
        ):
            facts = [] if pd.isna(article["date"]) else [f"{article['date']:%Y-%m-%d}"]
            facts += [] if listing.copy_of is None else [f"{article['copies']:,} copies"]
            labels = cards.label_chips(listing.articles, own)
            with picks.row(
                f"listed-{own}", "Read it", partial(address.put, article=article["id"]), own == row
            ):
                st.html(
                    f'<div class="nl-row"><span>{escape(headline)}</span>{labels}'
                    f'<span class="nl-quiet nl-date">{" · ".join(facts)}</span></div>'
                )
    return row


def _article(project: Project, articles: pd.DataFrame, row: int) -> None:
    one = articles.iloc[[row]]
    article = one.iloc[0]
    if pd.notna(article["title"]):
        text.heading(article["title"][:500], "1.15rem")
    facts = [] if pd.isna(article["date"]) else [f"{article['date']:%Y-%m-%d}"]
    facts += [f"id {article['id']}", article["source"]]
    chip = cards.label_chips(articles, row)
    quiet = escape(" · ".join(fact for fact in facts if pd.notna(fact)))
    st.html(f'<div class="nl-facts">{chip}<span class="nl-quiet">{quiet}</span></div>')
    _long(escape(text.unwrapped(_cut(article["text"]))))
    if pd.notna(article["original_title"]) or pd.notna(article["original_text"]):
        st.markdown("**As it was before cleaning**")
        _long(escape(_cut("\n".join(article[["original_title", "original_text"]].dropna()))))
    if own := article[extra_columns(one)].dropna().to_dict():
        text.quiet("\n".join(f"{name}: {value[:300]}" for name, value in own.items()))
    if current.run() is not None:
        cards.links(current.need_answers(), row)
    _corrections(project, article)
    tokens = st.expander("Its tokens", key="tokens", on_change="rerun")
    if tokens.open:
        with tokens, text.mistakes_shown():
            _tokens(project, full_texts(one)[0][:_LONGEST_SHOWN])


def _corrections(project: Project, article: pd.Series) -> None:
    with st.container(horizontal=True):
        if st.button("Correct its text…", icon=":material/edit:", type="tertiary"):
            _correct(project, article.fillna(""))
        # The key names the article, so that a second click cannot remove the next one.
        key = f"remove {article['id']}"
        if st.button("Remove it", key=key, icon=":material/delete:", type="tertiary"):
            _remove(project, [article["id"]])


def _remove(project: Project, ids: list[str]) -> None:
    with st.spinner("Removing"):
        project.remove(ids)
    address.put(article=None)
    notices.done(f"Removed {counted(len(ids), 'article')}.", lambda: project.restore(ids))


@st.dialog("Correct this article", width="large")
def _correct(project: Project, article: pd.Series) -> None:
    with st.form("correction", border=False):
        title = st.text_input("Title", article["title"])
        body = st.text_area("Text", article["text"], height=320)
        saved = st.form_submit_button("Save", type="primary")
    st.caption("It keeps its id, date and labels. The correction is listed under Imports.")
    if saved:
        with text.mistakes_shown(), st.spinner("Saving the correction"):
            number = project.correct(article["id"], body, title)
            notices.done("The text was corrected.", lambda: project.remove(import_number=number))


def _tokens(project: Project, whole: str) -> None:
    preview = words.preview(project)
    tokens = preview.tokens(whole)
    pieces = []
    for start, end, word, fate in tokens.itertuples(index=False):
        kind, hint = "nl-shared" if fate == SEEN else "nl-differs", escape(f"{word}: {fate}")
        pieces.append(f'<mark class="{kind}" title="{hint}">{escape(whole[start:end])}</mark>')
    _long(" &thinsp;".join(pieces))
    st.caption(
        "The models will see the highlighted words. Point at any token for what it counts as, or "
        f"why it is left out. {words.sample_note(preview)}"
    )


def _copies(listing: Listing, row: int) -> None:
    group, wordings = listing.copies(row), listing.wordings(row)
    st.markdown(f"**The {len(group):,} copies**")
    with st.container(height=300 if len(wordings) > 2 else "content", border=False):
        for whole, ids in wordings.head(_PAGE_ROWS).items():
            text.plain(_cut(str(whole), 300))
            text.quiet(some(ids))
    outputs.download(lambda: group, "copies")


def _cut(whole: str, length: int = _LONGEST_SHOWN) -> str:
    return whole[:length] + "…" * (len(whole) > length)


def _long(html: str) -> None:
    st.html(f'<div class="nl-text nl-long">{html}</div>')

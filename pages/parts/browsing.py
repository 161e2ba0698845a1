"""The articles, a page at a time, and one of them in full."""

from html import escape

import numpy as np
import pandas as pd
import streamlit as st

from newsloom.answers.words import SEEN, copy_groups
from newsloom.arrays import Ints
from newsloom.corpus.articles import extra_columns, full_texts, headlines
from newsloom.corpus.report import counted, some
from newsloom.project import Project
from pages.parts import address, cards, current, notices, outputs, searching, text, words

_PAGE_ROWS = 15
_LONGEST_SHOWN = 20_000
_KINDS = ["All articles", "Labelled", "Unlabelled", "Cleaned", "Groups of copies"]


def show(project: Project) -> None:
    articles = project.article_table.labelling.articles
    left, right = st.columns([3, 2], gap="large")
    with left:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            search = searching.search_box(project.finder)
            kind = st.selectbox("Show", _KINDS, width=180)
        copy_of = _copy_of(project) if kind == "Groups of copies" else None
        rows = _rows(project, search, kind, copy_of)
        if not len(rows):
            st.info("No article fits.")
            return
        row = _list(project, rows, copy_of, f"{project.folder.name} {search} {kind}")
    with right:
        _article(project, articles.iloc[[row]])
        if copy_of is not None:
            _copies(articles[copy_of == row])


def _copy_of(project: Project) -> Ints:
    if (run := current.run()) is not None:
        with st.spinner("Finding copies"):
            copy_of, note = run.copy_of, ""
    else:
        preview = words.preview(project)
        copy_of, note = preview.copy_of, words.sample_note(preview)
    st.caption(f"Exact and near copies are all kept, and count once in training and scores. {note}")
    return copy_of


def _rows(project: Project, search: str, kind: str, copy_of: Ints | None) -> Ints:
    articles = project.article_table.labelling.articles
    with st.spinner("Searching"):
        found = project.finder.matching(search)
    if copy_of is not None:
        leaders = copy_groups(copy_of).index.to_numpy()
        return leaders[np.isin(leaders, copy_of[found])]
    if kind == "Cleaned":
        found = found & articles[["original_title", "original_text"]].notna().any(axis="columns")
    elif kind != "All articles":
        found = found & (articles["label"].notna() == (kind == "Labelled"))
    return np.flatnonzero(found)


def _list(project: Project, rows: Ints, copy_of: Ints | None, key: str) -> int:
    """Show a page of the rows, and return the one that is open."""
    articles, place = project.article_table.labelling.articles, st.container()
    named = address.get("article") or ""
    wanted = project.rows_of([named])[0] if named in project.ids else -1
    with st.container(horizontal=True, vertical_alignment="center"):
        found = counted(len(rows), "article" if copy_of is None else "group")
        st.caption(f"{found}. Click one to read it.", width="content")
        page = st.pagination(-(-len(rows) // _PAGE_ROWS), key=f"page {key}", max_visible_pages=5)
        outputs.download(lambda: articles.iloc[rows], "articles")
        narrowed = copy_of is None and 1 < len(rows) < len(articles)
        if narrowed and st.button(
            f"Remove these {len(rows):,}", type="tertiary", icon=":material/delete:"
        ):
            _remove(project, articles["id"].iloc[rows].tolist())
    on_page = rows[(page - 1) * _PAGE_ROWS :][:_PAGE_ROWS]
    shown = articles.iloc[on_page]
    table = pd.DataFrame(
        {"Label": shown["label"], "Date": shown["date"], "Article": headlines(shown, 160)}
    ).dropna(axis="columns", how="all")
    if copy_of is not None:
        table.insert(0, "Copies", np.bincount(copy_of)[on_page])
    table_key = f"list {key} {page}"

    def open_article() -> None:
        for position, _ in st.session_state[table_key]["selection"]["cells"]:
            address.put(article=shown["id"].iloc[position])

    place.dataframe(
        table,
        height="content",
        row_height=32,
        hide_index=True,
        placeholder="",
        key=table_key,
        on_select=open_article,
        selection_mode="single-cell",
        column_config={
            "Copies": st.column_config.NumberColumn(width=60),
            "Label": st.column_config.TextColumn(width=80),
            "Date": st.column_config.DateColumn(width=90),
            "Article": st.column_config.TextColumn(width=700 - 85 * len(table.columns)),
        },
    )
    return int(wanted if wanted in rows else on_page[0])


def _article(project: Project, one: pd.DataFrame) -> None:
    article = one.iloc[0]
    if pd.notna(article["title"]):
        text.heading(article["title"][:500], "1.15rem")
    facts = [] if pd.isna(article["date"]) else [f"{article['date']:%Y-%m-%d}"]
    facts += [article["id"], article["source"]]
    chip = "".join(map(cards.chip, article[["polarity_label", "category_label"]].dropna()))
    quiet = escape(" · ".join(fact for fact in facts if pd.notna(fact)))
    st.html(f'<div class="nl-facts">{chip}<span class="nl-quiet">{quiet}</span></div>')
    _long(escape(_cut(article["text"])))
    if pd.notna(article["original_title"]) or pd.notna(article["original_text"]):
        st.markdown("**As it was before cleaning**")
        _long(escape(_cut("\n".join(article[["original_title", "original_text"]].dropna()))))
    if own := article[extra_columns(one)].dropna().to_dict():
        text.quiet("\n".join(f"{name}: {value[:300]}" for name, value in own.items()))
    if current.run() is not None:
        cards.links(current.need_answers(), int(one.index[0]))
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
        with text.mistakes_shown():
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


def _copies(group: pd.DataFrame) -> None:
    st.markdown(f"**The {len(group):,} copies**")
    texts = group.assign(whole=full_texts(group)).groupby("whole", sort=False)["id"]
    with st.container(height=300 if texts.ngroups > 2 else "content", border=False):
        for (whole, ids), _ in zip(texts, range(_PAGE_ROWS), strict=False):
            text.plain(_cut(str(whole), 300))
            text.quiet(some(ids.tolist()))
    outputs.download(lambda: group, "copies")


def _cut(whole: str, length: int = _LONGEST_SHOWN) -> str:
    return whole[:length] + "…" * (len(whole) > length)


def _long(html: str) -> None:
    st.html(f'<div class="nl-text nl-long">{html}</div>')

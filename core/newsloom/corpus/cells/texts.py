"""A table's titles and texts, cleaned, with the gaps filled that can be."""

import re

import pandas as pd

from newsloom.corpus import limits
from newsloom.corpus.cells.clean import clean_column
from newsloom.corpus.cells.column_names import is_summary
from newsloom.corpus.options import Columns
from newsloom.corpus.report import counted, some
from newsloom.corpus.table import Table
from newsloom.errors import NewsloomError


def read_texts(table: Table, columns: Columns) -> tuple[pd.DataFrame, list[str]]:
    """Titles and texts with their originals, and notes. A lone headline becomes the text."""
    if table.cells.empty and not table.skipped:
        raise NewsloomError("It has no rows of articles.")
    if table.cells.empty:
        return pd.DataFrame({"text": []}), []
    if columns.text is None and table.files and {"title", "text"} == set(table.columns):
        raise NewsloomError("It holds no text.")
    if columns.text is None:
        raise NewsloomError(
            f"No column holds text. Its columns are: {some(table.columns)}. "
            "If one of them does, name it as the text column.",
            hint="--text-column NAME",
        )
    text, original_text = _cleaned(table, columns.text)
    notes = []
    spare = [name for name in table.columns if name not in vars(columns).values()]
    for name in filter(is_summary, spare if text.isna().any() else []):
        summary, original = _cleaned(table, name)
        if (filled := text.isna() & summary.notna()).any():
            text, original_text = text.fillna(summary), original_text.mask(filled, original)
            notes.append(f'"{name}" stands in for the text in {counted(filled.sum(), "row")}.')
    stem = columns.text.rstrip("0123456789")
    if series := [
        n for n in spare if stem != columns.text and re.fullmatch(rf"{re.escape(stem)}\d+", n)
    ]:
        notes.append(
            f'Only "{columns.text}" is read as the text. {some(series)} may hold text too, '
            "and would have to be moved into rows of their own."
        )
    title = original_title = pd.Series(index=text.index, dtype="str")
    if columns.title and columns.title != columns.text:
        title, original_title = _cleaned(table, columns.title)
        if (bare := text.isna()).any():
            text, original_text = text.fillna(title), original_text.mask(bare, original_title)
            title, original_title = title.mask(bare), original_title.mask(bare)
    return pd.DataFrame(
        {
            "title": title,
            "text": text,
            "original_title": original_title,
            "original_text": original_text,
        }
    ), notes


def _cleaned(table: Table, column: str) -> tuple[pd.Series, pd.Series]:
    lengths = table.cells[column].str.len()
    where = f"{table.name}, {table.place(lengths.index[int(lengths.argmax())])},"
    limits.check(lengths.max(), limits.MAX_ARTICLE_CHARACTERS, "characters in one article", where)
    return clean_column(table.cells[column])

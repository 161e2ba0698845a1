"""A table's titles and texts, cleaned, with the gaps filled that can be."""

import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pandas as pd

from newsloom.corpus import limits
from newsloom.corpus.cells.clean import clean_column
from newsloom.corpus.cells.column_names import is_summary
from newsloom.corpus.options import Columns
from newsloom.corpus.report import counted, some
from newsloom.corpus.spool import spooled
from newsloom.corpus.table import PART_CELLS, Table, joined
from newsloom.errors import NewsloomError

_THREADS = 2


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
    spare = [name for name in table.columns if name not in vars(columns).values()]
    title = columns.title if columns.title != columns.text else None
    read = partial(_read_part, table, columns.text, title, list(filter(is_summary, spare)))
    with ThreadPoolExecutor(_THREADS) as pool:  # Most of the work is Arrow's.
        parts, stood_in = zip(*pool.map(read, range(0, len(table.cells), PART_CELLS)), strict=True)
    notes = [
        f'"{name}" stands in for the text in {counted(count, "row")}.'
        for name, count in sum(stood_in, Counter[str]()).items()
    ]
    stem = columns.text.rstrip("0123456789")
    if series := [
        n for n in spare if stem != columns.text and re.fullmatch(rf"{re.escape(stem)}\d+", n)
    ]:
        notes.append(
            f'Only "{columns.text}" is read as the text. {some(series)} may hold text too, '
            "and would have to be moved into rows of their own."
        )
    whole = {name: joined([part[name] for part in parts]) for name in parts[0]}
    return pd.DataFrame(whole).set_axis(table.cells.index), notes


def _read_part(
    table: Table, text_column: str, title_column: str | None, summaries: list[str], start: int
) -> tuple[dict[str, pd.Series], Counter[str]]:
    """Some rows' four columns, and how often each summary stood in for the text."""

    def cleaned(column: str) -> tuple[pd.Series, pd.Series]:
        cells = table.cells[column].iloc[start : start + PART_CELLS]
        lengths = cells.str.len()
        where = f"{table.name}, {table.place(lengths.index[int(lengths.argmax())])},"
        most = limits.MAX_ARTICLE_CHARACTERS
        limits.check(lengths.max(), most, "characters in one article", where)
        return clean_column(cells)

    text, original_text = cleaned(text_column)
    stood_in = Counter[str]()
    for name in summaries if text.isna().any() else []:
        summary, original = cleaned(name)
        if (filled := text.isna() & summary.notna()).any():
            text, original_text = text.fillna(summary), original_text.mask(filled, original)
            stood_in[name] = int(filled.sum())
    title = original_title = pd.Series(index=text.index, dtype="str")
    if title_column:
        title, original_title = cleaned(title_column)
        if (bare := text.isna()).any():
            text, original_text = text.fillna(title), original_text.mask(bare, original_title)
            title, original_title = title.mask(bare), original_title.mask(bare)
    return {
        "title": title,
        "text": spooled(text),
        "original_title": original_title,
        "original_text": spooled(original_text),
    }, stood_in

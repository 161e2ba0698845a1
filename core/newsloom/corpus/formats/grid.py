"""Finding the table in a grid of cells: its header, and the titles and notes around it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from statistics import median

import pandas as pd

from newsloom.corpus import limits
from newsloom.corpus.cells.column_names import is_named
from newsloom.corpus.cells.columns import count_words, is_number
from newsloom.corpus.cells.date_spellings import is_date
from newsloom.corpus.cells.label_spellings import to_polarity
from newsloom.corpus.formats.document import Row
from newsloom.corpus.table import PART_CELLS, Table, frame, joined, string_column

_HEAD_ROWS = 200
_HEAD_COLUMNS = 60
_MAX_TITLE_ROWS = 40
_MAX_NOTE_ROWS = 6
_FOOTER = re.compile(
    r"(?:(?:grand |sub)?totals?|sum|count|合計|総計|計|합계|총계|合计|总计)(?: rows)?[\s:：\d,.]*$"
    r"|\(?\d[\d,]* (?:rows?|records?|articles?|results?)\b.{0,12}$|end of (?:report|file|data)"
    r"|(?:sources?|notes?|totals?|出所|出典|資料|注|출처|자료|来源|数据来源)\s*[:：]"
    r"|©|※|#(?!\w)|copyright (?:©|\(c\)|\d)"
    r"|(?:exported|generated|downloaded|printed) (?:on|by|at|from)\b"
    r"|page \d+",
    re.IGNORECASE,
)
_LEADS_IN = re.compile(r"\w+\s*[:：]|#|page |end of ", re.IGNORECASE)
# The two rows that Orange writes under a header.
_ORANGE_TYPE = re.compile(r"[cdst]|continuous|discrete|string|text|time")
_ORANGE_FLAG = re.compile(r"|(?:[cimw]|class|meta|ignore|weight|\w+=\S+)(?: \S+)*")
# A merged cell of more words than this is one text, not a label for each of its rows.
_MAX_MERGED_WORDS = 6


def find_table(
    name: str, grid: Sequence[Row], header: bool | None, merged: Iterable[tuple[range, int]] = ()
) -> Table:
    """The table in a sheet or a delimited file, whose rows may differ in length.

    `merged` gives the rows and the column of each cell that spans several rows.
    """
    limits.check(len(grid), limits.MAX_ROWS, "rows", name)
    counts, cell_counts = [], []
    for row in grid:
        counts.append(_filled(row))
        cell_counts.append(len(row))
    used = [index for index, count in enumerate(counts) if count]
    if not used:
        return Table(name, frame([], [], []))
    head = [[cell.strip() for cell in grid[index]] for index in used[:_HEAD_ROWS]]
    limits.check(max(map(_filled, head)), limits.MAX_COLUMNS, "columns", name)
    found = None if header is False else find_header(head, forced=bool(header))
    names = [] if found is None else head[found]
    body = used if found is None else used[found + 1 :]

    reasons = dict.fromkeys(range(len(grid)), "blank")
    for index in body:
        del reasons[index]
    if found is not None:
        reasons |= dict.fromkeys(used[:found], "above the header")
        del reasons[used[found]]
    if names and _are_orange_rows(grid[used[found or 0] + 1 : used[found or 0] + 3]):
        described = (used[found or 0] + 1, used[found or 0] + 2)
        reasons |= dict.fromkeys(described, "the types of the columns")
        body = [index for index in body if index not in described]
    repeats = _repeated_headers(grid, body, names)
    reasons |= dict.fromkeys(_notes(grid, counts, body, repeats, names), "a title or a note")
    reasons |= dict.fromkeys(repeats, "the header again")

    lengths = Counter(cell_counts[index] for index in body if index not in reasons)
    width = len(names) or max(lengths, key=lambda length: (lengths[length], length), default=0)
    limits.check_shape(len(body), width, name)
    for index in body:
        if cell_counts[index] > width and index not in reasons and _filled(grid[index][width:]):
            reasons[index] = f"more cells than the table's {width} columns (check its quotes)"
    kept = [index for index in body if index not in reasons]
    for span, at in merged:
        if span[0] in range(kept[0] if kept else len(grid), len(grid)) and span[0] not in reasons:
            cell = grid[span[0]][at]
            for index in span if count_words(cell) <= _MAX_MERGED_WORDS else ():
                grid[index][at] = cell

    parts: list[list[pd.Series]] = [[] for _ in range(width)]
    for start in range(0, max(len(kept), 1), PART_CELLS):
        rows = [grid[index] for index in kept[start : start + PART_CELLS]]
        for at, own in enumerate(parts):
            own.append(string_column([row[at] if at < len(row) else "" for row in rows]))
    every = zip(names or [""] * width, map(joined, parts), strict=True)
    columns = [(written, cells) for written, cells in every if written or (cells != "").any()]
    cells = frame([c[0] for c in columns], [c[1] for c in columns], [index + 1 for index in kept])
    skipped = [(index + 1, reason) for index, reason in sorted(reasons.items())]
    return Table(name, cells, has_header=found is not None, skipped=skipped)


def find_header(rows: Sequence[Row], forced: bool = False) -> int | None:
    """Which of a grid's first rows, none of them blank, names the columns."""
    rows = [row[:_HEAD_COLUMNS] for row in rows]
    counts = [_filled(row) for row in rows]
    usual = _usual(counts)
    candidates = []
    first_full = None
    for index, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        is_full = counts[index] >= min(usual, max(2, usual - 1))
        if is_full and first_full is None:
            first_full = index
        below = [other for other in rows[index + 1 :] if other != row]
        recurring = _recurring(row, below)
        exact = sum(is_named(cell, exactly=True) for cell in row if cell not in recurring)
        if 2 * counts[index] >= max(1, usual) and (exact > 1 or not recurring):
            if exact and not any(count_words(cell) > 12 for cell in row):
                candidates.append((exact, counts[index], -index))
            elif is_full and (usual > 1 or index == 0) and _stands_out(row, below):
                if index == first_full or not candidates or counts[index] > candidates[-1][1]:
                    candidates.append((0, counts[index], -index))
                continue
        if usual > 1 and counts[index] >= usual and max(map(count_words, row)) > 4:
            break
    if candidates:
        return -max(candidates, key=lambda found: (min(found[1], usual), found[0], found[2]))[2]
    return first_full if forced else None


def _are_orange_rows(rows: Sequence[Row]) -> bool:
    return (
        len(rows) == 2
        and sum(_ORANGE_TYPE.fullmatch(cell) is not None for cell in rows[0]) > len(rows[0]) / 2 - 1
        and any(cell in ("string", "s", "text") for cell in rows[0])
        and all(map(_ORANGE_FLAG.fullmatch, (cell[:80] for cell in rows[1])))
    )


def _filled(row: Row) -> int:
    return sum(1 for cell in row if cell and not cell.isspace())


def _usual(counts: Sequence[int]) -> int:
    """How many cells a row of the table fills. Titles and notes fill one, however many they are."""
    tally = Counter(counts)
    if tally[1] <= max(_MAX_NOTE_ROWS, len(counts) // 2) and len(counts) - tally[1] >= 2:
        del tally[1]
    return max(tally, key=lambda count: (tally[count], count))


def _recurring(row: Row, below: list[Row]) -> set[str]:
    """The cells that come again in their column, as a category does and a name seldom does."""
    return {
        cell
        for at, cell in enumerate(row)
        if cell and sum(other[at : at + 1] == [cell] for other in below) > (len(below) > 20)
    }


def _stands_out(row: Row, below: list[Row]) -> bool:
    """Whether a row of unfamiliar words is unlike the data under it."""
    cells = [cell for cell in row if cell]
    if len(cells) > 1 and cells == [str(number) for number in range(len(cells))]:
        return True
    if any(is_value(cell) or count_words(cell) > 12 for cell in cells):
        return False
    for at, cell in enumerate(row):
        column = [other[at] for other in below[:30] if at < len(other) and other[at]]
        if cell and column:
            if all(map(is_value, column[:5])):
                return True
            words = median(map(count_words, column))
            is_name = " " not in cell and cell.isascii() if len(cells) == 1 else len(cell) <= 30
            if is_name and words >= 3 * max(1, count_words(cell)):
                return True
    return False


def is_value(cell: str) -> bool:
    """Whether a cell is a number, a date or a polarity: neither a name nor prose."""
    return is_number(cell) or is_date(cell) or to_polarity(cell[:40]) is not None


def _repeated_headers(grid: Sequence[Row], body: list[int], names: Row) -> set[int]:
    def key(row: Row) -> list[str]:
        return [name for cell in row if (name := cell.strip().lstrip("\ufeff").casefold())]

    if not names:
        return set()
    wanted = key(names)
    at = max(index for index, name in enumerate(names) if name)
    return {
        index
        for index in body
        if at < len(grid[index])
        and len(grid[index][at]) <= len(names[at]) + 4
        and key(grid[index]) == wanted
    }


def _notes(
    grid: Sequence[Row], counts: list[int], body: list[int], repeats: set[int], names: Row
) -> set[int]:
    """Footers, and the titles of later sections.

    A lone cell may just as well be an article with no label. It is a note only at the edge of a
    section, and only if it reads like one or is set apart in a table whose other rows are fuller.
    """
    if not body:
        return set()
    usual = _usual([counts[index] for index in body[:_HEAD_ROWS]])

    def reads_like_note(index: int) -> bool:
        first = next(cell.strip() for cell in grid[index] if cell.strip())
        sparse = counts[index] < usual or (counts[index - 1] == 0 and counts[index] == 1)
        is_total = _FOOTER.fullmatch(first) and max(map(count_words, grid[index])) <= 3
        if not is_total and counts[index - 1] > 0 and len(grid[index]) >= len(names) > 0:
            # In a whole row, a note is a lone cell, and "Sources: Acme is in talks" a headline.
            pairs = zip(grid[body[0]], grid[index], strict=False)
            is_under_text = any(own and count_words(cell) > 1 for cell, own in pairs)
            is_headline = is_under_text and _LEADS_IN.match(first) and count_words(first) > 3
            if is_headline or (counts[index] > 1 and max(map(count_words, grid[index])) > 3):
                return False
        return bool(is_total or (sparse and _FOOTER.match(first)))

    notes: set[int] = set()
    set_apart: set[int] = set()
    for end in (*repeats, len(grid)):
        lone: list[int] = []
        above = (index for index in range(end - 1, body[0], -1) if counts[index])
        for index in islice(above, _MAX_NOTE_ROWS):
            if reads_like_note(index):
                notes.add(index)
            elif counts[index] > 1 or index in repeats:
                break
            lone.append(index)
            if counts[index - 1] == 0:
                set_apart.update(lone)
    if not names:
        for index in body[:_MAX_NOTE_ROWS]:
            if counts[index] > 1:
                break
            set_apart.add(index)
    edges = notes | set_apart
    if usual > 1 and all(counts[index] > 1 or index in edges for index in body):
        return edges
    return notes

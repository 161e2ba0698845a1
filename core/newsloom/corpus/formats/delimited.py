"""CSV and its kin: finding the separator, and surviving quotes that are not quoting."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from newsloom.corpus import limits
from newsloom.corpus.cells.column_names import is_named
from newsloom.corpus.cells.columns import is_number
from newsloom.corpus.formats.grid import Row, find_header, find_table, is_value
from newsloom.corpus.options import ReadOptions
from newsloom.corpus.report import some
from newsloom.corpus.table import Table
from newsloom.errors import NewsloomError

# Of two that fit equally, the earlier wins: commas also stand in numbers and sentences.
_SEPARATORS = "\t;|,"
_SAMPLE_ROWS = 200
_ONE_COLUMN = "\x1f"


@dataclass(frozen=True)
class Layout:
    """How lines split into cells. `padded` files put a space after every separator."""

    separator: str = _ONE_COLUMN
    width: int = 1
    padded: bool = False
    named: int = 0
    regular: float = 0


def split_lines(text: str, name: str) -> list[str]:
    """The lines of a text, without the empty one after the last line end."""
    # A cell may hold many lines, so this only stops what could never be a table within limits.
    limits.check(text.count("\n"), limits.MAX_ROWS * 20, "lines", name)
    return text.removesuffix("\n").split("\n")


def find_layout(lines: list[str]) -> Layout:
    """The separator that gives a familiar header, or else the most regular rows."""
    layouts = [layout for separator in _SEPARATORS if (layout := _try(lines, separator))]
    best = max(layouts, key=lambda layout: (layout.named, layout.regular), default=Layout())
    lone_name = any(is_named(line.strip('" '), exactly=True) for line in lines[:10])
    if lone_name and not best.named and (best.separator != "\t" or best.regular < 0.9):
        return Layout(named=1)
    return best


def read_delimited(name: str, lines: list[str], options: ReadOptions) -> Table:
    """The table in a delimited file."""
    separator = options.separator
    if hint := re.fullmatch(r'"?sep=(.)"?[,;\t]*', lines[0], re.IGNORECASE):
        separator, lines = separator or hint[1], lines[1:]
    if separator is None:
        layout = find_layout(lines)
    elif len(separator) == 1 and separator not in '"\n\r':
        layout = _try(lines, separator) or Layout(separator)
    else:
        raise NewsloomError(f'The separator must be one character, and "{separator}" is not.')

    grid: list[Row] = []
    doubts: dict[str, list[str]] = {}
    for row, doubt in _rows(lines, layout):
        if len(row) > layout.width > 1 and len(joined := _rejoined(row, layout)) == layout.width:
            row, doubt = joined, "A separator inside a sentence was read as text"
        grid.append(row)
        if doubt:
            doubts.setdefault(doubt, []).append(f"row {len(grid)}")
        if len(grid) > limits.MAX_ROWS:
            break
    table = find_table(name, grid, options.header)
    table.notes += [f"{doubt}: {some(rows)}." for doubt, rows in doubts.items()]
    return table


def _try(lines: list[str], separator: str) -> Layout | None:
    first = next((line for line in lines[:_SAMPLE_ROWS] if separator in line), None)
    if first is None:
        return None
    padded = separator != "\t" and any(
        f'{separator} "' in line and f'{separator}"' not in line and line.endswith('"')
        for line in lines[:5]
    )
    padded = padded or first.count(separator) == first.count(f"{separator} ")
    sample = islice(_rows(lines, Layout(separator, padded=padded)), _SAMPLE_ROWS)
    rows = [row for row, _ in sample if any(cell.strip() for cell in row)]
    if all(sum(bool(cell.strip()) for cell in row) < 2 for row in rows):
        return None
    widths = Counter(len(row) for row in rows if len(row) > 1)
    width = max(widths, key=lambda width: (widths[width], width))
    regular = widths[width] / len(rows)
    if max(widths) > limits.MAX_COLUMNS:
        # Either a table too wide, which is refused later, or a very long article.
        return Layout(separator, width, regular=regular) if widths[width] > 2 else None
    header = find_header([[cell.strip() for cell in row] for row in rows])
    if header is not None and len(rows[header]) > 1:
        named = sum(is_named(cell.strip(), exactly=True) for cell in rows[header])
        if named or (len(rows[header]) == width and widths[width] > (len(rows) - header) / 2):
            return Layout(separator, len(rows[header]), padded, named, regular)
    # With no header to go by, commas in sentences and in numbers must not pass for separators.
    as_written = islice(_rows(lines, Layout(separator)), _SAMPLE_ROWS)
    tight = sum(len(_rejoined(row, Layout(separator))) > 1 for row, _ in as_written) / len(rows)
    columns = zip(*(row for row in rows if len(row) == width), strict=True)
    has_values = any(all(is_value(cell.strip()) for cell in column) for column in columns)
    if regular >= 0.6 and (tight >= 0.6 or (has_values and len(rows) > 2)):
        return Layout(separator, width, padded and tight < 0.6, 0, regular)
    return None


def _rows(lines: list[str], layout: Layout) -> Iterator[tuple[Row, str | None]]:
    """Each row, with a remark if its quotes were not as CSV has them."""
    csv.field_size_limit(2**31 - 1)
    stray = "A stray quote was read as text"
    start = 0
    while start < len(lines):
        offset = start
        reader = csv.reader(
            (lines[index] + "\n" for index in range(offset, len(lines))),
            delimiter=layout.separator,
            skipinitialspace=layout.padded,
            strict=True,
        )
        try:
            for row in reader:
                end = offset + reader.line_num
                if end - start > 1 and (apart := _swallowed(lines[start:end], layout)):
                    if len({tuple(map(is_number, cells)) for cells in apart}) == 1:
                        yield from ((cells, stray) for cells in apart)
                    else:
                        yield row, "Check for a stray quote, as one cell seems to hold whole rows"
                else:
                    yield row, None
                start = end
        except csv.Error:
            yield _split_leniently(lines[start], layout.separator), stray
            start += 1


def _swallowed(lines: list[str], layout: Layout) -> list[Row]:
    """The rows, if what CSV reads as one row of several lines is a whole row on every line."""
    rows = []
    for line in filter(None, lines if layout.width > 1 else []):
        row = _split_leniently(line, layout.separator)
        rows.append(row if layout.padded else _rejoined(row, layout))
        if len(rows[-1]) != layout.width:
            return []
    return rows


def _split_leniently(line: str, separator: str) -> Row:
    """Split one line, taking a quote as quoting only where it wraps a whole cell."""
    mark = re.escape(separator)
    cell = rf'{mark}(?:"((?:(?!{mark}").)*?)" *(?={mark}(?! )|$)|([^{mark}]*))'
    return [
        plain or quoted.replace('""', '"').replace('\\"', '"')
        for quoted, plain in re.findall(cell, separator + line)
    ]


def _rejoined(row: Row, layout: Layout) -> Row:
    """The row with cells put together again where the separator was a sentence's or a number's."""
    if layout.separator == "\t":
        return row
    groups: list[list[str]] = []
    for cell in row:
        before = groups[-1][-1] if groups else ""
        in_number = re.match(r"\d{3}\b", cell) and re.search(r"[^\d.,-]\d{1,3}$", before[-4:])
        if groups and (cell.startswith(" ") or in_number):
            groups[-1].append(cell)
        else:
            groups.append([cell])
    return [layout.separator.join(group) for group in groups]

"""Excel and OpenDocument workbooks, and which of their sheets hold the articles."""

import io
import re
from dataclasses import replace

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    MergedCellsNotSupported,
    PasswordError,
    SheetVisibleEnum,
)

from newsloom.corpus import limits
from newsloom.corpus.cells.columns import prose_size
from newsloom.corpus.formats.document import NEEDS_PASSWORD, Row
from newsloom.corpus.formats.grid import find_table
from newsloom.corpus.options import ReadOptions
from newsloom.corpus.report import some
from newsloom.corpus.table import Table, cell_text
from newsloom.errors import NewsloomError


def read_workbook(name: str, data: bytes, options: ReadOptions) -> tuple[list[Table], list[str]]:
    """The chosen sheets' tables, and the names of the sheets left out.

    Unless one is named, they are the visible sheet with the most text and all that share its
    header: a sheet a month is read whole, and a sheet of notes is not.
    """
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            sheets = tuple(book.sheet_names)
            if options.sheet is None:
                visible = SheetVisibleEnum.Visible
                wanted = [about.name for about in book.sheets_metadata if about.visible == visible]
            else:
                wanted = [_find_sheet(sheets, options.sheet)]
            tables = [_read_sheet(book, name, sheet, options.header) for sheet in wanted or sheets]
    except PasswordError:
        raise NewsloomError(NEEDS_PASSWORD) from None
    except CalamineError as error:
        raise NewsloomError(f"It cannot be read as a workbook: {error}.") from None
    if len(tables) > 1:
        best = max(tables, key=prose_size)
        tables = [t for t in tables if t is best or (t.has_header and t.columns == best.columns)]
    read = {table.sheet for table in tables}
    return tables, [sheet for sheet in sheets if sheet not in read and options.sheet is None]


def _find_sheet(sheets: tuple[str, ...], wanted: str) -> str:
    known = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
    known |= {sheet.casefold(): sheet for sheet in sheets}
    if wanted.casefold() not in known:
        raise NewsloomError(f'It has no sheet "{wanted}". Its sheets are: {some(list(sheets))}.')
    return known[wanted.casefold()]


def _read_sheet(book: CalamineWorkbook, name: str, sheet: str, header: bool | None) -> Table:
    try:
        cells = book.get_sheet_by_name(sheet, load_merged_cells=True)
    except MergedCellsNotSupported:  # OpenDocument
        cells = book.get_sheet_by_name(sheet, load_merged_cells=False)
    last_row, last_column = cells.end or (0, 0)
    limits.check_shape(last_row + 1, last_column + 1, name)
    grid = [[cell_text(cell) for cell in row] for row in cells.to_python(skip_empty_area=False)]
    _join_parts(grid)
    merged = [
        (range(top, min(bottom, last_row) + 1), left)
        for (top, left), (bottom, _) in cells.merged_cell_ranges or []
        if top < min(bottom, last_row) and left <= last_column
    ]
    limits.check(sum(len(rows) for rows, _ in merged), limits.MAX_CELLS, "cells", name)
    sheets = tuple(book.sheet_names)
    table = find_table(f"{name} [{sheet}]" if len(sheets) > 1 else name, grid, header, merged)
    return replace(table, sheet=sheet, sheets=sheets)


def _join_parts(grid: list[Row]) -> None:
    """Put together the texts too long for a cell, which Newsloom exports as "text (part 2)"."""
    names = grid[0].copy() if grid else []
    for at, name in enumerate(names):
        if (part := re.fullmatch(r"(.+) \(part \d+\)", name)) and part[1] in names:
            whole = names.index(part[1])
            for row in grid[1:]:
                row[whole], row[at] = row[whole] + row[at], ""
            grid[0][at] = ""

"""A watchlist's file: a line or row for each name, with any aliases after it."""

import csv
import io
import re
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from newsloom.corpus.encodings import decode
from newsloom.corpus.sources import Opener, Source
from newsloom.corpus.table import cell_text
from newsloom.errors import NewsloomError

_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
_NAME = re.compile(
    r"(?i)(?:(?:company|entity|issuer|security)[ _]?)?names?|company|entity|issuer|security"
    r"|名前|名称|会社名|企業名|銘柄名?|公司(?:名称)?|이름|회사명|종목명"
)
_ALIAS = re.compile(
    r"(?i)alias|a\.?k\.?a|ticker|symbol|code|name|別名|略称|コード|别名|简称|代码|별칭|코드"
)
# An unquoted "Apple, Inc." is cut at its comma, and every company would answer to "Inc."
_LEGAL_FORM = re.compile(r"(?i)(?:inc|corp|co|ltd|plc|llc|l\.?p|s\.?a|n\.?v)\.?")


def read_watchlist(source: Source) -> dict[str, list[str]]:
    """Each name's aliases. Under a header, only columns such as "alias" and "ticker" give them."""
    files = list(Opener().files([source]))
    if len(files) != 1 or Path(files[0].name).suffix.lower() not in _SUFFIXES:
        raise NewsloomError(f"Give one file that ends in {', '.join(_SUFFIXES)}.")
    data = files[0].data
    rows = _sheet(data) if files[0].suffix == ".xlsx" else _lines(decode(data, None).text)
    rows = [[cell.strip() for cell in row] for row in rows if "".join(row).strip()]
    header = rows[0] if rows else []
    if named := [at for at, cell in enumerate(header) if _NAME.fullmatch(cell)]:
        used = [named[0], *(at for at, cell in enumerate(header) if _ALIAS.search(cell))]
        # Aliases may run on past the header's last column.
        more = len(header) if len(header) - 1 in used else max(map(len, rows))
        rows = [[row[at] for at in used if at < len(row)] + row[more:] for row in rows[1:]]
    found: dict[str, list[str]] = {}
    for row in rows:
        cells = [part.strip() for cell in row[1:] for part in re.split("[;|,、]", cell)]
        if names := [own for own in [*row[:1], *cells] if own and not _LEGAL_FORM.fullmatch(own)]:
            found.setdefault(names[0], []).extend(own for own in names if own != names[0])
    if not found:
        raise NewsloomError("The watchlist has no names. Put one on each line, then its aliases.")
    return found


def _lines(text: str) -> list[list[str]]:
    first = text.partition("\n")[0]
    separator = "\t" if "\t" in first else ";" if ";" in first and "," not in first else ","
    try:
        return list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise NewsloomError(f"The watchlist cannot be read: {error}.") from None


def _sheet(data: bytes) -> list[list[str]]:
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            return [
                list(map(cell_text, row))
                for row in book.get_sheet_by_index(0, load_merged_cells=False).to_python()
            ]
    except CalamineError as error:
        raise NewsloomError(f"The watchlist cannot be read as a workbook: {error}.") from None

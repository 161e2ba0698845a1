"""Plain text and RTF, and whether a txt file is an article, a list of them or a table."""

import re
from collections.abc import Sequence
from itertools import pairwise

from striprtf.striprtf import rtf_to_text

from newsloom.corpus.cells.column_names import is_named
from newsloom.corpus.formats.delimited import Dialect
from newsloom.corpus.formats.document import (
    MAX_TITLE_CHARACTERS,
    SENTENCE_ENDS,
    Document,
    Record,
    text_lines,
)
from newsloom.corpus.formats.records import records_table
from newsloom.corpus.table import Table, storable
from newsloom.errors import NewsloomError

# As the Financial PhraseBank and fastText write them.
_LABELLED_LINES = (
    re.compile(r"(?P<text>.+)@(?P<label>positive|negative|neutral)\s*"),
    re.compile(r"__label__(?P<label>\S+)\s(?P<text>.*)"),
)


def read_plain(text: str) -> Document:
    """If it is one article, a short first line that stands alone is the title."""

    def as_one() -> Record:
        first, _, rest = text.strip().partition("\n")
        is_title = len(first) <= MAX_TITLE_CHARACTERS and not first.rstrip().endswith((".", "。"))
        if is_title and rest.startswith("\n"):
            return {"title": first, "text": rest}
        return {"title": "", "text": text}

    return Document(text_lines(text), as_one)


def read_rtf(text: str) -> Document:
    """The text of RTF, with each cell of a table on a line of its own and no link's address."""
    text = re.sub(r"\\(?:nest)?cell\b", r"\\par", re.sub(r'HYPERLINK(?=\s+["\\])', "", text))
    try:
        plain = rtf_to_text(text, errors="replace")  # type: ignore[no-untyped-call]
    except (ValueError, LookupError, TypeError, OverflowError) as error:
        raise NewsloomError(f"It cannot be read as RTF ({error}). Save it again.") from None
    return read_plain(storable(plain))


def labelled_lines(name: str, lines: Sequence[str]) -> Table | None:
    """The table, if every line is an article with its label. Left in, a label would be a word."""
    for form in _LABELLED_LINES:
        if all(form.fullmatch(line) for line in lines if line.strip()):
            records = (match.groupdict() if match else "" for match in map(form.fullmatch, lines))
            return records_table(name, enumerate(records, 1))
    return None


def is_regular(lines: Sequence[str], dialect: Dialect) -> bool:
    """Whether enough lines have the same number of cells to be a table with no header."""
    return dialect.regular >= 0.8 and len(lines) >= (2 if dialect.separator == "\t" else 5)


def has_header(lines: Sequence[str], dialect: Dialect) -> bool:
    """Whether the text is a table under familiar column names."""
    named = dialect.named > 1 and dialect.regular >= 0.3
    named = named or (dialect.named > 0 and is_regular(lines, dialect))
    return named and dialect.width > 1 and len(lines) > 1


def is_one_column(lines: Sequence[str]) -> bool:
    """Whether the first line is a name such as "text", and so heads a list."""
    return len(lines) > 1 and is_named(lines[0], "text", "title", exactly=True)


def is_list_of_articles(lines: Sequence[str]) -> bool:
    """Whether plain text reads as one article a line, not as the lines of one article."""
    filled = [line.strip() for line in lines if line.strip()]
    if len(filled) < 2:
        return False
    head = filled[:200]
    gaps = sum(bool(a.strip()) and not b.strip() for a, b in pairwise(lines[:-1]))
    if len(filled) < 100 and gaps >= max(1, len(filled) / 4):
        return False
    ends = [line.endswith(SENTENCE_ENDS) for line in head]
    if len(filled) < 30 and not ends[0] and all(ends[1:]):
        return False
    longest = max(map(len, head))
    run_on = sum(
        not end and len(line) > 0.7 * longest and (after[0].islower() or "。" in line)
        for end, (line, after) in zip(ends, pairwise(head), strict=False)
    )
    return not (longest <= 120 and any(ends) and run_on >= len(head) / 4)

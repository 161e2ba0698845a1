"""Word files. All the text that Word shows in the body is read, tracked insertions too."""

import io
from typing import Any

from newsloom.corpus.formats.document import Document, Line, headed, squeezed
from newsloom.errors import NewsloomError

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# Furigana, deleted and moved-away text, and the second copy of a text box.
_UNSEEN = ".//w:rt|.//w:del|.//w:moveFrom|.//*[local-name()='Fallback']"
_CHARACTERS = {f"{_W}tab": " ", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
_ELSEWHERE = {
    ".//w:footnoteReference|.//w:endnoteReference": "Its footnotes were left out.",
    ".//w:altChunk": "A document embedded in it was left out. Save it again in Word to have it.",
}


def read_docx(data: bytes) -> Document:
    """Paragraphs and tables in their order. An opening heading is the title."""
    import docx

    try:
        file = docx.Document(io.BytesIO(data))
        body = file.element.body
        for element in body.xpath(_UNSEEN):
            element.getparent().remove(element)
        styles = {style.style_id: style.name or "" for style in file.styles}
        lines = [line for p in body.iter(f"{_W}p") for line in _lines(p, styles.get(p.style, ""))]
        table = max(file.tables, key=lambda table: len(table.rows), default=None)
        grid = [[_cell(cell._tc) for cell in row.cells] for row in table.rows] if table else []
    except MemoryError:
        raise
    except Exception as error:  # Damage surfaces as any error of zip, XML or python-docx.
        raise NewsloomError(f"It cannot be read as a Word file ({error}). Save it again.") from None
    document = headed(lines)
    document.grid = grid
    document.notes = [note for path, note in _ELSEWHERE.items() if body.xpath(path)]
    return document


def _lines(paragraph: Any, style: str = "") -> list[Line]:
    """A paragraph's lines. Those of a text box inside it come later, as paragraphs of their own."""
    text = "".join(
        _CHARACTERS.get(element.tag) or element.text or ""
        for element in paragraph.iter(f"{_W}t", *_CHARACTERS)
        if next(element.iterancestors(f"{_W}p")) is paragraph
    )
    level = "1" if style == "Title" else style.removeprefix("Heading ")
    marks = frozenset([f"h{level}"] if level.isdigit() else [])
    filled = filter(None, map(squeezed, text.split("\n")))
    return [Line(line, marks, follows=number > 0) for number, line in enumerate(filled)]


def _cell(cell: Any) -> str:
    return "\n".join(line.text for paragraph in cell.iter(f"{_W}p") for line in _lines(paragraph))

"""The text layer of a PDF. Scanned pages have none."""

import threading

from newsloom.corpus import limits
from newsloom.corpus.formats.document import NEEDS_PASSWORD, Document
from newsloom.corpus.formats.plain import read_plain
from newsloom.corpus.report import some
from newsloom.errors import NewsloomError

# PDFium serves one thread at a time, and each tab of the app has a thread of its own.
_PDFIUM_LOCK = threading.Lock()


def read_pdf(name: str, data: bytes) -> Document:
    """Every page's text, in the order in which it was written."""
    import pypdfium2

    pages: list[str] = []
    size = 0
    try:
        with _PDFIUM_LOCK, pypdfium2.PdfDocument(data) as file:
            for page in file:
                pages.append(page.get_textpage().get_text_range())
                page.close()
                size += len(pages[-1])
                limits.check_unpacked(size, len(data), name)
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise NewsloomError(NEEDS_PASSWORD) from None
        raise NewsloomError("It cannot be read as a PDF. Save it again.") from None
    blank = [f"page {number}" for number, page in enumerate(pages, 1) if not page.strip()]
    if len(blank) == len(pages):
        raise NewsloomError("It has no text, as a scan has none. Run it through OCR first.")
    # PDFium puts U+FFFE where a word was hyphenated at the end of a line.
    document = read_plain("\n\n".join(pages).replace("\r\n", "\n").replace("\ufffe", ""))
    if blank:
        document.notes.append(f"No text, as in a scan, on {some(blank)}.")
    return document

"""Which layout a document has."""

from newsloom.corpus.formats.document import Found, Line
from newsloom.corpus.formats.layouts.asahi import ASAHI
from newsloom.corpus.formats.layouts.europresse import EUROPRESSE
from newsloom.corpus.formats.layouts.factiva import FACTIVA
from newsloom.corpus.formats.layouts.kh_coder import KH_CODER
from newsloom.corpus.formats.layouts.nexis import NEXIS, NEXIS_UNI, is_result_list
from newsloom.corpus.formats.layouts.proquest import PROQUEST
from newsloom.corpus.formats.layouts.ris import RIS
from newsloom.corpus.formats.layouts.splitter import split
from newsloom.errors import NewsloomError

LAYOUTS = (PROQUEST, NEXIS, NEXIS_UNI, FACTIVA, EUROPRESSE, ASAHI, KH_CODER, RIS)
# The first article ends within this many lines, even after a cover that lists a thousand.
_OPENING_LINES = 20_000


def split_known(lines: list[Line]) -> Found | None:
    """The articles, if the document is in one of the `LAYOUTS`."""
    if is_result_list(lines):
        raise NewsloomError("It is Nexis Uni's list of results, and holds no article.")
    for layout in LAYOUTS:
        if any(map(layout.sign, lines[:_OPENING_LINES])):
            found = split(lines, layout)
            if found.records:
                return found
    return None

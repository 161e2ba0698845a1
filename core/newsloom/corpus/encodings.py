"""Bytes as text."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, pairwise

import chardet

from newsloom.corpus import limits
from newsloom.corpus.report import MAX_LISTED, some
from newsloom.errors import NewsloomError

_HINT = "--encoding NAME"
_OTHER_SCRIPT = re.compile(rb"[\x80-\xff]{4}")
_NOT_ASCII = re.compile(rb"[\x80-\xff][^\n ,]*")
_SAMPLE_WORDS = 20_000
# A few bad bytes are damage. More than this share of the characters means another encoding.
_MAX_BAD_SHARE = 0.02
_PART_CHARACTERS = 1_000_000
# A text that is parsed in one piece takes at least this many times its bytes in memory.
_TIMES_WHEN_WHOLE = 4


@dataclass(frozen=True)
class Decoded:
    """A text with plain line ends, its encoding's name, and a note if some bytes were bad.

    `parts` gives the text in runs of whole lines, decoding as it goes. As one string, a single
    emoji would make every character of it take four bytes.
    """

    parts: Callable[[], Iterator[str]]
    size: int  # in bytes
    line_ends: int
    encoding: str
    notes: list[str]

    @property
    def text(self) -> str:
        """All of it at once."""
        limits.check_room(self.size * _TIMES_WHEN_WHOLE, "this file")
        return "".join(self.parts())

    def lines(self) -> Iterator[str]:
        """The lines, without the empty one after the last line end."""
        return chain.from_iterable(part.removesuffix("\n").split("\n") for part in self.parts())


def decode(data: bytes, encoding: str | None) -> Decoded:
    """The text in `data`, in the encoding that the user named or else that chardet finds."""
    encoding = encoding or _detect(data)
    notes = []
    parts = partial(_parts, data, encoding)
    try:
        line_ends = _line_ends(parts())
    except LookupError:
        raise NewsloomError(f'"{encoding}" is not an encoding. Try utf-8 or cp932.') from None
    except UnicodeError:
        text = data.decode(encoding, "replace")
        bad = [f"line {n}" for n, line in enumerate(text.split("\n"), 1) if "\ufffd" in line]
        where = some(bad[:MAX_LISTED], len(bad))
        if text.count("\ufffd") > max(1, _MAX_BAD_SHARE * len(text)):
            raise NewsloomError(
                f"It is not {encoding} ({where}). Name another encoding.", _HINT
            ) from None
        notes += [f"Bytes that are not {encoding} were read as \ufffd: {where}."] if bad else []
        parts = partial(_parts, text.encode(errors="replace"), "utf-8")
        line_ends = _line_ends(parts())
    if next(parts(), "").count("\0", 0, 1000) > 20:
        raise NewsloomError("It is not text. If it should be, name its encoding.", _HINT)
    name = codecs.lookup(encoding).name.replace("_", "-").removesuffix("-sig")
    return Decoded(parts, len(data), line_ends, name, notes)


def _line_ends(parts: Iterator[str]) -> int:
    return sum(part.count("\n") for part in parts)


def _parts(data: bytes, encoding: str) -> Iterator[str]:
    """None is empty. The marks that some programs put at a file's two ends are left out."""
    runs = _runs_of_lines(data, encoding)
    for part, following in pairwise(chain([next(runs).removeprefix("\ufeff")], runs, [""])):
        text = part if following else part.removesuffix("\x1a")
        if text:
            yield re.sub(r"\r{1,2}\n|\r", "\n", text) if "\r" in text else text


def _runs_of_lines(data: bytes, encoding: str) -> Iterator[str]:
    if len(data) <= _PART_CHARACTERS:
        yield data.decode(encoding)
        return
    with io.TextIOWrapper(io.BytesIO(data), encoding, newline="\n") as file:
        while part := file.read(_PART_CHARACTERS):
            yield part + file.readline()


def _detect(data: bytes) -> str:
    # chardet weighs all bytes alike, so English texts would drown out their Korean labels. It is
    # shown the other script's words alone, unless the file is markup and may declare its encoding.
    if _OTHER_SCRIPT.search(data) and not data[:100].lstrip().startswith(b"<"):
        words = (word[0] for word in islice(_NOT_ASCII.finditer(data), _SAMPLE_WORDS))
        data = b" ".join(dict.fromkeys(words))
    found = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data) + 1,
        prefer_superset=not data.isascii(),
    )["encoding"]
    return "utf-8" if found in (None, "ascii") else str(found)

"""Bytes as text."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

import chardet

from newsloom.corpus.report import MAX_LISTED, some
from newsloom.errors import NewsloomError

_HINT = "--encoding NAME"
_OTHER_SCRIPT = re.compile(rb"[\x80-\xff]{4}")
_NOT_ASCII = re.compile(rb"[\x80-\xff][^\n ,]*")
_SAMPLE_WORDS = 20_000
# A few bad bytes are damage. More than this share of the characters means another encoding.
_MAX_BAD_SHARE = 0.02
_PIECE_CHARACTERS = 1_000_000
_KEEP_HALVES = "surrogatepass"  # A few encodings can spell half of a surrogate pair.


@dataclass(frozen=True)
class Decoded:
    """A text with plain line ends, its encoding's name, and a note if some bytes were bad.

    The text is kept in pieces of UTF-8 that hold whole lines, because as one string a single
    emoji would make every character of it take four bytes.
    """

    pieces: list[bytes]
    encoding: str
    notes: list[str]

    @property
    def text(self) -> str:
        """All of it at once."""
        return "".join(self.parts())

    def parts(self) -> Iterator[str]:
        """The text, about a million characters at a time."""
        return (piece.decode(errors=_KEEP_HALVES) for piece in self.pieces)

    @property
    def line_ends(self) -> int:
        """How many there are."""
        return sum(piece.count(b"\n") for piece in self.pieces)

    def lines(self) -> Iterator[str]:
        """The lines, without the empty one after the last line end."""
        return chain.from_iterable(part.removesuffix("\n").split("\n") for part in self.parts())


def decode(data: bytes, encoding: str | None) -> Decoded:
    """The text in `data`, in the encoding that the user named or else that chardet finds."""
    encoding = encoding or _detect(data)
    notes = []
    try:
        pieces = _pieces(_parts(data, encoding))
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
        notes.append(f"Bytes that are not {encoding} were read as \ufffd: {where}.")
        pieces = _pieces([text])
    name = codecs.lookup(encoding).name.replace("_", "-").removesuffix("-sig")
    return Decoded(pieces, name, notes)


def _parts(data: bytes, encoding: str) -> Iterator[str]:
    """The text, in runs of whole lines."""
    if len(data) <= _PIECE_CHARACTERS:
        yield data.decode(encoding)
        return
    with io.TextIOWrapper(io.BytesIO(data), encoding, newline="\n") as file:
        while part := file.read(_PIECE_CHARACTERS):
            yield part + file.readline()


def _pieces(parts: Iterable[str]) -> list[bytes]:
    pieces: list[bytes] = []
    for part in parts:
        text = re.sub(r"\r{1,2}\n|\r", "\n", part) if "\r" in part else part
        if not pieces:
            if text.count("\0", 0, 1000) > 20:
                raise NewsloomError("It is not text. If it should be, name its encoding.", _HINT)
            text = text.removeprefix("\ufeff")
        pieces.append(text.encode(errors=_KEEP_HALVES))
    pieces[-1] = pieces[-1].removesuffix(b"\x1a")
    return list(filter(None, pieces))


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

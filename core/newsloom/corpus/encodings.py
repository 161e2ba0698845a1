"""Bytes as text."""

import codecs
import re
from dataclasses import dataclass
from itertools import islice

import chardet

from newsloom.corpus.report import MAX_LISTED, some
from newsloom.errors import NewsloomError

_HINT = "--encoding NAME"
_OTHER_SCRIPT = re.compile(rb"[\x80-\xff]{4}")
_NOT_ASCII = re.compile(rb"[\x80-\xff][^\n ,]*")
_SAMPLE_WORDS = 20_000
# A few bad bytes are damage. More than this share of the characters means another encoding.
_MAX_BAD_SHARE = 0.02


@dataclass(frozen=True)
class Decoded:
    """A text with plain line ends, its encoding's name, and a note if some bytes were bad."""

    text: str
    encoding: str
    notes: list[str]


def decode(data: bytes, encoding: str | None) -> Decoded:
    """The text in `data`, in the encoding that the user named or else that chardet finds."""
    encoding = encoding or _detect(data)
    notes = []
    try:
        text = data.decode(encoding)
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
    if "\r" in text:
        text = re.sub(r"\r{1,2}\n|\r", "\n", text)
    if text.count("\0", 0, 1000) > 20:
        raise NewsloomError("It is not text. If it should be, name its encoding.", _HINT)
    name = codecs.lookup(encoding).name.replace("_", "-").removesuffix("-sig")
    return Decoded(text.removeprefix("\ufeff").removesuffix("\x1a"), name, notes)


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

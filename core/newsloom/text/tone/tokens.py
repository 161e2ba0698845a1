"""A text cut into words and marks, or into characters in Japanese, Korean and Chinese.

Tone needs the punctuation and the small words that the models' tokenizer drops, and no analyser.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from newsloom.arrays import Ints
from newsloom.text.pieces import Pieces, lengths
from newsloom.text.tokenize.languages import HAN, HANGUL, KANA
from newsloom.text.tokenize.normalise import normalise
from newsloom.text.tokenize.stream import offsets_of, ranges

HEADLINE_END = "\x00"
LONGEST_HEADLINE = 250  # characters

_UNSPACED = f"{HAN}{KANA}ー{HANGUL}"
_TOKEN = re.compile(
    rf"""(?!(?<![{HANGUL}])\ )(          # Spaces are passed over first, for speed.
      [a-z]{{2,}}+(?![^\W\d{_UNSPACED}]|'t) # most words, quickly
    | [a-z]+(?=n't) | n't
    | [a-z](?:\.[a-z])+\.                   # u.s.
    | [^\W\d_{_UNSPACED}]+
    | \d+(?:(?:,|\ ?\.)\d+)*
    | (?<![\w%])[+-](?=\d[\d.,]*\ ?%)       # the sign of +5%
    | (?<=[ (])-\d+(?:[.,]\d+)*             # -0.5
    | (?<=[{HANGUL}])\                      # a Korean entry must not span two words by chance
    | \n(?=\ *\r?\n|\ \ )                   # the end of a paragraph
    | \.(?![a-z\d])
    | [^\s"'“”‘.+-]
    )""",
    re.VERBOSE,
)
_UNUSUAL = re.compile(f"[^\x00-\x7f{_UNSPACED}]")
_APART = '"'  # is no token, and changes none beside it


@cache
def _usual(character: str) -> str:
    usual = normalise(character).lower()
    return usual if len(usual) == 1 else " "


def folded(text: str) -> str:
    """In lower case and normal form, character for character, so that places stay the same."""
    return (text if text.isascii() else _UNUSUAL.sub(lambda own: _usual(own[0]), text)).lower()


def words_in(text: str) -> list[str]:
    """The tokens of a `folded` text."""
    return _TOKEN.findall(text)


@dataclass(frozen=True)
class Tokens:
    """The tokens of some texts, end to end.

    A text has one for the end of its headline, if it has a headline, and a full stop to close.
    """

    words: list[str]  # each distinct token
    ids: Ints  # each token's place among the `words`
    starts: Ints  # where each token starts in its text,
    ends: Ints  # and where it ends
    offsets: Ints  # (texts + 1,) where each text's tokens start

    @classmethod
    def of(cls, texts: Sequence[str], respelt: Callable[[str], str]) -> "Tokens":
        """`respelt` changes single characters of a `folded` text."""
        texts = [_closed(text) for text in texts]
        pieces = Pieces.of(texts)  # No token looks across the end of one.
        parts = _TOKEN.split(respelt(folded(_APART.join(pieces.distinct))))
        ids, words = pd.factorize(np.array(parts[1::2], object))
        edges, widths, uses = np.cumsum(lengths(parts)), lengths(pieces.distinct), pieces.uses
        joined_at = offsets_of(widths + len(_APART))
        first = np.searchsorted(edges[:-1:2], joined_at)
        sizes = np.diff(first)[uses]
        own = ranges(first[uses], sizes)
        starts = edges[2 * own] + np.repeat(offsets_of(widths[uses])[:-1] - joined_at[uses], sizes)
        texts_at = offsets_of(lengths(texts))
        offsets = np.searchsorted(starts, texts_at)
        starts -= np.repeat(texts_at[:-1], np.diff(offsets))
        return cls(words.tolist(), ids[own], starts, starts + np.diff(edges)[::2][own], offsets)

    def texts_of(self, tokens: Ints) -> Ints:
        """The number of the text that each of these is in."""
        return np.searchsorted(self.offsets, tokens, "right") - 1

    def by_text(self) -> list[list[str]]:
        spelt = np.array(self.words, object)[self.ids]
        return [own.tolist() for own in np.split(spelt, self.offsets[1:-1])]


def _closed(text: str) -> str:
    if 0 < text.find("\n") <= LONGEST_HEADLINE:
        text = text.replace("\n", HEADLINE_END, 1)
    return text + "!"

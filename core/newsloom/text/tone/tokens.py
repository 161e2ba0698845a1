"""A text cut into words and marks, or into characters in Japanese, Korean and Chinese.

Tone needs the punctuation and the small words that the models' tokenizer drops, and no analyser.
"""

import re
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

from newsloom.text.tokenize.languages import HAN, HANGUL, KANA
from newsloom.text.tokenize.normalise import normalise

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


@cache
def _usual(character: str) -> str:
    usual = normalise(character).lower()
    return usual if len(usual) == 1 else " "


def folded(text: str) -> str:
    """In lower case and normal form, character for character, so that places stay the same."""
    return (text if text.isascii() else _UNUSUAL.sub(lambda own: _usual(own[0]), text)).lower()


@dataclass(frozen=True)
class Tokens:
    words: list[str]
    edges: list[int]  # where each word starts and ends in the text, by turns

    @classmethod
    def of(cls, text: str) -> "Tokens":
        """The tokens of a `folded` text."""
        pieces = _TOKEN.split(text)
        return cls(pieces[1::2], list(accumulate(map(len, pieces))))

    @classmethod
    def of_article(cls, text: str) -> "Tokens":
        """The same, with a token at the end of the headline and a full stop to close."""
        if 0 < text.find("\n") <= LONGEST_HEADLINE:
            text = text.replace("\n", HEADLINE_END, 1)
        return cls.of(text + "!")

    def place(self, start: int, end: int) -> tuple[int, int]:
        """Where `words[start:end]` lie in the text."""
        return self.edges[2 * start], self.edges[2 * end - 1]

"""The form in which texts are indexed and phrases are looked up. Both go through `_plain`.

SQLite splits at spaces and punctuation and ignores case and accents, which serves English. In
Japanese, Korean and Chinese each character is a term, followed by two digits that say whether a
word starts and ends there. A phrase is then found as a run of characters from the start of a word
to the end of one, however the analyser cut it in between: タイ is not found in タイヤ.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from newsloom.text.search.word_breaks import WordBreaker
from newsloom.text.tokenize.languages import HAN, HANGUL, KANA, analyser_for, guess_han_language
from newsloom.text.tokenize.normalise import normalise, unusual_characters

TOKENIZER = "unicode61 remove_diacritics 2 categories 'L* N* M*'"

_UNSPACED = f"{HAN}{KANA}ーゝゞヽヾ{HANGUL}"
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
_TERM = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_PIECE = re.compile(rf"[{_UNSPACED}]|[^{_UNSPACED}]+")
# SQLite takes these three rare signs for letters, so they hold a term together or stand for a stop.
_POINT, _AND, _STOP = "ˑ", "ː", "ˌ"
_JOINS = (
    (re.compile(r",(?<=\d,)(?=\d{3}(?!\d))"), ""),  # 1,200 is 1200, and does not hold 200.
    (re.compile(r"\.(?<=\d\.)(?=\d)"), _POINT),
    (re.compile(r"&(?<=[A-Za-z]&)(?=[A-Za-z]{1,2}(?![A-Za-z]))"), _AND),  # S&P
    (re.compile(r"'(?<=[nN]')(?=[tT]\b)"), ""),  # "won't" does not hold "won".
)
_STOPS = re.compile(rf"(?<=[{_UNSPACED}])[、。,.!?;:\n]+(?=\s*[{_UNSPACED}])")
_OPENING = 200  # characters that decide the language of a text in Chinese characters alone


def _plain(text: str) -> str:
    text = normalise(text)
    for pattern, joint in _JOINS:
        text = pattern.sub(joint, text)
    return _STOPS.sub(f" {_STOP} ", text) if _has_unspaced(text) else text


def _has_unspaced(text: str) -> bool:
    return not text.isascii() and bool(_UNSPACED_RUN.search(unusual_characters(text)))


def indexed(texts: Sequence[str]) -> Iterator[str]:
    """Each text as it is handed to the index."""
    breaker = WordBreaker()
    for text in map(_plain, texts):
        if _has_unspaced(text):
            language = analyser_for(text, guess_han_language([text[:_OPENING]])) or "ja"
            text = "".join(map(_flagged, breaker.split(text, language)))
        yield text


@lru_cache(maxsize=200_000)
def _flagged(word: str) -> str:
    def spelled(run: re.Match[str]) -> str:
        last = len(run[0]) - 1
        return "".join(f" {own}{at == 0:d}{at == last:d} " for at, own in enumerate(run[0]))

    return _UNSPACED_RUN.sub(spelled, word)


@dataclass(frozen=True)
class Phrase:
    """Words that follow one another. An open end may lie inside a word."""

    text: str
    open_start: bool = False
    open_end: bool = False

    @property
    def is_empty(self) -> bool:
        return not _TERM.search(normalise(self.text))

    @property
    def starts_unspaced(self) -> bool:
        return bool(_UNSPACED_RUN.match(self.text))

    def expression(self) -> str:
        """The phrase in FTS5's syntax. Everything that was typed stands inside quotes."""
        plain = _plain(self.text).replace('"', " ").replace("\0", " ")
        pieces = [own for own in _PIECE.findall(plain) if _TERM.search(own)]
        choices = [
            self._choices(own, first=at == 0, last=at == len(pieces) - 1)
            for at, own in enumerate(pieces)
        ]
        before = [own[0] for own in choices[:-1]]
        return " OR ".join(" + ".join([*before, ending]) for ending in choices[-1])

    def _choices(self, piece: str, first: bool, last: bool) -> list[str]:
        if not _UNSPACED_RUN.match(piece):
            return [f'"{piece}"' + "*" * (last and self.open_end)]
        starts = "1" if first and not self.open_start else ""
        if last and not self.open_end:
            return [f'"{piece}{flag}1"' for flag in starts or "01"]
        return [f'"{piece}{starts}"*']

    @cached_property
    def pattern(self) -> str:
        """A regular expression that finds the phrase in `_folded` text, for showing it."""
        terms = _TERM.findall(_folded(normalise(self.text)))
        letter, (pattern, *rest) = rf"[^\W_{_UNSPACED}]", map(re.escape, terms)
        if not _UNSPACED_RUN.match(terms[0]):
            pattern += f"(?<!{letter}{pattern})"  # A pattern that starts with letters is quicker.
        pattern = r"[\W_]*".join([pattern, *rest])
        if _UNSPACED_RUN.match(terms[-1]):
            return pattern
        return pattern + (f"{letter}*" if self.open_end else f"(?!{letter})")


@cache
def _plain_characters() -> dict[int, str]:
    accented = {code: unicodedata.normalize("NFD", chr(code))[0] for code in range(0xC0, 0x250)}
    return accented | {code: normalise(chr(code)) for code in range(0xFF01, 0xFF9E)}


def _folded(text: str) -> str:
    """In ordinary widths and without accents, with every character still in its place."""
    return text if text.isascii() else text.translate(_plain_characters())


def places(text: str, phrases: Iterable[Phrase], any_case: bool = True) -> list[tuple[int, int]]:
    """The start and end of each of the phrases' occurrences in a text as it was written."""
    if not (pattern := "|".join(phrase.pattern for phrase in phrases)):
        return []
    flags = re.IGNORECASE if any_case else re.NOFLAG
    return [found.span() for found in re.finditer(pattern, _folded(text), flags)]

"""Where words begin and end in Japanese, Korean and Chinese.

The models want compounds whole. A search wants their parts, so that コロナ finds
新型コロナウイルス, so the analysers are asked here for their shortest words.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise

from newsloom.text.tokenize.analysers import WINDOW, mecab_morphemes, sudachi_dictionary

_LOANWORD = re.compile("[ァ-ヺー]{6,30}")
_SHORTEST_PART = 3  # Nearly any two kana are some word.


class WordBreaker:
    """Cuts texts into pieces that add up to the text. One instance serves one thread."""

    def __init__(self) -> None:
        self._loaded: dict[str, Callable[[str], list[str]]] = {"ko": _korean, "zh": _chinese}

    def split(self, text: str, language: str) -> list[str]:
        if language not in self._loaded:
            self._loaded[language] = _japanese()
        return [word for window in WINDOW.findall(text) for word in self._loaded[language](window)]


def _japanese() -> Callable[[str], list[str]]:
    sudachi = sudachi_dictionary().tokenizer("A", fields={"pos"})
    return lambda text: [
        part for found in sudachi.tokenize(text) for part in _loanword_parts(found.surface())
    ]


@lru_cache(maxsize=200_000)
def _loanword_parts(word: str) -> tuple[str, ...]:
    """Sudachi leaves a run of katakana whole if it is new, as コロナウイルスオミクロン was."""
    if _LOANWORD.fullmatch(word):
        for at in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1):
            if len(sudachi_dictionary().lookup(word[:at])):
                rest = _loanword_parts(word[at:])
                if len(sudachi_dictionary().lookup(rest[0])):
                    return word[:at], *rest
    return (word,)


def _korean(text: str) -> list[str]:
    pieces, position = [], 0
    for start, surface, features in mecab_morphemes(text.replace("\0", " ")):
        parts = [part.partition("/")[0] for part in features.rpartition(",")[2].split("+")]
        pieces += [text[position:start], *(parts if "".join(parts) == surface else [surface])]
        position = start + len(surface)
    return [*pieces, text[position:]]


def _chinese(text: str) -> list[str]:
    import rjieba

    # Without its guesses at unknown words, jieba leaves a break wherever there might be one.
    return [part for word in rjieba.cut(text, False) for part in _chinese_parts(word)]


@lru_cache(maxsize=200_000)
def _chinese_parts(word: str) -> tuple[str, ...]:
    import rjieba

    inner = rjieba.tokenize(word, "search", False)
    breaks = sorted({0, len(word), *(end for _, *ends in inner for end in ends)})
    return tuple(word[start:end] for start, end in pairwise(breaks))

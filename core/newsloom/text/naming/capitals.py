"""Each word's usual capitals, learned from the middle of sentences."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np
import pandas as pd

from newsloom.arrays import Floats
from newsloom.text.pieces import Pieces, lengths
from newsloom.text.tokenize.normalise import normalise
from newsloom.text.tokenize.stream import offsets_of, ranges

_WORD = re.compile(r"[^\W\d_][\w&]*(?:\.[^\W\d_]\b)*")
# It finds an empty word where a sentence ends.
_WORD_OR_END = re.compile(rf"({_WORD.pattern})|(?<![A-Z])[.!?:]\W*\s|[\"“]|\n\s|\s{{3}}")
# A headline in title case or capitals has fewer small words than this share.
_SMALL_WORDS = 0.4
# A sentence's first word and a headline's words count only where nothing better was seen.
_WEAK_EVIDENCE = 0.001
# Reading this much of a corpus meets every word that is likely to be shown.
_MOST_TEXTS, _MOST_CHARACTERS = 15_000, 5_000_000


def usual_spellings(texts: Sequence[str]) -> dict[str, str]:
    """The commonest spelling of each word, by its lower case: "nato" gives "NATO"."""
    pieces = Pieces.of([part for text in texts for part in text.partition("\n")[::2]])
    found = list(map(_WORD_OR_END.findall, pieces.distinct))
    numbers, distinct = pd.factorize(np.array(["", *chain.from_iterable(found)], object))
    words, sizes = distinct.tolist(), lengths(found)
    ids = numbers[1:][ranges(offsets_of(sizes)[pieces.uses], sizes[pieces.uses])]
    # Headlines are the even parts, and each is one sentence.
    part = np.repeat(
        np.arange(2 * len(texts)), np.diff(offsets_of(sizes[pieces.uses])[pieces.offsets])
    )
    sentence = (part + np.cumsum((ids == 0) & (part % 2 == 1)))[ids > 0]
    ids = ids[ids > 0]

    def share_that(holds: Callable[[str], bool]) -> Floats:
        own = np.fromiter(map(holds, words), bool, len(words))[ids]
        return np.asarray(np.bincount(sentence, own)[sentence] / np.bincount(sentence)[sentence])

    prose = share_that(str.islower) >= _SMALL_WORDS
    shouted = ~prose & (share_that(lambda word: word == word.upper()) == 1)
    sure = prose & (np.diff(sentence, prepend=-1) == 0)
    weights = np.bincount(
        ids + shouted * len(words), np.where(sure, 1, _WEAK_EVIDENCE), 2 * len(words)
    )
    uses = defaultdict[str, float](float)
    seen = np.flatnonzero(weights)
    for at, weight in zip(seen.tolist(), weights[seen].tolist(), strict=True):
        uses[words[at] if at < len(words) else words[at - len(words)].capitalize()] += weight
    return {word.lower(): word for word in sorted(uses, key=uses.__getitem__)}


def with_usual_capitals(words: Sequence[str], texts: Sequence[str]) -> list[str]:
    """Words in lower case, spelt as the openings of a sample of the texts spell them."""
    rows = range(0, len(texts), len(texts) // _MOST_TEXTS + 1)
    spellings = usual_spellings(
        [normalise(texts[row][: _MOST_CHARACTERS // len(rows)]) for row in rows]
    )
    return [respell(word, spellings) if word.islower() else word for word in words]


def is_prose(words: list[str]) -> bool:
    """Whether capitals mean something among these words, as they do not in many headlines."""
    return sum(map(str.islower, words)) >= _SMALL_WORDS * len(words)


def respell(phrase: str, spellings: dict[str, str]) -> str:
    """A phrase with each word in its usual spelling."""
    return _WORD.sub(lambda word: spellings.get(word[0].lower(), word[0]), phrase)

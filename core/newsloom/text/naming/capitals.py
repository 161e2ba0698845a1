"""Each word's usual capitals, learned from the middle of sentences."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from newsloom.text.tokenize.normalise import normalise

_WORD = re.compile(r"[^\W\d_][\w&]*(?:\.[^\W\d_]\b)*")
_SENTENCE_END = re.compile(r"(?<![A-Z])[.!?:]\W*\s|[\"“]|\n\s|\s{3}")
# A headline in title case or capitals has fewer small words than this share.
_SMALL_WORDS = 0.4
# A sentence's first word and a headline's words count only where nothing better was seen.
_WEAK_EVIDENCE = 0.001
# Reading this much of a corpus meets every word that is likely to be shown.
_MOST_TEXTS, _MOST_CHARACTERS = 15_000, 5_000_000


def usual_spellings(texts: Iterable[str]) -> dict[str, str]:
    """The commonest spelling of each word, by its lower case: "nato" gives "NATO"."""
    sure, doubtful = Counter[str](), Counter[str]()
    for text in texts:
        title, _, body = text.partition("\n")
        for sentence in (title, *_SENTENCE_END.split(body)):
            words = _WORD.findall(sentence)
            if is_prose(words):
                sure.update(words[1:])
                doubtful.update(words[:1])
            elif sentence.isupper():
                doubtful.update(map(str.capitalize, words))
            else:
                doubtful.update(words)
    uses = {word: sure[word] + _WEAK_EVIDENCE * doubtful[word] for word in sure | doubtful}
    return {word.lower(): word for word in sorted(uses, key=uses.__getitem__)}


def with_usual_capitals(words: Sequence[str], texts: Sequence[str]) -> list[str]:
    """Words in lower case, spelt as the openings of a sample of the texts spell them."""
    some = texts[:: len(texts) // _MOST_TEXTS + 1]
    spellings = usual_spellings(normalise(text[: _MOST_CHARACTERS // len(some)]) for text in some)
    return [respell(word, spellings) if word.islower() else word for word in words]


def is_prose(words: list[str]) -> bool:
    """Whether capitals mean something among these words, as they do not in many headlines."""
    return sum(map(str.islower, words)) >= _SMALL_WORDS * len(words)


def respell(phrase: str, spellings: dict[str, str]) -> str:
    """A phrase with each word in its usual spelling."""
    return _WORD.sub(lambda word: spellings.get(word[0].lower(), word[0]), phrase)

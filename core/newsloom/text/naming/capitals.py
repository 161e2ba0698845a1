"""Each word's usual capitals, learned from the middle of sentences."""

import re
from collections import Counter
from collections.abc import Iterable

_WORD = re.compile(r"[^\W\d_][\w&]*(?:\.[^\W\d_]\b)*")
_SENTENCE_END = re.compile(r"(?<![A-Z])[.!?:]\W*\s|[\"“]|\n\s|\s{3}")
# A headline in title case or capitals has fewer small words than this share.
_SMALL_WORDS = 0.4
# A sentence's first word and a headline's words count only where nothing better was seen.
_WEAK_EVIDENCE = 0.001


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


def is_prose(words: list[str]) -> bool:
    """Whether capitals mean something among these words, as they do not in many headlines."""
    return sum(map(str.islower, words)) >= _SMALL_WORDS * len(words)


def respell(phrase: str, spellings: dict[str, str]) -> str:
    """A phrase with each word in its usual spelling."""
    return _WORD.sub(lambda word: spellings.get(word[0].lower(), word[0]), phrase)

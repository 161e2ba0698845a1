"""What a word turns out to be, whatever its language."""

from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    """Whether the models see a term, and if not, why."""

    WORD = "word"
    KEPT = "your word to keep"
    STOP_WORD = "stop word"
    USER_STOP_WORD = "your stop word"
    NUMBER = "number"
    SYMBOL = "symbol"
    WORD_CLASS = "word class"


CONTENT_KINDS = frozenset({Kind.WORD, Kind.KEPT})


class Form(NamedTuple):
    """One spelling of a term."""

    lemma: str
    spelling: str
    kind: Kind


# "sahen" is a noun that also serves as a verb's stem, such as 増加 or 하락.
_CONTENT = frozenset({"noun", "sahen", "verb", "adjective", "adverb", "negation"})
WORD_CLASSES = {
    "content": _CONTENT,
    "nouns": frozenset({"noun", "sahen"}),
    "paper": frozenset({"adjective", "sahen"}),
    "all": _CONTENT | {"function"},
}

"""The possible names in each text, found from that text alone."""

import re
from collections.abc import Iterator, Sequence

from newsloom.text.entities import capitals
from newsloom.text.entities.clues import Mention
from newsloom.text.entities.proper_nouns import ProperNouns
from newsloom.text.tokenize.languages import ANALYSED, analyser_for, language_of


def mentions_in(
    texts: Sequence[str], han_language: str = "zh", boilerplate: Sequence[str] = ()
) -> Iterator[list[Mention]]:
    """Names in the passages of `boilerplate`, such as a publisher's footer, are passed over."""
    proper_nouns, passages = ProperNouns(), [_pattern(own) for own in boilerplate]
    for text in texts:
        for start, end in [found.span() for own in passages for found in own.finditer(text)]:
            text = text[:start] + " " * (end - start) + text[end:]
        language = language_of(text, analyser_for(text, han_language), "en")
        if language in ANALYSED:
            yield proper_nouns.mentions(text, language)
        else:
            yield capitals.mentions(text)


def _pattern(passage: str) -> re.Pattern[str]:
    """A passage with any punctuation and any figures, as a footer's year changes."""
    return re.compile(r"[\W\d_]+".join(re.findall(r"[^\W\d_]+", passage)))

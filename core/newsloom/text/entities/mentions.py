"""The possible names in each text, found from that text alone."""

from collections.abc import Iterator, Sequence

from newsloom.text.entities import capitals
from newsloom.text.entities.clues import Mention
from newsloom.text.entities.proper_nouns import ProperNouns
from newsloom.text.tokenize.languages import ANALYSED, analyser_for, guess_han_language, language_of

_HAN_SAMPLE = 500  # texts that decide the language of those in Chinese characters alone


def mentions_in(texts: Sequence[str]) -> Iterator[list[Mention]]:
    proper_nouns = ProperNouns()
    han_language = guess_han_language([text[:200] for text in texts[:_HAN_SAMPLE]])
    for text in texts:
        language = language_of(text, analyser_for(text, han_language), "en")
        if language in ANALYSED:
            yield proper_nouns.mentions(text, language)
        else:
            yield capitals.mentions(text)

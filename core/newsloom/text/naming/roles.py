"""What part each word may play in a phrase.

The analysers know the nouns of Japanese, Korean and Chinese. Spaced languages have no tagger, so
a word's neighbours in the texts at hand tell what kind it is.
"""

import re
from dataclasses import dataclass

import numpy as np

from newsloom.arrays import Bools, Floats
from newsloom.text.naming.capitals import respell
from newsloom.text.naming.debris import is_debris
from newsloom.text.tokenize.forms import Kind
from newsloom.text.tokenize.languages import analyser_for
from newsloom.text.tokenize.stream import TokenStream
from newsloom.text.tokenize.tokenizer import Tokenizer

_JOINERS = "of de and"  # as in "Bank of England"
_TITLES = "president minister secretary counsel senator governor chairman speaker sen rep gov"
_ARTICLES = "the a an its his her their"
_BEFORE_NOUNS = f"{_ARTICLES} of in on for with from by at about"
_BEFORE_VERBS = "to will would can could should may might must not he she it they we who has have"
_INFLECTED = re.compile(r"..[^e]ed$|...[^p]ly$")  # "announced" and "sharply", not "speed"
# Shares of a word's uses, above which it is a unit, a verb or an adjective.
_AFTER_NUMBER, _AS_VERB, _BEFORE_NOUN = 0.6, 0.3, 0.85
# Shares of a word's uses, above which it is a piece of longer names, or headlines' jargon ("WINS").
_IN_A_NAME, _HEADLINESE = 0.7, 0.8


@dataclass(frozen=True)
class Roles:
    """An entry for each term of a stream."""

    stems: list[str]
    starts: Bools
    inside: Bools
    ends: Bools
    alone: Bools
    title: Bools  # ends a phrase, so that "President Reagan" gives "Reagan"


def word_roles(
    clauses: TokenStream, in_headline: Bools, stemming: Tokenizer, spellings: dict[str, str]
) -> Roles:
    """`clauses` is not stemmed. `stemming` gives the stems, and the user's own stop words."""
    ids, words = clauses.ids, clauses.surfaces
    clause = np.repeat(np.arange(len(clauses)), clauses.lengths)
    joined = clause[1:] == clause[:-1]
    left, right = ids[:-1][joined], ids[1:][joined]
    uses = np.bincount(ids, minlength=len(words)) + 1

    def listed(some: str) -> Bools:
        return np.isin(np.array(words, object), some.split())

    def after(kind: Bools) -> Floats:
        return np.bincount(right, kind[left], len(words)) / uses

    def before(kind: Bools) -> Floats:
        return np.bincount(left, kind[right], len(words)) / uses

    stems, stopped = _stems(list(words), stemming)
    letters = np.array([len(word) for word in words], int)
    spaced = np.array([analyser_for(word, "zh") is None for word in words], bool)
    small = spaced & np.array([respell(word, spellings).islower() for word in words], bool)
    debris = np.array([is_debris(word, stemming.spaced_language) for word in words], bool)
    inflected = np.zeros(len(words), bool)
    usable = clauses.content & ~debris & ~stopped & ~(small & (letters < 3))
    usable &= after(clauses.is_kind(Kind.NUMBER)) < _AFTER_NUMBER
    if stemming.spaced_language == "en":
        as_verb = after(listed(_BEFORE_VERBS)) + before(listed(_ARTICLES))
        usable &= ~small | (as_verb < _AS_VERB)
        inflected = small & np.array([bool(_INFLECTED.search(word)) for word in words], bool)
    # In running text an adjective is always before a noun. Without stop words, every word is.
    adjective = spaced & (before(usable) > _BEFORE_NOUN) & listed(_BEFORE_NOUNS).any()
    edge = usable & ((letters > 1) | (stemming.language != "zh"))
    ends = edge & ~inflected & ~adjective
    title = listed(_TITLES)
    named = spaced & ~small & usable & ~title
    piece = named & (
        after(named) + before(named) > _IN_A_NAME
    )  # "Motors", which needs its "General"
    headlines = np.bincount(ids, in_headline[clause], len(words)) / uses
    jargon = spaced & (headlines > _HEADLINESE) & (in_headline[clause].sum() < len(ids) / 2)
    alone = ends & (letters > 1) & ~(piece | jargon)
    return Roles(stems, edge & ~jargon, usable | listed(_JOINERS), ends, alone, title)


def _stems(words: list[str], stemming: Tokenizer) -> tuple[list[str], Bools]:
    """Each word's stem, and whether it is one of the user's stop words."""
    stream = stemming.encode(words)
    whole = np.flatnonzero(stream.lengths == 1)
    terms = stream.ids[stream.offsets[whole]]
    stems, stopped = list(words), np.zeros(len(words), bool)
    stopped[whole] = stream.is_kind(Kind.USER_STOP_WORD)[terms]
    for word, term in zip(whole.tolist(), terms.tolist(), strict=True):
        stems[word] = stream.terms[term]
    return stems, stopped

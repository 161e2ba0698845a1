"""Which possible names are names, judged by how the whole corpus writes their words."""

import re
import string
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from itertools import dropwhile

import pyarrow as pa
import pyarrow.compute as pc

from newsloom.text.entities import clues
from newsloom.text.entities.capitals import CONNECTORS, bare, is_title
from newsloom.text.entities.clues import Clue
from newsloom.text.entities.countries import country_names
from newsloom.text.entities.proper_nouns import UNSPACED
from newsloom.text.tokenize.normalise import normalise

Name = tuple[str, Clue]

_UNSURE = frozenset({Clue.OPENING, Clue.FIRST, Clue.HEADLINE})
# Looking a member up in its enum is slow, and these are needed for every name.
_HEADLINE, _TICKER, _COMPANY, _INSIDE = Clue.HEADLINE, Clue.TICKER, Clue.COMPANY, Clue.INSIDE
_HEADS = clues.ORGANISATIONS | clues.PLACES
_NOBODY = clues.NOT_NAMES | clues.PARTISANS | clues.NATIONALITIES | clues.LEGAL_FORMS
_NO_LAST_WORD = clues.PARTISANS | clues.CREDITS
_MARKS = "".join(set(string.punctuation) - set("./@")).encode()
_PUNCTUATION = bytes.maketrans(_MARKS, b" " * len(_MARKS))
_NOT_IN_A_KEY = re.compile(r"[\s.\-'’*]")
_INVERTED = re.compile(r"^(Department|Ministry) of (?:the )?(.+)")
_LONGEST_NAME = 6  # words, or characters in Chinese
# "Procter and Gamble" is one name if this share of the mentions of "Procter" go on that way.
_COHESION = 0.5
# WHO and ICE are names if capitals are this share of "who" and "ice". NOT, shouted, is rarer.
_ACRONYM_SHARE, _LONGEST_ACRONYM = 0.01, 4


def without_legal_form(spelling: str) -> str:
    words = spelling.split()
    while len(words) > 1 and (words[-1] in CONNECTORS or bare(words[-1]) in clues.LEGAL_FORMS):
        words.pop()
    return " ".join(words)


def _squeezed(spelling: str) -> str:
    plain = normalise(spelling).replace(" and ", "&").replace(" ", "")
    return (plain if plain.isalnum() else _NOT_IN_A_KEY.sub("", plain)).casefold()


@cache
def countries() -> dict[str, str]:
    """The English name of the country that a key stands for."""
    return {_squeezed(name): names[0] for names in country_names().values() for name in names}


@lru_cache(maxsize=300_000)
def key_of(spelling: str) -> str:
    """What the plainly equal spellings of a name share: SEBI and Sebi, Texaco and Texaco Inc."""
    short = without_legal_form(spelling)
    if inverted := _INVERTED.match(short):
        short = f"{inverted[2]} {inverted[1]}"
    key = _squeezed(short.removesuffix("'s").removesuffix("’s"))
    return _squeezed(spelling) if key in countries() else key  # India Inc is not India.


def small_words(texts: Sequence[str]) -> Counter[str]:
    """How often each word is written with no capital."""
    plain = " ".join(texts).encode(errors="replace").translate(_PUNCTUATION)
    for mark in ("“", "”", "‘", "’", "—", ". "):
        plain = plain.replace(mark.encode(), b" ")
    counts = pc.value_counts(pc.list_flatten(pc.utf8_split_whitespace(pa.array([plain.decode()]))))
    pairs = zip(*(own.to_pylist() for own in counts.flatten()), strict=True)
    return Counter({word: count for word, count in pairs if word.islower()})


class NameReader:
    """Reads possible names. `seen` counts them, and `small` the corpus's words with no capital.

    `known` has the keys of names from earlier articles, each with whether it is a company's.
    """

    def __init__(
        self, seen: Mapping[Name, int], small: Mapping[str, float], known: Mapping[str, bool]
    ) -> None:
        self._small = small
        self._read: dict[Name, list[Name]] = {}
        capitalised: dict[str, int] = defaultdict(int)
        stretches: dict[str, int] = defaultdict(int)
        for (spelling, clue), count in seen.items():
            if clue is _HEADLINE:
                continue
            words = spelling.split()
            for word in words[clue in _UNSURE :]:
                capitalised[word] += count
            for stretch in (spelling,) if CONNECTORS.isdisjoint(words) else _stretches(words):
                stretches[stretch] += count
        self._capitalised, self._stretches = Counter(capitalised), Counter(stretches)
        self._sure = Counter(known.keys())
        self._companies = {key for key, is_company in known.items() if is_company}
        for (spelling, clue), count in seen.items():
            if clue not in _UNSURE and clue is not _TICKER:
                for name, own in self.names(spelling, clue):
                    self._sure[key_of(name)] += count
                    if own is _COMPANY:
                        self._companies.add(key_of(name))

    def is_ordinary(self, word: str) -> bool:
        """Whether the corpus mostly writes it small, as it does "gold" and does not "apple"."""
        small = self._small.get(word.lower(), 0)
        if word.isupper() and len(word) <= _LONGEST_ACRONYM:
            small *= _ACRONYM_SHARE
        return small > self._capitalised[word]

    def names(self, spelling: str, clue: Clue) -> list[Name]:
        """The names in a possible name: none, itself, or some parts of it."""
        if (found := self._read.get((spelling, clue))) is None:
            found = self._read[spelling, clue] = self._names(spelling, clue)
        return found

    def _names(self, spelling: str, clue: Clue) -> list[Name]:
        if clue is _HEADLINE:
            return [(name, clue) for name in self._known_in(spelling)]
        if spelling in clues.MISTAKEN:
            return []
        if clue is _TICKER or (not spelling.isascii() and UNSPACED.search(spelling)):
            return [(spelling, clue)]
        found: list[Name] = []
        words = spelling.split()
        parts = [words] if CONNECTORS.isdisjoint(words) else list(self._parts(words, clue))
        for at, words in enumerate(parts):
            own = clue if at == (len(parts) - 1 if clue is _COMPANY else 0) else _INSIDE
            if own in _UNSURE and not self._opens_with_a_name(words, own):
                words, own = _without_connectors(words[1:]), _INSIDE
            if len(words) == 2 and own is not _COMPANY and self._ends_at_a_stop(*words):
                words = words[:1]
            if self._is_name(words, own):
                found.append((" ".join(words), own))
        return found

    def _ends_at_a_stop(self, first: str, second: str) -> bool:
        """After "U.S." a capital may only open the next sentence."""
        return first.count(".") > 1 and self.is_ordinary(second)

    def _parts(self, words: list[str], clue: Clue) -> Iterator[list[str]]:
        """Cut at each "of" and "and" that stands between two names, and not inside one."""
        start, *segments = _segments(words)
        first, last = start
        for following, end in segments:
            left, connector = " ".join(words[start[0] : last]), words[last]
            together = self._stretches[" ".join(words[start[0] : following + 1])]
            joined = connector == "&" or (
                together > 1 and together >= _COHESION * self._stretches[left]
            )
            if not joined and connector not in ("and", "on"):
                joined = (
                    clue is _COMPANY
                    or bare(words[last - 1]) in _HEADS
                    or (together > 1 and self.is_ordinary(words[last - 1]))
                )
            if not joined:
                yield words[first:last]
                first = following
            start, last = (following, end), end
        yield words[first:last]

    def _opens_with_a_name(self, words: list[str], clue: Clue) -> bool:
        key = key_of(" ".join(words))
        if key in countries():
            return True
        # A headline may be a name's only mention. A body mentions it inside a sentence too.
        unheard = clue is Clue.FIRST and not self._small.get(words[0].lower())
        if len(words) == 1:
            return unheard or (self._sure[key] > 0 and not self.is_ordinary(words[0]))
        rest = self._sure[key_of(" ".join(_without_connectors(words[1:])))]
        rest += len(words) > 2 and self._stretches[" ".join(words[1:])]
        if not self.is_ordinary(words[0]):
            return self._capitalised[words[0]] > 0 or not rest or (unheard and len(words) == 2)
        return self._sure[key] > 0 or (not rest and bare(words[-1]) in clues.ORGANISATIONS)

    def _is_name(self, words: list[str], clue: Clue) -> bool:
        if not words or len(words) > _LONGEST_NAME + 2:
            return False
        if clue is _COMPANY:
            return not all(map(_names_nobody, words))
        if key_of(" ".join(words)) in countries():
            return words != ["Us"]
        if _ends_no_name(words[-1]) or all(map(_names_nobody, words)):
            return False
        if len(words) > 1:
            shouted = words[0].isupper() and all(
                word.isupper() and word.lower() in self._small for word in words
            )
            return not shouted or not any(self.is_ordinary(word.title()) for word in words)
        if clue is Clue.PERSON:
            return True
        generic = bare(words[0]) in _HEADS and bare(words[0]) not in clues.CHAMBERS
        return len(words[0]) > 1 and not generic and not self.is_ordinary(words[0])

    def _known_in(self, headline: str) -> Iterator[str]:
        """The longest names, from the left, that are sure from other places."""
        unspaced = bool(UNSPACED.search(headline))
        words, at = list(headline) if unspaced else headline.split(), 0
        while at < len(words):
            longest = min(at + _LONGEST_NAME, len(words))
            for end in range(longest if unspaced else self._reach(words, at, longest), at, -1):
                name = ("" if unspaced else " ").join(words[at:end])
                if name in self._companies if unspaced else self._is_known(name, end - at):
                    yield name
                    at = end - 1
                    break
            at += 1

    @cached_property
    def _sure_in_order(self) -> list[str]:
        return sorted([*self._sure, *countries()])

    def _reach(self, words: list[str], at: int, longest: int) -> int:
        """No known name that starts at this word ends after the place returned."""
        if words[at] in ("Department", "Ministry"):
            return longest
        keys, start = self._sure_in_order, ""
        for end in range(at + 1, longest):
            start += "&" if words[end - 1] == "and" and end > at + 1 else _squeezed(words[end - 1])
            place = bisect_left(keys, start)
            if place == len(keys) or not keys[place].startswith(start):
                return end
        return longest

    def _is_known(self, name: str, length: int) -> bool:
        key = key_of(name)
        if not (key in self._sure or key in countries()) or without_legal_form(name) != name:
            return False
        if key in countries():
            return name.isupper() or not self._small.get(key)
        if length == 1:
            return self._small.get(key, 0) <= self._sure[key]
        first, *_, last = name.split()
        # Somewhere there is a U.S. Bank, but a headline's "U.S. BANK" is any of them.
        described = key_of(first) in countries() or bare(first) in clues.NATIONALITIES
        return not self.is_ordinary(last.title()) or (self._sure[key] > 1 and not described)


@lru_cache(maxsize=100_000)
def _names_nobody(word: str) -> bool:
    return bare(word) in _NOBODY or is_title(word)


@lru_cache(maxsize=100_000)
def _ends_no_name(word: str) -> bool:
    last = bare(word).rpartition("-")[2]
    return last.removesuffix("s") in clues.NATIONALITIES or last in _NO_LAST_WORD


def _without_connectors(words: list[str]) -> list[str]:
    return list(dropwhile(CONNECTORS.__contains__, words))


def _segments(words: list[str]) -> list[tuple[int, int]]:
    """The start and end of each stretch between connectors."""
    segments, start = [], 0
    for at, word in enumerate([*words, "and"]):
        if word in CONNECTORS:
            segments += [(start, at)] * (at > start)
            start = at + 1
    return segments or [(0, len(words))]


def _stretches(words: list[str]) -> Iterator[str]:
    """Each segment, and each with the first word of the next."""
    before = None
    for start, end in _segments(words):
        yield " ".join(words[start:end])
        if before is not None:
            yield " ".join(words[before : start + 1])
        before = start

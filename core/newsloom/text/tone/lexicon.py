"""The word lists of one language, and where their entries are in a text.

The longest entry that starts at each place wins, so a phrase overrules the words in it.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cache, lru_cache
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from newsloom.arrays import Ints
from newsloom.text.tone.tokens import HEADLINE_END, Tokens, folded, words_in

LISTS = Path(__file__).with_name("lists")
LISTED_LANGUAGES = ("en", "ja", "ko", "zh")


class Role(IntEnum):
    """What an entry does in its sentence."""

    TONE = auto()  # is good or bad news
    THING = auto()  # can rise or fall
    MOVE = auto()  # says that something rises or falls
    SLOWING = auto()
    STOPPING = auto()
    NEGATION = auto()
    BUT = auto()
    ALTHOUGH = auto()
    BECAUSE = auto()
    PAUSE = auto()
    VERSUS = auto()
    FULL_STOP = auto()
    QUESTION = auto()
    IGNORE = auto()


@dataclass(frozen=True, slots=True)
class Entry:
    word: str
    role: Role
    tone: float = 0  # what it says when it stands alone
    sign: int = 0  # of a thing, 1 if more of it is good; of a move, 1 if it is upward


# Each list's role, tone and sign. A word on two lists belongs to the later one.
KINDS: dict[str, tuple[Role, float, int]] = {
    "slightly_good": (Role.TONE, 0.3, 0),
    "slightly_bad": (Role.TONE, -0.3, 0),
    "good": (Role.TONE, 1, 0),
    "bad": (Role.TONE, -1, 0),
    "very_good": (Role.TONE, 2, 0),
    "very_bad": (Role.TONE, -2, 0),
    "wanted": (Role.THING, 0, 1),
    "unwanted": (Role.THING, 0, -1),
    "good_things": (Role.THING, 0.8, 1),
    "bad_things": (Role.THING, -1, -1),
    "slightly_up": (Role.MOVE, 0.3, 1),
    "slightly_down": (Role.MOVE, -0.3, -1),
    "up": (Role.MOVE, 1, 1),
    "down": (Role.MOVE, -1, -1),
    "sharply_up": (Role.MOVE, 1.5, 1),
    "sharply_down": (Role.MOVE, -1.5, -1),
    "slowing": (Role.SLOWING, -0.8, -1),
    "stopping": (Role.STOPPING, 0, 0),
    "negation": (Role.NEGATION, 0, 0),
    "but": (Role.BUT, 0, 0),
    "although": (Role.ALTHOUGH, 0, 0),
    "because": (Role.BECAUSE, 0, 0),
    "pause": (Role.PAUSE, 0, 0),
    "versus": (Role.VERSUS, 0, 0),
    "ignore": (Role.IGNORE, 0, 0),
}
_PUNCTUATION = {
    ",、:()—–|": Role.PAUSE,
    f".。!;\n{HEADLINE_END}": Role.FULL_STOP,
    "?": Role.QUESTION,
}
_ENDING = re.compile("[ぁ-ん]*|하?다")  # what may follow a Japanese or Korean stem
_MOST_TOKENS = 2**32
_TO_FULL_WIDTH = ord("Ａ") - ord("A")
# What the user can make of a word. Theirs weigh as much as the strongest of ours.
OWN_KINDS = {"positive": "very_good", "negative": "very_bad", "silent": "ignore"}


@dataclass(frozen=True)
class Grammar:
    """How far apart, in tokens, two entries may be and still belong together. -1 is never."""

    thing_after: int = 0
    thing_before: int = 0
    denies_after: int = -1
    denies_before: int = -1
    stops: int = -1
    sentence: int = 25
    verb_last: bool = False  # "although" and "because" close their clause, and do not open it


@dataclass(slots=True, eq=False)
class Cue:
    """An entry at `tokens[start:end]`."""

    start: int
    end: int
    entry: Entry


@cache
def listed(language: str) -> dict[str, Any]:
    """A language's file: its `grammar`, irregular `forms` and `words`. Empty if it has none."""
    if language not in LISTED_LANGUAGES:
        return {"grammar": {}, "words": {}}
    return tomllib.loads((LISTS / f"{language}.toml").read_text(encoding="utf-8"))


def words_of(language: str, *kinds: str) -> list[str]:
    """The entries of some of a language's lists."""
    lists = listed(language)["words"]
    return [word.replace("_", " ") for kind in kinds for word in lists.get(kind, "").split()]


class Lexicon:
    """One language's lists. `own` gives the user's words, each with a key of `OWN_KINDS`."""

    def __init__(self, language: str, own: Mapping[str, str] | None = None) -> None:
        self.language = language
        self.grammar = Grammar(**listed(language)["grammar"])
        pairs = listed(language).get("spellings", {}).get("traditional", "").split()
        self._spellings = {ord(written): simple for written, simple in pairs}
        # A tree of tokens, whose root is node 0. A node and a token's number lead to another node.
        self._numbers: dict[str, int] = {}
        self._steps: dict[int, int] = {}
        self._ending: dict[int, Entry] = {}
        theirs = [Entry(word, *KINDS[OWN_KINDS[kind]]) for word, kind in (own or {}).items()]
        ours = [Entry(word, *KINDS[kind]) for kind in KINDS for word in words_of(language, kind)]
        for entry in theirs:  # The user's word also wins inside our phrases.
            inside = re.compile(rf"(?<![a-z]){re.escape(entry.word)}(?![a-z])")
            ours = [each for each in ours if not (each.tone and inside.search(each.word))]
        for entries in (ours, theirs):
            for entry in entries:
                for form in self.forms(entry.word):
                    self._add(form, entry)
            for entry in entries:
                self._add(tuple(self._tokens(entry.word)), entry)
        for marks, role in _PUNCTUATION.items():
            for mark in marks:
                self._add((mark,), Entry(mark, role))
        self._step_index = pd.Index(np.fromiter(self._steps, np.int64))
        # By node: the entry that ends there, its role, and whether it has a tone.
        self.entries = np.full(len(self._steps) + 1, None)
        self.entries[list(self._ending)] = list(self._ending.values())
        self.roles = np.array([own.role if own else 0 for own in self.entries], np.int8)
        self.toned = np.array([bool(own and own.tone) for own in self.entries])

    def forms(self, word: str) -> Iterator[tuple[str, ...]]:
        """The ways to write an entry: its English inflections, or its Korean without spaces."""
        tokens = self._tokens(word)
        if self.language != "en":
            yield tuple(tokens)
            yield tuple(token for token in tokens if token != " ")
            return
        choices = [[token] for token in tokens]
        for place in (0, -1):
            choices[place] = _inflections(tokens[place])
        # "Job cut" and "beat estimate" inflect at either end, but "a buy" is not "a buying".
        yield from product(*choices) if tokens[0] != "a" else [tuple(tokens)]

    def _add(self, tokens: tuple[str, ...], entry: Entry) -> None:
        node, numbers, steps = 0, self._numbers, self._steps
        for token in tokens:
            number = numbers.setdefault(token, len(numbers) + 1)
            node = steps.setdefault(node * _MOST_TOKENS + number, len(steps) + 1)
        self._ending[node] = entry

    def respelt(self, text: str) -> str:
        """The text with Traditional Chinese characters as the lists spell them."""
        return text.translate(self._spellings) if self._spellings else text

    def any_spelling(self, character: str) -> str:
        """A regular expression for a token's character, and those that are read as it."""
        if not character.isalnum():
            return "."
        others = [
            chr(written) for written, simple in self._spellings.items() if simple == character
        ]
        if character.isascii():
            others.append(chr(ord(character) + _TO_FULL_WIDTH))
        return f"[{character}{''.join(others)}]"

    def _tokens(self, word: str) -> list[str]:
        return words_in(self.respelt(folded(word))) or [word]

    def cues(self, tokens: Tokens) -> tuple[Ints, Ints, Ints]:
        """Where each entry among some tokens starts and ends, and its node. They never overlap."""
        numbers = np.array([self._numbers.get(word, 0) for word in tokens.words])[tokens.ids]
        starts = at = np.flatnonzero(numbers)
        nodes, ahead = np.zeros_like(at), numbers[at]
        found, ends = np.zeros_like(numbers), np.zeros_like(numbers)
        closing = tokens.offsets[1:] - 1  # No phrase runs into a text's last stop, or on from it.
        following = np.append(numbers[1:], 0)
        following[closing] = following[closing - 1] = 0
        while len(at):
            nodes = self._step_index.get_indexer(pd.Index(nodes * _MOST_TOKENS + ahead)) + 1
            whole = np.flatnonzero(self.roles[nodes])
            found[starts[whole]], ends[starts[whole]] = nodes[whole], at[whole] + 1
            ahead = following[at]
            going = np.flatnonzero(nodes * ahead)
            starts, at, nodes, ahead = starts[going], at[going] + 1, nodes[going], ahead[going]
        starts = np.flatnonzero(found)
        for start in starts[:-1][ends[starts[:-1]] > starts[1:]].tolist():
            if found[start]:
                found[start + 1 : ends[start]] = 0
        starts = starts[(found[starts] > 0) & (self.roles[found[starts]] != Role.IGNORE)]
        return starts, ends[starts], found[starts]

    def entries_in(self, text: str) -> list[Entry]:
        """In the order of the text."""
        return list(self.entries[self.cues(Tokens.of([text], self.respelt))[2][:-1]])

    def entry(self, word: str) -> Entry | None:
        """The entry that a word or phrase is a form of."""
        node, found, tokens = 0, None, self._tokens(word)
        for taken, token in enumerate(tokens, 1):
            node = self._steps.get(node * _MOST_TOKENS + self._numbers.get(token, 0), -1)
            if node in self._ending and _ENDING.fullmatch("".join(tokens[taken:])):
                found = self._ending[node]
        return found


@lru_cache(maxsize=12)
def lexicon_of(language: str, own: tuple[tuple[str, str], ...] = ()) -> Lexicon:
    return Lexicon(language, dict(own))


_SHORT_SYLLABLE = re.compile(r"(?:^|[^aeiou])[aeiou][bdglmnprt]$")
_SHORTEST_INFLECTED = 3  # or "on" would stand for "ones", and "as" for "ases"


@cache
def _inflections(word: str) -> list[str]:
    irregular = listed("en")["forms"].get(word, "").split()
    if len(word) < _SHORTEST_INFLECTED or not word.isalpha():
        return [word, *irregular]
    if re.search("[^aeiou]y$", word):
        return [word, word[:-1] + "ies", word[:-1] + "ied", word + "ing", *irregular]
    stems = [word.removesuffix("e")]
    if _SHORT_SYLLABLE.search(word):  # One syllable always doubles; longer words may.
        stems = [word + word[-1], *stems[: len(re.findall("[aeiou]+", word)) > 1]]
    plural = word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")
    return [word, plural, *(stem + end for stem in stems for end in ("ed", "ing")), *irregular]

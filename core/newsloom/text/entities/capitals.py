"""Possible names in one text of a language that has capitals: runs of them, and tickers.

Only what the text itself shows is decided here. Whether "Gold" or "Bank of Japan" is a name is
left to `reading.py`, which sees the whole corpus.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import dropwhile

from newsloom.text.entities import clues
from newsloom.text.entities.clues import Clue, Mention
from newsloom.text.tokenize.stop_words import SPACED_STOP_WORDS

CONNECTORS = frozenset({"of", "for", "on", "and", "the", "&"})
_UPPER = "A-ZÀ-ÖØ-ÞΑ-ΩА-Я"
_LETTER = "A-Za-zÀ-ÖØ-öø-ɏΑ-ωА-я0-9"
_WORD = rf"""(?:
      (?:[A-Z]\.){{2,}} | [A-HJ-Z]\.(?=[ ][A-Z][a-z])
    | (?:{"|".join(clues.ABBREVIATIONS.split())})\.
    | (?:{"|".join(clues.POSSESSIVES.split())})['’]s
    | (?:[ei]|al-|el-)? [{_UPPER}][{_LETTER}]*
      (?: [-&.](?=[{_UPPER}])(?<![a-z]\.)[{_LETTER}]+ | (?<=[OD])['’][A-Z][a-z]+ )*
)"""
_SPACE = r"(?:[ \xa0]|[ ]?\n)"  # Some wires break their lines anywhere.
_BETWEEN = r"(?:of[ ]the|of|for|on|and|&|de|del|da|van|von|der|bin|du)"
_FOUND = re.compile(
    rf"""
    (?=[{_UPPER}<($eia]) (?:
      <(?P<angled>[A-Z][A-Z0-9]{{0,5}})(?:\.[A-Z]{{1,2}})?>
    | \((?i:nyse|nasdaq|amex|otc|lse|tsx|nse|bse|asx)\w*[ ]?:[ ]?(?P<listed>[A-Z][A-Z.]{{0,9}})
    | \((?P<coded>[A-Z]{{1,5}})\.[A-Z]{{1,2}}\)
    | \$(?P<cashtag>[A-Z]{{1,5}})\b
    | (?<![{_LETTER}@\#/_]) (?<!\b[DRI]-) (?![DRI]-)  # as in "(D-Calif.)"
      (?P<run>{_WORD} (?:{_SPACE} (?:{_BETWEEN}{_SPACE})? {_WORD}){{0,30}})
      (?!['’]t\b) (?![{_LETTER}])
    )""",
    re.VERBOSE,
)
_ENDS_A_SENTENCE = re.compile(r"""(?:[.!?:;|•–—]|\s-|\n\s|^)[\s"'“”‘’(\[)]*\Z|["“‘]\Z|\s'\Z""")
_SMALL_WORD = re.compile(
    r"(?<![\w'’-])(?!(?:with|from|over|into|after|amid|than|says|about)\b)[a-z]{4}"
)
_IN_A_COMPANY = re.compile(r"(?i)(?:stakes?|shares|trading|vestors|holdings?) in \Z")
_NO_OPENER = SPACED_STOP_WORDS["en"] - {"us", "will"} | {"not", "no", "like", "under", "over"}
_BREAKS = clues.CALENDAR | clues.FIGURES
_LONGEST_HEADLINE = 300
_SHORTEST_HEADLINE = 4  # words; fewer with capitals are more likely one name
_SHOUTED = 3  # words in a row, all in capitals


def bare(word: str) -> str:
    return word.replace(".", "").casefold()


def mentions(text: str) -> list[Mention]:
    """In the order of the text, whose first line is taken for its headline."""
    headline = text[: _LONGEST_HEADLINE + 1].partition("\n")[0]
    found, end = [], len(headline) if len(headline) <= _LONGEST_HEADLINE else 0
    spoken = len(headline.split()) >= _SHORTEST_HEADLINE and not _SMALL_WORD.search(headline)
    for first, last in ((0, end), (end, len(text))):
        for match in _FOUND.finditer(text, first, last):
            start = match.start()
            if match.lastgroup != "run":
                found.append(Mention(start, match[str(match.lastgroup)], Clue.TICKER))
                continue
            if found and _abbreviates(match, found[-1].spelling):
                clue = Clue.TICKER
            elif start < end and (headline.isupper() or (spoken and _has_capitals(headline))):
                clue = Clue.HEADLINE
            elif start == 0:
                # An article names again whom its headline names, unless the headline is all of it.
                again = end == len(text) or text.find(match[0].split()[0], match.end()) > 0
                clue = Clue.FIRST if again else Clue.OPENING
            else:
                clue = _clue_after(text[max(start - 12, 0) : start] if start != end + 1 else "")
            found += [Mention(start, *name) for name in _names(match[0], clue)]
    return found


def _abbreviates(match: re.Match[str], name: str) -> bool:
    """As in "Apple (AAPL)", and not as in the dateline "ATLANTA (AP)"."""
    short, start = match[0], match.start()
    if match.string[start - 1 : match.end() + 1] != f"({short})" or not short.isupper():
        return False
    follows = match.string.endswith((f"{name} (", f"{name}. ("), 0, start)
    return follows and short.isalpha() and short[0] == name[0] and not name.isupper()


@lru_cache(maxsize=100_000)
def _clue_after(before: str) -> Clue:
    if _ENDS_A_SENTENCE.search(before):
        return Clue.OPENING
    return (
        Clue.PLACE if before.endswith(" in ") and not _IN_A_COMPANY.search(before) else Clue.INSIDE
    )


def _has_capitals(headline: str) -> bool:
    """Whether it is in Title Case, and is not merely short words around a name."""
    words = [word for word in headline.split() if word[0].isalpha()]
    return 3 * sum(word[0].isupper() for word in words) >= 2 * len(words)


@lru_cache(maxsize=300_000)
def _names(run: str, clue: Clue) -> tuple[tuple[str, Clue], ...]:
    words = run.split()
    if clue is Clue.HEADLINE or (len(words) >= _SHOUTED and run.isupper()):
        return ((" ".join(words), Clue.HEADLINE),)
    return tuple(name for piece in _pieces(words, clue) for name in _without_titles(*piece))


def _pieces(words: list[str], clue: Clue) -> Iterator[tuple[list[str], Clue]]:
    """A run, cut at days, months and figures, and after each "Inc"."""
    start = 0
    for at, word in enumerate(words):
        following = bare(words[at + 1]) if at + 1 < len(words) else ""
        if bare(word).rstrip("0123456789") in _BREAKS and (word != "May" or at == start):
            yield words[start:at], clue
        elif bare(word) in clues.LEGAL_FORMS and at > start and following != "of":
            # In "Texaco and Pennzoil Co" only the last is known to be a company.
            yield words[start : at + 1], Clue.COMPANY
        else:
            continue
        start, clue = at + 1, Clue.INSIDE
    yield words[start:], clue


def _without_titles(words: list[str], clue: Clue) -> Iterator[tuple[str, Clue]]:
    """Read "Texaco Chairman Alfred DeCrane" as a name, a title and a person."""
    plain = [bare(word) for word in words]
    titles = [
        at
        for at, word in enumerate(plain)
        if word.removesuffix("s") in clues.TITLES or word in clues.TITLES
    ]
    if titles and clue is not Clue.COMPANY:
        first, after = titles[0], titles[-1] + 1
        after += plain[after : after + 1] == ["general"]
        if not clues.ORGANISATIONS.intersection(plain[after : after + 1]):
            while first and plain[first - 1] in clues.RANKS:
                first -= 1
            yield from _trimmed(words[:first], clue)
            yield from _after_title(words[after:])
            return
    yield from _trimmed(words, clue)


def _after_title(words: list[str]) -> Iterator[tuple[str, Clue]]:
    """A person follows a title, or the rest of one, as after "Secretary of State"."""
    if words[:1] == ["of"] and len(words) > 1 and bare(words[1]) in clues.RANKS | {"staff"}:
        words = list(dropwhile(lambda word: bare(word) in clues.RANKS, words[2:]))
    end = next((at for at, word in enumerate(words) if word in CONNECTORS), len(words))
    is_person = not any(
        bare(word) in clues.ORGANISATIONS or (word.isupper() and "." not in word)
        for word in words[:end]
    )
    if is_person:
        yield from _trimmed(words[:end], Clue.PERSON)
    yield from _trimmed(words[end:] if is_person else words, Clue.INSIDE)


def _trimmed(words: list[str], clue: Clue) -> Iterator[tuple[str, Clue]]:
    """Without "The", "But" and the like at its start, or a connector at either end."""
    start, end = 0, len(words)
    while start < end and (
        words[start] in CONNECTORS
        or words[start] in ("A", "I")
        or (words[start].istitle() and words[start].lower() in _NO_OPENER)
    ):
        start += 1
    while end > start and (words[end - 1] in CONNECTORS or words[end - 1] == "I"):
        end -= 1
    if start and clue in (Clue.OPENING, Clue.FIRST, Clue.PLACE):
        clue = Clue.INSIDE
    if len(spelling := " ".join(words[start:end])) > 1:
        yield spelling, clue

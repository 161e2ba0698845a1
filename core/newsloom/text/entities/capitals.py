"""Possible names in one text of a language that has capitals: runs of them, and tickers.

Only what the text itself shows is decided here. Whether "Gold" or "Bank of Japan" is a name is
left to `reading.py`, which sees the whole corpus.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import dropwhile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from newsloom.arrays import Ints
from newsloom.text.entities import clues
from newsloom.text.entities.clues import Clue
from newsloom.text.tokenize.stop_words import SPACED_STOP_WORDS
from newsloom.text.tokenize.stream import offsets_of, ranges

CONNECTORS = frozenset({"of", "for", "on", "and", "the", "&"})
_UPPER = "A-ZÀ-ÖØ-ÞΑ-ΩА-Я"
_LETTER = "A-Za-zÀ-ÖØ-öø-ɏΑ-ωА-я0-9"
_WHOLE = [f"{own}\\." for own in clues.ABBREVIATIONS.split()]
_WHOLE += [f"{own}['’]s" for own in clues.POSSESSIVES.split()]
# A word after its first capital.
_REST = rf"""(?:
      \.(?<=[A-Z]\.)(?:[A-Z]\.)+ | \.(?<=[A-HJ-Z]\.)(?=[ ][A-Z][a-z])
    | (?=[A-Za-z]++[.'’]) (?:{"|".join(f"{own[1:]}(?<={own})" for own in _WHOLE)})
    | [{_LETTER}]*+
      (?: [-&.](?=[{_UPPER}])(?<![a-z]\.)[{_LETTER}]+ | ['’](?<=[OD].)[A-Z][a-z]+ )*
)"""
_WORD = rf"(?:[{_UPPER}] | (?:[ei]|al-|el-)[{_UPPER}]) {_REST}"
_JOINED = rf"[{_LETTER}@\#/_]"
_SPACE = r"(?:[ \xa0]|[ ]?\n)"  # Some wires break their lines anywhere.
_BETWEEN = r"(?:of[ ]the|of|for|on|and|&|de|del|da|van|von|der|bin|du)"
# It starts with a set of characters, since a search then passes quickly over all others.
_FOUND = re.compile(
    rf"""
    [{_UPPER}<($] (?:
      (?<![<($]) (?:
          (?<!{_JOINED}.) (?<!\b[DRI]-.) (?!-(?<=[DRI]-))  # as in "(D-Calif.)"
          (?<!(?<!{_JOINED})[ae]l-.)
        | (?<=(?<!{_JOINED})(?P<small>[ei]).)
        | (?<=(?P<article>[ae]l-).)
      )
      {_REST} (?:{_SPACE} (?:{_BETWEEN}{_SPACE})? {_WORD}){{0,30}}
      (?!['’]t\b) (?![{_LETTER}])
    | (?<=<)(?P<angled>[A-Z][A-Z0-9]{{0,5}})(?:\.[A-Z]{{1,2}})?>
    | (?<=\()(?i:nyse|nasdaq|amex|otc|lse|tsx|nse|bse|asx)\w*[ ]?:[ ]?(?P<listed>[A-Z][A-Z.]{{0,9}})
    | (?<=\()(?P<coded>[A-Z]{{1,5}})\.[A-Z]{{1,2}}\)
    | (?<=\$)(?P<cashtag>[A-Z]{{1,5}})\b
    )""",
    re.VERBOSE,
)
_PREFIXES = ("small", "article")
# These are for Arrow, and are matched with the characters just before a name.
_BEFORE = 12
_ENDS_A_SENTENCE = r"""(?:(?:[.!?:;|•–—]|[\s\pZ]-|\n[\s\pZ]|^)[\s\pZ"'“”‘’(\[)]*|["“‘]|[\s\pZ]')$"""
_IN_A_COMPANY = r"(?i)(?:stakes?|shares|trading|vestors|holdings?) in $"
_SMALL_WORD = re.compile(
    r"(?<![\w'’-])(?!(?:with|from|over|into|after|amid|than|says|about)\b)[a-z]{4}"
)
_NO_OPENER = SPACED_STOP_WORDS["en"] - {"us", "will"} | {"not", "no", "like", "under", "over"}
_BREAKS = clues.CALENDAR | clues.FIGURES
_LONGEST_HEADLINE = 300
_SHORTEST_HEADLINE = 4  # words; fewer with capitals are more likely one name
_SHOUTED = 3  # words in a row, all in capitals


@lru_cache(maxsize=100_000)
def bare(word: str) -> str:
    return word.replace(".", "").casefold()


def mentions(texts: Sequence[str]) -> pd.DataFrame:
    """The `row`, `start`, `spelling` and `clue` of each, in order. A first line is a headline."""
    starts: list[int] = []
    runs: list[str] = []
    before: list[str] = []
    sizes, settled = [], {}
    for text in texts:
        own_starts, own_runs, own_clues = _runs(text)
        settled.update({len(starts) + at: clue for at, clue in own_clues.items()})
        starts += own_starts
        runs += own_runs
        before += [text[at - _BEFORE : at] if at > _BEFORE else text[:at] for at in own_starts]
        sizes.append(len(own_starts))
    preceding = pa.array(before, pa.string())
    clue = _clues_after(preceding)
    clue[list(settled)] = list(settled.values())
    run, distinct = pd.factorize(np.array(runs, object))
    form, forms = pd.factorize(run * len(Clue) + clue)
    kinds = [clues.NUMBERED[own] for own in (forms % len(Clue)).tolist()]
    read = list(map(_names, distinct[forms // len(Clue)].tolist(), kinds))
    source, name = expanded(form, np.fromiter(map(len, read), int, len(read)))
    spellings = np.array([spelling for own in read for spelling, _ in own], object)[name]
    found = np.array([clue for own in read for _, clue in own], np.int8)[name]
    rows = np.repeat(np.arange(len(texts)), sizes)[source]
    bracketed = pc.ends_with(preceding, " (").to_numpy(zero_copy_only=False)[source]
    for at in np.flatnonzero(bracketed[1:] & (rows[1:] == rows[:-1])).tolist():
        if _abbreviates(texts[rows[at]], starts[source[at + 1]], *spellings[at : at + 2]):
            found[at + 1] = Clue.TICKER
    return pd.DataFrame(
        {"row": rows, "start": np.array(starts, int)[source], "clue": found}
    ).assign(spelling=pd.Series(spellings, dtype=object))


def expanded(forms: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """Where each form stands for `sizes` names: each name's use of a form, and its number."""
    own = sizes[forms]
    return np.repeat(np.arange(len(forms)), own), ranges(offsets_of(sizes)[forms], own)


def _runs(text: str) -> tuple[list[int], list[str], dict[int, Clue]]:
    """Where each run or ticker starts, its text, and the clues that `_clues_after` cannot give."""
    headline = text[: _LONGEST_HEADLINE + 1].partition("\n")[0]
    end = len(headline) if len(headline) <= _LONGEST_HEADLINE else 0
    found = [*_FOUND.finditer(text, 0, end)]
    in_headline = len(found)
    found += _FOUND.finditer(text, end)
    starts, runs = list(map(re.Match.start, found)), list(map(re.Match.group, found))
    tickers, settled = {}, {}
    for at in [at for at, own in enumerate(found) if own.lastgroup]:
        group = str(found[at].lastgroup)
        if group in _PREFIXES:
            starts[at], runs[at] = found[at].start(group), found[at][group] + runs[at]
        else:
            runs[at], tickers[at] = found[at][group], Clue.TICKER
    if starts[:1] == [0]:
        # An article names again whom its headline names, unless the headline is all of it.
        again = end == len(text) or text.find(runs[0].split()[0], len(runs[0])) > 0
        settled[0] = Clue.FIRST if again else Clue.OPENING
    spoken = len(headline.split()) >= _SHORTEST_HEADLINE and not _SMALL_WORD.search(headline)
    if headline.isupper() or (spoken and _has_capitals(headline)):
        settled |= dict.fromkeys(range(in_headline), Clue.HEADLINE)
    if starts[in_headline : in_headline + 1] == [end + 1]:
        settled[in_headline] = Clue.OPENING
    return starts, runs, settled | tickers


def _abbreviates(text: str, start: int, name: str, short: str) -> bool:
    """As in "Apple (AAPL)", and not as in the dateline "ATLANTA (AP)"."""
    if not (short.isupper() and text.startswith(f"{short})", start)):
        return False
    follows = text.endswith((f"{name} (", f"{name}. ("), 0, start)
    return follows and short.isalpha() and short[0] == name[0] and not name.isupper()


def _clues_after(before: pa.Array) -> Ints:
    opens, place, company = (
        pc.match_substring_regex(before, pattern).to_numpy(zero_copy_only=False)
        for pattern in (_ENDS_A_SENTENCE, " in $", _IN_A_COMPANY)
    )
    return np.select([opens, place & ~company], [Clue.OPENING, Clue.PLACE], Clue.INSIDE)


def _has_capitals(headline: str) -> bool:
    """Whether it is in Title Case, and is not merely short words around a name."""
    words = [word for word in headline.split() if word[0].isalpha()]
    return 3 * sum(word[0].isupper() for word in words) >= 2 * len(words)


@lru_cache(maxsize=100_000)
def _names(run: str, clue: Clue) -> tuple[tuple[str, Clue], ...]:
    if clue is Clue.TICKER:
        return ((run, clue),)
    words = run.split()
    if clue is Clue.HEADLINE or (len(words) >= _SHOUTED and run.isupper()):
        return ((" ".join(words), Clue.HEADLINE),)
    if not any(map(_may_cut, words)):
        return tuple(_trimmed(words, clue))
    return tuple(name for piece in _pieces(words, clue) for name in _without_titles(*piece))


@lru_cache(maxsize=100_000)
def _may_cut(word: str) -> bool:
    return _is_break(word) or is_title(word) or bare(word) in clues.LEGAL_FORMS


def _is_break(word: str) -> bool:
    return bare(word).rstrip("0123456789") in _BREAKS


def is_title(word: str) -> bool:
    return bare(word) in clues.TITLES or bare(word).removesuffix("s") in clues.TITLES


def _pieces(words: list[str], clue: Clue) -> Iterator[tuple[list[str], Clue]]:
    """A run, cut at days, months and figures, and after each "Inc"."""
    start = 0
    for at, word in enumerate(words):
        following = bare(words[at + 1]) if at + 1 < len(words) else ""
        if _is_break(word) and (word != "May" or at == start):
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
    titles = [at for at, word in enumerate(words) if is_title(word)]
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

"""Copies of one story, and families of stories from one template."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from newsloom.text.duplicates.shingles import Sketches, first_alike, mix, without_figures
from newsloom.text.tokenize.forms import Kind
from newsloom.text.tokenize.languages import ANALYSED
from newsloom.text.tokenize.stream import TokenStream, marked_in_each
from newsloom.text.tone.lexicon import Entry, Role, lexicon_of

_COPY_SIMILARITY = 0.55
_FAMILY_SIMILARITY = 0.4
_FAMILY_CENTRE_SIMILARITY = 0.25
_FEWEST_FAMILY_TOKENS = 5

_MOST_CHANGED = 0.15  # of a story's tokens
_HEADLINE_WORDS = 15  # With fewer content words than this, every token matters.
_BRIEF_WORDS = 25  # With fewer than this, no word may be swapped for another.
_LONG_STORY = 100  # tokens
_LEAD = 12  # tokens that say whom a story is about

# A reply's subject line, or failing that the first line that it quotes.
REPLY = re.compile(r"(?:\A(?:re|aw):|^[ \t]*>).*", re.IGNORECASE | re.MULTILINE)
_BYLINE = re.compile(
    r"(?:^ *|[.(;|] ?)(?:reporting |writing |editing |written |edited )?by:?(?: [^\s;)]+){1,4}"
    r"|.{0,8}(?:기자|記者|记者).{0,8}",
    re.MULTILINE,
)


def group_copies(stream: TokenStream, texts: Sequence[str]) -> NDArray[np.intp]:
    """For each article, the lowest row among its exact and near copies (itself, if it has none).

    A near copy is checked against the first article of its group, so groups cannot chain.
    """
    copy_of = first_alike(stream)
    first_wordless: dict[str, int] = {}
    for row in np.flatnonzero(stream.lengths == 0).tolist():
        copy_of[row] = first_wordless.setdefault(texts[row].strip(), row)

    n_words = np.concatenate(
        [marked_in_each(own.content.take(own.ids), own.offsets) for own in stream.blocks()]
    )
    rows = np.flatnonzero((copy_of == np.arange(len(stream))) & (n_words >= _HEADLINE_WORDS))
    sketches = Sketches(stream, rows, stream.term_hashes())
    leader = np.arange(len(stream))
    pairs = sorted(sketches.alike_pairs(_COPY_SIMILARITY), key=lambda pair: pair[1])
    for earlier, later in pairs:
        first, row = int(leader[rows[earlier]]), int(rows[later])
        if leader[row] == row and _is_reprint(stream, texts, first, row, n_words[row]):
            leader[row] = first
    return leader[copy_of]


def group_families(stream: TokenStream, copy_of: NDArray[np.intp]) -> NDArray[np.intp]:
    """For each article, the lowest row among the stories that share its template.

    Copies (`copy_of`, from `group_copies`) always share a family. Two families merge only when
    their central stories are alike too, so a family cannot drift from one template to the next.
    """
    everyone = np.arange(len(stream))
    rows = np.flatnonzero((copy_of == everyone) & (stream.lengths >= _FEWEST_FAMILY_TOKENS))
    sketches = Sketches(stream, rows, mix(without_figures(stream)))
    centre = list(range(len(rows)))
    members: dict[int, list[int]] = {}
    for first, second in sketches.alike_pairs(_FAMILY_SIMILARITY):
        a, b = centre[first], centre[second]
        if a == b or sketches.similarity(a, b) < _FAMILY_CENTRE_SIMILARITY:
            continue
        smaller, larger = sorted((b, a), key=lambda own: len(members.setdefault(own, [own])))
        for member in members[smaller]:
            centre[member] = larger
        members[larger] += members.pop(smaller)
    family_of = everyone.copy()
    for family in members.values():
        family_of[rows[family]] = rows[min(family)]
    return family_of[copy_of]


def _is_reprint(stream: TokenStream, texts: Sequence[str], a: int, b: int, n_words: int) -> bool:
    """Whether two alike articles tell the same story, and not two stories in the same words."""
    tokens = [stream.ids[stream.offsets[row] : stream.offsets[row + 1]].tolist() for row in (a, b)]
    shorter, longer = sorted(map(len, tokens))
    if longer - shorter > _MOST_CHANGED * longer or any(REPLY.search(texts[r]) for r in (a, b)):
        return False
    counts = [Counter(own) for own in tokens]
    if len(counts[0]) < _HEADLINE_WORDS:  # So few distinct words agree by chance.
        return False
    # What each has and the other lacks. A test that holds for both sides finds a substitution.
    changes = [counts[0] - counts[1], counts[1] - counts[0]]
    if max(change.total() for change in changes) > _MOST_CHANGED * longer:
        return False
    if _is_reversed(*({stream.surfaces[term] for term in change} for change in changes)):
        return False
    figures = [
        sum(n for term, n in change.items() if stream.kinds[term] is Kind.NUMBER)
        for change in changes
    ]
    if min(figures) and max(figures) > (n_words >= _BRIEF_WORDS) + shorter // (2 * _LONG_STORY):
        return False

    def has_own_subject(side: int, text: str) -> bool:
        """Whether this side's new words, byline apart, are more than a correction."""
        bylines = " ".join(_BYLINE.findall(text.lower()))
        words = {
            term: n
            for term, n in changes[side].items()
            if stream.content[term] and stream.surfaces[term] not in bylines
        }
        if any(n > 1 and term not in counts[1 - side] for term, n in words.items()):
            return True
        lead = words.keys() & tokens[side][:_LEAD]
        spell = (str.capitalize,) if shorter >= _LONG_STORY else (str.capitalize, str.upper)
        names = {term for term in words if any(f(stream.surfaces[term]) in text for f in spell)}
        if shorter >= _LONG_STORY:
            return bool(lead & names - counts[1 - side].keys())
        return bool(lead or names) or len(words) > (2 if n_words >= _BRIEF_WORDS else 0)

    return not (has_own_subject(0, texts[a]) and has_own_subject(1, texts[b]))


def _is_reversed(removed: set[str], added: set[str]) -> bool:
    """Whether a change turns the news round: "above" for "below", or little more than a "not"."""
    was, now = ([entry for word in words if (entry := _entry(word))] for words in (removed, added))
    if any(_are_opposite(old, new) for old in was for new in now):
        return True
    return len(removed | added) <= 3 and any(own.role is Role.NEGATION for own in was + now)


def _are_opposite(old: Entry, new: Entry) -> bool:
    """Two moves ("rose", "fell"), two verdicts ("buy", "sell") or two things ("profit", "loss")."""
    if old.role is not new.role:
        return False
    return (old.tone or old.sign) * (new.tone or new.sign) < 0 and bool(old.tone or new.tone)


@lru_cache(maxsize=10_000)
def _entry(word: str) -> Entry | None:
    """What the tone lists make of a word in its dictionary form."""
    for language in ("en",) if word.isascii() else ANALYSED:
        if entries := lexicon_of(language).entries_in(word):
            return entries[0]
    return None

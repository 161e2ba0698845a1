"""Naming groups of texts by their phrases, such as "White House" or "money market".

A phrase is a run of nouns within a clause. `roles.py` says which words count as nouns.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
from scipy import sparse

from newsloom.arrays import Bools, Floats, Ints, top_indices
from newsloom.text.naming.capitals import is_prose, respell, usual_spellings
from newsloom.text.naming.roles import word_roles
from newsloom.text.pieces import lengths
from newsloom.text.tokenize.normalise import normalise
from newsloom.text.tokenize.splitting import locate
from newsloom.text.tokenize.stream import ranges
from newsloom.text.tokenize.tokenizer import Tokenizer

OPENING = 600  # characters read of each text: news says what it is about at the start
_LONGEST = 4  # words in a phrase
_MARKS = r",;:!?()\[\]<>{}\"“”‘|/—–…·・。、「」『』【】《》"
# It starts with a set of characters, since a search then passes quickly over all others.
_CLAUSE_END = re.compile(
    rf"""[{_MARKS}.\s-] (?:
      (?<![.\s-]) | (?<=\.)(?<![A-Z].)(?:\s|$)
    | (?![^\s-]) (?: (?<=\s)-+\s | (?<=-)- | (?<=\n)\s | (?<=\s)\s\s )
    )""",
    re.VERBOSE,
)
# What the tokenizer parts from a name, as in "O'Rourke" and "COVID-19".
_BEFORE, _AFTER = re.compile(r"\b[A-Z]'$"), re.compile(r"^-\d+\b")
# A longer phrase stands for a word, or for a phrase, if it is in this share of the same texts.
_COMPLETES_WORD, _COMPLETES_PHRASE = 0.5, 0.8
_PHRASE_BONUS = 2.0  # two words say more than one, and are in fewer texts
_HEADLINE_BONUS = 1.0  # a phrase in the headline counts this much more
_NAMED_ALREADY = 0.6  # a text's weight once a chosen phrase is in it, so that the next adds news
_CANDIDATES = 80
_EXAMPLES = 7  # uses of a phrase that vote on its spelling


class Phrases:
    """The phrases of some texts, found once, so that any group of them can be named quickly.

    A text is its headline, a line break and its body. No phrase is taken from the passages in
    `boilerplate`.
    """

    def __init__(
        self,
        texts: Sequence[str],
        tokenizer: Tokenizer | None = None,
        boilerplate: Iterable[str] = (),
    ) -> None:
        texts = [_opening(text) for text in texts]
        stemming = replace(tokenizer or Tokenizer(), word_classes="content", stem=True)
        stemming = stemming.resolve(texts)
        # A Chinese verb such as 减持 serves as a noun unchanged.
        classes = "content" if stemming.language == "zh" else "nouns"
        self._tokenizer = replace(
            stemming, word_classes=classes, stem=False, stop_words=(), keep_words=()
        )
        self._spellings = usual_spellings(texts)
        unwanted = {clause for passage in boilerplate for clause in _clauses(normalise(passage))}
        found = [
            (clause, row, part == 0)
            for row, text in enumerate(texts)
            for part, piece in enumerate(text.split("\n", 1))
            for clause in _clauses(piece)
            if clause not in unwanted
        ]
        self._clauses = [normalise(own[0]) for own in found]
        self._stream = stream = self._tokenizer.encode(self._clauses)
        self._clause_at = np.repeat(np.arange(len(stream)), stream.lengths)
        in_headline = np.array([own[2] for own in found], bool)
        self._roles = word_roles(stream, in_headline, stemming, self._spellings)
        starts, phrases, self._words = self._runs()
        # A row a phrase: where its uses start in the stream.
        self._uses = sparse.csr_matrix(
            (np.ones(len(starts), bool), (phrases, starts)), (len(self._words), len(stream.ids))
        )
        self._text_of = np.array([own[1] for own in found], int)
        clauses, size = self._clause_at[starts], max(len(self._words), 1)
        # Headlines come first, so a phrase's first use in a text has its highest weight.
        cells, first = np.unique(self._text_of[clauses] * size + phrases, return_index=True)
        weights = 1 + _HEADLINE_BONUS * in_headline[clauses[first]]
        self._held = sparse.csr_matrix((weights, np.divmod(cells, size)), (len(texts), size))
        self._totals = np.asarray(self._held.sum(axis=0)).ravel()
        self._bonus = np.where(lengths(self._words) > 1, _PHRASE_BONUS, 1)
        stems, content = self._roles.stems, stream.content.tolist()
        self._stems = [[stems[term] for term in own if content[term]] for own in self._words]

    def _runs(self) -> tuple[Ints, Ints, list[tuple[int, ...]]]:
        """Where each use of a phrase starts, which phrase it is, and each phrase's terms."""
        ids, roles = self._stream.ids, self._roles
        starts = np.flatnonzero(roles.starts[ids])
        keys = ids[starts].astype(np.int64)
        all_starts, all_phrases, terms = [], [], list[tuple[int, ...]]()
        for size in range(1, _LONGEST + 1):
            _, first, keys, uses = np.unique(keys, True, True, True)
            last = ids[starts[first] + size - 1]
            wanted = roles.alone[last] if size == 1 else roles.ends[last] & (uses > 1)
            all_starts.append(starts[wanted[keys]])
            all_phrases.append((len(terms) + np.cumsum(wanted) - 1)[keys[wanted[keys]]])
            terms += map(tuple, ids[starts[first[wanted], None] + np.arange(size)].tolist())
            ahead = np.minimum(starts + size, len(ids) - 1)
            goes_on = (starts + size < len(ids)) & (uses[keys] > 1) & roles.inside[ids[ahead]]
            goes_on &= (self._clause_at[ahead] == self._clause_at[starts]) & ~roles.title[last][
                keys
            ]
            starts, keys = starts[goes_on], (keys * len(roles.stems) + ids[ahead])[goes_on]
        return np.concatenate(all_starts), np.concatenate(all_phrases), terms

    def of(self, rows: Ints, count: int = 3) -> list[str]:
        """Up to `count` phrases that set these rows apart from the rest, best first.

        They share no word, and have their usual capitals.
        """
        sizes = self._held.indptr[rows + 1] - self._held.indptr[rows]
        cells = ranges(self._held.indptr[rows], sizes)
        phrases, columns, holders = np.unique(self._held.indices[cells], False, True, True)
        if not len(phrases):
            return []
        inside = np.bincount(columns, self._held.data[cells])
        outside = (self._totals[phrases] - inside + 1) / (self._held.shape[0] - len(rows) + 1)
        worth = np.log1p(inside / len(rows) / outside) * (1 - 0.9 / holders)
        worth *= self._bonus[phrases]
        best = top_indices(inside * worth, _CANDIDATES)
        places = np.full(len(phrases), len(best))
        places[best] = np.arange(len(best))
        held = np.zeros((len(rows), len(best) + 1))  # The last column takes the other phrases.
        held[np.repeat(np.arange(len(rows)), sizes), places[columns]] = self._held.data[cells]
        phrases, worth, holders = phrases[best], worth[best], holders[best]
        held, weights = held[:, :-1], np.ones(len(rows))
        stems, chosen = [self._stems[each] for each in phrases.tolist()], list[str]()
        wanted = np.zeros(self._held.shape[0], bool)
        wanted[rows] = True
        while len(chosen) < count and worth.any():
            pick = self._completed(int((weights @ held * worth).argmax()), phrases, holders, worth)
            chosen.append(self._spelt(phrases[pick], wanted))
            weights[held[:, pick] > 0] *= _NAMED_ALREADY
            taken = _akin_to(stems[pick], {stem for own in stems for stem in own})
            worth[[not taken.isdisjoint(own) for own in stems]] = 0
        return chosen

    def _completed(self, pick: int, phrases: Ints, holders: Ints, worth: Floats) -> int:
        """The longest phrase that this one is mostly a piece of: "White" gives "White House"."""
        piece = set(self._words[phrases[pick]])
        least = holders[pick] * (_COMPLETES_WORD if len(piece) == 1 else _COMPLETES_PHRASE)
        common = np.flatnonzero((holders >= max(least, 2)) & (worth > 0))
        wholes = [int(each) for each in common if piece < set(self._words[phrases[each]])]
        if not wholes:
            return pick
        return self._completed(max(wholes, key=holders.__getitem__), phrases, holders, worth)

    def _spelt(self, phrase: int, wanted: Bools) -> str:
        """The phrase as the `wanted` texts write it, in running text if they ever do."""
        starts = self._uses.indices[slice(*self._uses.indptr[phrase : phrase + 2])]
        starts = starts[wanted[self._text_of[self._clause_at[starts]]]]
        votes, possessive = Counter[str](), []
        for use in starts[:: -(-len(starts) // _EXAMPLES)]:
            clause = self._clause_at[use]
            text, at = self._clauses[clause], use - self._stream.offsets[clause]
            places = locate(text, self._tokenizer.han_language)
            tokens = list(islice(places, at, at + len(self._words[phrase])))
            start, end = tokens[0][0], tokens[-1][1]
            before, after = _BEFORE.findall(text[:start]), _AFTER.findall(text[end:])
            written = "".join([*before, text[start:end], *after])
            possessive.append(text[end : end + 2].lower() == "'s")
            trusted = at > 0 and is_prose(text.replace(written, "").split() or [written])
            spelt = written if trusted else respell(written, self._spellings)
            votes[re.sub(r"((?:\b\w\.)+\w)\b(?!\.)", r"\1.", spelt)] += 3 if trusted else 1
        always = len(possessive) > _EXAMPLES / 2 and all(possessive)  # as in "Moody's"
        return votes.most_common(1)[0][0] + "'s" * always


def _akin_to(stems: list[str], others: set[str]) -> set[str]:
    """Those of the `others` that are one of the stems in some form, as "Iranian" is "Iran"."""
    return {
        other
        for stem in stems
        for other in others
        if (stem[:4] in other or other[:4] in stem) and _akin(*sorted((other, stem), key=len))
    }


def _akin(short: str, long: str) -> bool:
    """Stems are akin if one holds the other, or if they part only at the short one's end."""
    if short in long and (len(short) > 4 or not short.isascii()):
        return True
    return short == long or (len(short) > 3 and long.startswith(short[: max(len(short) - 1, 4)]))


def _opening(text: str) -> str:
    """A text's first `OPENING` characters, without the clause that they cut short."""
    opening = normalise(text[:OPENING])
    ends = [found.start() for found in _CLAUSE_END.finditer(opening, len(opening) // 2)]
    return opening[: ends[-1]] if ends and len(text) > OPENING else opening


def _clauses(text: str) -> list[str]:
    return [clause for piece in _CLAUSE_END.split(text) if (clause := " ".join(piece.split()))]

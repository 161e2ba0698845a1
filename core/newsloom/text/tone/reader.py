"""A text's tone by the word lists, with the words that gave it. No label is used."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import chain, islice, pairwise, starmap

import numpy as np

from newsloom.arrays import Bools, Floats, Ints
from newsloom.text.tokenize import languages
from newsloom.text.tokenize.stream import offsets_of, ranges
from newsloom.text.tone.lexicon import LISTS, Cue, Lexicon, Role, lexicon_of
from newsloom.text.tone.sentences import Finding, read_sentence
from newsloom.text.tone.tokens import HEADLINE_END, LONGEST_HEADLINE, Tokens, folded

# News puts what matters first. The headline counts this many times, and the weight of the body's
# sentences halves over the first `LEAD` of them, so what lies beyond `MOST_READ` hardly counts.
HEADLINE = 2.5
LEAD = 5.0
MOST_READ = 3000  # characters
# What is left of a sentence's weight when the next one starts with "but".
CONTRADICTED = 0.6
# A text, and each sentence after its first, counts as this much evidence of no news. So one faint
# word does not make a headline good news, and one strong word does not colour a long article.
QUIET_TEXT, QUIET_SENTENCE = 1.2, 0.8
# A capital marks a name only after another word, and not in a headline with a capital on each.
_IN_MID_SENTENCE = re.compile(r"[a-z]\s[A-Z][a-z]")
_IN_LOWER_CASE = re.compile(r" [a-z]{6}")
_NEARBY = 80  # characters
_ENDS = (Role.FULL_STOP, Role.QUESTION)
_AT_A_TIME = 1000  # texts


@dataclass(frozen=True)
class Reason:
    """Words of a text that are good or bad news together, such as "costs rose"."""

    words: str
    entry: str  # the lists' name for the chief of them, under which it can be changed
    tone: float  # the reasons of a text add up to its tone
    places: tuple[tuple[int, int], ...]  # where each word starts and ends in the text


@dataclass(slots=True)
class Verdict:
    """What the lists make of one text."""

    text: str
    language: str
    tone: float  # between -1 and 1: the good news less the bad, as a share of all the evidence
    findings: list[Finding]
    shares: Floats  # what each finding adds to the tone
    starts: Ints  # where each token starts in the text,
    ends: Ints  # and where it ends
    # The part that was read, cut where the tone changes: each piece's end, and its tone. A clause
    # with no news of its own goes with the next, or else the last, of its sentence.
    passage_ends: Ints
    passage_tones: Floats

    def reasons(self) -> list[Reason]:
        """What gave the text its tone, weightiest first."""
        reasons, starts, ends = [], self.starts.tolist(), self.ends.tolist()
        for finding, share in zip(self.findings, self.shares.tolist(), strict=True):
            places = tuple(sorted((starts[cue.start], ends[cue.end - 1]) for cue in finding.cues))
            words = " ".join(" ".join(self.text[start:end] for start, end in places).split())
            reasons.append(Reason(words, finding.cues[0].entry.word, share, places))
        return sorted(reasons, key=lambda reason: -abs(reason.tone))


def edition() -> str:
    """A short name that changes with the lists and the rules, so that stored tones never lag."""
    files = sorted([*LISTS.glob("*.toml"), *LISTS.parent.glob("*.py")])
    return blake2b(b"".join(file.read_bytes() for file in files), digest_size=4).hexdigest()


class ToneReader:
    """Reads texts, each in its own language. A text's first line is its headline.

    `spaced_language` and `han_language` settle what a script cannot, as they do for `Tokenizer`.
    `own` holds the user's words, each "positive", "negative" or "silent".
    """

    def __init__(
        self,
        spaced_language: str = "en",
        han_language: str = "zh",
        own: Mapping[str, str] | None = None,
    ) -> None:
        self._spaced, self._han = spaced_language, han_language
        self._own = tuple((own or {}).items())

    def lexicon(self, text: str) -> Lexicon:
        """The lists of the text's language."""
        opening = folded(text[:LONGEST_HEADLINE])
        analyser = languages.analyser_for(opening, self._han)
        return lexicon_of(languages.language_of(opening, analyser, self._spaced), self._own)

    def own_pattern(self) -> str:
        """A regular expression that finds, ignoring case, every text with one of the user's words.

        It may find others too. It is far quicker than reading, so only those need be read again.
        """
        patterns = set()
        for word, _ in self._own:
            lexicon = self.lexicon(word)
            for form in lexicon.forms(word):
                spelt = (
                    "".join(map(lexicon.any_spelling, token)) for token in form if token != " "
                )
                patterns.add(r"\W*".join(spelt))
        return "|".join(sorted(patterns))

    def tones(self, texts: Sequence[str]) -> Floats:
        """Each text's tone, between -1 and 1. It is 0 where no entry is found."""
        return np.fromiter((own.tone for own in self.read_all(texts)), np.float32, len(texts))

    def read(self, text: str) -> Verdict:
        return next(self.read_all([text]))

    def read_all(self, texts: Sequence[str]) -> Iterator[Verdict]:
        """Many texts are read far faster together than one by one."""
        for start in range(0, len(texts), _AT_A_TIME):
            some = [text[:MOST_READ] for text in texts[start : start + _AT_A_TIME]]
            lexicons = [self.lexicon(text) for text in some]
            verdicts = {
                lexicon: _Reading(
                    lexicon,
                    [text for text, own in zip(some, lexicons, strict=True) if own is lexicon],
                ).verdicts()
                for lexicon in set(lexicons)
            }
            yield from (next(verdicts[own]) for own in lexicons)


class _Reading:
    """Texts of one language, as arrays over their cues, sentences, clauses and findings."""

    def __init__(self, lexicon: Lexicon, texts: list[str]) -> None:
        self._lexicon, self._texts = lexicon, texts
        self._tokens = tokens = Tokens.of(texts, lexicon.respelt)
        starts, ends, nodes = lexicon.cues(tokens)
        kept = ~self._in_names(starts, lexicon.toned[nodes] & (ends == starts + 1))
        self._cues = starts, ends, nodes = starts[kept], ends[kept], nodes[kept]
        # Where each sentence starts among the cues and among the tokens, and where the last ends.
        self._first = np.append(0, np.flatnonzero(np.isin(lexicon.roles[nodes], _ENDS)) + 1)
        self._edges = np.append(0, ends[self._first[1:] - 1])
        self._text_of = tokens.texts_of(self._edges[:-1])

    def _in_names(self, starts: Ints, suspect: Bools) -> Bools:
        """Which cues are part of a name, as "Best" is in "shares of Best Products"."""
        tokens, texts, cues = self._tokens, self._texts, np.flatnonzero(suspect)
        at = starts[cues]
        about = np.column_stack([cues, tokens.texts_of(at), tokens.ids[at], tokens.starts[at]])
        capitals = [
            own for own in zip(*about.T.tolist(), strict=True) if texts[own[1]][own[3]].isupper()
        ]
        names = {
            (text, word)
            for _, text, word, start in capitals
            if _IN_MID_SENTENCE.match(texts[text], max(start - 2, 0))
            and _IN_LOWER_CASE.search(_line_around(texts[text], start))
        }
        found = np.zeros(len(starts), bool)
        found[[cue for cue, text, word, _ in capitals if (text, word) in names]] = True
        return found

    def _clauses(self) -> tuple[Ints, Ints, list[list[Finding]]]:
        """The clauses that hold news: each one's sentence, its end and its findings."""
        lexicon, (starts, ends, nodes) = self._lexicon, self._cues
        telling = lexicon.toned[nodes] | (lexicon.roles[nodes] == Role.VERSUS)
        read = np.flatnonzero(np.logical_or.reduceat(telling, self._first[:-1]))
        sizes, texts = np.diff(self._first)[read], self._text_of[read]
        own, skipped = ranges(self._first[read], sizes), self._tokens.offsets[texts]
        places = ((at[own] - np.repeat(skipped, sizes)).tolist() for at in (starts, ends))
        cues = map(Cue, *places, lexicon.entries[nodes[own]].tolist())
        words, grammar = self._tokens.by_text(), lexicon.grammar
        said = [
            read_sentence(list(islice(cues, size)), words[text], grammar)
            for size, text in zip(sizes.tolist(), texts.tolist(), strict=True)
        ]
        counts = np.fromiter(map(len, said), int, len(said))
        clause_ends = np.array([end for clauses in said for end, _ in clauses], int)
        findings = [found for clauses in said for _, found in clauses]
        return np.repeat(read, counts), clause_ends + np.repeat(skipped, counts), findings

    def _weights(self) -> Floats:
        """Each sentence's, by its place in its text."""
        tokens, starts = self._tokens, self._edges[:-1]
        body = tokens.offsets[:-1].copy()
        if HEADLINE_END in tokens.words:
            marks = np.flatnonzero(tokens.ids == tokens.words.index(HEADLINE_END))
            texts, first = np.unique(tokens.texts_of(marks), return_index=True)
            body[texts] = marks[first]
        depth = (starts - body[self._text_of]) / self._lexicon.grammar.sentence
        return np.where(depth < 0, HEADLINE, LEAD / (LEAD + abs(depth)))

    def _contradicted(self) -> Bools:
        """Which sentences are followed by one that starts with "but"."""
        (starts, _, nodes), first = self._cues, self._first[1:-1]
        but = (self._lexicon.roles[nodes[first]] == Role.BUT) & (starts[first] == self._edges[1:-1])
        return np.append(but & (np.diff(self._text_of) == 0), False)

    def _passages(self, sentences: Ints, ends: Ints, tones: Floats) -> tuple[Ints, Floats]:
        """The last token and the tone of each of these clauses, and of each sentence with none."""
        counts = np.bincount(sentences, minlength=len(self._text_of))
        first = offsets_of(np.maximum(counts, 1))
        clauses = ranges(first[:-1], counts)
        all_ends, all_tones = np.zeros(first[-1], int), np.zeros(first[-1])
        all_ends[clauses], all_tones[clauses] = ends, tones
        all_ends[first[1:] - 1] = self._edges[1:]
        return all_ends - 1, all_tones

    def verdicts(self) -> Iterator[Verdict]:
        tokens, count, weights = self._tokens, len(self._texts), self._weights()
        sentences, clause_ends, clauses = self._clauses()
        findings = list(chain.from_iterable(clauses))
        clause = np.repeat(np.arange(len(clauses)), [len(own) for own in clauses])
        sentence = sentences[clause]
        text = self._text_of[sentence]
        tones = np.array([own.tone for own in findings])
        tones *= np.where(self._contradicted()[sentence], CONTRADICTED, 1)
        in_clause = _shares(tones, clause, np.zeros(len(clauses)))
        last, passage_tones = self._passages(
            sentences, clause_ends, _sums(in_clause, clause, len(clauses))
        )
        lengths = weights * np.diff(self._edges) / self._lexicon.grammar.sentence
        # A word that keeps coming back is the subject, and less news each time.
        tones *= weights[sentence] / np.sqrt(_times_said(findings, text))
        shares = _shares(tones, text, _sums(lengths, self._text_of, count))
        totals, passage_ends = _sums(shares, text, count).tolist(), tokens.ends[last]
        edges = (
            np.searchsorted(text, np.arange(count + 1)),
            tokens.offsets,
            np.searchsorted(last, tokens.offsets),
        )
        slices = (starmap(slice, pairwise(own.tolist())) for own in edges)
        for own, total, found, words, passages in zip(self._texts, totals, *slices, strict=True):
            yield Verdict(
                own,
                self._lexicon.language,
                total,
                findings[found],
                shares[found],
                tokens.starts[words],
                tokens.ends[words],
                passage_ends[passages],
                passage_tones[passages],
            )


def _sums(values: Floats, groups: Ints, count: int) -> Floats:
    return np.asarray(np.bincount(groups, values, count), float)


def _shares(tones: Floats, groups: Ints, lengths: Floats) -> Floats:
    """Each tone as a share of all the evidence in its group. `lengths` are in sentences."""
    loud = _sums(abs(tones), groups, len(lengths))
    evidence = np.hypot(QUIET_TEXT, loud) + QUIET_SENTENCE * np.maximum(lengths - 1, 0)
    return np.asarray(tones / evidence[groups])


def _times_said(findings: list[Finding], texts: Ints) -> list[int]:
    """For each finding, how many of its text's so far have had its chief word."""
    times, seen = [], dict[tuple[int, str], int]()
    for key in zip(texts.tolist(), (own.cues[0].entry.word for own in findings), strict=True):
        seen[key] = seen.get(key, 0) + 1
        times.append(seen[key])
    return times


def _line_around(text: str, place: int) -> str:
    before, after = text[max(place - _NEARBY, 0) : place], text[place : place + _NEARBY]
    return before.rpartition("\n")[2] + after.partition("\n")[0]

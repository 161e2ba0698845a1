"""A text's tone by the word lists, with the words that gave it. No label is used."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from math import hypot

import numpy as np

from newsloom.arrays import Floats
from newsloom.text.tokenize import languages
from newsloom.text.tone.lexicon import LISTS, Cue, Lexicon, Role, lexicon_of
from newsloom.text.tone.sentences import Finding, read_sentence, scaled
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


@dataclass(frozen=True)
class Reason:
    """Words of a text that are good or bad news together, such as "costs rose"."""

    words: str
    entry: str  # the lists' name for the chief of them, under which it can be changed
    tone: float  # the reasons of a text add up to its tone
    places: tuple[tuple[int, int], ...]  # where each word starts and ends in the text


@dataclass(frozen=True)
class Sentence:
    end: int  # a token's number
    weight: float
    length: float  # in sentences of ordinary length
    clauses: list[tuple[int, list[Finding]]]  # where each ends, if it has findings


@dataclass(frozen=True)
class Verdict:
    """What the lists make of one text."""

    text: str
    language: str
    tokens: Tokens
    sentences: list[Sentence]

    def _shares(self) -> list[tuple[Finding, float]]:
        """Each finding, and what it adds to the text's tone."""
        weighed, seen = [], dict[str, int]()
        for sentence in self.sentences:
            for _, findings in sentence.clauses:
                for finding in findings:
                    # A word that keeps coming back is the subject, and less news each time.
                    word = finding.cues[0].entry.word
                    times = seen[word] = seen.get(word, 0) + 1
                    weighed.append((finding, finding.tone * sentence.weight / times**0.5))
        length = sum(sentence.weight * sentence.length for sentence in self.sentences)
        evidence = _evidence([tone for _, tone in weighed], length)
        return [(finding, tone / evidence) for finding, tone in weighed]

    @property
    def tone(self) -> float:
        """Between -1 and 1: the good news less the bad, as a share of all the evidence."""
        return sum(share for _, share in self._shares())

    def reasons(self) -> list[Reason]:
        """What gave the text its tone, weightiest first."""
        reasons = []
        for finding, share in self._shares():
            places = tuple(sorted(self.tokens.place(cue.start, cue.end) for cue in finding.cues))
            words = " ".join(" ".join(self.text[start:end] for start, end in places).split())
            reasons.append(Reason(words, finding.cues[0].entry.word, share, places))
        return sorted(reasons, key=lambda reason: -abs(reason.tone))

    def passages(self) -> tuple[list[int], list[float]]:
        """The part that was read, cut where the tone changes: each piece's end, and its tone.

        A clause with no news of its own goes with the next, or else the last, of its sentence.
        """
        ends, tones = [], []
        for sentence in self.sentences:
            for end, findings in sentence.clauses or [(sentence.end, [])]:
                own = [finding.tone for finding in findings]
                ends.append(end)
                tones.append(sum(own) / _evidence(own, 0))
            ends[-1] = sentence.end
        return [self.tokens.place(end - 1, end)[1] for end in ends], tones


def _evidence(tones: list[float], length: float) -> float:
    return hypot(QUIET_TEXT, sum(map(abs, tones))) + QUIET_SENTENCE * max(length - 1, 0)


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
        return np.fromiter((self.read(text).tone for text in texts), np.float32, len(texts))

    def read(self, text: str) -> Verdict:
        lexicon = self.lexicon(text)
        tokens = Tokens.of_article(lexicon.respelt(folded(text[:MOST_READ])))
        words, grammar = tokens.words, lexicon.grammar
        cues = _without_names(lexicon.cues(words), text, tokens)
        body = words.index(HEADLINE_END) if HEADLINE_END in words else 0
        sentences: list[Sentence] = []
        first, start = 0, 0
        for last in [place for place, cue in enumerate(cues) if cue.entry.role in _ENDS]:
            own, end = cues[first : last + 1], cues[last].end
            if sentences and own[0].entry.role is Role.BUT and own[0].start == start:
                for _, findings in sentences[-1].clauses:
                    scaled(findings, CONTRADICTED)
            depth = (start - body) / grammar.sentence
            weight = HEADLINE if start < body else LEAD / (LEAD + depth)
            clauses = read_sentence(own, words, grammar)
            sentences.append(Sentence(end, weight, (end - start) / grammar.sentence, clauses))
            first, start = last + 1, end
        return Verdict(text, lexicon.language, tokens, sentences)


def _without_names(cues: list[Cue], text: str, tokens: Tokens) -> list[Cue]:
    """Leave out the words that are part of a name, as "Best" is in "shares of Best Products"."""
    capitals = [
        (cue, start)
        for cue in cues
        if cue.entry.tone
        and text[start := tokens.edges[2 * cue.start]].isupper()
        and cue.end == cue.start + 1
    ]
    names = {
        tokens.words[cue.start]
        for cue, start in capitals
        if _IN_MID_SENTENCE.match(text, max(start - 2, 0))
        and _IN_LOWER_CASE.search(_line_around(text, start))
    }
    dropped = {cue.start for cue, _ in capitals if tokens.words[cue.start] in names}
    return [cue for cue in cues if cue.start not in dropped] if dropped else cues


def _line_around(text: str, place: int) -> str:
    before, after = text[max(place - _NEARBY, 0) : place], text[place : place + _NEARBY]
    return before.rpartition("\n")[2] + after.partition("\n")[0]

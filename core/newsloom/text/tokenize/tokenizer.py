"""Texts to tokens, in any language."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from newsloom.errors import NewsloomError, check_choice
from newsloom.text.tokenize import languages
from newsloom.text.tokenize.forms import CONTENT_KINDS, WORD_CLASSES, Form, Kind
from newsloom.text.tokenize.lexicon import Lexicon
from newsloom.text.tokenize.normalise import normalise, original_ranges
from newsloom.text.tokenize.splitting import Placed, locate, split, split_corpus
from newsloom.text.tokenize.stream import (
    TokenStream,
    compacted,
    occurrences,
    offsets_of,
    ranges,
    stretches,
)

Progress = Callable[[int, int], object]

_SAMPLE = 1000  # articles whose openings decide the language


class Token(NamedTuple):
    """A word at `text[start:end]`."""

    start: int
    end: int
    term: str
    kind: Kind

    @property
    def content(self) -> bool:
        """Whether the word may enter the vocabulary."""
        return self.kind in CONTENT_KINDS

    @property
    def reason(self) -> str:
        """Why it may not, or "" if it may."""
        return "" if self.content else self.kind.value


@dataclass(frozen=True)
class Tokenizer:
    """How texts become terms.

    A text's script picks its analyser, so a mixed corpus needs no setting. `language` settles the
    two things that a script cannot: `spaced_language`, whose stems and stop list apply to words
    between spaces, and `han_language`, for texts in Chinese characters alone.

    `word_classes` is "content", "nouns", "paper" (adjectives and sahen verb stems) or "all" (which
    also turns the built-in stop lists off). An entry of `stop_words` or `keep_words` stands for all
    its inflections, and one of several words becomes a single term.
    """

    language: str = "auto"
    word_classes: str = "content"
    stem: bool = True
    stop_words: Sequence[str] = ()
    keep_words: Sequence[str] = ()
    spaced_language: str = "auto"
    han_language: str = "auto"

    def __post_init__(self) -> None:
        check_choice("language", self.language, "auto", *languages.LANGUAGES)
        check_choice("word_classes", self.word_classes, *WORD_CLASSES)
        for name in ("stop_words", "keep_words"):
            words = getattr(self, name)
            if isinstance(words, str):
                raise NewsloomError(f"{name} is the one string {words!r}. Give a list of words.")
            object.__setattr__(self, name, tuple(words or ()))  # JSON hands back lists.

    def resolve(self, texts: Sequence[str]) -> Self:
        """This tokenizer with every "auto" settled by the corpus, so that queries agree with it."""
        if "auto" not in (self.language, self.spaced_language, self.han_language):
            return self
        rows = np.linspace(0, len(texts) - 1, min(len(texts), _SAMPLE), dtype=int)
        sample = [normalise(texts[row][:300]) for row in rows.tolist()]
        language, spaced, han = self.language, self.spaced_language, self.han_language
        if han == "auto":
            named = language in languages.ANALYSED
            han = language if named else languages.guess_han_language(sample)
        if spaced == "auto":
            named = language not in ("auto", *languages.ANALYSED)
            spaced = language if named else languages.guess_spaced_language(sample)
        if language == "auto":
            found = Counter(
                languages.language_of(text, languages.analyser_for(text, han), spaced)
                for text in sample
                if text.strip()
            )
            language = max(found, key=found.__getitem__, default=spaced)
        return replace(self, language=language, spaced_language=spaced, han_language=han)

    def encode(self, texts: Sequence[str]) -> TokenStream:
        tokenizer = self.resolve(texts)
        return tokenizer.join(tokenizer.split(texts, np.arange(len(texts))), len(texts))

    def split(self, texts: Iterable[str], rows: NDArray[np.intp]) -> Iterable[Placed]:
        """The first half of `encode`, for the texts of some rows. The tokenizer must be resolved.

        Of the settings, only `han_language` changes the words that are found.
        """
        return split_corpus(texts, rows, self.language, self.han_language)

    def join(
        self, splits: Iterable[Placed], n_texts: int, progress: Progress | None = None
    ) -> TokenStream:
        """The second half. Every row comes once, and how they are batched makes no difference.

        `progress(done, total)` is called as it goes, and may raise.
        """
        return _join(self, splits, n_texts, progress)[0]

    def spans(self, text: str) -> list[Token]:
        """The tokens that `encode` gives for one text, each with its place in that text."""
        tokenizer = self.resolve([text])
        stream, absorbed = _join(tokenizer, tokenizer.split([text], np.arange(1)), 1, None)
        clean = normalise(text)
        places = list(locate(clean, tokenizer.han_language))
        for position in reversed(absorbed):
            places[position - 1] = (places[position - 1][0], places.pop(position)[1])
        if clean != text:
            origin = original_ranges(text)
            places = [(origin[start][0], origin[end - 1][1]) for start, end in places]
        return [
            Token(start, end, stream.terms[term], stream.kinds[term])
            for (start, end), term in zip(places, stream.ids.tolist(), strict=True)
        ]


def _lexicon(tokenizer: Tokenizer) -> Lexicon:
    return Lexicon(
        tokenizer.language, tokenizer.spaced_language, tokenizer.word_classes, tokenizer.stem
    )


def _join(
    tokenizer: Tokenizer, splits: Iterable[Placed], n_texts: int, progress: Progress | None
) -> tuple[TokenStream, list[int]]:
    """The stream, and the positions of the forms that a compound absorbed."""
    lexicon, report = _lexicon(tokenizer), progress or (lambda done, total: None)
    lengths, found = np.zeros(n_texts, np.int64), np.zeros(n_texts, "U5")
    batches, done = [], 0
    report(done, n_texts)
    for rows, own in splits:
        lengths[rows] = own.lengths
        found[rows] = np.where(own.languages == "", tokenizer.spaced_language, own.languages)
        batches.append((rows, lexicon.forms(own.words), own.ids))
        report(done := done + len(rows), n_texts)
    lexicon.clear()
    found[lengths == 0] = ""

    offsets = offsets_of(lengths)
    forms = np.empty(offsets[-1], np.int32)
    # Where each form first occurs. That settles a tie between two that are equally common.
    first = np.full(len(lexicon.kinds), len(forms))
    while batches:  # Each is let go as the whole fills up.
        rows, form_of, ids = batches.pop()
        places, own_forms = ranges(offsets[rows], lengths[rows]), form_of.take(ids)
        forms[places] = own_forms
        np.minimum.at(first, own_forms, places)

    if absorbed := _apply_user_words(_user_words(tokenizer), lexicon, forms, offsets):
        keep = np.ones(len(forms), bool)
        keep[absorbed] = False
        forms, offsets = compacted(forms, offsets, keep, in_place=True)
    first = np.append(first, np.full(len(lexicon.kinds) - len(first), len(forms) + len(absorbed)))
    return _gather_terms(lexicon, forms, first, offsets, found), absorbed


@lru_cache(maxsize=8)
def _user_words(tokenizer: Tokenizer) -> dict[tuple[str, ...], Form]:
    """The user's words, by the lemmas that spell them. A word on both lists is kept."""
    lexicon = _lexicon(tokenizer)
    table = {}
    lists = ((tokenizer.stop_words, Kind.USER_STOP_WORD), (tokenizer.keep_words, Kind.KEPT))
    for words, kind in lists:
        for word in words:
            clean = " ".join(normalise(word).split())
            analyser = languages.analyser_for(clean, tokenizer.han_language)
            own = split(tokenizer.han_language, [clean])
            forms = lexicon.forms(own.words)[own.ids]
            if lemmas := tuple(lexicon.lemmas[form] for form in forms):
                spelling = clean.lower()
                table[lemmas] = Form(spelling if len(lemmas) > 1 else lemmas[0], spelling, kind)
                if analyser:  # Within a sentence, the analyser may leave the word whole.
                    table[(spelling,)] = table[lemmas]
    return table


def _apply_user_words(
    table: dict[tuple[str, ...], Form],
    lexicon: Lexicon,
    forms: NDArray[np.int32],
    offsets: NDArray[np.int64],
) -> list[int]:
    """Put the user's words into `forms`, longest first. Returns the positions now to be dropped."""
    if not table:
        return []
    lemmas = lexicon.lemmas
    compounds = {key: lexicon.add(form) for key, form in table.items() if len(key) > 1}
    openers = {key[0] for key in compounds}
    sizes = sorted({len(key) for key in compounds}, reverse=True)
    starts = np.flatnonzero(np.array([lemma in openers for lemma in lemmas], dtype=bool)[forms])
    article_ends = offsets[np.searchsorted(offsets, starts, side="right")]
    absorbed: list[int] = []
    for start, end in zip(starts.tolist(), article_ends.tolist(), strict=True):
        if absorbed and start <= absorbed[-1]:
            continue
        ahead = tuple(lemmas[form] for form in forms[start : min(start + sizes[0], end)].tolist())
        if key := next((ahead[:size] for size in sizes if ahead[:size] in compounds), None):
            forms[start] = compounds[key]
            absorbed += range(start + 1, start + len(key))
    for form, lemma in enumerate(lemmas):
        if own := table.get((lemma,)):
            lemmas[form], lexicon.kinds[form] = own.lemma, own.kind
    return absorbed


def _gather_terms(
    lexicon: Lexicon,
    forms: NDArray[np.int32],
    first: NDArray[np.int64],
    offsets: NDArray[np.int64],
    found: NDArray[np.str_],
) -> TokenStream:
    """Give the forms of one lemma one term, spelt as the commonest of them. Uses up `forms`."""
    frequency = occurrences(forms, len(lexicon.kinds))
    used = np.lexsort((first, -frequency))[: np.count_nonzero(frequency)]
    lemmas, spellings, form_kinds = lexicon.lemmas, lexicon.spellings, lexicon.kinds
    numbers: dict[str, int] = {}
    term_of = np.zeros(len(frequency), dtype=np.int32)
    # One lemma can be a noun here and a particle there, and those must be two terms.
    names = (
        lemmas[form] + "/" if form_kinds[form] is Kind.WORD_CLASS else lemmas[form]
        for form in used.tolist()
    )
    term_of[used] = [numbers.setdefault(name, len(numbers)) for name in names]
    commonest = used[np.unique(term_of[used], return_index=True)[1]].tolist()
    kinds = [form_kinds[form] for form in commonest]
    for own in stretches(len(forms)):
        forms[own] = term_of.take(forms[own])
    return TokenStream(
        ids=forms,
        offsets=offsets,
        terms=list(numbers),
        surfaces=[spellings[form] for form in commonest],
        kinds=kinds,
        content=np.array([kind in CONTENT_KINDS for kind in kinds], dtype=bool),
        article_languages=found,
    )

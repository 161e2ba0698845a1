"""Texts to tokens, in any language."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from time import monotonic
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from newsloom.errors import NewsloomError, check_choice
from newsloom.text.tokenize import languages
from newsloom.text.tokenize.forms import CONTENT_KINDS, WORD_CLASSES, Form, Kind
from newsloom.text.tokenize.lexicon import Lexicon
from newsloom.text.tokenize.normalise import normalise, original_ranges
from newsloom.text.tokenize.stream import TokenStream, occurrences

Progress = Callable[[int, int], object]

_SAMPLE = 1000  # articles whose openings decide the language
_PROGRESS_SECONDS = 0.2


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

    def encode(self, texts: Sequence[str], progress: Progress | None = None) -> TokenStream:
        """Tokenise a corpus. `progress(done, total)` is called as it goes, and may raise."""
        tokenizer = self.resolve(texts)
        return _encode(tokenizer, _lexicon(tokenizer), texts, progress)[0]

    def spans(self, text: str) -> list[Token]:
        """The tokens that `encode` gives for one text, each with its place in that text."""
        tokenizer = self.resolve([text])
        lexicon = _lexicon(tokenizer)
        stream, absorbed = _encode(tokenizer, lexicon, [text], None)
        clean = normalise(text)
        places = list(lexicon.locate(clean, languages.analyser_for(clean, tokenizer.han_language)))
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


def _encode(
    tokenizer: Tokenizer, lexicon: Lexicon, texts: Sequence[str], progress: Progress | None
) -> tuple[TokenStream, list[int]]:
    """The stream, and the positions of the forms that a compound absorbed."""
    packed, ends, found = bytearray(), [0], []
    next_report = 0.0
    for done, text in enumerate(texts):
        if progress and monotonic() >= next_report:
            progress(done, len(texts))
            next_report = monotonic() + _PROGRESS_SECONDS
        clean = normalise(text)
        analyser = languages.analyser_for(clean, tokenizer.han_language)
        read = lexicon.read(clean, analyser)
        packed += read
        ends.append(len(packed) // 4)
        found.append(read and languages.language_of(clean, analyser, tokenizer.spaced_language))
    lexicon.clear()
    forms, offsets = np.frombuffer(packed, dtype=np.int32), np.array(ends, dtype=np.int64)
    absorbed = _apply_user_words(_user_words(tokenizer), lexicon, forms, offsets)
    if absorbed:
        forms, offsets = np.delete(forms, absorbed), offsets - np.searchsorted(absorbed, offsets)
    stream = _gather_terms(lexicon, forms, offsets, [language or "" for language in found])
    if progress:
        progress(len(texts), len(texts))
    return stream, absorbed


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
            forms = np.frombuffer(lexicon.read(clean, analyser), dtype=np.int32)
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
    lexicon: Lexicon, forms: NDArray[np.int32], offsets: NDArray[np.int64], found: list[str]
) -> TokenStream:
    """Give the forms of one lemma one term, spelt as the commonest of them."""
    frequency = occurrences(forms, len(lexicon.kinds))
    used = np.argsort(-frequency, kind="stable")[: np.count_nonzero(frequency)]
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
    return TokenStream(
        ids=term_of[forms],
        offsets=offsets,
        terms=list(numbers),
        surfaces=[spellings[form] for form in commonest],
        kinds=kinds,
        content=np.array([kind in CONTENT_KINDS for kind in kinds], dtype=bool),
        article_languages=np.array(found, dtype=str),
    )

"""Why is this word missing?"""

import re
from collections.abc import Sequence
from itertools import islice

import numpy as np

from newsloom.corpus.report import counted
from newsloom.text.duplicates.passages import Passage
from newsloom.text.tokenize.forms import Kind
from newsloom.text.tokenize.languages import HAN, HANGUL, KANA
from newsloom.text.tokenize.stream import TokenStream
from newsloom.text.tokenize.tokenizer import Token, Tokenizer
from newsloom.text.vocabulary import FEWEST_HOLDERS, Vocabulary

_KEEP_IT = "Add it to your words to keep if it matters here."
_LEFT_OUT = {
    Kind.STOP_WORD: f"is a built-in stop word. {_KEEP_IT}",
    Kind.USER_STOP_WORD: "is one of your own stop words. Take it off that list to have it back.",
    Kind.NUMBER: f"is a number, and numbers are left out. {_KEEP_IT}",
    Kind.SYMBOL: f"is a symbol, or too long to be a word. {_KEEP_IT}",
    Kind.WORD_CLASS: f"is of a word class that is left out. {_KEEP_IT}",
}


def explain_word(
    word: str,
    tokenizer: Tokenizer,
    stream: TokenStream,
    vocabulary: Vocabulary,
    left_out: Sequence[Passage] = (),
) -> str:
    """Say in plain text whether a typed word is in the vocabulary, and if not, why.

    `stream` is what the vocabulary was chosen from, and `left_out` the passages that had been
    stripped from it.
    """
    word = word.strip()
    tokens = tokenizer.spans(word)
    if not tokens:
        return f"“{word}” holds no word: punctuation and spaces are never counted."

    def explain(token: Token) -> str:
        typed = f"“{word[token.start : token.end]}”"
        # On its own, a word can be given another class than it has in a sentence.
        term = token.term if token.term in vocabulary.columns else token.term.removesuffix("/")
        if (column := vocabulary.columns.get(term)) is not None:
            return (
                f"{typed} is in the vocabulary as “{vocabulary.words[column]}”: word "
                f"{column + 1:,} of {len(vocabulary):,}, in "
                f"{_articles(vocabulary.article_counts[column])}."
            )
        if not token.content:
            return f"{typed} {_LEFT_OUT[token.kind]}"
        n_articles = _count_articles(stream, term)
        if n_articles >= FEWEST_HOLDERS:
            return (
                f"{typed} is in {_articles(n_articles)}, but ranks below the {len(vocabulary):,} "
                "most informative words. Raise the vocabulary's size, or keep the word."
            )
        if any(term in passage.terms for passage in left_out):
            elsewhere = f" and {_articles(n_articles)} besides" if n_articles else ""
            return (
                f"{typed} occurs only in recurring passages{elsewhere}. "
                "Put the passage back to have the word."
            )
        if longer := _longer_words(stream, word[token.start : token.end], term):
            return (
                f"{typed} is read as part of longer words, in "
                f"{_articles(_count_articles(stream, *longer))}. "
                f"Look for {_commonest(stream, longer)}."
            )
        if n_articles:
            return f"{typed} is too rare: it is in only {_articles(n_articles)}. {_KEEP_IT}"
        if _count_articles(stream, term + "/"):
            return f"{typed} {_LEFT_OUT[Kind.WORD_CLASS]}"
        return f"{typed} is in none of the articles."

    sentences = list(dict.fromkeys(map(explain, tokens)))
    if len(tokens) > 1:
        sentences.insert(0, f"“{word}” is read as {len(tokens)} words, unless you keep it as one.")
    return " ".join(sentences)


def _count_articles(stream: TokenStream, *terms: str) -> int:
    """How many articles hold any of the terms."""
    wanted = set(terms)
    places = np.flatnonzero(np.array([term in wanted for term in stream.terms], bool)[stream.ids])
    return len(np.unique(np.searchsorted(stream.offsets, places, side="right")))


def _longer_words(stream: TokenStream, typed: str, term: str) -> list[str]:
    """The terms that hold a word, in the scripts where no space tells where a word ends."""
    if not re.search(f"[{HAN}{KANA}{HANGUL}]", term):
        return []
    return [
        longer
        for longer, surface, content in zip(
            stream.terms, stream.surfaces, stream.content, strict=True
        )
        if content and longer != term and (term in longer or typed in surface)
    ]


def _commonest(stream: TokenStream, terms: list[str]) -> str:
    wanted, uses = set(terms), np.bincount(stream.ids, minlength=len(stream.terms))
    ranked = (at for at in np.argsort(-uses, kind="stable") if stream.terms[at] in wanted)
    return ", ".join(f"“{stream.surfaces[at]}”" for at in islice(ranked, 3))


def _articles(count: int) -> str:
    return counted(count, "article")

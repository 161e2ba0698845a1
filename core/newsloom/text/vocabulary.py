"""Which words the models see, and their counts."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from newsloom.errors import NewsloomError
from newsloom.text.tokenize.forms import Kind
from newsloom.text.tokenize.stream import TokenStream, occurrences, stacked

_TINY_CORPUS = 30  # articles
FEWEST_HOLDERS = 2  # articles; a word in fewer links nothing
_BLOCK_ARTICLES = 4000
_FILTERS = {
    Kind.USER_STOP_WORD: "your own stop words (remove some of them)",
    Kind.WORD_CLASS: 'the choice of word classes (choose "content" or "all")',
    Kind.STOP_WORD: 'the built-in stop words (choose the word classes "all", or keep some words)',
    Kind.NUMBER: "the filter on numbers (check that the right column was read as the text)",
    Kind.SYMBOL: "the filter on symbols (check that the right column was read as the text)",
}


@dataclass(frozen=True, eq=False, repr=False)
class Vocabulary:
    """The columns of the count matrix, most informative first."""

    terms: list[str]  # stems or lemmas
    words: list[str]  # the same, spelt for people
    total_counts: NDArray[np.int64]
    article_counts: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.terms)

    @cached_property
    def columns(self) -> dict[str, int]:
        """The column of each term."""
        return {term: column for column, term in enumerate(self.terms)}

    def counts(self, stream: TokenStream) -> csr_matrix:
        """Word counts of any stream from the same tokenizer: (n_articles, n_words), float32."""
        return stacked(self.count_blocks(stream))

    def count_blocks(self, stream: TokenStream) -> Iterator[csr_matrix]:
        """The same, a few rows at a time."""
        column_of = np.array([self.columns.get(term, -1) for term in stream.terms], dtype=np.int32)
        return stream.tally(lambda block: column_of.take(block.ids), len(self))


def word_information(counts: csr_matrix) -> NDArray[np.float64]:
    """Chang and Zhang's equation 5: what each word tells about which article it is in.

    I(w) = (1/m) sum over d of p(w|d) log(p(w|d) / p(w)), over the m articles that have words.
    Articles are equally likely, so p(w) is the mean of p(w|d).
    """
    starts = range(0, counts.shape[0], _BLOCK_ARTICLES)
    mean = _Mean(counts.shape[1])
    for start in starts:
        mean.add(counts[start : start + _BLOCK_ARTICLES])
    information = _Mean(counts.shape[1], mean.value())
    for start in starts:
        information.add(counts[start : start + _BLOCK_ARTICLES])
    return information.value()


class _Mean:
    """Over blocks of articles, the mean of p(w|d), which is p(w). Given that, equation 5's mean."""

    def __init__(self, n_words: int, p_word: NDArray[np.float64] | None = None) -> None:
        self.with_words = 0
        self._total, self._ones, self._p_word = np.zeros(n_words), np.ones(n_words), p_word

    def add(self, block: csr_matrix) -> None:
        lengths = block @ self._ones
        self.with_words += int(np.count_nonzero(lengths))
        p = block.data / np.repeat(lengths, np.diff(block.indptr))
        if self._p_word is not None:
            p *= np.log(p / self._p_word.take(block.indices))
        np.add.at(self._total, block.indices, p)

    def value(self) -> NDArray[np.float64]:
        return self._total / max(self.with_words, 1)


class WordRanking:
    """How all the articles, or some `rows`, use each term. Their counts are never held whole."""

    def __init__(self, stream: TokenStream, rows: NDArray[np.intp] | None = None) -> None:
        n_terms = len(stream.terms)
        column_of = np.where(stream.content, np.arange(n_terms, dtype=np.int32), -1)
        blocks = partial(stream.tally, lambda block: column_of.take(block.ids), n_terms, rows)
        self._articles, self._totals = np.zeros((2, n_terms), np.int64)
        mean = _Mean(n_terms)
        for block in blocks():
            mean.add(block)
            np.add.at(self._articles, block.indices, 1)
            np.add.at(self._totals, block.indices, block.data.astype(np.int64))
        if not mean.with_words:
            raise NewsloomError(_why_no_words(stream))
        information, shared = _Mean(n_terms, mean.value()), (self._articles >= 2).astype(np.float32)
        served = 0  # articles that share a word with another
        for block in blocks():
            information.add(block)
            served += int(np.count_nonzero(block @ shared))
        self._stream = stream
        self._waived = mean.with_words < _TINY_CORPUS or 2 * served < mean.with_words
        # Rounded, so that the order of the articles cannot break a tie.
        self._information = information.value().astype(np.float32)

    def best(self, max_words: int | None, min_articles: int = FEWEST_HOLDERS) -> Vocabulary:
        """The best `max_words` words by equation 5, or all of them for None.

        The user's words to keep come first and are always in. Any other word must be in
        `min_articles` articles. The default of two is waived in a tiny corpus, and where it would
        empty most articles.
        """
        if max_words is not None and max_words < 1:
            raise NewsloomError(f"max_words is {max_words}, which leaves no words. Give 1 or more.")
        stream, articles = self._stream, self._articles
        if min_articles == 2 and self._waived:
            min_articles = 1
        kept = stream.is_kind(Kind.KEPT) & (articles > 0)
        candidates = np.flatnonzero(kept | (articles >= max(min_articles, 1)))
        if not len(candidates):
            raise NewsloomError(
                f"No word is in {min_articles:,} articles or more: the commonest is in "
                f"{articles.max():,}. Lower min_articles, the fewest articles that a word must be "
                "in."
            )
        ranked = candidates[np.lexsort((-self._information[candidates], ~kept[candidates]))]
        chosen = ranked if max_words is None else ranked[: max(max_words, int(kept.sum()))]
        terms = [stream.terms[term] for term in chosen.tolist()]
        words = [stream.surfaces[term] for term in chosen.tolist()]
        uses = Counter(words)
        return Vocabulary(
            terms=terms,
            words=[own if uses[own] == 1 else term for own, term in zip(words, terms, strict=True)],
            total_counts=self._totals[chosen],
            article_counts=articles[chosen],
        )


def choose_vocabulary(
    stream: TokenStream, max_words: int | None, min_articles: int = FEWEST_HOLDERS
) -> Vocabulary:
    """`WordRanking.best` of all the stream's articles."""
    return WordRanking(stream).best(max_words, min_articles)


def _why_no_words(stream: TokenStream) -> str:
    used = np.flatnonzero(occurrences(stream.ids, len(stream.terms)))
    present = {stream.kinds[term] for term in used.tolist()}
    if filters := [name for kind, name in _FILTERS.items() if kind in present]:
        return f"No words are left after {' and '.join(filters)}."
    return "The articles hold no words. Check that the right column was read as the text."


def hashed_pairs(stream: TokenStream, n_features: int) -> csr_matrix:
    """Counts of adjacent terms, stop words included: (n_articles, n_features), float32.

    A pair has the same column in every stream and process.
    """
    return stacked(pair_blocks(stream, n_features))


def pair_blocks(stream: TokenStream, n_features: int) -> Iterator[csr_matrix]:
    """The same, a few rows at a time."""
    term_hashes = stream.term_hashes()

    def columns_of(block: TokenStream) -> NDArray[np.int32]:
        hashes = term_hashes.take(block.ids)
        pairs = hashes * np.uint64(0x9E3779B97F4A7C15)
        pairs[:-1] += hashes[1:]
        pairs >>= np.uint64(16)
        pairs -= pairs // np.uint64(n_features) * np.uint64(n_features)  # NumPy's % is slower.
        columns = pairs.astype(np.int32)
        columns[block.offsets[1:][block.lengths > 0] - 1] = -1  # A last token starts no pair.
        return columns

    return stream.tally(columns_of, n_features)

"""Which words the models see, and their counts."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from newsloom.errors import NewsloomError
from newsloom.text.tokenize.forms import Kind
from newsloom.text.tokenize.stream import TokenStream

_TINY_CORPUS = 30  # articles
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
        column_of = np.array([self.columns.get(term, -1) for term in stream.terms], dtype=np.int32)
        return stream.tally(lambda block: column_of[block.ids], len(self))

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """Four plain arrays of one length, for `numpy.savez` or a table."""
        return {
            "terms": np.array(self.terms, dtype=str),
            "words": np.array(self.words, dtype=str),
            "total_counts": self.total_counts,
            "article_counts": self.article_counts,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Self:
        """The reverse of `to_arrays`."""
        return cls(
            terms=np.asarray(arrays["terms"]).tolist(),
            words=np.asarray(arrays["words"]).tolist(),
            total_counts=np.asarray(arrays["total_counts"], dtype=np.int64),
            article_counts=np.asarray(arrays["article_counts"], dtype=np.int64),
        )


def word_information(counts: csr_matrix) -> NDArray[np.float64]:
    """Chang and Zhang's equation 5: what each word tells about which article it is in.

    I(w) = (1/m) sum over d of p(w|d) log(p(w|d) / p(w)), over the m articles that have words.
    Articles are equally likely, so p(w) is the mean of p(w|d).
    """
    n_words = counts.shape[1]
    lengths = counts @ np.ones(n_words)
    m = max(int(np.count_nonzero(lengths)), 1)

    def summed(term: Callable[[Any, Any], Any]) -> NDArray[np.float64]:
        """The mean over the articles of a function of p(w|d) and w, a block at a time."""
        total = np.zeros(n_words)
        for start in range(0, len(lengths), _BLOCK_ARTICLES):
            rows = slice(start, start + _BLOCK_ARTICLES)
            block = counts[rows]
            p_given_article = block.data / np.repeat(lengths[rows], np.diff(block.indptr))
            np.add.at(total, block.indices, term(p_given_article, block.indices))
        return total / m

    p_word = summed(lambda p, _: p)
    return summed(lambda p, words: p * np.log(p / p_word[words]))


def choose_vocabulary(
    stream: TokenStream, max_words: int | None, min_articles: int = 2, content_only: bool = True
) -> Vocabulary:
    """The best `max_words` words by equation 5, or all of them for None.

    The user's words to keep come first and are always in. Any other word must be in `min_articles`
    articles. The default of two is waived in a tiny corpus, and where it would empty most articles.
    Without `content_only`, only the user's own stop words are left out.
    """
    if max_words is not None and max_words < 1:
        raise NewsloomError(f"max_words is {max_words}, which leaves no words. Give 1 or more.")
    allowed = stream.content if content_only else ~stream.is_kind(Kind.USER_STOP_WORD)
    n_terms = len(stream.terms)
    column_of = np.where(allowed, np.arange(n_terms, dtype=np.int32), -1)
    counts = stream.tally(lambda block: column_of[block.ids], n_terms)
    if not counts.nnz:
        raise NewsloomError(_why_no_words(stream))
    articles = np.bincount(counts.indices, minlength=n_terms)
    if min_articles == 2:
        with_words = np.count_nonzero(np.diff(counts.indptr))
        served = np.count_nonzero(counts @ (articles >= 2).astype(np.float32))
        if with_words < _TINY_CORPUS or 2 * served < with_words:
            min_articles = 1
    kept = stream.is_kind(Kind.KEPT) & (articles > 0)
    candidates = np.flatnonzero(kept | (articles >= max(min_articles, 1)))
    if not len(candidates):
        raise NewsloomError(
            f"No word is in {min_articles:,} articles or more: the commonest is in "
            f"{articles.max():,}. Lower min_articles, the fewest articles that a word must be in."
        )
    # Rounded, so that the order of the articles cannot break a tie.
    information = word_information(counts)[candidates].astype(np.float32)
    ranked = candidates[np.lexsort((-information, ~kept[candidates]))]
    chosen = ranked if max_words is None else ranked[: max(max_words, int(kept.sum()))]
    terms = [stream.terms[term] for term in chosen.tolist()]
    words = [stream.surfaces[term] for term in chosen.tolist()]
    uses = Counter(words)
    return Vocabulary(
        terms=terms,
        words=[word if uses[word] == 1 else term for word, term in zip(words, terms, strict=True)],
        total_counts=np.bincount(counts.indices, counts.data, n_terms)[chosen].astype(np.int64),
        article_counts=articles[chosen],
    )


def _why_no_words(stream: TokenStream) -> str:
    present = {stream.kinds[term] for term in np.unique(stream.ids).tolist()}
    if filters := [name for kind, name in _FILTERS.items() if kind in present]:
        return f"No words are left after {' and '.join(filters)}."
    return "The articles hold no words. Check that the right column was read as the text."


def hashed_pairs(stream: TokenStream, n_features: int) -> csr_matrix:
    """Counts of adjacent terms, stop words included: (n_articles, n_features), float32.

    A pair has the same column in every stream and process.
    """
    term_hashes = stream.term_hashes()

    def columns_of(block: TokenStream) -> NDArray[np.int32]:
        hashes = term_hashes[block.ids]
        pairs = hashes * np.uint64(0x9E3779B97F4A7C15)
        pairs[:-1] += hashes[1:]
        columns = ((pairs >> np.uint64(16)) % np.uint64(n_features)).astype(np.int32)
        columns[block.offsets[1:][block.lengths > 0] - 1] = -1  # A last token starts no pair.
        return columns

    return stream.tally(columns_of, n_features)

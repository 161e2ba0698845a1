"""A tokenised corpus, as integer arrays."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_matrix

from newsloom.text.tokenize.forms import Kind

# Work that needs several numbers for each token is done on this many tokens at a time.
_BLOCK_TOKENS = 1_000_000


@dataclass(frozen=True, eq=False, repr=False)
class TokenStream:
    """Every token of every article, in order.

    Stop words, numbers and particles stay in the stream, because word pairs, copies and recurring
    passages need them. `content` tells them from the words that the models see.
    """

    ids: NDArray[np.int32]  # (n_tokens,) each token's term
    offsets: NDArray[np.int64]  # (n_articles + 1,) where each article starts in `ids`
    terms: Sequence[str]  # (n_terms,) stems or lemmas
    surfaces: Sequence[str]  # (n_terms,) each term's commonest readable spelling
    kinds: Sequence[Kind]  # (n_terms,)
    content: NDArray[np.bool_]  # (n_terms,)
    article_languages: NDArray[np.str_]  # (n_articles,) "" for an article with no tokens

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> NDArray[np.int64]:
        """The number of tokens in each article."""
        return np.diff(self.offsets)

    @property
    def languages(self) -> dict[str, int]:
        """The number of articles in each language, commonest first."""
        return dict(Counter(filter(None, self.article_languages.tolist())).most_common())

    def is_kind(self, kind: Kind) -> NDArray[np.bool_]:
        """Which terms are of this kind."""
        return np.array([own is kind for own in self.kinds], dtype=bool)

    def take(self, rows: ArrayLike) -> Self:
        """The stream of some articles (row numbers or a mask), over the same terms."""
        index = np.asarray(rows)
        index = np.flatnonzero(index) if index.dtype == bool else index.astype(np.intp)
        lengths, starts = self.lengths[index], self.offsets[index]
        offsets = offsets_of(lengths)
        ids = np.empty(offsets[-1], np.int32)
        for own in _row_blocks(offsets):
            ids[offsets[own.start] : offsets[own.stop]] = self.ids[
                ranges(starts[own], lengths[own])
            ]
        languages = self.article_languages[index]
        return replace(self, ids=ids, offsets=offsets, article_languages=languages)

    def blocks(self) -> Iterator[Self]:
        """The articles, a run of them at a time. Nothing is copied, and there is at least one."""
        for own in _row_blocks(self.offsets):
            offsets = self.offsets[own.start : own.stop + 1]
            yield replace(
                self,
                ids=self.ids[offsets[0] : offsets[-1]],
                offsets=offsets - offsets[0],
                article_languages=self.article_languages[own],
            )

    def tally(self, columns_of: Callable[[Self], NDArray[Any]], n_columns: int) -> csr_matrix:
        """Count each article's tokens by the columns that a function gives a block's tokens.

        The result is (n_articles, n_columns), float32. Negative columns are skipped.
        """
        # Room that is never written to takes no memory, whereas stacking blocks holds all twice.
        data, indices = np.empty(len(self.ids), np.float32), np.empty(len(self.ids), np.int32)
        sizes, end = [], 0
        for block in self.blocks():
            part = _count(columns_of(block), block.offsets, n_columns)
            start, end = end, end + part.nnz
            data[start:end], indices[start:end] = part.data, part.indices
            sizes.append(np.diff(part.indptr))
        for array in (data, indices):
            array.resize(end, refcheck=False)
        indptr = offsets_of(np.concatenate(sizes))
        return csr_matrix((data, indices, indptr), shape=(len(self), n_columns))

    def keep_tokens(self, keep: NDArray[np.bool_]) -> Self:
        """The same articles, with only the tokens that the mask marks."""
        dropped_before = np.searchsorted(np.flatnonzero(~keep), self.offsets)
        return replace(self, ids=self.ids[keep], offsets=self.offsets - dropped_before)

    def counts(self) -> csr_matrix:
        """How often each term occurs in each article: (n_articles, n_terms), float32."""
        return self.tally(lambda block: block.ids, len(self.terms))

    def term_hashes(self) -> NDArray[np.uint64]:
        """A hash of each term that is the same in every stream, process and machine."""
        return stable_hashes(self.terms)


def stable_hashes(terms: Sequence[str]) -> NDArray[np.uint64]:
    digests = b"".join([blake2b(term.encode(), digest_size=8).digest() for term in terms])
    return np.frombuffer(digests, dtype="<u8")


def _row_blocks(offsets: NDArray[np.int64]) -> list[slice]:
    cuts = np.searchsorted(offsets, np.arange(_BLOCK_TOKENS, offsets[-1], _BLOCK_TOKENS))
    ends = np.unique(np.append(cuts, len(offsets) - 1)).tolist()
    return list(map(slice, [0, *ends], ends))


def occurrences(values: NDArray[np.int32], size: int) -> NDArray[np.int64]:
    """`np.bincount`, which by itself would make a copy of the values at twice their size."""
    total = np.zeros(size, np.int64)
    for start in range(0, len(values), _BLOCK_TOKENS):
        total += np.bincount(values[start : start + _BLOCK_TOKENS], minlength=size)
    return total


def _count(columns: NDArray[Any], offsets: NDArray[np.int64], n_columns: int) -> csr_matrix:
    known = columns >= 0
    indptr = offsets - np.searchsorted(np.flatnonzero(~known), offsets)
    indices = columns[known].astype(np.int32, copy=False)
    counts = csr_matrix(
        (np.ones(len(indices), np.float32), indices, indptr), shape=(len(offsets) - 1, n_columns)
    )
    counts.sum_duplicates()
    return counts


def offsets_of(lengths: NDArray[Any]) -> NDArray[np.int64]:
    """Where runs of these lengths start when laid end to end, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def ranges(starts: NDArray[Any], lengths: NDArray[Any]) -> NDArray[np.int64]:
    """`arange(start, start + length)` for each pair, end to end."""
    offsets = offsets_of(lengths)
    positions: NDArray[np.int64] = np.repeat(starts - offsets[:-1], lengths)
    positions += np.arange(offsets[-1])
    return positions

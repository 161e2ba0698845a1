"""A tokenised corpus, as integer arrays."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_matrix, vstack

from newsloom.text.tokenize.forms import Kind

# Work that needs several numbers for each token is done on this many tokens at a time.
_BLOCK_TOKENS = 250_000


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
        starts = self.offsets[index]
        lengths = self.offsets[index + 1] - starts
        offsets = offsets_of(lengths)
        ids = np.empty(offsets[-1], np.int32)
        for own in _row_blocks(offsets):
            ids[offsets[own.start] : offsets[own.stop]] = self.ids[
                ranges(starts[own], lengths[own])
            ]
        languages = self.article_languages[index]
        return replace(self, ids=ids, offsets=offsets, article_languages=languages)

    def blocks(self, rows: NDArray[np.intp] | None = None) -> Iterator[Self]:
        """All the articles or some, in at least one run. Only a run at a time is ever copied."""
        rows = np.arange(len(self)) if rows is None else rows
        for own in _row_blocks(offsets_of(self.lengths[rows])):
            run = rows[own]
            if not len(run) or (np.diff(run) != 1).any():
                yield self.take(run)
                continue
            offsets = self.offsets[run[0] : run[-1] + 2]
            yield replace(
                self,
                ids=self.ids[offsets[0] : offsets[-1]],
                offsets=offsets - offsets[0],
                article_languages=self.article_languages[run],
            )

    def tally(
        self,
        columns_of: Callable[[Self], NDArray[Any]],
        n_columns: int,
        rows: NDArray[np.intp] | None = None,
    ) -> Iterator[csr_matrix]:
        """Count the tokens of each of the `blocks` by the columns that a function gives them.

        Each result is (n_articles, n_columns), float32. Negative columns are skipped.
        """
        return (_count(columns_of(own), own.lengths, n_columns) for own in self.blocks(rows))

    def keep_tokens(self, keep: NDArray[np.bool_], in_place: bool = False) -> Self:
        """The same articles, with only the marked tokens. `in_place` spoils this stream."""
        ids, offsets = compacted(self.ids, self.offsets, keep, in_place)
        return replace(self, ids=ids, offsets=offsets)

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


def stretches(size: int) -> list[slice]:
    """`range(size)`, a block of tokens at a time."""
    return [slice(start, start + _BLOCK_TOKENS) for start in range(0, size, _BLOCK_TOKENS)]


def occurrences(values: NDArray[np.int32], size: int) -> NDArray[np.int64]:
    """`np.bincount`, which by itself would make a copy of the values at twice their size."""
    total = np.zeros(size, np.int64)
    for own in stretches(len(values)):
        np.add.at(total, values[own], 1)
    return total


def marked_in_each(marks: NDArray[np.bool_], offsets: NDArray[np.int64]) -> NDArray[np.int64]:
    """How many of each article's tokens are marked."""
    totals = np.zeros(len(offsets) - 1, np.int64)
    for own in _row_blocks(offsets):
        ends = offsets[own.start : own.stop + 1]
        marked = np.flatnonzero(marks[ends[0] : ends[-1]])
        totals[own] = np.diff(np.searchsorted(marked, ends - ends[0]))
    return totals


def compacted(
    ids: NDArray[np.int32], offsets: NDArray[np.int64], keep: NDArray[np.bool_], in_place: bool
) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """The `ids` and `offsets` of the tokens that are kept."""
    offsets = offsets_of(marked_in_each(keep, offsets))
    out, end = ids if in_place else np.empty(offsets[-1], np.int32), 0
    for own in stretches(len(ids)):
        kept = ids[own][keep[own]]
        out[end : (end := end + len(kept))] = kept
    return out[:end], offsets


def stacked(blocks: Iterable[csr_matrix]) -> csr_matrix:
    parts = list(blocks)
    return parts[0] if len(parts) == 1 else vstack(parts, format="csr")


def _count(columns: NDArray[Any], lengths: NDArray[np.int64], n_columns: int) -> csr_matrix:
    """One sort of the cells' numbers is several times as quick as SciPy's sort of each row."""
    kind = np.uint32 if (len(lengths) + 1) * n_columns < 2**32 else np.uint64
    firsts = (np.arange(len(lengths) + 1) * n_columns).astype(kind)
    cells = np.compress(columns >= 0, np.repeat(firsts[:-1], lengths) + columns.astype(kind))
    cells.sort()
    opens = np.ones(len(cells) + 1, bool)
    opens[1:-1] = cells[1:] != cells[:-1]
    bounds = np.flatnonzero(opens)
    cells = cells.take(bounds[:-1])
    indptr = np.searchsorted(cells, firsts)
    indices = (cells - np.repeat(firsts[:-1], np.diff(indptr))).astype(np.int32)
    parts = (np.diff(bounds).astype(np.float32), indices, indptr.astype(np.int32))
    return csr_matrix(parts, shape=(len(lengths), n_columns))


def offsets_of(lengths: NDArray[Any]) -> NDArray[np.int64]:
    """Where runs of these lengths start when laid end to end, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def ranges(starts: NDArray[Any], lengths: NDArray[Any]) -> NDArray[np.int64]:
    """`arange(start, start + length)` for each pair, end to end."""
    offsets = offsets_of(lengths)
    positions: NDArray[np.int64] = np.repeat(starts - offsets[:-1], lengths)
    positions += np.arange(offsets[-1])
    return positions

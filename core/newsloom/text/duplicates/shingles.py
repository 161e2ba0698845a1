"""Hashes of runs of tokens, and the alike articles that they point to."""

from hashlib import sha256
from typing import Any

import numpy as np
from numpy.typing import NDArray

from newsloom.text.tokenize.forms import Kind
from newsloom.text.tokenize.stream import TokenStream

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_BINS = 64
_BAND = 3
_EMPTY = np.iinfo(np.uint32).max
_SHORT_ARTICLE = 24  # tokens
_BLOCK = 20_000  # pairs at a time, which bounds the memory


def mix(values: NDArray[Any]) -> NDArray[np.uint64]:
    """Scramble integers, so that every bit of the result depends on all of them."""
    mixed = values.astype(np.uint64) + _MULTIPLIER
    for _ in range(2):
        mixed *= _MULTIPLIER
        mixed ^= mixed >> np.uint64(29)
    return mixed


def without_figures(stream: TokenStream) -> NDArray[np.int32]:
    """Each term's id, except that all numbers share the id `len(stream.terms)`."""
    n_terms = len(stream.terms)
    return np.where(stream.is_kind(Kind.NUMBER), n_terms, np.arange(n_terms)).astype(np.int32)


def shingle_hashes(token_hashes: NDArray[np.uint64], size: int) -> NDArray[np.uint64]:
    """A hash of the `size` tokens that start at each position. See `whole_shingles`."""
    hashes = token_hashes.copy()
    for step in range(1, size):
        hashes *= _MULTIPLIER
        hashes[:-step] += token_hashes[step:]
    return hashes


def whole_shingles(offsets: NDArray[np.int64], size: int) -> NDArray[np.bool_]:
    """Which positions have `size` tokens left in their article."""
    whole = np.ones(offsets[-1], dtype=bool)
    for step in range(1, size):
        last = offsets[1:] - step
        whole[last[last >= 0]] = False
    return whole


def first_alike(stream: TokenStream) -> NDArray[np.intp]:
    """For each article, the first one with the very same tokens."""
    first: dict[bytes, int] = {}
    ends = stream.offsets.tolist()
    rows = [
        first.setdefault(sha256(stream.ids[ends[row] : ends[row + 1]].data).digest(), row)
        for row in range(len(stream))
    ]
    return np.array(rows, dtype=np.intp)


class Sketches:
    """One-permutation MinHash of each article's triples of tokens (pairs, in a short article).

    A triple with no content word in it is grammar, which makes no two articles alike.
    """

    def __init__(
        self, stream: TokenStream, rows: NDArray[np.intp], term_hashes: NDArray[np.uint64]
    ) -> None:
        self._bins = np.vstack([_sketch(block, term_hashes) for block in stream.blocks(rows)])

    def similarity(self, first: Any, second: Any) -> NDArray[np.float64]:
        """The estimated Jaccard similarity of articles, given as rows or arrays of rows."""
        a, b = self._bins[first], self._bins[second]
        used = (a & b) != _EMPTY
        return np.asarray(((a == b) & used).sum(axis=-1) / np.maximum(used.sum(axis=-1), 1))

    def alike_pairs(self, least: float) -> list[tuple[int, int]]:
        """Pairs of articles (earlier, later) at least this similar, the most similar first.

        Articles that agree on a band of bins share a bucket. Each is compared with its bucket's
        first article and with the one before it, so the work is linear however full a bucket is.
        """
        n = len(self._bins)
        bins = _fill_empty(self._bins)
        n_bands = _BINS // _BAND
        found = []
        for band in range(n_bands):
            keys = np.zeros(n, dtype=np.uint64)
            for part in range(_BAND):
                keys = keys * _MULTIPLIER + bins[band + part * n_bands]
            order = np.argsort(keys, kind="stable")
            keys = keys[order]
            later = np.flatnonzero(keys[1:] == keys[:-1]) + 1
            for earlier in (later - 1, np.searchsorted(keys, keys[later])):
                found.append(order[earlier] * n + order[later])
        codes = np.sort(np.concatenate(found))
        first, second = np.divmod(codes[np.diff(codes, prepend=-1) != 0], max(n, 1))
        similarity = np.zeros(len(first))
        for start in range(0, len(first), _BLOCK):
            block = slice(start, start + _BLOCK)
            similarity[block] = self.similarity(first[block], second[block])
        best = np.flatnonzero(similarity >= least)
        best = best[np.argsort(-similarity[best], kind="stable")]
        return list(zip(first[best].tolist(), second[best].tolist(), strict=True))


def _sketch(block: TokenStream, term_hashes: NDArray[np.uint64]) -> NDArray[np.uint32]:
    tokens, content = term_hashes.take(block.ids), block.content.take(block.ids)
    offsets, lengths = block.offsets, block.lengths
    hashes, whole = shingle_hashes(tokens, 3), whole_shingles(offsets, 3)
    short = np.flatnonzero(np.repeat(lengths < _SHORT_ARTICLE, lengths))
    hashes[short] = shingle_hashes(tokens[short], 2)
    word_in_pair = content | np.roll(content, -1)
    whole &= word_in_pair | np.roll(content, -2)
    whole[short] = (whole_shingles(offsets, 2) & word_in_pair)[short]
    hashes *= _MULTIPLIER
    values = (hashes >> np.uint64(26)).astype(np.uint32)
    values[~whole] = _EMPTY
    hashes >>= np.uint64(58)  # The top six bits choose one of the 64 bins.
    cells = hashes.view(np.int64)
    cells += np.repeat(np.arange(len(lengths)) * _BINS, lengths)
    bins = np.full((len(block), _BINS), _EMPTY, dtype=np.uint32)
    np.minimum.at(bins.reshape(-1), cells, values)
    return bins


def _fill_empty(bins: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """The sketches as (n_bins, n_articles), each empty bin borrowing from the one before it."""
    filled = bins.T.copy()
    for step in range(2 * _BINS):
        row = filled[step % _BINS]
        np.copyto(row, filled[(step - 1) % _BINS], where=row == _EMPTY)
    return filled

"""Runs of tokens that many articles share, word for word."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from newsloom.text.duplicates.shingles import mix, shingle_hashes, whole_shingles, without_figures
from newsloom.text.tokenize.stream import TokenStream, ranges

SHINGLE = 4
_AGREEMENT = 0.85  # the share of a repeat's places that must have the same next token
_WITNESSES = 40
_REACH = 64


class Repeat(NamedTuple):
    """`length` tokens at each of `starts`, one place in each article."""

    starts: NDArray[np.int64]
    length: int


class ShingleIndex:
    """Where every shingle of a stream occurs. All figures count as one token."""

    def __init__(self, stream: TokenStream) -> None:
        self.stream = stream
        same_figures = without_figures(stream)
        self.tokens = same_figures[stream.ids]
        self.rows = np.repeat(np.arange(len(stream), dtype=np.int32), stream.lengths)
        # With a position in the low bits of each hash, one plain sort groups the places.
        bits = np.uint64(len(self.tokens).bit_length())
        keys = shingle_hashes(mix(same_figures)[stream.ids], SHINGLE)
        keys <<= bits
        keys |= np.arange(len(keys), dtype=np.uint64)
        keys = keys[whole_shingles(stream.offsets, SHINGLE)]
        keys.sort()
        hashes = keys >> bits
        repeated = np.zeros(len(keys), dtype=bool)
        repeated[1:] = hashes[1:] == hashes[:-1]
        repeated[:-1] |= repeated[1:]
        hashes = hashes[repeated]
        places = (keys[repeated] - (hashes << bits)).view(np.int64)
        opens = np.ones(len(places), dtype=bool)
        opens[1:] = hashes[1:] != hashes[:-1]
        once_an_article = opens | (np.diff(self.rows[places], prepend=-1) != 0)
        self._places = places[once_an_article]
        self._bounds = np.append(np.flatnonzero(opens[once_an_article]), len(self._places))
        # The shingle that starts at each position, and the number of articles that hold it.
        self._shingle = np.full(len(self.tokens), -1, dtype=np.int32)
        self._shingle[places] = np.cumsum(opens) - 1
        self.frequency = np.append(np.diff(self._bounds), 1).astype(np.int32)[self._shingle]
        self.in_long_repeat = np.zeros(len(self.tokens), dtype=bool)

    def repeats(self, long: int, fewest_if_long: int, fewest_if_short: int) -> Iterator[Repeat]:
        """Grow shingles into repeats, commonest first, marking the long ones in `in_long_repeat`.

        A repeat stops where a commoner long one starts, so whatever happens to stand before a
        footer is judged apart from it.
        """
        sizes = np.diff(self._bounds)
        seeds = np.concatenate(
            [
                self._predictable(np.flatnonzero(sizes >= fewest_if_short), [SHINGLE]),
                self._predictable(np.flatnonzero(sizes >= fewest_if_long), [SHINGLE, long // 2]),
            ]
        )
        used = np.zeros(len(sizes) + 1, dtype=bool)
        for seed in seeds[np.argsort(-sizes[seeds], kind="stable")].tolist():
            if used[seed]:
                continue
            used[seed] = True
            places = self._places[self._bounds[seed] : self._bounds[seed + 1]]
            places = places[
                ~self.in_long_repeat[places] & ~self.in_long_repeat[places + SHINGLE - 1]
            ]
            if len(places) < fewest_if_long:
                continue
            starts, length = self._grow(places)
            if not len(starts):
                continue
            inside = slice(starts[0], starts[0] + length - SHINGLE + 1)
            used[self._shingle[inside]] = True
            # Stock sentences that met by chance are each far commoner than the two together.
            own = np.mean(self.frequency[inside] <= 2 * len(starts)) > 1 / 3
            if own and len(starts) >= (fewest_if_long if length >= long else fewest_if_short):
                if length >= long:
                    self.in_long_repeat[ranges(starts, np.full(len(starts), length))] = True
                yield Repeat(starts, length)

    def _predictable(self, shingles: NDArray[np.intp], steps: list[int]) -> NDArray[np.intp]:
        """The shingles whose places mostly agree on the tokens that lie these steps ahead."""
        sizes = np.diff(self._bounds)[shingles]
        places = self._places[ranges(self._bounds[shingles], sizes)]
        agrees = np.ones(len(places), dtype=bool)
        for step in steps:
            agrees &= np.diff(self.tokens.take(places + step, mode="clip"), prepend=-1) == 0
        owner = np.repeat(np.arange(len(shingles)), sizes)
        return np.compress(np.bincount(owner, agrees, len(shingles)) >= 0.6 * (sizes - 1), shingles)

    def _grow(self, places: NDArray[np.int64]) -> Repeat:
        witnesses = places[:: -(-len(places) // _WITNESSES)]
        before, after = self._agreed(witnesses, -1), self._agreed(witnesses, 1)
        agreed = np.concatenate([before[:0:-1], after])
        starts = places - max(len(before) - 1, 0)
        rows, offsets = self.rows[places], self.stream.offsets
        starts = starts[(starts >= offsets[rows]) & (starts + len(agreed) <= offsets[rows + 1])]
        matches = (self.tokens[starts[:, None] + np.arange(len(agreed))] == agreed).all(axis=1)
        return Repeat(starts[matches & (len(agreed) > SHINGLE)], len(agreed))

    def _agreed(self, places: NDArray[np.int64], direction: int) -> NDArray[np.int32]:
        """The tokens that the places agree on, from each place's own in one direction."""
        rows, offsets = self.rows[places, None], self.stream.offsets
        reach = _REACH
        while True:
            window = places[:, None] + direction * np.arange(reach)
            tokens = self.tokens.take(window, mode="clip")
            free = (window >= offsets[rows]) & (window < offsets[rows + 1])
            free &= ~self.in_long_repeat.take(window, mode="clip")
            majority: NDArray[np.int32] = np.sort(tokens, axis=0)[len(places) // 2]
            agreed = ((tokens == majority) & free).mean(axis=0) >= _AGREEMENT
            if not agreed.all():
                return majority[: agreed.argmin()]
            reach *= 4

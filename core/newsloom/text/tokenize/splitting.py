"""Cutting texts into words, which is the slow half of tokenising.

Stems, stop lists and word classes come afterwards, in `lexicon`, once for each distinct word.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from newsloom.cores import on_every_core
from newsloom.text.tokenize import languages, spaced
from newsloom.text.tokenize.analysers import Analysers, Morpheme, Piece
from newsloom.text.tokenize.normalise import normalise
from newsloom.text.tokenize.stream import offsets_of, ranges

# The characters in a batch, and the batches from which further processes repay their start. An
# analyser is about thirty times as slow as cutting at spaces.
_SPACED_BATCHES, _ANALYSED_BATCHES = (4_000_000, 100), (500_000, 6)
# A morpheme travels as one word: its fields, with control characters for its spaces. No normalised
# text that needs an analyser holds any of these.
_FIELD, _SPACES, _STAND_INS = "\0", " \t\n\v\f\r", "\1\2\3\4\5\6"
_HIDE, _SHOW = str.maketrans(_SPACES, _STAND_INS), str.maketrans(_STAND_INS, _SPACES)


@dataclass(frozen=True, eq=False, repr=False)
class Split:
    """Some texts as runs of words, each as it is written."""

    words: list[str]  # matches of `spaced.WORD`, and what `as_morpheme` reads
    ids: NDArray[np.unsignedinteger[Any]]  # (n_tokens,)
    lengths: NDArray[np.int64]  # (n_texts,)
    languages: NDArray[np.str_]  # (n_texts,) "" for the corpus's own spaced language

    def take(self, rows: NDArray[np.intp]) -> Self:
        lengths = self.lengths[rows]
        ids = self.ids[ranges(offsets_of(self.lengths)[rows], lengths)]
        return replace(self, ids=ids, lengths=lengths, languages=self.languages[rows])


# The rows of a corpus, and their texts' words.
Placed = tuple[NDArray[np.intp], Split]


def as_morpheme(word: str) -> Morpheme | None:
    return Morpheme(*word.translate(_SHOW).split(_FIELD)) if _FIELD in word else None


def split_corpus(
    texts: Iterable[str], rows: NDArray[np.intp], language: str, han_language: str
) -> Iterator[Placed]:
    """The texts of these rows, a batch at a time, and on every core if that pays."""
    size, many = _ANALYSED_BATCHES if language in languages.ANALYSED else _SPACED_BATCHES
    batches = _batches(texts, size)
    first = next(batches, [])
    spread = on_every_core if len(rows) > many * len(first) else map
    done = 0
    for own in spread(partial(split, han_language), chain([first] if first else [], batches)):
        yield rows[done : done + len(own.lengths)], own
        done += len(own.lengths)


def _batches(texts: Iterable[str], characters: int) -> Iterator[list[str]]:
    batch, size = [], 0
    for text in texts:
        batch.append(text)
        if (size := size + len(text)) >= characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def split(han_language: str, texts: Iterable[str]) -> Split:
    """Arrow cuts the texts at spaces and numbers the chunks. Python reads the distinct ones."""
    analysers, spelt = Analysers(), _Spelt()
    lines, found = [], []
    for text in map(normalise, texts):
        if analyser := languages.analyser_for(text, han_language):
            lines.append(b" ".join(map(spelt.__getitem__, analysers.split(text, analyser))))
        else:
            lines.append(spaced.chunked(text))
        found.append(languages.language_of(text, analyser, ""))
    cut = pc.ascii_split_whitespace(pa.array(lines, pa.large_binary()).view(pa.large_string()))
    chunks = cut.flatten().dictionary_encode()
    words, runs = _read(chunks.dictionary)
    read = runs.take(chunks.indices)
    lengths = np.diff(read.offsets.to_numpy()[cut.offsets.to_numpy()])
    return Split(words, read.flatten().to_numpy(), lengths, np.array(found, dtype=str))


class _Spelt(dict[Piece, bytes]):
    """An analyser's pieces, as chunks."""

    def __missing__(self, piece: Piece) -> bytes:
        if isinstance(piece, str):
            return self.setdefault(piece, spaced.chunked(piece))
        return self.setdefault(piece, _FIELD.join(piece).translate(_HIDE).encode())


def _read(chunks: Any) -> tuple[list[str], Any]:
    """The distinct words, and for each chunk a list of their numbers."""
    cores = pc.utf8_trim(chunks, spaced.EDGES)
    plain = pc.ascii_is_alpha(cores)  # The commonest case needs no pattern.
    others = [
        [chunk] if _FIELD in chunk else spaced.WORD.findall(chunk)
        for chunk in chunks.filter(pc.invert(plain)).to_pylist()
    ]
    found = [cores.filter(plain), pa.array(list(chain.from_iterable(others)), chunks.type)]
    words = pa.concat_arrays(found).dictionary_encode()
    numbers = words.indices.to_numpy().astype(np.min_scalar_type(len(words.dictionary)))
    sizes = np.append(np.ones(len(found[0]), int), np.fromiter(map(len, others), int))
    place = np.empty(len(chunks), np.intp)
    place[np.argsort(~plain.to_numpy(False), kind="stable")] = np.arange(len(chunks))
    runs = pa.LargeListArray.from_arrays(offsets_of(sizes), numbers)
    return words.dictionary.to_pylist(), runs.take(place)


def locate(text: str, han_language: str) -> Iterator[tuple[int, int]]:
    """The start and end of each word that `split` finds in a normalised text."""
    position, analyser = 0, languages.analyser_for(text, han_language)
    for piece in Analysers().split(text, analyser) if analyser else [text]:
        if isinstance(piece, str):
            for match in spaced.WORD.finditer(piece):
                yield position + match.start(), position + match.end()
            position += len(piece)
        else:
            yield position, position + len(piece.surface)
            position += len(piece.surface)

"""The project's search index: pieces that never change, each of the texts that one import brought.

A piece knows its articles by fingerprint, so one that was removed or corrected is never found.
Articles that no sound piece covers are indexed in memory. A stored piece is a folder with the
index, which stays on disk, and beside it the fingerprints and the index's checksum.
"""

import os
import sqlite3
import uuid
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import numpy as np
import pandas as pd

from newsloom.arrays import Bools, Ints
from newsloom.cores import on_every_core
from newsloom.corpus.articles import in_batches, lacking_among
from newsloom.storage import files
from newsloom.text.search.index import IndexFile, WordIndex
from newsloom.text.search.terms import Phrase

if TYPE_CHECKING:
    from newsloom.storage.store import Store

_FOLDER = "search-2"  # The number changes whenever texts are indexed in another way.
_INDEX, _ABOUT = "words.sqlite", "texts.npz"
_PIECE_BATCHES = 3  # Larger pieces take more memory to make, and smaller ones longer to search.
_FEW_PIECES = 8  # are not worth starting threads for
_READ_AT_A_TIME = 2**20  # bytes
Piece = TypeVar("Piece")
Result = TypeVar("Result")


def _folders(store: "Store") -> list[Path]:
    return sorted(own.parent for own in (store.derived / _FOLDER).glob(f"[!.]*/{_INDEX}"))


def _each(work: Callable[[Piece], Result], pieces: Sequence[Piece]) -> list[Result]:
    """SQLite and zlib let other threads run while they work."""
    if len(pieces) <= _FEW_PIECES:
        return list(map(work, pieces))
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        return list(threads.map(work, pieces))


def _sound(folder: Path) -> tuple[Ints, IndexFile] | None:
    with suppress(files.DamageError), files.loading(folder), (folder / _INDEX).open("rb") as file:
        about, checksum = files.read_arrays(folder / _ABOUT), 0
        for part in iter(partial(file.read, _READ_AT_A_TIME), b""):
            checksum = zlib.crc32(part, checksum)
        if checksum == about["checksum"]:
            return about["fingerprints"], IndexFile(folder / _INDEX)
    return None


def _new_pieces(
    articles: pd.DataFrame, prints: Ints, known: list[Ints]
) -> Iterator[tuple[Ints, bytes]]:
    lacking = lacking_among(prints, np.concatenate([prints[:0], *known]))
    if not lacking.any():
        return iter([])
    texts = articles[["title", "text"]].assign(fingerprint=prints)
    batches = in_batches(texts, _PIECE_BATCHES, lacking)
    return on_every_core(_piece, batches)


def _piece(articles: pd.DataFrame) -> tuple[Ints, bytes]:
    titles, texts = (articles[part].fillna("").tolist() for part in ("title", "text"))
    return articles["fingerprint"].to_numpy(), WordIndex.of(titles, texts).to_bytes()


def store_index(store: "Store", articles: pd.DataFrame, prints: Ints) -> None:
    """Index those of the articles that are not yet, under the project's lock."""
    known = []
    for folder in _folders(store):
        with suppress(files.DamageError):
            known.append(files.read_arrays(folder / _ABOUT)["fingerprints"])
    for own, index in _new_pieces(articles, prints, known):
        folder = files.make_private_folder(files.make_private_folder(store.derived) / _FOLDER)
        with files.whole(folder / uuid.uuid4().hex[:16]) as draft:
            draft.mkdir(0o700)
            (draft / _INDEX).write_bytes(index)
            files.write_arrays(draft / _ABOUT, {"fingerprints": own, "checksum": zlib.crc32(index)})


def complete_index(store: "Store") -> None:
    """Index whichever of the project's articles are not yet."""
    with store.locked():
        store_index(store, store.article_table.frame, store.article_table.fingerprints)


class SearchIndex:
    """The index of some articles, of which `prints` are the fingerprints."""

    def __init__(self, store: "Store", articles: pd.DataFrame, prints: Ints) -> None:
        self._store, self._articles, self._prints = store, articles, prints
        self._text_of, texts = pd.factorize(prints)
        self._texts = pd.Index(texts)
        self._pieces = self._open()

    def _open(self) -> list[tuple[Ints, IndexFile | WordIndex]]:
        stored = [own for own in _each(_sound, _folders(self._store)) if own]
        new = _new_pieces(self._articles, self._prints, [own for own, _ in stored])
        pieces: list[tuple[Ints, IndexFile | WordIndex]] = [*stored]
        pieces += [(own, WordIndex.from_bytes(index)) for own, index in new]
        return [(self._texts.get_indexer(pd.Index(own)), index) for own, index in pieces]

    def holding(self, phrase: Phrase, part: str | None = None) -> Bools:
        """Which articles hold a phrase, in their "title", "text" or either."""
        found = np.zeros(len(self._texts) + 1, bool)  # The last takes the texts that are gone.

        def mark(piece: tuple[Ints, IndexFile | WordIndex]) -> None:
            found[piece[0][piece[1].find(phrase, part)]] = True

        try:
            _each(mark, self._pieces)
        except sqlite3.Error:  # A piece has been deleted since it was checked.
            self._pieces = self._open()
            _each(mark, self._pieces)
        return np.asarray(found[self._text_of])

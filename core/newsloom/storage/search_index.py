"""The project's search index: pieces that never change, each of the texts that one import brought.

A piece knows its articles by fingerprint, so one that was removed or corrected is never found.
Articles that no sound piece covers are indexed in memory.
"""

import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from newsloom.arrays import Bools, Ints
from newsloom.cores import on_every_core
from newsloom.corpus.articles import fingerprints, in_batches
from newsloom.storage import files
from newsloom.storage.store import Store
from newsloom.text.search.index import WordIndex
from newsloom.text.search.terms import Phrase

_FOLDER = "search-1"  # The number changes whenever texts are indexed in another way.
_PIECE_BATCHES = 3  # Larger pieces take more memory to make, and smaller ones longer to search.


def _paths(store: Store) -> list[Path]:
    return sorted((store.derived / _FOLDER).glob("*.npz"))


def _new_pieces(
    articles: pd.DataFrame, prints: Ints, known: list[Ints]
) -> Iterator[tuple[Ints, bytes]]:
    wanted = pd.Index(prints)
    lacking = ~wanted.duplicated() & ~wanted.isin(np.concatenate([prints[:0], *known]))
    texts = articles[["title", "text"]].assign(fingerprint=prints)
    batches = in_batches(texts, _PIECE_BATCHES, lacking)
    return on_every_core(_piece, batches)


def _piece(articles: pd.DataFrame) -> tuple[Ints, bytes]:
    titles, texts = (articles[part].fillna("").tolist() for part in ("title", "text"))
    return articles["fingerprint"].to_numpy(), WordIndex.of(titles, texts).to_bytes()


def store_index(store: Store, articles: pd.DataFrame) -> None:
    """Index those of the articles that are not yet, under the project's lock."""
    known = []
    for path in _paths(store):
        with suppress(files.DamageError), files.loading(path), path.open("rb") as file:
            known.append(np.load(file)["fingerprints"])
    for prints, index in _new_pieces(articles, fingerprints(articles), known):
        folder = files.make_private_folder(files.make_private_folder(store.derived) / _FOLDER)
        arrays = {"fingerprints": prints, "index": np.frombuffer(index, np.uint8)}
        files.write_arrays_whole(folder / f"{uuid.uuid4().hex[:16]}.npz", arrays)


class SearchIndex:
    """The index of some articles, of which `prints` are the fingerprints."""

    def __init__(self, store: Store, articles: pd.DataFrame, prints: Ints) -> None:
        pieces = []
        for path in _paths(store):
            with suppress(files.DamageError):
                arrays = files.read_arrays(path)
                pieces.append((arrays["fingerprints"], WordIndex.from_bytes(arrays["index"].data)))
        new = _new_pieces(articles, prints, [own for own, _ in pieces])
        pieces += [(own, WordIndex.from_bytes(memoryview(index))) for own, index in new]
        self._text_of, texts = pd.factorize(prints)
        self._texts, lookup = len(texts), pd.Index(texts)
        self._pieces = [(lookup.get_indexer(pd.Index(own)), index) for own, index in pieces]

    def holding(self, phrase: Phrase, part: str | None = None) -> Bools:
        """Which articles hold a phrase, in their "title", "text" or either."""
        found = np.zeros(self._texts + 1, bool)  # The last takes the texts that are gone.
        for texts, index in self._pieces:
            found[texts[index.find(phrase, part)]] = True
        return np.asarray(found[self._text_of])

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
from newsloom.corpus.articles import fingerprints
from newsloom.storage import files
from newsloom.storage.store import Store
from newsloom.text.search.index import WordIndex
from newsloom.text.search.terms import Phrase

_FOLDER = "search-1"  # The number changes whenever texts are indexed in another way.
_PIECE = 10_000  # articles, which bounds the memory that indexing takes


def _paths(store: Store) -> list[Path]:
    return sorted((store.derived / _FOLDER).glob("*.npz"))


def _new_pieces(
    articles: pd.DataFrame, prints: Ints, known: list[Ints]
) -> Iterator[tuple[Ints, WordIndex]]:
    wanted = pd.Index(prints)
    lacking = ~wanted.duplicated() & ~wanted.isin(np.concatenate([prints[:0], *known]))
    rows = np.flatnonzero(lacking)
    for start in range(0, len(rows), _PIECE):
        own = rows[start : start + _PIECE]
        titles, texts = (articles[part].iloc[own].fillna("").tolist() for part in ("title", "text"))
        yield prints[own], WordIndex.of(titles, texts)


def store_index(store: Store, articles: pd.DataFrame) -> None:
    """Index those of the articles that are not yet, under the project's lock."""
    known = []
    for path in _paths(store):
        with suppress(files.DamageError), files.loading(path), path.open("rb") as file:
            known.append(np.load(file)["fingerprints"])
    for prints, index in _new_pieces(articles, fingerprints(articles), known):
        folder = files.make_private_folder(files.make_private_folder(store.derived) / _FOLDER)
        arrays = {"fingerprints": prints, "index": np.frombuffer(index.to_bytes(), np.uint8)}
        files.write_arrays_whole(folder / f"{uuid.uuid4().hex[:16]}.npz", arrays)


class SearchIndex:
    """The index of some articles, of which `prints` are the fingerprints."""

    def __init__(self, store: Store, articles: pd.DataFrame, prints: Ints) -> None:
        pieces = []
        for path in _paths(store):
            with suppress(files.DamageError):
                arrays = files.read_arrays(path)
                pieces.append((arrays["fingerprints"], WordIndex.from_bytes(arrays["index"].data)))
        pieces += _new_pieces(articles, prints, [own for own, _ in pieces])
        self._text_of, texts = pd.factorize(prints)
        self._texts, lookup = len(texts), pd.Index(texts)
        self._pieces = [(lookup.get_indexer(pd.Index(own)), index) for own, index in pieces]

    def holding(self, phrase: Phrase, part: str | None = None) -> Bools:
        """Which articles hold a phrase, in their "title", "text" or either."""
        found = np.zeros(self._texts + 1, bool)  # The last takes the texts that are gone.
        for texts, index in self._pieces:
            found[texts[index.find(phrase, part)]] = True
        return np.asarray(found[self._text_of])

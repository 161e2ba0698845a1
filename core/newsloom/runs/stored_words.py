"""Each text's words, kept under its fingerprint so that a later training need not split it again.

As in the search index, pieces never change, and a text that was removed or corrected is simply not
asked for. The words are as written, so they serve whatever the stop words and word classes are.
"""

import hashlib
import uuid
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from unicodedata import unidata_version

import numpy as np
import pandas as pd

from newsloom.arrays import Ints
from newsloom.corpus.articles import full_texts, in_batches
from newsloom.storage import files
from newsloom.text.tokenize.splitting import Placed, Split
from newsloom.text.tokenize.stream import ranges
from newsloom.text.tokenize.tokenizer import Tokenizer

_EDITION = 1  # It changes whenever texts are split in another way.
_SPLITTERS = ("newsloom", "sudachipy", "sudachidict-core", "mecab-ko", "rjieba")


def kept_splits(
    derived: Path, articles: pd.DataFrame, fingerprints: Ints, tokenizer: Tokenizer
) -> Iterator[Placed]:
    """`Tokenizer.split` of all the articles. What is not stored yet is split, and stored."""
    folder = _folder(derived, tokenizer)
    lacking, order = np.ones(len(articles), bool), np.argsort(fingerprints)
    ordered = fingerprints[order]
    for held, split in _sound_pieces(folder):
        held, texts = np.unique(held, return_index=True)
        starts = np.searchsorted(ordered, held)
        uses = np.searchsorted(ordered, held, "right") - starts
        rows, texts = order[ranges(starts, uses)], np.repeat(texts, uses)
        if (wanted := lacking[rows]).any():
            lacking[rows] = False
            yield rows[wanted], split.take(texts[wanted])

    batches = in_batches(articles[["title", "text"]], only=lacking)
    new = chain.from_iterable(map(full_texts, batches))
    for rows, split in tokenizer.split(new, np.flatnonzero(lacking)):
        with suppress(files.DiskError):  # Only time is lost.
            files.make_private_folder(derived)
            _write(files.make_private_folder(folder), fingerprints[rows], split)
        yield rows, split


def _folder(derived: Path, tokenizer: Tokenizer) -> Path:
    """Named after all that decides the words. Folders of another name have had their day."""
    setting = [_EDITION, tokenizer.han_language, unidata_version, *map(version, _SPLITTERS)]
    folder = derived / f"words-{hashlib.sha256(repr(setting).encode()).hexdigest()[:12]}"
    for other in set(derived.glob("words-*")) - {folder}:
        files.discard(other)
    return folder


def _write(folder: Path, fingerprints: Ints, split: Split) -> None:
    words = np.frombuffer("".join(word + "\n" for word in split.words).encode(), np.uint8)
    arrays = vars(split) | {"words": words, "fingerprints": fingerprints}
    files.write_arrays_whole(folder / f"{uuid.uuid4().hex[:16]}.npz", arrays)


def _sound_pieces(folder: Path) -> Iterator[tuple[Ints, Split]]:
    for path in sorted(folder.glob("*.npz")):
        try:
            with files.loading(path):
                arrays = files.read_arrays(path)
                words = arrays["words"].tobytes().decode().split("\n")[:-1]
                split = Split(words, arrays["ids"], arrays["lengths"], arrays["languages"])
                held = arrays["fingerprints"]
        except (files.DamageError, files.DiskError):
            files.discard(path)
        else:
            yield held, split

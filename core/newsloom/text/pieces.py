"""Texts as pieces of about a word, so that a slow reader need see each distinct piece only once."""

from collections.abc import Sequence, Sized
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from newsloom.arrays import Ints
from newsloom.text.tokenize.stream import offsets_of


def lengths(items: Sequence[Sized]) -> Ints:
    return np.fromiter(map(len, items), np.int64, len(items))


@dataclass(frozen=True)
class Pieces:
    """A text is cut only between a space and a Latin letter. Its pieces add up to it."""

    distinct: list[str]
    uses: Ints  # the pieces of all the texts, end to end, as places among the `distinct`
    offsets: Ints  # (texts + 1,) where each text starts in `uses`

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Pieces":
        encoded = [text.encode(errors="surrogatepass") for text in texts]
        data, starts = np.frombuffer(b"".join(encoded), np.uint8), offsets_of(lengths(encoded))
        cuts = np.zeros(len(data) + 1, bool)
        cuts[1:-1] = (data[:-1] == ord(" ")) & ((data[1:] | 32) - ord("a") < 26)
        cuts[starts] = True
        edges = np.flatnonzero(cuts).astype(np.int64, copy=False)
        buffers = [None, pa.py_buffer(edges), pa.py_buffer(data)]
        found = pa.Array.from_buffers(
            pa.large_binary(), len(edges) - 1, buffers
        ).dictionary_encode()
        distinct = found.dictionary.to_numpy(zero_copy_only=False).tolist()
        return cls(
            [own.decode(errors="surrogatepass") for own in distinct],
            found.indices.to_numpy(),
            np.searchsorted(edges, starts),
        )

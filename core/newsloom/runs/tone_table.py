"""What the built-in word lists make of each text, as a table that can be stored."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from newsloom.arrays import Floats, Ints
from newsloom.corpus.articles import full_texts
from newsloom.runs.per_text import PerText
from newsloom.runs.word_counter import WordCounter
from newsloom.text.tone.lexicon import LISTED_LANGUAGES
from newsloom.text.tone.reader import MOST_READ, ToneReader, edition

_PASSAGE = np.dtype([("end", "<u2"), ("tone", "<f2")])


def reader_for(counter: WordCounter, own: Mapping[str, str] | None = None) -> ToneReader:
    """A reader that takes each text to be in the language that the run does."""
    return ToneReader(counter.tokenizer.spaced_language, counter.tokenizer.han_language, own)


def tone_table(reader: ToneReader, articles: pd.DataFrame) -> pd.DataFrame:
    """Each article's `tone`, whether any `listed` word could apply, and its packed `passages`."""
    rows = []
    for verdict in map(reader.read, full_texts(articles)):
        passages = np.array(list(zip(*verdict.passages(), strict=True)), _PASSAGE)
        tone = verdict.tone
        rows.append((tone, verdict.language in LISTED_LANGUAGES or tone != 0, passages.tobytes()))
    table = pd.DataFrame(rows, columns=["tone", "listed", "passages"])
    return table.astype({"tone": np.float32, "listed": bool})


TONE_TABLE = PerText(
    f"tone-{edition()}", lambda counter, articles: tone_table(reader_for(counter), articles)
)


@dataclass(frozen=True)
class Passages:
    """The passages of all the articles, laid end to end with `_STRIDE` characters to a row."""

    ends: Ints
    tones: Floats
    _STRIDE = MOST_READ + 2

    @classmethod
    def of(cls, table: pd.DataFrame) -> "Passages":
        packed = table["passages"].tolist()
        passages = np.frombuffer(b"".join(packed), _PASSAGE)
        rows = np.repeat(np.arange(len(packed)), [len(own) // _PASSAGE.itemsize for own in packed])
        return cls(rows * cls._STRIDE + passages["end"], passages["tone"].astype(np.float32))

    def at(self, rows: Ints, offsets: Ints) -> Floats:
        """The tone at each of these characters, or NaN past the part of a text that is read."""
        places = rows.astype(np.int64) * self._STRIDE + offsets
        found = self.tones.take(np.searchsorted(self.ends, places, side="right"), mode="clip")
        return np.where(offsets < MOST_READ, found, np.nan)

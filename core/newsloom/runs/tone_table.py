"""What the built-in word lists make of each text, as a table that can be stored."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa

from newsloom.arrays import Floats, Ints
from newsloom.corpus.articles import full_texts
from newsloom.memory import uncollected
from newsloom.runs.per_text import PerText
from newsloom.text.tone.lexicon import LISTED_LANGUAGES
from newsloom.text.tone.reader import MOST_READ, ToneReader, edition

if TYPE_CHECKING:
    from newsloom.runs.word_counter import WordCounter

_PASSAGE = np.dtype([("end", "<u2"), ("tone", "<f2")])
_STRIDE = MOST_READ + 2  # characters to an article, when their passages are laid end to end


def reader_for(counter: "WordCounter", own: Mapping[str, str] | None = None) -> ToneReader:
    """A reader that takes each text to be in the language that the run does."""
    return ToneReader(counter.tokenizer.spaced_language, counter.tokenizer.han_language, own)


@uncollected()
def tone_table(reader: ToneReader, articles: pd.DataFrame) -> pd.DataFrame:
    """Each article's `tone`, whether any `listed` word could apply, and its packed `passages`."""
    rows = []
    for verdict in reader.read_all(full_texts(articles)):
        passages = np.empty(len(verdict.passage_ends), _PASSAGE)
        passages["end"], passages["tone"] = verdict.passage_ends, verdict.passage_tones
        tone = verdict.tone
        rows.append((tone, verdict.language in LISTED_LANGUAGES or tone != 0, passages.tobytes()))
    table = pd.DataFrame(rows, columns=["tone", "listed", "passages"])
    return table.astype({"tone": np.float32, "listed": bool})


def _stored(reader: ToneReader, articles: pd.DataFrame) -> pa.Table:
    return pa.Table.from_pandas(tone_table(reader, articles)).replace_schema_metadata()


TONE_TABLE = PerText(f"tone-{edition()}", lambda counter: partial(_stored, reader_for(counter)))


def tones_at(table: pd.DataFrame, rows: Ints, offsets: Ints) -> Floats:
    """The tone at each of these characters, or NaN past the part of a text that is read."""
    article, articles = pd.factorize(rows)
    packed = table["passages"].iloc[articles].tolist()
    passages = np.frombuffer(b"".join(packed), _PASSAGE)
    sizes = [len(own) // _PASSAGE.itemsize for own in packed]
    ends = np.repeat(np.arange(len(packed)) * _STRIDE, sizes) + passages["end"]
    read, tones = offsets < MOST_READ, np.full(len(rows), np.nan, np.float32)
    found = np.searchsorted(ends, article[read] * _STRIDE + offsets[read], side="right")
    tones[read] = passages["tone"].take(found, mode="clip")
    return tones

"""Counting mentions, which are too many to copy whole. They are in the order of their rows."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import sparse

from newsloom.analysis.timeline import counts_and_means
from newsloom.arrays import Floats, Ints, Sparse

_BLOCK = 500_000  # mentions
HELD = {
    "row": np.int32,
    "entity": np.int32,
    "mentions": np.int32,
    "first": np.int32,  # where the first of them starts
    "read": np.int16,  # how many have a tone
    "tone": np.float32,  # their mean
}


def blocks(rows: Ints) -> list[slice]:
    """Runs of mentions that part no article. There is at least one."""
    cuts = np.unique(np.searchsorted(rows, rows[_BLOCK::_BLOCK])).tolist()
    return [slice(*ends) for ends in pairwise([0, *cuts, len(rows)])]


def pair_counts(ones: Ints, others: Ints, shape: tuple[int, int]) -> Sparse:
    """How often each pair of numbers occurs."""
    return sparse.csr_matrix((np.ones(len(ones), np.int32), (ones, others)), shape)


def _pairs(table: pd.DataFrame) -> tuple[Ints, Ints]:
    """The number of each line's article and entity, and the first line of each such pair."""
    pair = pd.factorize(table["row"].to_numpy(np.int64) << 32 | table["entity"].to_numpy())[0]
    return pair, np.flatnonzero(np.diff(np.maximum.accumulate(pair), prepend=-1))


def held_of(mentions: pd.DataFrame, tones_at: Callable[[Ints, Ints], Floats]) -> pd.DataFrame:
    """A line of `HELD` for each article and each entity in it."""
    parts = []
    for block in blocks(mentions["row"].to_numpy()):
        own = mentions.iloc[block]
        tones = tones_at(own["row"].to_numpy(), own["start"].to_numpy())
        lines = own.rename(columns={"start": "first"})
        parts.append(summed(lines.assign(mentions=1, read=~np.isnan(tones), tone=tones)))
    return pd.concat(parts, ignore_index=True)


def summed(held: pd.DataFrame) -> pd.DataFrame:
    """The lines of one article and entity as one."""
    pair, lines = _pairs(held)
    first = held["first"].to_numpy()[lines]
    np.minimum.at(first, pair, held["first"].to_numpy())
    read = held["read"].to_numpy(np.int64)
    tones = np.repeat(held["tone"].to_numpy(), read)
    known, means = counts_and_means(np.repeat(pair, read), tones, len(lines))
    mentions = np.bincount(pair, held["mentions"].to_numpy(), len(lines))
    table = held.iloc[lines].assign(mentions=mentions, first=first, read=known, tone=means)
    return table[list(HELD)].astype(HELD)

"""Which of the sample's industries a word belongs to, by the sample's own labels."""

from functools import cache

import numpy as np
import pandas as pd

from newsloom.corpus.sample import sample_records
from newsloom.lessons.material import SECTORS, Material


@cache
def _owners():
    material = Material.sample()
    sectors = pd.DataFrame(sample_records(1200, stories=False))["sector"][material.articles.index]
    held = pd.DataFrame(material.counts.toarray() > 0).groupby(sectors.to_numpy()).mean()
    own = held.idxmax().where(held.max() > 0.7 * held.sum(), "")
    assert set(held.index) == set(SECTORS)
    return dict(zip(material.words, own, strict=True))


def industries(words):
    """Each word's industry, or "" if several use it."""
    return [_owners()[word] for word in words]


def found(units):
    """The industries that have most of the words of some unit."""
    counted = (np.unique(industries(words), return_counts=True) for words in units)
    return {str(name) for names, counts in counted for name in names[counts >= 3]} - {""}

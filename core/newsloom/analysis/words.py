"""Judging lists of words: do they go together, and which set some articles apart?"""

import numpy as np
from scipy import sparse

from newsloom.arrays import Floats, Ints, Sparse, top_indices

FEWEST_RISING = 3  # articles; fewer are chance


def coherence(counts: Sparse, word_lists: Ints) -> Floats:
    """Each list's mean NPMI over its pairs of words, by the articles that hold both: -1 to 1."""
    columns, articles = np.unique(word_lists), counts.shape[0]
    lists = np.searchsorted(columns, word_lists)
    held = sparse.coo_matrix(counts[:, columns])
    holders = np.zeros((len(columns), -(-articles // 64)), np.uint64)  # a bit an article
    bits = np.uint64(1) << (held.row % 64).astype(np.uint64)
    np.bitwise_or.at(holders, (held.col, held.row // 64), bits)
    alone = np.bitwise_count(holders).sum(axis=1) / articles
    first, second = np.triu_indices(lists.shape[1], 1)
    scores = np.zeros(len(lists))
    for index, own in enumerate(lists if len(first) else []):
        a, b = own[first], own[second]
        both = np.bitwise_count(holders[a] & holders[b]).sum(axis=1) / articles
        with np.errstate(divide="ignore", invalid="ignore"):
            npmi = np.log(both / (alone[a] * alone[b])) / -np.log(both)
        scores[index] = np.select([both == 0, both == 1], [-1, 1], npmi).mean()
    return scores


def distinctive_words(inside: Floats, everywhere: Floats, count: int) -> Ints:
    """The words that most surely mark a group, from the share of its articles that hold each."""
    ratio = (inside + 1e-9) / (everywhere + 1e-9)
    scores = inside * np.log(ratio) - inside + everywhere
    best = top_indices(np.where(ratio > 1, scores, 0), count)
    return best[ratio[best] > 1]

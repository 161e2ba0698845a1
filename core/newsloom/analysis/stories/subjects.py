"""What the companies that articles open with say of their groups.

Notices of one kind, such as sales of shares, have the same words whoever sends them. They make one
group, but no event. A subject is a number for each company, and -1 for an article that has none.
"""

import numpy as np
import pandas as pd
from scipy import sparse

from newsloom.arrays import Ints, Sparse

_FEWEST = 5  # companies; fewer may be the parties to one deal
_NAMED = 0.5  # of a kind of notice's articles have a subject,
_SAME = 0.15  # and two of those have the same one less often than this
_LINKED = 10  # an article's next ones on its company


def kinds_of_notice(subjects: pd.Series, groups: pd.Series) -> pd.Index:
    """The groups whose articles are each about another company."""
    counts = subjects[subjects >= 0].groupby(groups).value_counts()
    by_group = counts.groupby(level=0)
    named, same = by_group.sum(), (counts * (counts - 1)).groupby(level=0).sum()
    varied = (by_group.size() >= _FEWEST) & (same < _SAME * named * (named - 1))
    return named.index[varied & (named >= _NAMED * groups.value_counts()[named.index])]


def same_subject(subjects: Ints, order: Ints) -> Sparse:
    """(articles, articles), symmetric: links between those of `order` that are on one company.

    Each is linked to the next few. Its links have a weight of about two in all.
    """
    order = order[np.argsort(subjects[order], kind="stable")]
    order = order[subjects[order] >= 0]
    ones, others = (
        np.concatenate([order[part] for part in parts])
        for parts in zip(
            *((np.s_[:-gap], np.s_[gap:]) for gap in range(1, _LINKED + 1)), strict=True
        )
    )
    same = subjects[ones] == subjects[others]
    ones, others = ones[same], others[same]
    weights = 2 / np.minimum(np.bincount(subjects[order])[subjects[ones]] - 1, 2 * _LINKED)
    links = sparse.csr_matrix((weights, (ones, others)), (len(subjects), len(subjects)))
    return links + links.T

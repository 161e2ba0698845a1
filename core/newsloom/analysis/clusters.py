"""Scoring a division of articles into topics, against labels or against another division."""

import numpy as np

from newsloom.analysis.trends import tally
from newsloom.arrays import Floats, Ints, Sparse


def confusion(labels: Ints, clusters: Ints) -> Ints:
    """Articles by (label, cluster). Those in no cluster, numbered -1, are left out."""
    placed = clusters >= 0
    shape = (int(labels.max()) + 1, max(int(clusters.max()), 0) + 1)
    return tally(labels[placed], clusters[placed], shape)


def clustering_error(labels: Ints, clusters: Ints) -> float:
    """The share of articles in the wrong cluster, or in none.

    Clusters are matched to labels one to one. Where there are more clusters than labels, each
    takes its commonest label.
    """
    from scipy.optimize import linear_sum_assignment

    table = confusion(labels, clusters)
    if table.any(axis=0).sum() > len(np.unique(labels)):
        right = table.max(axis=0).sum()
    else:
        right = table[linear_sum_assignment(table, maximize=True)].sum()
    return float(1 - right / len(labels))


def b_cubed(labels: Ints, clusters: Ints) -> tuple[Floats, Floats]:
    """Each article's precision and recall. An article in no cluster, numbered -1, stands alone."""
    clusters = np.where(clusters < 0, -1 - np.arange(len(clusters)), clusters)

    def sizes(*divisions: Ints) -> Ints:
        _, part, size = np.unique(np.column_stack(divisions), False, True, True, axis=0)
        return size[part]

    both = sizes(labels, clusters)
    return both / sizes(clusters), both / sizes(labels)


def nmi(labels: Ints, clusters: Ints) -> float:
    """Normalised mutual information, from 0 to 1. Articles in no cluster form one more."""
    from sklearn.metrics import normalized_mutual_info_score

    return float(normalized_mutual_info_score(labels, clusters))


def k_means(vectors: Floats | Sparse, count: int, seed: int = 0, restarts: int = 3) -> Ints:
    from sklearn.cluster import KMeans

    model = KMeans(min(count, vectors.shape[0]), n_init=restarts, random_state=seed)
    return np.asarray(model.fit_predict(vectors))


def best_overlaps(clusters: Ints, others: Ints, count: int) -> Floats:
    """For each of `count` clusters, its Jaccard overlap with the most alike of the `others`."""
    both = (clusters >= 0) & (others >= 0)
    table = tally(clusters[both], others[both], (count, max(int(others.max()), 0) + 1))
    either = table.sum(axis=1, keepdims=True) + table.sum(axis=0) - table
    return np.asarray((table / np.maximum(either, 1)).max(axis=1))


def diversity(word_lists: Ints) -> float:
    """The share of the lists' places that hold different words."""
    return len(np.unique(word_lists)) / word_lists.size

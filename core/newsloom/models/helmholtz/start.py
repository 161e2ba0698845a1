"""Where wake-sleep starts. Its trouble is local optima, so the start matters."""

import numpy as np
from scipy import sparse

from newsloom.arrays import Floats, Ints, Sparse, unit_rows
from newsloom.models.compute.algebra import product, transposed_product
from newsloom.models.helmholtz.wake_sleep import Networks
from newsloom.models.k_means import ever_fewer
from newsloom.models.lsa import lsa
from newsloom.models.neighbours import dense_neighbours, or_self
from newsloom.models.weighting import column_means

# K-means begins with three times the clusters that are wanted, or this many more if that is fewer.
_MOST_SURPLUS = 40
_GATHERING_ROUNDS = 8
_CLUSTERED = 12_000  # articles that decide the centres; the rest join the nearest


def mean_counts(inputs: Sparse) -> Floats:
    """Each word's mean over the articles, never quite zero."""
    mean = column_means(inputs)
    return np.asarray(np.maximum(mean, 1e-4 * mean.mean()))


def random_start(
    inputs: Sparse, units: int, replicas: int, background: bool, rng: np.random.Generator
) -> Networks:
    """Every unit begins as the corpus's own words, shaken a little. Recognition knows nothing."""
    mean = mean_counts(inputs)
    own = mean * rng.lognormal(0, 0.3, (units, len(mean)))
    prior = np.full(units, min(1 / units, 0.5), np.float32)
    odds = _odds(own * 0.8, mean * (0.2 if background else 0.001), replicas)
    weights = np.zeros((len(mean), units), np.float32)
    return Networks(prior, odds, weights, np.log(prior / (1 - prior)), replicas, background)


def informed_start(
    inputs: Sparse, clusters: Ints, units: int, replicas: int, background: bool
) -> Networks:
    """Each unit begins as its cluster's excess over the corpus, and is known by those words."""
    mean = mean_counts(inputs)
    members = np.eye(units, dtype=np.float32)[clusters]
    sizes = np.maximum(members.sum(axis=0), 1)
    excess = np.maximum((transposed_product(inputs, members) / sizes).T - mean, 0) + 0.02 * mean
    odds = _odds(excess, mean * (0.5 if background else 0.001), replicas)
    prior = np.minimum(sizes / len(clusters), 0.99).astype(np.float32)
    # The log odds that an article came from this unit and not from an average one.
    own, usual = odds[:-1] + odds[-1], prior @ odds[:-1] + odds[-1]
    bias = np.log(prior / (1 - prior)) - replicas * np.log((1 + own) / (1 + usual)).sum(axis=1)
    weights = np.ascontiguousarray(np.log(own / usual).T)
    return Networks(prior, odds, weights, bias, replicas, background)


def _odds(topics: Floats, background: Floats, replicas: int) -> Floats:
    on = np.minimum(np.vstack([topics, background]) / replicas, 0.9)
    return np.asarray(on / (1 - on), np.float32)


def surplus(units: int) -> int:
    """How many more units or clusters to begin with, where they are then joined down to `units`."""
    return min(2 * units, _MOST_SURPLUS)


def smoothed_lsa(
    vectors: Sparse, neighbours: tuple[Ints, Floats], size: int, rng: np.random.Generator
) -> Floats:
    """A small LSA, in which each article stands where its neighbours do."""
    return _averaged(unit_rows(lsa(vectors, size, rng)), *neighbours, rounds=1)


def gathered_codes(codes: Floats, near: int) -> Floats:
    """Codes drawn towards their `near` nearest, so that clusters part where articles are sparse."""
    points = unit_rows(codes - codes.mean(axis=0))
    ids = or_self(dense_neighbours(points, near)[0])
    return _averaged(points, ids, np.ones(ids.shape, np.float32), _GATHERING_ROUNDS)


def _averaged(points: Floats, ids: Ints, weights: Floats, rounds: int) -> Floats:
    starts = np.arange(len(ids) + 1) * ids.shape[1]
    links = sparse.csr_matrix(
        (np.maximum(weights, 1e-3).ravel(), ids.ravel(), starts), shape=(len(ids), len(ids))
    )
    links += links.T
    for _ in range(rounds):
        points = unit_rows(product(links, points))
    return points


def clusters_of(points: Floats, count: int, rng: np.random.Generator) -> Ints:
    """Each point's cluster. The points have length one, and are in random order."""
    some = points[:_CLUSTERED]
    steps = ever_fewer(some, min(count + surplus(count), len(some)), rng)
    centres = next(centres for _, centres in steps if len(centres) == count)
    return np.asarray((points @ centres.T).argmax(axis=1))

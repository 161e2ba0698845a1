"""Making one unit of several."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import entr

from newsloom.arrays import Floats, Ints, top_indices
from newsloom.models.helmholtz.wake_sleep import Networks

_TELLING_WORDS = 2000  # the commonest words are enough to tell which units are alike


def joined(networks: Networks, groups: Sequence[Sequence[int] | Ints], use: Floats) -> Networks:
    """A unit for each group: the mean of its units, weighted by their `use`."""
    shares = np.zeros((len(groups), len(use)), networks.odds.dtype)
    for row, group in zip(shares, groups, strict=True):
        row[group] = np.maximum(use[group], 1e-6)
    members = shares > 0
    shares /= shares.sum(axis=1, keepdims=True)
    return replace(
        networks,
        prior=1 - np.where(members, 1 - networks.prior, 1).prod(axis=1),
        odds=np.vstack([shares @ networks.odds[:-1], networks.odds[-1]]),
        weights=networks.weights @ shares.T,
        bias=np.where(members, networks.bias, -np.inf).max(axis=1),
    )


def without_a_twin(networks: Networks, use: Floats) -> Networks:
    """One unit fewer: the two are joined whose articles lose least by sharing their words."""
    words = networks.odds[:, top_indices(use @ networks.odds[:-1], _TELLING_WORDS)]
    words = words[:-1] + words[-1]
    expected = np.maximum(use, 1e-6)[:, None] * words / words.sum(axis=1, keepdims=True)

    def surprise(counts: Floats) -> Floats:
        return np.asarray(entr(counts).sum(axis=-1) - entr(counts.sum(axis=-1)))

    alone = surprise(expected)
    losses = np.full((len(use), len(use)), np.inf)
    for unit in range(len(use) - 1):
        later = slice(unit + 1, None)
        losses[unit, later] = (
            surprise(expected[unit] + expected[later]) - alone[unit] - alone[later]
        )
    kept, gone = map(int, np.unravel_index(losses.argmin(), losses.shape))
    groups = [[kept, gone] if unit == kept else [unit] for unit in range(len(use)) if unit != gone]
    return joined(networks, groups, use)

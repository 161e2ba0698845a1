"""Give the fine-tuned code back the detail of the articles' own words.

Fine-tuning sorts articles by subject, and for that it needs only a third of the code's axes. It
learns to pass over what tells sugar from coffee, which a long article says plainly. So the last
step sets the words beside the network's output, and keeps the main directions of both together,
as LSA does of the words alone.
"""

import numpy as np
from scipy import sparse

from newsloom.arrays import Floats, Sparse, unit_rows
from newsloom.models.compute.algebra import product
from newsloom.models.lsa import leading_axes
from newsloom.models.rbm.neighbourhoods import Neighbourhoods
from newsloom.models.rbm.network import Blend, StackedNetwork
from newsloom.models.weighting import tfidf, typical_length, word_weights

# How far neighbours' words overlap is their cosine, times a root of the articles' length, since
# short texts match by chance more easily. Below the first figure, the words only add noise to the
# network. Above it their weight rises, up to a limit. The network's weight is 1.
_LEAST_OVERLAP, _WEIGHT_AN_OVERLAP, _MOST_WEIGHT = 0.43, 14, 3
_LENGTH_POWER = 0.25
_CLOSEST = 1 / 3  # Closer neighbours are rewordings of one text, and say no more for the words.
# The words are there for the detail, so rare and repeated ones count more than in the network.
_FULL_IDF_LENGTH, _EMPHASIS = 35, 1.8
# The strongest directions get an axis each. This share of the axes carry a second, weaker one: an
# article is far out on few directions, so two seldom collide.
_SHARED_AXES = 0.6


def word_weight(counts: Sparse, near: Neighbourhoods) -> float:
    """How much the words count beside the network."""
    overlap = min(near.closeness, _CLOSEST) * typical_length(counts) ** _LENGTH_POWER
    return float(np.clip(_WEIGHT_AN_OVERLAP * (overlap - _LEAST_OVERLAP), 0, _MOST_WEIGHT))


def learn_blend(
    model: StackedNetwork, counts: Sparse, near: Neighbourhoods, rng: np.random.Generator
) -> Blend | None:
    """From the articles of a network with a centred output. None if the words would not help."""
    if not (weight := word_weight(counts, near)):
        return None
    outputs, idf = model.encode(counts), word_weights(counts, _FULL_IDF_LENGTH)
    words = tfidf(counts, idf, _EMPHASIS) * np.float32(weight)
    size = outputs.shape[1]
    both = sparse.hstack([sparse.csr_matrix(unit_rows(outputs)), words], format="csr")
    del words
    mean, by_column = np.asarray(both.mean(axis=0)).ravel(), both.T.tocsr()
    # Adding each article's neighbours to it favours the directions on which they agree.
    smoothing = near.means + sparse.identity(len(outputs), np.float32, "csr")
    backwards = smoothing.T.tocsr()

    def up(axes: Floats) -> Floats:
        return product(smoothing, product(both, axes) - mean @ axes)

    def down(places: Floats) -> Floats:
        places = product(backwards, places)
        return np.asarray(product(by_column, places) - np.outer(mean, places.sum(axis=0)))

    shared = int(_SHARED_AXES * size)
    found = leading_axes(up, down, len(outputs), size + shared, rng, rounds=1)
    found = np.pad(found, ((0, 0), (0, size + shared - found.shape[1])))
    axes = found[:, :size].copy()
    axes[:, size - shared :] += found[:, size:]
    return Blend(axes[:size], axes[size:] * np.float32(weight), mean @ axes, idf, _EMPHASIS)

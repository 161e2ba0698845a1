"""Give the fine-tuned code back the detail of the articles' own words.

Fine-tuning sorts articles by subject, and for that it needs only a third of the code's axes. It
learns to pass over what tells sugar from coffee, which a long article says plainly. So the last
step sets the words beside the network's output, and keeps the main directions of both together,
as LSA does of the words alone.
"""

import numpy as np
from scipy import sparse

from newsloom.arrays import Floats, Sparse, unit_rows
from newsloom.models.compute.algebra import product, transposed_product
from newsloom.models.lsa import leading_axes
from newsloom.models.rbm.neighbourhoods import Neighbourhoods
from newsloom.models.rbm.network import Blend
from newsloom.models.weighting import column_means, tfidf, typical_length, word_weights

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
    outputs: Floats, counts: Sparse, weight: float, near: Neighbourhoods, rng: np.random.Generator
) -> Blend:
    """From the network's centred `outputs` for these articles, and the words' `weight`."""
    outputs, idf = unit_rows(outputs), word_weights(counts, _FULL_IDF_LENGTH)
    words, size = tfidf(counts, idf, _EMPHASIS), outputs.shape[1]
    words.data *= weight
    mean = np.concatenate([column_means(outputs), column_means(words)])
    # Adding each article's neighbours to it favours the directions on which they agree.
    smoothing = near.means + sparse.identity(len(outputs), np.float32, "csr")
    backwards = smoothing.T.tocsr()

    def up(axes: Floats) -> Floats:
        places = product(words, axes[size:])
        places += product(outputs, axes[:size])
        places -= mean @ axes
        return product(smoothing, places)

    def down(places: Floats) -> Floats:
        places = product(backwards, places)
        axes = np.outer(mean, -places.sum(axis=0))
        axes[:size] += product(outputs.T, places)
        transposed_product(words, places, onto=axes[size:])
        return axes

    shared = int(_SHARED_AXES * size)
    found = leading_axes(up, down, len(outputs), size + shared, rng, rounds=1)
    found = np.pad(found, ((0, 0), (0, size + shared - found.shape[1])))
    axes = found[:, :size].copy()
    axes[:, size - shared :] += found[:, size:]
    return Blend(axes[:size], axes[size:] * np.float32(weight), mean @ axes, idf, _EMPHASIS)

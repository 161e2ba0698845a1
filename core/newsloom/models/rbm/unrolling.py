"""Turn the trained RBMs into one feed-forward network over the whole vocabulary."""

import numpy as np
from scipy.linalg import eigh

from newsloom.arrays import Floats, Sparse
from newsloom.models.blocks import row_blocks
from newsloom.models.compute.algebra import product, transposed_product
from newsloom.models.rbm.network import Layer, StackedNetwork
from newsloom.models.weighting import column_means, row_sums, typical_length

MEASURED_ARTICLES = 4096  # enough for a layer's means and main directions
_SPREAD_ARTICLES = 1024  # and for one spread over all of its units
_RARE_WORD_GAIN = 8  # At this, a folded-in word weighs about as much as one of a dense RBM's own.
_FULL_GAIN_LENGTH = 30  # different words: in a shorter text, one rare word would drown the others
# Sparse units are nearly all off, where a sigmoid passes on nothing and learns nothing. Scaled by
# these and moved to this mean drive, they work on its slope.
_FIRST_SCALE, _UPPER_SCALE, _MEAN_DRIVE = 0.25, 0.5, -1.0
# Sparse weights leave most words out, so every word is folded in too, adding this spread of drive.
_FOLDED_SPREAD = 0.8
_SHORTCUT_SIZE = 4  # times the top layer's output: the upper layers have lost much of the detail
_EVENING = 0.2  # 0 would leave the shortcut's axes their variances, and 0.5 make them all equal


def unroll(model: StackedNetwork, counts: Sparse) -> None:
    """Set `model.layers` from the RBMs' upward passes, and its shortcut if they are sparse.

    The network's output is centred on these articles.
    """
    centres = [rbm.visible_centre for rbm in model.rbms[1:]]
    centres.append(np.zeros_like(model.rbms[-1].hidden_bias))
    model.layers = [
        Layer(rbm.weights.copy(), rbm.hidden_bias.copy(), centre.copy(), rbm.linear)
        for rbm, centre in zip(model.rbms, centres, strict=True)
    ]
    first, rbm = model.layers[0], model.rbms[0]
    first.bias -= rbm.visible_centre @ rbm.weights
    measured = counts[:MEASURED_ARTICLES]
    inputs = model.inputs(measured)
    if rbm.sparse or len(model.rbm_words) < counts.shape[1]:
        first.weights = _first_weights(model, counts, inputs)
    if rbm.sparse:
        _loosen(model, inputs)
    else:
        model.layers[-1].centre += model.encode(measured).mean(axis=0)


def _first_weights(model: StackedNetwork, counts: Sparse, inputs: Sparse) -> Floats:
    """A row for every word. They are the model's largest array, so they are worked on in place."""
    rbm, (weights, usual) = model.rbms[0], _folded_in(model, counts)
    gain = _RARE_WORD_GAIN * min(typical_length(counts) / _FULL_GAIN_LENGTH, 1)
    own, scale = rbm.weights, gain / row_sums(inputs).mean()
    if rbm.sparse:
        added = _FOLDED_SPREAD / max(product(inputs[:_SPREAD_ARTICLES], weights).std(), 1e-6)
        # Centred, or a text of rare words alone would lack a drive that all the others have.
        own = _FIRST_SCALE * (own - usual / rbm.length) + added * weights[model.rbm_words]
        scale = _FIRST_SCALE * scale + added
    weights *= np.float32(scale)
    weights[model.rbm_words] = own
    return weights


def _folded_in(model: StackedNetwork, counts: Sparse) -> tuple[Floats, Floats]:
    """How much more than usual each word's articles drive the units, and the usual drive."""
    rbm = model.rbms[0]
    weights = np.zeros((counts.shape[1], len(rbm.hidden_bias)), np.float32)
    usual = np.zeros_like(rbm.hidden_bias)
    for _, block in row_blocks(counts):
        drive = product(model.rbm_inputs(block), rbm.weights)
        transposed_product(block, drive, onto=weights)
        usual += drive.sum(axis=0) / counts.shape[0]
    uses = column_means(counts) * counts.shape[0]
    weights /= np.where(uses, uses, 1)[:, None]
    weights -= usual
    weights[uses == 0] = 0
    return weights, usual


def _loosen(model: StackedNetwork, inputs: Sparse) -> None:
    signals: list[Sparse | Floats] = [inputs]
    for depth, layer in enumerate(model.layers):
        if depth:
            layer.weights *= _UPPER_SCALE
        mean_drive = column_means(signals[-1]) @ layer.weights
        layer.bias[:] = (0 if layer.linear else _MEAN_DRIVE) - mean_drive
        outputs = layer(signals[-1])
        mean = outputs.mean(axis=0)
        layer.centre += mean
        outputs -= mean
        signals.append(outputs)
    if model.layers[-1].linear:
        model.shortcut = _main_axes(signals[1], signals[-1])


def _main_axes(first: Floats, top: Floats) -> Floats:
    """Weights from the first layer straight to the code: its principal components."""
    units = first.shape[1]
    strongest = (max(units - top.shape[1], 0), units - 1)
    variances, axes = eigh((first.T @ first).astype(np.float64), subset_by_index=strongest)
    axes = axes * np.maximum(variances, 1e-4 * variances[-1] + 1e-12) ** -_EVENING
    weights = np.zeros((first.shape[1], top.shape[1]), np.float32)
    weights[:, : len(variances)] = axes[:, ::-1]
    weights *= _SHORTCUT_SIZE * top.std() / max((first @ weights).std(), 1e-12)
    return weights

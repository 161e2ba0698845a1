"""Turn the trained RBMs into one feed-forward network over the whole vocabulary."""

import numpy as np

from newsloom.arrays import Floats, Sparse
from newsloom.models.compute.algebra import product
from newsloom.models.rbm.network import Layer, StackedNetwork
from newsloom.models.weighting import row_sums, to_length, typical_length

MEASURED_ARTICLES = 4096  # enough for a layer's means and main directions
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
    """Set `model.layers` from the RBMs' upward passes, and its shortcut if they are sparse."""
    centres = [rbm.visible_centre for rbm in model.rbms[1:]]
    centres.append(np.zeros_like(model.rbms[-1].hidden_bias))
    model.layers = [
        Layer(rbm.weights.copy(), rbm.hidden_bias.copy(), centre.copy(), rbm.linear)
        for rbm, centre in zip(model.rbms, centres, strict=True)
    ]
    first, rbm = model.layers[0], model.rbms[0]
    first.bias -= rbm.visible_centre @ rbm.weights
    if not rbm.sparse and len(model.rbm_words) == counts.shape[1]:
        return
    measured = counts[:MEASURED_ARTICLES]
    folded, inputs = _folded_in(model, counts), model.inputs(measured)
    gain = _RARE_WORD_GAIN * min(typical_length(counts) / _FULL_GAIN_LENGTH, 1)
    first.weights = folded * np.float32(gain / row_sums(inputs).mean())
    first.weights[model.rbm_words] = rbm.weights
    if rbm.sparse:
        # Centred, or a text of rare words alone would lack a drive that all the others have.
        usual = product(model.rbm_inputs(measured), rbm.weights).mean(axis=0)
        first.weights[model.rbm_words] -= usual / rbm.length
        first.weights *= _FIRST_SCALE
        first.weights += folded * (_FOLDED_SPREAD / max(product(inputs, folded).std(), 1e-6))
        _loosen(model, inputs)


def _folded_in(model: StackedNetwork, counts: Sparse) -> Floats:
    """Weights by which a word pushes the units as its articles' other words do."""
    drive = product(model.rbm_inputs(counts), model.rbms[0].weights)
    drive -= drive.mean(axis=0)
    return product(to_length(counts.T.tocsr(), 1), drive)


def _loosen(model: StackedNetwork, inputs: Sparse) -> None:
    signals: list[Sparse | Floats] = [inputs]
    for depth, layer in enumerate(model.layers):
        layer.weights *= _UPPER_SCALE if depth else 1
        mean_drive = product(signals[-1], layer.weights).mean(axis=0)
        layer.bias[:] = (0 if layer.linear else _MEAN_DRIVE) - mean_drive
        layer.centre += layer(signals[-1]).mean(axis=0)
        signals.append(layer(signals[-1]))
    if model.layers[-1].linear:
        model.shortcut = _main_axes(signals[1], signals[-1])


def _main_axes(first: Floats, top: Floats) -> Floats:
    """Weights from the first layer straight to the code: its principal components."""
    variances, axes = np.linalg.eigh((first.T @ first).astype(np.float64))
    axes = axes * np.maximum(variances, 1e-4 * variances[-1] + 1e-12) ** -_EVENING
    weights = np.zeros((first.shape[1], top.shape[1]), np.float32)
    weights[:, : len(axes)] = axes[:, ::-1][:, : top.shape[1]]
    weights *= _SHORTCUT_SIZE * top.std() / max((first @ weights).std(), 1e-12)
    return weights

"""The stack of RBMs as a scikit-learn estimator: CD-1 a layer at a time, then fine-tuning."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from newsloom.arrays import Floats, Ints, Sparse, top_indices, unit_rows
from newsloom.errors import NewsloomError, check_choice
from newsloom.models import training
from newsloom.models.compute.threads import own_threads
from newsloom.models.progress import Callback, Monitor
from newsloom.models.rbm.blending import learn_blend, word_weight
from newsloom.models.rbm.fine_tuning import FineTuner, varimax
from newsloom.models.rbm.neighbourhoods import Neighbourhoods
from newsloom.models.rbm.network import LENGTH, StackedNetwork
from newsloom.models.rbm.rbm import RBM, RBMTrainer
from newsloom.models.rbm.sparsity import WIDEST_SHARE, SparseTrainer, group_size, seed, share_of
from newsloom.models.rbm.unrolling import MEASURED_ARTICLES, unroll
from newsloom.models.weighting import has_words, word_weights
from newsloom.text.vocabulary import word_information

# A reconstruction scores every word, so the first RBM sees only this many.
RBM_WORDS = 4000
_RBM_STEPS = 150
_FINE_TUNING_STEPS = 400
_PROBE = 128
_SNAPSHOT_ARTICLES = 600
# A long article is about the words that it repeats, and a plain logarithm flattens them too far.
_EMPHASIS = 1.4
_UPPER_RATE = 1.7  # times the first RBM's: their inputs are smaller
_SPARSE_RATE = 0.5  # A sparse RBM's steps fall on the few units that are on.


class RBMEncoder(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Turn word counts into short codes, which are compared by cosine.

    Parameters
    ----------
    layer_sizes : the hidden units of each RBM; the last is the code's length
    epochs : full passes for each RBM. By default each gets a budget of updates instead, and a
        large corpus is sampled
    batch_size : articles in an update
    fine_tune : whether to go on to train the stack as one network, without labels
    units : "softmax" (weighted counts below, a linear code on top) or the paper's "binary"
    sparsity : the share of articles for which a unit of the first RBM is on. It is more in higher
        and in narrow layers. 0 gives dense units from random weights, as "binary" units always are
    learning_rate : CD-1's step size
    random_state : the seed, or a NumPy `RandomState` or `Generator`

    Attributes
    ----------
    model_ : the trained `StackedNetwork`
    history_ : the `Progress` reports that hold measures
    rows_ : the rows that it learned from
    snapshots_ : the codes of `snapshot_rows_` at each stage
    """

    def __init__(
        self,
        layer_sizes: Sequence[int] = (500, 250, 100),
        *,
        epochs: int | None = None,
        batch_size: int = 128,
        fine_tune: bool = True,
        units: str = "softmax",
        sparsity: float = 0.04,
        learning_rate: float = 0.006,
        random_state: training.Seed = 0,
    ) -> None:
        self.layer_sizes = layer_sizes
        self.epochs = epochs
        self.batch_size = batch_size
        self.fine_tune = fine_tune
        self.units = units
        self.sparsity = sparsity
        self.learning_rate = learning_rate
        self.random_state = random_state

    def start(self, X: Any) -> RBMTrainer:
        """Prepare to fit, and return the first RBM's trainer before its first update."""
        learned, near, rng = self._start(training.checked_counts(X))
        return self._first_trainer(learned, near, rng)[0]

    def _start(self, counts: Sparse) -> tuple[Sparse, Neighbourhoods, np.random.Generator]:
        """Make an empty model, and return the articles to learn from and their neighbourhoods."""
        self.check_parameters()
        rng = np.random.default_rng(self.random_state)
        most = training.MOST_ARTICLES if self.epochs is None else None
        self.rows_ = training.learning_rows(counts, rng, least=2, most=most)
        self.n_features_in_, self._n_features_out = counts.shape[1], self.layer_sizes[-1]
        learned = counts[self.rows_]
        words = np.sort(top_indices(word_information(learned), RBM_WORDS))
        weights = word_weights(learned)
        self.model_ = StackedNetwork(weights, self.units == "binary", words, [], [], _EMPHASIS)
        return learned, Neighbourhoods(learned, weights, rng), rng

    def _first_trainer(
        self, learned: Sparse, near: Neighbourhoods, rng: np.random.Generator
    ) -> tuple[RBMTrainer, Ints, Sparse]:
        """Also which of the articles the RBMs are taught, and the inputs that are held out."""
        inputs = self.model_.rbm_inputs(learned)
        seen = np.flatnonzero(has_words(inputs))
        held, taught = np.split(seen, [min(_PROBE, len(seen) // 20)])
        self.held_out_rows_ = self.rows_[held]
        held_out, inputs = inputs[held], inputs[taught]
        return self._next_trainer(inputs, near, taught, rng), taught, held_out

    def fit(self, X: Any, y: object = None, callback: Callback | None = None) -> Self:
        """Train on (articles, words) counts. `y` is ignored."""
        monitor = Monitor(callback)
        with own_threads():
            learned, near, rng = self._start(training.checked_counts(X))
            self.snapshot_rows_ = self.rows_[:_SNAPSHOT_ARTICLES]
            self.snapshots_: dict[str, Floats] = {}
            shown = learned[:_SNAPSHOT_ARTICLES]
            self._pretrain(learned, shown, near, rng, monitor)
            unroll(self.model_, learned)
            if self.fine_tune and not monitor.stopped:
                self._fine_tune(learned, shown, near, rng, monitor)
                self._finish(learned, near, rng)
            self.snapshots_["code"] = self.model_.encode(shown)
        self.history_ = monitor.history
        return self

    def transform(self, X: Any) -> Floats:
        """(articles, code length) float32. An article with no known words gets zeros."""
        check_is_fitted(self, "history_")
        return self.model_.encode(training.checked_counts(X, fitted=self))

    def check_parameters(self) -> None:
        if not len(self.layer_sizes):
            raise NewsloomError("layer_sizes is empty. Give each RBM's number of hidden units.")
        for size in self.layer_sizes:
            training.check_whole("A layer's size", size, 1)
        training.check_whole("batch_size", self.batch_size, 1)
        training.check_whole("epochs", 0 if self.epochs is None else self.epochs, 0)
        check_choice("units", self.units, "softmax", "binary")
        training.check_seed(self.random_state)
        if not 0 <= self.sparsity <= WIDEST_SHARE:
            raise NewsloomError(
                f"sparsity is {self.sparsity!r}. Give a share of the articles up to "
                f"{WIDEST_SHARE}, such as 0.04, or 0 for dense units."
            )
        training.check_rate(self.learning_rate)

    def _budget(self, steps: int) -> int:
        return int(steps * training.budget(len(self.rows_)))

    def _next_trainer(
        self, data: Sparse | Floats, near: Neighbourhoods, rows: Ints, rng: np.random.Generator
    ) -> RBMTrainer:
        """`data` is for these `rows` of the neighbourhoods' articles."""
        depth, modern = len(self.model_.rbms), not self.model_.binary
        units = self.layer_sizes[depth]
        rbm = RBM.untrained(
            data,
            units,
            rng,
            length=LENGTH if modern and depth == 0 else 0,
            linear=modern and depth == len(self.layer_sizes) - 1 and depth > 0,
            mean_field=modern and depth > 0,
        )
        self.model_.rbms.append(rbm)
        per_epoch = -(-data.shape[0] // self.batch_size)
        steps = self._budget(_RBM_STEPS) if self.epochs is None else self.epochs * per_epoch
        rate = self.learning_rate * (_UPPER_RATE if depth else 1)
        if not (modern and self.sparsity):
            return RBMTrainer(rbm, data, self.batch_size, rate, steps, rng)
        rbm.share = share_of(self.sparsity, depth, units)
        seed(rbm, data, near.groups(rows, units, group_size(rbm.share, len(rows))))
        return SparseTrainer(rbm, data, self.batch_size, rate * _SPARSE_RATE, steps, rng)

    def _pretrain(
        self,
        learned: Sparse,
        shown: Sparse,
        near: Neighbourhoods,
        rng: np.random.Generator,
        monitor: Monitor,
    ) -> None:
        trainer, rows, held_out = self._first_trainer(learned, near, rng)
        shown = self.model_.rbm_inputs(shown)
        for depth in range(len(self.layer_sizes)):
            if depth:
                data = _passed_up(trainer.rbm, trainer.data)
                del trainer  # and its data with it
                trainer = self._next_trainer(data, near, rows, rng)
            _train_rbm(f"rbm-{depth + 1}", trainer, held_out, monitor)
            held_out, shown = trainer.rbm.hidden_means(held_out), trainer.rbm.hidden_means(shown)
            self.snapshots_[f"rbm-{depth + 1}"] = shown - shown.mean(axis=0)

    def _fine_tune(
        self,
        counts: Sparse,
        shown: Sparse,
        near: Neighbourhoods,
        rng: np.random.Generator,
        monitor: Monitor,
    ) -> None:
        model, steps = self.model_, self._budget(_FINE_TUNING_STEPS)
        tuner = FineTuner(model, counts, near.partners(), steps, rng)

        def update() -> None:
            tuner.step()
            if tuner.done in (steps // 16, steps // 4):
                self.snapshots_[f"fine-tune-{tuner.done}"] = model.encode(shown)

        monitor.run("fine-tune", steps, update, lambda: {"loss": tuner.loss()})

    def _finish(self, counts: Sparse, near: Neighbourhoods, rng: np.random.Generator) -> None:
        """Centre the code. If it is linear, blend the words in and turn its axes to be readable."""
        model = self.model_
        top, measured = model.layers[-1], counts[:MEASURED_ARTICLES]
        weight = word_weight(counts, near) if top.linear else 0
        outputs = model.encode(counts if weight else measured)
        mean = outputs.mean(axis=0)
        top.centre += mean
        outputs -= mean
        if weight:
            model.blend = learn_blend(outputs, counts, weight, near, rng)
            outputs = model.blend(outputs[:MEASURED_ARTICLES], measured)
        if top.linear:
            model.turn(varimax(unit_rows(outputs)))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags


def _train_rbm(
    stage: str, trainer: RBMTrainer, held_out: Sparse | Floats, monitor: Monitor
) -> None:
    probes = {"training": trainer.data[:_PROBE], "held out": held_out}

    def measure() -> dict[str, float]:
        error = trainer.rbm.reconstruction_error
        return {name: error(rows) for name, rows in probes.items() if rows.shape[0]}

    monitor.run(stage, trainer.steps or 0, trainer.step, measure)


def _passed_up(rbm: RBM, data: Sparse | Floats) -> Floats:
    means = np.empty((data.shape[0], len(rbm.hidden_bias)), np.float32)
    for start in range(0, len(means), 1024):
        means[start : start + 1024] = rbm.hidden_means(data[start : start + 1024])
    return means

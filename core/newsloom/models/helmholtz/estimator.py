"""The Helmholtz machine as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from newsloom.arrays import Floats, Ints, Sparse
from newsloom.errors import check_choice
from newsloom.models import training
from newsloom.models.compute.threads import own_threads
from newsloom.models.helmholtz.start import informed_start, lsa_clusters, mean_counts, random_start
from newsloom.models.helmholtz.topic_model import TopicInputs, TopicModel, WakeSleepTrainer
from newsloom.models.neighbours import or_self, sparse_neighbours
from newsloom.models.progress import Callback, Monitor
from newsloom.models.weighting import inverse_frequencies, presence, row_sums, tfidf

_REPLICAS = 8
# A good start needs few, small steps.
_STEPS = {"lsa": 80, "random": 400}
_RATES = {"lsa": 0.1, "random": 0.2}
_PROBE = 128


class HelmholtzMachine(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Find topics in word counts by wake-sleep.

    Parameters
    ----------
    n_topics : the number of topics, numbered from the largest
    inputs : "counts", or "binary" to see only whether a word is there
    init : "lsa" starts from clusters of the articles, and "random" as the paper does
    steps : wake-sleep updates; 0 leaves the start as it is. Default: 80, or 400 from random
    weighting : "tfidf" weights words and evens out the articles' lengths; "none" is the paper's
    background : whether an always-on unit takes the words that all topics share
    spare_units : units trained beyond `n_topics`. Those that articles would miss least go unused
    learning_rate : the share of the way that a wake phase moves the odds. Default: 0.1, or 0.2
    random_state : the seed, or a NumPy `RandomState` or `Generator`

    Attributes
    ----------
    components_ : P(w|z), (topics, words)
    labels_ : the topic of each row that was fitted
    model_ : the trained `TopicModel`
    history_ : the `Progress` reports that hold measures
    rows_ : the rows that it learned from
    """

    def __init__(
        self,
        n_topics: int = 10,
        *,
        inputs: str = "counts",
        init: str = "lsa",
        steps: int | None = None,
        weighting: str = "tfidf",
        background: bool = True,
        spare_units: int = 0,
        learning_rate: float | None = None,
        random_state: training.Seed = 0,
    ) -> None:
        self.n_topics = n_topics
        self.inputs = inputs
        self.init = init
        self.steps = steps
        self.weighting = weighting
        self.background = background
        self.spare_units = spare_units
        self.learning_rate = learning_rate
        self.random_state = random_state

    def start(self, X: Any) -> WakeSleepTrainer:
        """Prepare to fit, and return the trainer before its first update."""
        self.check_parameters()
        counts = training.checked_counts(X)
        rng = np.random.default_rng(self.random_state)
        units = self.n_topics + self.spare_units
        self.rows_ = training.learning_rows(counts, rng, max(units, 2), training.MOST_ARTICLES)
        self.n_features_in_, self._n_features_out = counts.shape[1], self.n_topics
        binary, weighted = self.inputs == "binary", self.weighting == "tfidf"
        counts = presence(counts[self.rows_]) if binary else counts[self.rows_]
        idf = inverse_frequencies(counts)
        view = TopicInputs(1 if binary else _REPLICAS, idf if weighted else idf[:0])
        inputs, blended = view(counts), None
        if self.init == "random":
            networks = random_start(inputs, units, view.replicas, self.background, rng)
        else:
            vectors = tfidf(counts, idf)
            near = int(np.clip(len(self.rows_) // (3 * units), 1, 10))
            ids, cosines = sparse_neighbours(vectors, near)
            ids = or_self(ids)
            clusters = lsa_clusters(vectors, (ids, cosines), units, rng)
            networks = informed_start(inputs, clusters, units, view.replicas, self.background)
            blended = ids[:, :5] if weighted else None
        self.model_ = TopicModel(view, networks, mean_counts(inputs), np.arange(units))
        steps = _STEPS[self.init] if self.steps is None else self.steps
        rate = _RATES[self.init] if self.learning_rate is None else self.learning_rate
        return WakeSleepTrainer(networks, inputs, blended, rate, steps, rng)

    def fit(self, X: Any, y: object = None, callback: Callback | None = None) -> Self:
        """Train on (articles, words) counts. `y` is ignored."""
        monitor = Monitor(callback)
        with own_threads():
            counts = training.checked_counts(X)
            trainer = self.start(counts)
            networks, probe = trainer.networks, trainer.inputs[:_PROBE]

            def measure() -> dict[str, float]:
                energy = networks.free_energy(probe, np.random.default_rng(0))
                return {
                    "reconstruction": networks.reconstruction_error(probe),
                    "free energy": float(energy.sum() / row_sums(probe).sum()),
                }

            monitor.run("topics", trainer.steps or 0, trainer.step, measure, self.model_.top_words)
            self._choose_topics(counts)
        self.history_ = monitor.history
        return self

    def _choose_topics(self, counts: Sparse) -> None:
        """Set the spare units aside, and number the rest by size."""
        model = self.model_
        while len(model.units) > self.n_topics:
            evidence = model.evidence(counts[self.rows_])
            second, best = np.sort(evidence, axis=1)[:, -2:].T
            missed = np.bincount(evidence.argmax(axis=1), best - second, len(model.units))
            model.units = np.delete(model.units, missed.argmin())
        topics = model.assign(counts)
        sizes = np.bincount(topics[topics >= 0], minlength=self.n_topics)
        order = np.argsort(-sizes, kind="stable")
        model.units = model.units[order]
        self.labels_ = np.where(topics >= 0, np.argsort(order)[topics], -1)
        self.components_ = model.word_probabilities

    def fit_predict(self, X: Any, y: object = None, callback: Callback | None = None) -> Ints:
        return self.fit(X, callback=callback).labels_

    def predict(self, X: Any) -> Ints:
        """The topic whose words explain each article best, or -1 where no word is known."""
        counts = self._checked(X)
        return self.model_.assign(counts)

    def transform(self, X: Any) -> Floats:
        """The recognition network's probability that each topic is on: (articles, topics)."""
        counts = self._checked(X)
        return self.model_.recognise(counts)

    def _checked(self, X: Any) -> Sparse:
        check_is_fitted(self, "history_")
        return training.checked_counts(X, fitted=self)

    def check_parameters(self) -> None:
        training.check_whole("n_topics", self.n_topics, 1)
        training.check_whole("spare_units", self.spare_units, 0)
        training.check_whole("steps", 0 if self.steps is None else self.steps, 0)
        check_choice("inputs", self.inputs, "counts", "binary")
        check_choice("init", self.init, *_STEPS)
        check_choice("weighting", self.weighting, "tfidf", "none")
        training.check_seed(self.random_state)
        if self.learning_rate is not None:
            training.check_rate(self.learning_rate, most=1)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

"""The Helmholtz machine as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from newsloom.arrays import Floats, Ints, Sparse
from newsloom.errors import NewsloomError, check_choice
from newsloom.models import training
from newsloom.models.compute.threads import own_threads
from newsloom.models.helmholtz.plan import Plan
from newsloom.models.helmholtz.trainer import WakeSleepTrainer
from newsloom.models.progress import Callback, Monitor, Progress

_PROBE = 512  # articles on which the curves are measured
_HELD_OUT_SHARE = 0.1
_FEWEST_HELD_OUT = 10


class HelmholtzMachine(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Find topics in word counts by wake-sleep.

    Parameters
    ----------
    n_topics : the number of topics, numbered from the largest. None chooses it from the corpus
    inputs : "counts", or "binary" to see only whether a word is there
    init : "lsa" starts from clusters of the articles, "codes" from clusters of the `codes` given
        to `fit`, and "random" as the paper does
    rule : "reweighted" wake-sleep, or the paper's "plain" rule
    n_starts : the starts to try; the one with the lowest bound is kept. Default: 3, but 1
        by the plain rule, and for an informed start of more than ten units
    steps : wake-sleep updates; 0 leaves the start as it is. Default: 80, or 300 from random
        (400 by the plain rule)
    weighting : "tfidf" weights words and evens out the articles' lengths; "none" is the paper's
    background : whether an always-on unit takes the words that all topics share
    spare_units : units trained beyond `n_topics`. Those that articles would miss least go unused
    learning_rate : the share of the way that a wake phase moves the odds. Default: 0.035, or 0.3
        from random; for the plain rule 0.1, or 0.2
    random_state : the seed, or a NumPy `RandomState` or `Generator`

    Attributes
    ----------
    components_ : P(w|z), (topics, words)
    n_topics_ : the number of topics, given or chosen
    labels_ : the topic of each row that was fitted
    model_ : the trained `TopicModel`
    history_ : the `Progress` reports that hold measures
    rows_ : the rows that it learned from
    held_out_rows_ : the rows that `history_` is measured on. The plain rule, or a corpus of under
        100 articles, holds none out, and is measured on some of `rows_`
    """

    def __init__(
        self,
        n_topics: int | None = 10,
        *,
        inputs: str = "counts",
        init: str = "lsa",
        rule: str = "reweighted",
        n_starts: int | None = None,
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
        self.rule = rule
        self.n_starts = n_starts
        self.steps = steps
        self.weighting = weighting
        self.background = background
        self.spare_units = spare_units
        self.learning_rate = learning_rate
        self.random_state = random_state

    def start(self, X: Any, codes: Any = None) -> WakeSleepTrainer:
        """Prepare to fit from one start, and return the trainer before its first update."""
        rng = np.random.default_rng(self.random_state)
        plan = self._plan(training.checked_counts(X), codes, rng, hold_out=False)
        trainer = plan.trainer(rng)
        self.model_ = plan.model(trainer.networks)
        return trainer

    def fit(
        self, X: Any, y: object = None, callback: Callback | None = None, codes: Any = None
    ) -> Self:
        """Train on (articles, words) counts. `y` is ignored. `codes` has a row for each article."""
        monitor = Monitor(callback)
        with own_threads():
            counts = training.checked_counts(X)
            rng = np.random.default_rng(self.random_state)
            plan = self._plan(counts, codes, rng, hold_out=self.rule != "plain")
            trainer = plan.best_trainer(lambda: monitor.report(Progress("topics", 0, plan.steps)))
            self.model_ = model = plan.model(trainer.networks)
            shown = self.held_out_rows_ if len(self.held_out_rows_) else self.rows_[:_PROBE]
            probe = model.inputs(counts[shown])

            def measure() -> dict[str, float]:
                return {
                    "reconstruction": model.networks.reconstruction_error(probe),
                    "free energy": model.networks.bound(probe),
                }

            monitor.run("topics", plan.steps, trainer.step, measure, model.top_words)
            trainer.join_down_to(plan.units)  # if it was stopped early
            self._choose_topics(counts)
        self.history_ = monitor.history
        return self

    def _plan(self, counts: Sparse, codes: Any, rng: np.random.Generator, hold_out: bool) -> Plan:
        self.check_parameters()
        least = max((self.n_topics or 2) + self.spare_units, 2)
        rows = training.learning_rows(counts, rng, least, training.MOST_ARTICLES)
        held = min(int(_HELD_OUT_SHARE * len(rows)), _PROBE, len(rows) - least)
        held *= hold_out and held >= _FEWEST_HELD_OUT
        self.held_out_rows_, self.rows_ = rows[:held], rows[held:]
        codes = _checked_codes(codes, counts.shape[0])[self.rows_] if self.init == "codes" else None
        plan = Plan(self, counts[self.rows_], codes, rng)
        self.n_features_in_ = counts.shape[1]
        self.n_topics_ = self._n_features_out = plan.topics
        return plan

    def _choose_topics(self, counts: Sparse) -> None:
        """Set the spare units aside, and number the rest by size."""
        model = self.model_
        while len(model.units) > self.n_topics_:
            evidence = model.evidence(counts[self.rows_])
            second, best = np.sort(evidence, axis=1)[:, -2:].T
            missed = np.bincount(evidence.argmax(axis=1), best - second, len(model.units))
            model.units = np.delete(model.units, missed.argmin())
        topics = model.assign(counts)
        sizes = np.bincount(topics[topics >= 0], minlength=self.n_topics_)
        order = np.argsort(-sizes, kind="stable")
        model.units = model.units[order]
        self.labels_ = np.where(topics >= 0, np.argsort(order)[topics], -1)
        self.components_ = model.word_probabilities

    def fit_predict(
        self, X: Any, y: object = None, callback: Callback | None = None, codes: Any = None
    ) -> Ints:
        return self.fit(X, callback=callback, codes=codes).labels_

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
        training.check_whole("n_topics", 1 if self.n_topics is None else self.n_topics, 1)
        training.check_whole("n_starts", 1 if self.n_starts is None else self.n_starts, 1)
        training.check_whole("spare_units", self.spare_units, 0)
        training.check_whole("steps", 0 if self.steps is None else self.steps, 0)
        check_choice("inputs", self.inputs, "counts", "binary")
        check_choice("init", self.init, "lsa", "codes", "random")
        check_choice("rule", self.rule, "reweighted", "plain")
        check_choice("weighting", self.weighting, "tfidf", "none")
        training.check_seed(self.random_state)
        if self.learning_rate is not None:
            training.check_rate(self.learning_rate, most=1)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags


def _checked_codes(given: Any, articles: int) -> Floats:
    try:
        codes = np.asarray(given, np.float32)
    except (TypeError, ValueError):
        codes = np.empty(0, np.float32)
    if codes.ndim != 2 or len(codes) != articles or not np.isfinite(codes).all():
        raise NewsloomError(
            f'init="codes" needs a row of finite numbers for each of the {articles:,} articles. '
            'Pass fit(counts, codes=encoder.transform(counts)), or choose init="lsa".'
        )
    return codes

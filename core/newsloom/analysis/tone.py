"""From the word lists' verdicts to a tone: the corpus extends the lists, and labels correct them.

Polarities are numbered as `POLARITIES` lists them: positive, negative, neutral.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse
from scipy.special import log_softmax, softmax

from newsloom.analysis.guessing import Features, LinearModel, dot_products
from newsloom.arrays import Bools, Floats, Ints, Sparse
from newsloom.models.compute.threads import own_threads
from newsloom.models.weighting import inverse_frequencies, tfidf

# These were chosen on one half of each benchmark corpus. Nearby values do about as well.
_WORD_PENALTY, _CODE_PENALTY, _RIDGE_STEPS = 2.0, 8.0, 25
_SCALE, _GAIN = 0.6, 2.5
# An article is guessed neutral while its lean is within this of zero. The log odds of positive
# and of negative change by `_SHARPNESS` for each unit of lean.
NEUTRAL_BAND = 0.17
_SHARPNESS = 6.0
# A label puts its article's tone in this range, by polarity.
_LABELLED_TONES = np.array([(0.5, 1), (-1, -0.5), (-0.2, 0.2)])

# The correction's penalty is the first of these, plus the second over the number of labels. So a
# handful barely move the start.
_PENALTY, _EARLY_PENALTY = 1.5, 150
_MOST_COLUMNS = 200_000  # words and pairs that are fitted as they are
_JITTER = 1e-3  # keeps the dot products of equal or empty articles positive definite
# Labels may soften the start down to this share of its log odds, against a pull back towards 1.
_LEAST_TRUST, _PULL = 0.1, 2.0
# The start is dropped where its correlation with the labels is surely below this.
_LEAST_CORRELATION = 0.3
# Then, as in a language with no lists, there is nothing to stay close to.
_PENALTY_WITHOUT_LISTS = 1 / 3
# The scale of the word pairs among the features, where the words and the code have 1.
_PAIRS = 1.5
# Each class counts as having this many more labels, so that one rare label cannot outweigh all.
_SPARE_LABELS = 3


@dataclass(frozen=True)
class Extension:
    """Self-training: two ridge regressions learn from the lists' own verdicts on the corpus.

    One learns each verdict from the words, so that a word on no list takes on the tone of the
    articles that hold it. The other learns its size from the code, so that a faint word counts for
    more in a kind of article that is usually good or bad news, and for less in routine notices.
    """

    idf: Floats
    word_weights: Floats
    code_weights: Floats

    @classmethod
    def learn(
        cls, counts: Sparse, unit_codes: Floats, verdicts: Floats, words: Sequence[str]
    ) -> "Extension":
        """Of the `words`, those with a capital learn nothing: a name is not good or bad news."""
        idf = inverse_frequencies(counts) ** 0.5 * np.array([own == own.lower() for own in words])
        return cls(
            idf,
            _ridge(tfidf(counts, idf), verdicts, _WORD_PENALTY),
            _ridge(unit_codes, abs(verdicts), _CODE_PENALTY),
        )

    def word_shares(self, counts: Sparse) -> Sparse:
        """(articles, words): what each word adds to the lists' verdict on each article."""
        shares = tfidf(counts, self.idf)
        shares.data *= self.word_weights[shares.indices]
        return shares

    def leans(self, counts: Sparse, unit_codes: Floats, verdicts: Floats) -> Floats:
        """How far each article leans to good news or bad, with no label used: about -1 to 1."""
        extended = verdicts + tfidf(counts, self.idf) @ self.word_weights
        return np.asarray(_SCALE * extended * np.exp(_GAIN * unit_codes @ self.code_weights))


def _ridge(features: Floats | Sparse, targets: Floats, penalty: float) -> Floats:
    """The weights that predict how far each target lies from their mean."""
    from scipy.sparse.linalg import lsqr

    if not targets.any():
        return np.zeros(features.shape[1], np.float32)
    found = lsqr(features, targets - targets.mean(), penalty**0.5, iter_lim=_RIDGE_STEPS)[0]
    return np.asarray(found, np.float32)


# (2, polarities): the log odds that the lean and a constant give with no labels.
_START = _SHARPNESS * np.array([[1, -1, 0], [-NEUTRAL_BAND, -NEUTRAL_BAND, 0]], np.float32)


def _lean_features(leans: Floats) -> Floats:
    return np.column_stack([leans, np.ones_like(leans)])


def unaided(leans: Floats, classes: int = 3) -> Floats:
    """(articles, classes): the polarities' probabilities with no labels. 2 leaves out neutral."""
    return np.asarray(softmax(_lean_features(leans) @ _START[:, :classes], axis=1))


def tones(probabilities: Floats, labels: Ints | None = None) -> Floats:
    """Positive's share less negative's. A label, where not -1, overrules it.

    The shares are of the probabilities' square roots, or all clear news would tie at 1 or -1.
    """
    roots = np.sqrt(probabilities)
    values = (roots[:, 0] - roots[:, 1]) / roots.sum(axis=1)
    if labels is not None:
        own = labels >= 0
        values[own] = np.clip(values[own], *_LABELLED_TONES[labels[own]].T)
    return np.asarray(values)


@dataclass(frozen=True)
class ToneFeatures:
    """What labels correct the lean by. IDF is softened, because tone lies in common words."""

    word_weights: Floats
    pair_weights: Floats

    @classmethod
    def of(cls, counts: Sparse, pairs: Sparse) -> "ToneFeatures":
        return cls(inverse_frequencies(counts) ** 0.25, inverse_frequencies(pairs) ** 0.5)

    def words(self, unit_codes: Floats, counts: Sparse, pairs: Sparse) -> Features:
        phrases = tfidf(pairs, self.pair_weights)
        phrases.data *= _PAIRS
        return [unit_codes, tfidf(counts, self.word_weights), phrases]

    @staticmethod
    def with_leans(words: Features, leans: Floats) -> Features:
        return [_lean_features(leans), *words]


class Correction:
    """Class-balanced logistic regression that starts from `unaided`, and is penalised for leaving.

    `features` are those of the labelled articles, from `ToneFeatures.with_leans`.
    """

    def __init__(self, features: Features, labels: Ints, classes: int) -> None:
        self._leans, *words = features
        joined = sparse.hstack([sparse.csr_matrix(block) for block in words], format="csr")
        self._used = np.flatnonzero(np.bincount(joined.indices))
        self._words, self._to_words = _fewer_columns(joined[:, self._used])
        self._labels, self._classes = labels, classes
        self._ends = np.cumsum([block.shape[1] for block in words])

    def fit(self, chosen: Bools) -> LinearModel:
        from scipy.optimize import minimize

        words, labels, classes = self._words[chosen], self._labels[chosen], self._classes
        importance = 1 / (np.bincount(labels) + _SPARE_LABELS)[labels, None]
        importance = (importance / importance.mean()).astype(np.float32)
        truth = np.eye(classes, dtype=np.float32)[labels]
        start = self._leans[chosen] @ _START[:, :classes]
        trust, penalty = 0.0, _PENALTY_WITHOUT_LISTS
        if _lists_serve(self._leans[chosen, 0], labels):
            # Noisy labels soften the start. The correction must then shrink with it, or the
            # noise that it picks up would come to outweigh the lists.
            trust = _trust(start, importance * truth)
            penalty = (_PENALTY + _EARLY_PENALTY / len(labels)) / trust**2
        start *= trust

        def loss(flat: Floats) -> tuple[float, Floats]:
            logs = log_softmax(start + words @ flat.reshape(-1, classes).astype("f"), axis=1)
            slope = words.T @ (importance * (np.exp(logs) - truth))
            misfit = -(importance * truth * logs).sum(dtype=float)
            return misfit + penalty / 2 * flat @ flat, slope.ravel() + penalty * flat

        options = {"maxiter": 40, "ftol": 1e-4, "maxcor": 5}
        with own_threads():  # The solver's products are too small to share.
            zeros = np.zeros(words.shape[1] * classes)
            best = minimize(loss, zeros, jac=True, method="L-BFGS-B", options=options).x
        weights = np.zeros((self._ends[-1], classes), np.float32)
        weights[self._used] = self._to_words(best.reshape(-1, classes).astype("f"))
        return LinearModel([trust * _START[:, :classes], *np.split(weights, self._ends[:-1])])


def _fewer_columns(words: Sparse) -> tuple[Floats | Sparse, Callable[[Floats], Floats]]:
    """Rows with the same dot products, and what turns their weights into those of the words.

    The best weights are a mix of the articles, so long articles need only one column each.
    """
    if words.shape[1] <= _MOST_COLUMNS:
        return words, lambda weights: weights
    products = dot_products([words]) + _JITTER * np.eye(words.shape[0])
    factor = linalg.cholesky(products, lower=True, overwrite_a=True).astype(np.float32)
    return factor, lambda weights: words.T @ linalg.solve_triangular(factor, weights, "T", True)


def _trust(start: Floats, truth: Floats) -> float:
    """The factor on the start's log odds, at most 1, that fits the weighted labels best."""
    from scipy.optimize import minimize_scalar

    def loss(trust: float) -> float:
        return float(_PULL * (1 - trust) ** 2 - (truth * log_softmax(trust * start, axis=1)).sum())

    return float(minimize_scalar(loss, bounds=(_LEAST_TRUST, 1), method="bounded").x)


def _lists_serve(leans: Floats, labels: Ints) -> bool:
    """False if most articles have no lean, or if the labels clearly mean something else."""
    if np.count_nonzero(leans) < len(leans) / 2:
        return False
    signs = np.array([1, -1, 0])[labels]
    if not (signs.std() and leans.std()):
        return True
    return bool(np.corrcoef(leans, signs)[0, 1] + 2 / len(labels) ** 0.5 > _LEAST_CORRELATION)

"""The estimators keep scikit-learn's contract."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.utils import estimator_checks

from newsloom import HelmholtzMachine, RBMEncoder, Vectorizer
from tests.planted import planted_counts

MODELS = [RBMEncoder((6, 3), epochs=1, fine_tune=False), HelmholtzMachine(2, steps=2)]


@estimator_checks.parametrize_with_checks(MODELS)
def test_the_models_pass_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_estimator_cloneable,
        estimator_checks.check_estimator_repr,
        estimator_checks.check_no_attributes_set_in_init,
        estimator_checks.check_parameters_default_constructible,
        estimator_checks.check_get_params_invariance,
        estimator_checks.check_set_params,
        estimator_checks.check_do_not_raise_errors_in_init_or_set_params,
        estimator_checks.check_mixin_order,
        estimator_checks.check_valid_tag_types,
    ],
)
def test_the_vectorizer_passes_the_checks_that_need_no_table_of_numbers(check):
    check("Vectorizer", Vectorizer())


def test_a_fitted_vectorizer_survives_pickling():
    texts = ["wheat prices rose", "wheat exports fell", "oil prices fell"]
    fitted = Vectorizer().fit(texts)
    assert (pickle.loads(pickle.dumps(fitted)).transform(texts) != fitted.transform(texts)).nnz == 0


@pytest.mark.parametrize("model", MODELS, ids=["rbm", "topics"])
@pytest.mark.parametrize("kind", [np.random.RandomState, np.random.default_rng])
def test_a_generator_serves_as_the_seed(model, kind):
    counts = planted_counts()[0]
    first, again, other = (
        clone(model).set_params(random_state=kind(seed)).fit_transform(counts) for seed in (0, 0, 1)
    )
    assert np.array_equal(first, again) and not np.array_equal(first, other)

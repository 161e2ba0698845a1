"""`RBMEncoder` and `HelmholtzMachine`, as programs use them."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse
from sklearn.base import clone
from sklearn.metrics import normalized_mutual_info_score as nmi
from sklearn.pipeline import make_pipeline

from newsloom import HelmholtzMachine, NewsloomError, RBMEncoder, Settings, Vectorizer
from newsloom.models.helmholtz.topic_model import TopicModel
from newsloom.models.neighbours import dense_neighbours
from newsloom.models.rbm import estimator
from newsloom.models.rbm.network import StackedNetwork
from tests.planted import planted_counts

COUNTS, TRUTH = planted_counts()
BOTH = pytest.mark.parametrize(
    "model", [RBMEncoder((32, 8)), HelmholtzMachine(4)], ids=["rbm", "topics"]
)


def precision(codes, truth):
    return np.mean(truth[dense_neighbours(codes, 10)[0]] == truth[:, None])


@pytest.mark.parametrize(
    "changes", [{}, {"fine_tune": False}, {"fine_tune": False, "units": "binary", "epochs": 60}]
)
def test_codes_gather_planted_topics_far_better_than_word_counts(changes):
    counts, truth = planted_counts(words_each=100, length=20, noise=0.45)
    codes = RBMEncoder((64, 16), **changes).fit_transform(counts)
    assert codes.shape == (480, 16) and codes.dtype == np.float32
    assert precision(codes, truth) > precision(counts.toarray(), truth) + 0.08


def test_words_beyond_the_first_rbm_still_place_an_article(monkeypatch):
    monkeypatch.setattr(estimator, "RBM_WORDS", 80)
    encoder = RBMEncoder((32, 8), fine_tune=False).fit(COUNTS)
    rare = COUNTS.toarray()
    rare[:, encoder.model_.rbm_words] = 0
    nearest = dense_neighbours(encoder.transform(COUNTS), 1, encoder.transform(rare))[0][:, 0]
    assert np.mean(TRUTH[nearest] == TRUTH) > 0.9


def test_epochs_are_full_passes_and_both_errors_fall():
    encoder = RBMEncoder((32, 8), epochs=20, batch_size=100, fine_tune=False).fit(COUNTS)
    for stage in ("rbm-1", "rbm-2"):
        first, *_, last = (each for each in encoder.history_ if each.stage == stage)
        assert last.step == 20 * 5
        assert all(last.measures[name] < first.measures[name] for name in ("training", "held out"))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("inputs", ["counts", "binary"])
@pytest.mark.parametrize("init", ["lsa", "random"])
def test_planted_topics_are_recovered_by_both_networks(init, inputs, seed):
    machine = HelmholtzMachine(4, init=init, inputs=inputs, n_starts=1, steps=80, random_state=seed)
    machine.fit(COUNTS)
    assert nmi(TRUTH, machine.labels_) > 0.97
    assert nmi(TRUTH, machine.transform(COUNTS).argmax(axis=1)) > 0.95
    assert np.allclose(machine.components_.sum(axis=1), 1, atol=1e-5)
    assert (machine.components_.reshape(4, 4, 40).sum(axis=2).max(axis=1) > 0.75).all()
    assert np.array_equal(machine.labels_, machine.predict(COUNTS))
    assert (np.diff(np.bincount(machine.labels_)) <= 0).all()
    first, last = machine.history_[0].measures, machine.history_[-1].measures
    assert last["free energy"] < first["free energy"]


def test_without_steps_a_random_start_knows_nothing():
    assert nmi(TRUTH, HelmholtzMachine(4, init="random", steps=0).fit_predict(COUNTS)) < 0.2


def test_binary_inputs_ignore_how_often_a_word_occurs():
    machine = HelmholtzMachine(4, inputs="binary")
    assert np.array_equal(
        clone(machine).fit(COUNTS).components_, machine.fit(COUNTS > 0).components_
    )


@pytest.mark.parametrize("seed", range(3))
def test_the_papers_machine_sets_aside_the_unit_of_common_words(seed):
    common = np.random.default_rng(0).poisson(1.0, (480, 30))
    machine = Settings.of("chang-zhang", n_topics=4, steps=400, seed=seed).machine()
    assert nmi(TRUTH, machine.fit_predict(np.hstack([COUNTS.toarray(), common]))) > 0.9
    assert len(machine.model_.networks.prior) == 5


@BOTH
def test_a_seed_repeats_exactly_and_labels_change_nothing(model):
    first = clone(model).fit_transform(COUNTS)
    assert np.array_equal(first, clone(model).fit_transform(COUNTS, TRUTH))
    assert not np.array_equal(first, clone(model).set_params(random_state=1).fit_transform(COUNTS))


@BOTH
def test_a_callback_stops_the_fit_and_leaves_a_usable_model(model):
    steps = []
    model = clone(model).fit(
        COUNTS, callback=lambda progress: steps.append(progress.step) or len(steps) > 3
    )
    assert steps == [0, 1, 2, 3]
    assert np.isfinite(model.transform(COUNTS)).all()


@BOTH
def test_bad_counts_are_refused_in_plain_words(model):
    for bad, cause in ((["a text"], "Vectorizer"), (-COUNTS, "negative"), (COUNTS[:1], "at least")):
        with pytest.raises(NewsloomError, match=cause):
            clone(model).fit(bad)
    with pytest.raises(NewsloomError, match="expecting 160"):
        clone(model).fit(COUNTS).transform(COUNTS[:, :9])


def test_a_diverging_model_stops_with_advice():
    with pytest.raises(NewsloomError, match="Lower the learning rate"):
        RBMEncoder((32, 8), learning_rate=30).fit(COUNTS)


@settings(max_examples=12)
@given(
    arrays(np.int16, st.tuples(st.integers(0, 9), st.integers(1, 6)), elements=st.integers(0, 300))
)
def test_any_counts_give_finite_results_that_survive_storage(counts):
    counts = sparse.csr_matrix(
        np.vstack([counts, np.ones((2, counts.shape[1])), 0 * counts[:1]]), dtype="f"
    )
    empty = np.diff(counts.indptr) == 0
    encoder = RBMEncoder((6, 3), epochs=2).fit(counts)
    machine = HelmholtzMachine(2, steps=5).fit(counts)
    codes = encoder.transform(counts)
    assert np.isfinite(codes).all() and not codes[empty].any()
    assert np.isfinite(machine.components_).all() and np.array_equal(machine.labels_ == -1, empty)
    assert np.array_equal(
        StackedNetwork.from_arrays(encoder.model_.to_arrays()).encode(counts), codes
    )
    assert np.array_equal(
        TopicModel.from_arrays(machine.model_.to_arrays()).assign(counts), machine.labels_
    )


def test_a_pipeline_takes_texts_to_topics(news):
    pipeline = make_pipeline(Vectorizer(), HelmholtzMachine()).set_params(
        helmholtzmachine__n_topics=8
    )
    assert nmi(news["sector"], clone(pipeline).fit_predict(news["text"])) > 0.9


def test_the_estimators_defaults_are_the_apps():
    assert Settings().encoder().get_params() == RBMEncoder().get_params()
    assert Settings().machine().get_params() == HelmholtzMachine(None, init="codes").get_params()
    assert all(
        getattr(Settings(), name, value) == value
        for name, value in Vectorizer().get_params().items()
    )

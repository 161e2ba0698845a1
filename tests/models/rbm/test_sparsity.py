"""Sparse units on planted subjects, and the code that is built on them."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from newsloom import NewsloomError, RBMEncoder
from newsloom.arrays import unit_rows
from newsloom.models.compute.algebra import Outer
from newsloom.models.compute.optimiser import Optimiser
from newsloom.models.rbm.network import StackedNetwork
from tests.planted import planted_counts

SUBJECTS, WORDS_EACH = 16, 20
COUNTS, TRUTH = planted_counts(SUBJECTS, 800, WORDS_EACH, length=60)


@pytest.fixture(scope="module")
def encoder():
    return RBMEncoder((48, 16, 8), sparsity=0.06).fit(COUNTS)


def subjects_of_top_words(rbm):
    return np.argsort(-rbm.weights, axis=0)[:10].T // WORDS_EACH


def test_each_unit_takes_one_subject_and_every_subject_gets_a_unit(encoder):
    subjects = subjects_of_top_words(encoder.model_.rbms[0])
    assert np.mean(subjects == subjects[:, :1]) > 0.95
    assert len(set(subjects[:, 0])) == SUBJECTS


def test_dense_units_mix_the_subjects():
    dense = RBMEncoder((48, 8), sparsity=0, fine_tune=False).fit(COUNTS).model_
    subjects = subjects_of_top_words(dense.rbms[0])
    assert np.mean(subjects == subjects[:, :1]) < 0.8
    assert dense.rbm_means(COUNTS, 0).mean() > 0.3 and dense.shortcut is None


@pytest.mark.parametrize(("depth", "share"), [(0, 0.06), (1, 0.12)])
def test_units_keep_their_share_and_no_weight_is_negative(encoder, depth, share):
    assert encoder.model_.rbm_means(COUNTS, depth).mean(axis=0) == pytest.approx(share, rel=0.35)
    assert encoder.model_.rbms[depth].weights.min() == 0


def test_cd_1_improves_on_the_seeds(encoder):
    first, *_, last = (each.measures for each in encoder.history_ if each.stage == "rbm-1")
    assert last["held out"] < first["held out"] - 0.1


def test_the_papers_binary_units_are_never_sparse():
    plain, asked = (
        RBMEncoder((8, 4), units="binary", epochs=1, fine_tune=False, sparsity=share)
        for share in (0, 0.1)
    )
    assert np.array_equal(plain.fit_transform(COUNTS), asked.fit_transform(COUNTS))


@pytest.mark.parametrize("share", [-0.1, 0.5, float("nan")])
def test_a_sparsity_that_is_no_small_share_is_refused(share):
    with pytest.raises(NewsloomError, match="share of the articles"):
        RBMEncoder(sparsity=share).fit(COUNTS)


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_matrix])
def test_shrinking_follows_the_step_also_in_rows_that_the_batch_misses(kind):
    rng, amounts = np.random.default_rng(0), np.arange(1, 6) / 4
    plain, inputs = rng.normal(size=(5, 7)), rng.random((3, 5)) * [1, 1, 0, 1, 1]
    shrunk, gradient = plain.copy(), Outer(kind(inputs), rng.normal(size=(3, 7)))
    Optimiser([plain]).climb([gradient], 0.5)
    shrinking = Optimiser([shrunk])
    shrinking.shrink(amounts)
    shrinking.climb([gradient], 0.5)
    assert np.allclose(shrunk, np.maximum(plain - 0.5 * amounts[:, None], 0))


def test_the_blend_and_the_shortcut_survive_storage_and_rotation(encoder):
    model, codes = encoder.model_, encoder.transform(COUNTS)
    assert model.blend and model.shortcut is not None
    assert np.array_equal(StackedNetwork.from_arrays(model.to_arrays()).encode(COUNTS), codes)
    rotation = np.linalg.qr(np.random.default_rng(0).normal(size=(8, 8)))[0]
    for own in (model, replace(model, blend=None)):
        copy = StackedNetwork.from_arrays({k: np.copy(v) for k, v in own.to_arrays().items()})
        copy.turn(rotation)
        assert np.allclose(copy.encode(COUNTS), own.encode(COUNTS) @ rotation, atol=1e-3)


def test_the_blend_keeps_more_of_the_words_cosines(encoder):
    words = unit_rows(COUNTS.toarray())

    def agreement(model):
        codes, same = unit_rows(model.encode(COUNTS)), TRUTH[:, None] == TRUTH
        return np.corrcoef((codes @ codes.T)[~same], (words @ words.T)[~same])[0, 1]

    assert agreement(encoder.model_) > agreement(replace(encoder.model_, blend=None))


def test_headlines_get_no_blend():
    counts = planted_counts(words_each=200, length=6)[0]
    assert RBMEncoder((16, 4)).fit(counts).model_.blend is None

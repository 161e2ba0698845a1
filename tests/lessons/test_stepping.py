"""The stepped lessons make the library's own updates, and their equations hold true numbers."""

import re

import numpy as np
import pytest
from scipy.special import expit

from newsloom import HelmholtzMachine, RBMEncoder
from newsloom.lessons.contrastive import ContrastiveLesson
from newsloom.lessons.wake_sleep import WakeSleepLesson

NUMBER = r"[-+]?\d+(?:\.\d+)?"
UNITS = {"binary": "binary", "counts": "softmax"}


def numbers(pattern, scene):
    """The numbers that stand where a pattern has #."""
    equation = re.sub(r" \\cdot 10\^\{(-?\d+)\}", r"e\1", scene.equation)
    found = re.search(re.escape(pattern).replace(r"\#", f"({NUMBER}(?:e-?\\d+)?)"), equation)
    return [float(each) for each in found.groups()]


def walk(lesson, stages):
    scenes = [lesson.scene]
    for _ in range(stages - 1):
        lesson.step()
        scenes.append(lesson.scene)
    return scenes


def marked(column):
    [(place, node)] = [(place, node) for place, node in enumerate(column.nodes) if node.mark]
    return place, node


def encoder(inputs, seed):
    return RBMEncoder(
        (6,), batch_size=32, units=UNITS[inputs], sparsity=0, learning_rate=0.03, random_state=seed
    )


def machine(seed, **more):
    paper = {"rule": "plain", "weighting": "none", "background": False, "learning_rate": 0.2}
    return HelmholtzMachine(5, random_state=seed, **paper, **more)


def stop_at(step):
    """`fit` lowers its rate in its second half, and a lesson, which has no end, does not."""
    return lambda progress: progress.step == step


def assert_same_networks(one, other):
    for name in ("odds", "prior", "weights", "bias"):
        np.testing.assert_array_equal(getattr(one, name), getattr(other, name))


@pytest.mark.parametrize("inputs", UNITS)
@pytest.mark.parametrize("seed", [0, 7])
def test_playing_cd_is_fitting(material, inputs, seed):
    lesson = ContrastiveLesson(material, inputs=inputs, seed=seed)
    for _ in range(5):
        lesson.play(5)
    fitted = encoder(inputs, seed).fit(material.counts, callback=stop_at(25)).model_.rbms[0]
    for own, theirs in zip(lesson.trainer.rbm.parameters, fitted.parameters, strict=True):
        np.testing.assert_array_equal(own, theirs)


@pytest.mark.parametrize(("inputs", "init"), [("counts", "random"), ("binary", "lsa")])
@pytest.mark.parametrize("seed", [0, 7])
def test_playing_wake_sleep_is_fitting(material, inputs, init, seed):
    lesson = WakeSleepLesson(material, inputs=inputs, init=init, seed=seed)
    for _ in range(3):
        lesson.play(5)
    fitted = machine(seed, inputs=inputs, init=init, steps=100)
    fitted.fit(material.counts, callback=stop_at(15))
    assert_same_networks(lesson.trainer.networks, fitted.model_.networks)


@pytest.mark.parametrize(("inputs", "gibbs_steps"), [("binary", 1), ("counts", 1), ("binary", 5)])
def test_stepping_cd_is_the_trainers_update_on_that_article(material, inputs, gibbs_steps):
    lesson = ContrastiveLesson(material, gibbs_steps=gibbs_steps, inputs=inputs, seed=3)
    lesson.follow(article := list(lesson.choices)[4])
    walk(lesson, 12)
    library = encoder(inputs, 3)
    trainer, wanted = library.start(material.counts), material.counts[article]
    wanted = library.model_.rbm_inputs(wanted).toarray()
    row = np.abs(trainer.data.toarray() - wanted).sum(axis=1).argmin()
    for _ in range(2):
        trainer.step(np.array([row]), gibbs_steps)
    assert lesson.updates == 2
    np.testing.assert_array_equal(lesson.trainer.rbm.weights, trainer.rbm.weights)


def test_stepping_wake_sleep_is_the_trainers_two_phases(material):
    lesson = WakeSleepLesson(material, init="lsa", seed=3)
    walk(lesson, 8)
    library = machine(3, init="lsa")
    trainer = library.start(material.counts)
    trainer.wake(np.flatnonzero(library.rows_ == lesson.article))
    trainer.sleep()
    assert_same_networks(lesson.trainer.networks, trainer.networks)


@pytest.mark.parametrize("inputs", UNITS)
@pytest.mark.parametrize("played", [0, 10, 80])
def test_the_cd_equations_add_up(material, inputs, played):
    lesson = ContrastiveLesson(material, inputs=inputs, seed=played)
    lesson.play(played)
    lesson.step()
    before = lesson.trainer.rbm.weights.copy()
    _, up, _, down, again, learn = walk(lesson, 6)
    for scene in (up, again):
        bias, total, mean = numbers(r"\sigma(# #) = #", scene)
        assert expit(bias + total) == pytest.approx(mean, abs=0.01)
    if inputs == "binary":
        bias, total, chance = numbers(r"\sigma(# #) = #", down)
        assert expit(bias + total) == pytest.approx(chance, abs=0.01)
    x, mu, x_again, mu_again, gradient = numbers("(#)(#) - (#)(#) = #", learn)
    assert x * mu - x_again * mu_again == pytest.approx(gradient, abs=0.00051)
    i = material.words.index(marked(learn.diagram.columns[0])[1].name)
    j, _ = marked(learn.diagram.columns[1])
    shown = numbers(r"\colon {#} \to #", learn)
    assert shown == pytest.approx([before[i, j], lesson.trainer.rbm.weights[i, j]], abs=0.001)


@pytest.mark.parametrize("inputs", UNITS)
@pytest.mark.parametrize("played", [0, 10, 80])
def test_the_wake_sleep_equations_add_up(material, inputs, played):
    lesson = WakeSleepLesson(material, inputs=inputs, seed=played)
    lesson.play(played)
    lesson.step()
    _, recognise, predict, learn, _, _, guess, correct = walk(lesson, 8)
    for scene in (recognise, guess):
        bias, total, chance = numbers(r"\sigma(# #) = #", scene)
        assert expit(bias + total) == pytest.approx(chance, abs=0.01)
    [z], [total] = numbers("z_j = #", recognise), numbers(r"e^{w_{ji}} = #", predict)
    expected, n = numbers(r"{1 + S_i} = #, \qquad n_i = #", predict)
    rate, replicas, old, new = numbers(r"\frac{#}{#}\,g\Big)\colon # \to #", learn)
    [gradient] = numbers(r"\Big) = #", learn)
    assert expected == pytest.approx(replicas * total / (1 + total), rel=0.02)
    assert gradient == pytest.approx(z * (n / total - replicas / (1 + total)), rel=0.02)
    assert new == pytest.approx(old * (1 + rate / replicas * gradient), rel=0.02)
    n, z, q, term = numbers(r"= #\,(# - #) = #", correct)
    assert n * (z - q) == pytest.approx(term, abs=1e-9)


def test_a_class_sees_why_both_phases_are_needed(material):
    lessons = {phases: WakeSleepLesson(material) for phases in ("both", "wake", "sleep")}
    first_words = lessons["sleep"].unit_words
    for phases, lesson in lessons.items():
        lesson.use(phases)
        lesson.play(100)
    energy = {phases: lesson.curve["value"].iloc[-1] for phases, lesson in lessons.items()}
    assert energy["both"] < min(energy["wake"], energy["sleep"]) - 0.5
    assert lessons["sleep"].unit_words == first_words
    assert not lessons["wake"].trainer.networks.weights.any()
    leading = {word for words in lessons["both"].unit_words for word in words}
    assert {"oil", "bank", "airline", "car"} <= leading


@pytest.mark.parametrize("kind", [ContrastiveLesson, WakeSleepLesson])
def test_the_words_are_headed_by_the_update_that_they_are_of(material, kind):
    lesson, seen = kind(material), {}
    for _ in range(17):
        lesson.step()
        assert seen.setdefault(lesson.words_update, lesson.unit_words) is lesson.unit_words
        assert lesson.words_update == lesson.curve["step"].max()

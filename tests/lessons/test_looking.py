"""Material, dreams, the stack, the tiny RBM and the experiments."""

import math
import re
from itertools import pairwise, product
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsloom import NewsloomError, Settings
from newsloom.charts.layers import stack
from newsloom.charts.network import Column, Diagram, Links, Node, network
from newsloom.lessons import experiments, topic_experiments
from newsloom.lessons.by_hand import VISIBLE, TinyRBM
from newsloom.lessons.contrastive import ContrastiveLesson
from newsloom.lessons.dreams import dream_layers, dreamer
from newsloom.lessons.material import Material
from newsloom.lessons.stack import code_frames, journey, topic_frames
from newsloom.lessons.trained import Trained
from newsloom.lessons.wake_sleep import WakeSleepLesson
from tests.lessons.industries import industries


def test_too_few_articles_are_refused_with_a_remedy(news):
    with pytest.raises(NewsloomError, match=r"has 5\. .*built-in sample"):
        Material.of_articles(pd.concat([news.head(5)] * 20), Settings())


def test_the_lessons_run_on_a_few_japanese_headlines():
    firms = ("銀行", "航空会社", "自動車", "石油", "半導体", "小売")
    texts = [
        f"{a}の{b}が{c}した"
        for a, b, c in product(firms, ("利益", "株価", "売上"), ("増加", "減少"))
    ]
    articles = pd.DataFrame({"title": [None] * len(texts), "text": texts}, dtype="str")
    material = Material.of_articles(articles, Settings())
    assert "銀行" in material.words
    for lesson, stages in ((ContrastiveLesson(material), 6), (WakeSleepLesson(material), 8)):
        for _ in range(5 * stages):
            lesson.step()
            assert "nan" not in lesson.scene.equation + network(lesson.scene.diagram).replace(
                "dominant", ""
            )
        assert np.isfinite(lesson.curve["value"]).all()
    assert journey(Trained.on_the_spot(material, 0), 0).returned


@given(st.text(st.characters(exclude_categories=["C"]), max_size=3).map(lambda s: f"<b>{s}&"))
def test_words_stay_text_in_diagrams(word):
    column, cells = Column(word, [Node(word)]), [np.ones(3)]
    diagram = Diagram([column, column], [Links(np.ones((1, 1)))])
    for picture in (network(diagram), stack(cells, cells, cells, [word], [word])):
        texts = [each.text or "" for each in ElementTree.fromstring(picture).iter()]
        assert any(text.startswith("<b>") for text in texts)


@pytest.mark.parametrize("narrow", [False, True])
@pytest.mark.parametrize(
    "name",
    [
        "11 · Securities and Exchange Commission, insider trading",
        "3 · 新型コロナウイルス, 緊急事態宣言, 来客数",
    ],
)
def test_a_long_name_is_whole_in_its_box(name, narrow):
    columns = [Column("", [Node(name, value="on")] * 12, "named"), Column("", [])]
    picture = ElementTree.fromstring(network(Diagram(columns, [None]), 560, 420, narrow))
    assert "".join(picture.itertext()).replace(" ", "").count(name.replace(" ", "")) == 12


def test_a_topics_dream_leads_to_an_article_of_that_topic(small):
    model = dreamer(small, "topics")
    topics = small.topic_model.assign(small.counts)
    for unit, seed in product(range(4), range(3)):
        assert topics[model.dream([unit], seed).nearest] == unit
    assert model.dream([0], 1).words == model.dream([0], 1).words != model.dream([0], 2).words


def test_every_layer_of_a_run_dreams_of_its_units_own_words(trained, small):
    for models in (Trained.of_run(trained.answers()), small):
        for layer in dream_layers(models):
            model = dreamer(models, layer)
            first_word = model.titles[3].split(" · ")[1].split(", ")[0].split()[-1]
            shown = [node.name for node in model.dream([3], 0).diagram.columns[1].nodes]
            assert first_word in shown


def test_a_journey_ends_in_the_runs_code(trained):
    run = trained.run()
    way = journey(Trained.of_run(trained.answers()), 17)
    np.testing.assert_allclose(way.tuned[-1], run.codes[17], atol=1e-4)
    own = {run.words[column] for column in run.counts[17].indices}
    assert set(way.words_in) <= own
    assert way.returned == len(own & set(way.words_out)) > 0
    assert [len(layer) for layer in way.down] == list(run.settings.layer_sizes)


def test_the_replay_runs_from_the_first_rbm_to_the_runs_own_topics(trained):
    run = trained.run()
    models = Trained.of_run(trained.answers())
    codes, topics = code_frames(models), topic_frames(models)
    assert [frame.name.split()[0] for frame in codes] == ["RBM"] * 3 + ["Fine-tuning"] * 2 + [
        "Code"
    ]
    assert all(0.1 < frame.score <= 1 for frame in codes)
    assert topics[0].name == "Random start" and "other pages" in codes[-1].caption
    np.testing.assert_array_equal(topics[-1].topics, run.topics[models.rows])


def test_the_small_replay_changes_from_frame_to_frame_and_claims_no_other_page(small):
    *learning, informed = topic_frames(small)
    assert len(learning) >= 3 and learning[0].score < 0.6 < 0.95 < learning[-1].score
    assert all((one.topics != other.topics).any() for one, other in pairwise(learning))
    assert informed.score == 1 and "other pages" not in code_frames(small)[-1].caption


def log_probability(model, weights, x):
    """Written out as on paper."""

    def summed(v):
        return sum(
            math.exp(v @ model.visible_bias + h @ model.hidden_bias + v @ weights @ h)
            for h in map(np.array, product((0, 1), repeat=2))
        )

    return math.log(summed(x) / sum(map(summed, VISIBLE)))


@pytest.mark.parametrize("seed", range(4))
def test_the_tiny_rbm_agrees_with_sums_on_paper(seed):
    model, x = TinyRBM.of_seed(seed), VISIBLE[6]
    weights = model.weights.astype(float)
    assert model.states()["P(x)"][6] == pytest.approx(
        math.exp(log_probability(model, weights, x)), 1e-5
    )
    slopes = [
        (log_probability(model, weights + nudge, x) - log_probability(model, weights - nudge, x))
        / 2e-4
        for nudge in 1e-4 * np.eye(6).reshape(6, 3, 2)
    ]
    gradients = model.gradients(x, 20, seed)
    np.testing.assert_allclose(gradients["exact"], slopes, atol=1e-5)
    np.testing.assert_allclose(gradients["mean"], slopes, atol=0.02)


def figures(finding):
    return [float(each) for each in re.findall(r"-?\d+\.\d+", finding.text)]


def last(finding):
    return finding.curves.groupby("measure", sort=False)["value"].last().tolist()


@pytest.mark.parametrize("seed", range(3))
def test_too_high_a_rate_is_worse_than_no_training(material, seed):
    finding = experiments.high_rate(material, seed)
    start, calm, wild = figures(finding)
    assert [calm, wild] == pytest.approx(last(finding), abs=0.001)
    assert calm < start < wild
    assert "worse than before" in finding.text


@pytest.mark.parametrize("seed", range(3))
def test_the_spare_unit_holds_no_subjects_words(material, seed):
    finding = topic_experiments.spare_unit(material, seed)
    [spare] = list(finding.panels.values())[1]
    assert "cuts across the subjects" in finding.text
    assert f"{finding.bars.min():.0%} to {finding.bars.max():.0%}" in finding.text
    assert not any(industries(spare))


@pytest.mark.parametrize("seed", range(2))
def test_the_other_findings_say_what_their_panels_show(material, seed):
    units = topic_experiments.unit_counts(material, seed)
    assert figures(units)[:3] == units.bars.tolist() == sorted(units.bars, reverse=True)
    assert [len(own) for own in units.panels.values()] == [2, 4, 12]

    binary = topic_experiments.counts_or_binary(material, seed)
    assert f"{1 - binary.bars['Binary'] / binary.bars['Counts']:.0%}" in binary.text

    optimum = topic_experiments.local_optimum(material, seed)
    assert figures(optimum)[:2] == pytest.approx(last(optimum), abs=0.006)
    for finding, claim in ((binary, "much the same topics"), (optimum, "much the same topics")):
        one, other = ({w[0] for w in own} for own in list(finding.panels.values())[:2])
        assert (claim in finding.text) == (figures(finding)[-1] >= 0.9)
        assert claim not in finding.text or len(one & other) >= 2

    bag = experiments.bag_of_words(material, seed)
    sentence, swapped, *_ = bag.panels.values()
    assert sentence == swapped
    assert figures(bag)[0] == 1 > figures(bag)[1] > figures(bag)[2]


def test_reweighting_is_quicker_from_the_same_starts(material):
    finding = topic_experiments.reweighting(material, 0)
    curves = finding.curves.pivot(index="step", columns="measure", values="value")
    assert figures(finding) == pytest.approx(last(finding), abs=0.006)
    assert curves.loc[0].nunique() == 1
    assert curves["Reweighted"][20] < curves["The paper's rule"][20] - 0.05
    assert "passes the paper's final figure" in finding.text

"""What docs/class-plan.md tells a class to look for is there, after the steps that it gives."""

from pathlib import Path

import pytest

from newsloom.lessons import topic_experiments
from newsloom.lessons.contrastive import ContrastiveLesson
from newsloom.lessons.dreams import dreamer
from newsloom.lessons.experiments import bag_of_words
from newsloom.lessons.material import CLASS_SEED, SECTORS
from newsloom.lessons.stack import journey, topic_frames
from newsloom.lessons.trained import Trained
from newsloom.lessons.wake_sleep import WakeSleepLesson
from tests.lessons.industries import found, industries

PLAN = (Path(__file__).parents[2] / "docs" / "class-plan.md").read_text(encoding="utf-8")


def test_the_plan_describes_the_material(material):
    assert f"**Seed** at {CLASS_SEED}" in PLAN
    assert round(material.counts.shape[0], -2) == 600 and len(material.words) == 400


@pytest.mark.parametrize("kind", [ContrastiveLesson, WakeSleepLesson])
@pytest.mark.parametrize("warm_up", [True, False])
def test_four_industries_show_at_about_update_60(material, kind, warm_up):
    lesson = kind(material, seed=CLASS_SEED)
    if warm_up:
        lesson.step()
    lesson.play(45)
    for _ in range(7):
        lesson.play(5)
        assert found(lesson.unit_words) == set(SECTORS), lesson.updates


def test_one_phase_alone_finds_no_industry(material):
    awake, asleep = (WakeSleepLesson(material, seed=CLASS_SEED) for _ in range(2))
    before = asleep.unit_words
    for lesson, phases in ((awake, "wake"), (asleep, "sleep")):
        lesson.use(phases)
        lesson.play(60)
    assert asleep.unit_words == before
    assert len({word for words in awake.unit_words for word in words}) <= 10


def test_two_topics_write_one_article_and_the_stack_infers_words(material):
    small = Trained.on_the_spot(material, CLASS_SEED)
    dream = dreamer(small, "topics").dream([0, 2], 0)
    assert sum(industries(dream.words).count(sector) >= 4 for sector in SECTORS) == 2
    way = journey(small, int(small.rows.min()))
    assert 0 < way.returned < len(way.words_out)
    assert len(topic_frames(small)) >= 4


def test_the_three_experiments_show_what_the_plan_asks_about(material):
    optimum = topic_experiments.local_optimum(material, CLASS_SEED)
    assert "settled on different topics" in optimum.text
    best, worst, informed = ({own[0] for own in units} for units in optimum.panels.values())
    assert len(best & informed) > len(worst & informed)
    spare = topic_experiments.spare_unit(material, CLASS_SEED)
    assert "cuts across the subjects" in spare.text
    assert not any(industries(spare.panels["The most evenly spread unit"][0]))
    assert "a cosine of 1.00" in bag_of_words(material, CLASS_SEED).text

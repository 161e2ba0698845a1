from newsloom.lessons.moves import Moves
from newsloom.lessons.wake_sleep import RATE, WakeSleepLesson


def test_the_written_moves_bring_a_new_lesson_to_the_same_place(material):
    def new():
        return WakeSleepLesson(material, 5, RATE, "counts", "random", 0)

    first = Moves(new())
    article = list(first.lesson.choices)[3]
    for move in ["step"] * 7 + ["wake", "tick", "tick", str(article), "both", "step", "step"]:
        first.make(move)
    assert str(first) == f"step.7-wake.1-tick.2-{article}.1-both.1-step.2"
    again = Moves(new(), f"junk.3-999999.1-{first}")
    assert str(again) == str(first)
    assert again.lesson.scene.equation == first.lesson.scene.equation != new().scene.equation
    assert again.lesson.curve.equals(first.lesson.curve)

"""What has been done in a stepped lesson, as a short text from which it can all be done again."""

import re
from itertools import groupby, islice, repeat
from typing import Generic, TypeVar

from newsloom.lessons.stepper import Stepper
from newsloom.lessons.wake_sleep import WakeSleepLesson

L = TypeVar("L", bound=Stepper)

UPDATES_A_TICK = 5
_PHASES = ("both", "wake", "sleep")
# A quarter of an hour of play. A mistyped address must not train for ever.
_MOST_REPLAYED = 2000


class Moves(Generic[L]):
    """A move is "step", "tick" (of play), a choice of phases, or the number of an article."""

    def __init__(self, lesson: L, text: str = "") -> None:
        """Take a new lesson through the moves that `str` wrote. Unknown ones are passed over."""
        self.lesson = lesson
        self._made: list[str] = []
        runs = re.findall(r"([a-z]+|[0-9]{1,9})\.([0-9]{1,9})", text)
        moves = (move for name, times in runs for move in repeat(name, int(times)))
        for move in islice(moves, _MOST_REPLAYED):
            self.make(move)

    def __str__(self) -> str:
        return "-".join(f"{move}.{len(list(run))}" for move, run in groupby(self._made))

    def make(self, move: str) -> None:
        if move == "step":
            self.lesson.step()
        elif move == "tick":
            self.lesson.play(UPDATES_A_TICK)
        elif move in _PHASES and isinstance(self.lesson, WakeSleepLesson):
            self.lesson.use(move)
        elif move.isdecimal() and int(move) in self.lesson.choices:
            self.lesson.follow(int(move))
        else:
            return
        self._made.append(move)

"""The CD-1 and wake-sleep lessons: step, play, pause and rewind."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from newsloom.charts import plots
from newsloom.charts.network import network
from newsloom.lessons import contrastive as cd
from newsloom.lessons import wake_sleep as ws
from newsloom.lessons.moves import UPDATES_A_TICK, Moves
from newsloom.lessons.stepper import Stepper
from pages.lessons import parts, source
from pages.parts import address, outputs

L = TypeVar("L", bound=Stepper)

_UNITS = (2, 3, 4, 5, 6, 8, 10)
_INPUTS = {"binary": "Binary", "counts": "Counts"}
_TICK_SECONDS = 0.4
_PAUSE_EVERY = 500  # updates, so that a forgotten tab does not train for ever


def contrastive() -> None:
    with (settings := parts.bar("lesson-settings")):
        kept = _kept(
            "cd_moves",
            cd.ContrastiveLesson,
            parts.setting("cd_units", "Units", _UNITS, 6, width=80),
            parts.setting("cd_rate", "Learning rate", (0.003, 0.01, 0.03, 0.1, 1, 3), cd.RATE),
            parts.setting("cd_gibbs", "Gibbs steps", (1, 2, 5, 10)),
            parts.setting("cd_inputs", "Inputs", _INPUTS, width=110),
            parts.seed(),
        )
    _show(kept, settings)


def wake_sleep() -> None:
    with (settings := parts.bar("lesson-settings")):
        kept = _kept(
            "ws_moves",
            ws.WakeSleepLesson,
            parts.setting("ws_units", "Units", _UNITS, 5, width=80),
            parts.setting("ws_rate", "Learning rate", (0.02, 0.05, 0.2, 0.5, 0.95), ws.RATE),
            parts.setting("ws_inputs", "Inputs", _INPUTS, "counts", width=110),
            parts.setting("ws_start", "Start", {"random": "Random", "lsa": "Informed"}, width=120),
            parts.seed(),
        )
        choices = {"both": "Both", "wake": "Wake only", "sleep": "Sleep only"}
        phases = parts.setting("ws_phases", "Phases", choices, width=130)
        if phases != kept.moves.lesson.phases:
            kept.moves.make(phases)
    _show(kept, settings)


@dataclass
class _Kept(Generic[L]):
    """A lesson under way. The address's `name` holds its moves, as they were when last `saved`."""

    name: str
    settings: tuple[Any, ...]
    moves: Moves[L]
    saved: str = ""

    def save(self) -> None:
        self.saved = str(self.moves)
        address.put(**{self.name: self.saved})


def _kept(name: str, kind: Callable[..., L], *settings: Any) -> _Kept[L]:
    """The lesson that the address describes. Another setting starts it again."""
    wanted, given = (source.material(), *settings), address.get(name) or ""
    last = st.session_state.get(name)
    if last is None or given != last.saved:
        st.session_state[name] = _Kept(name, wanted, Moves(kind(*wanted), given))
    elif last.settings != wanted:
        st.session_state[name] = _Kept(name, wanted, Moves(kind(*wanted)))
    kept: _Kept[L] = st.session_state[name]
    if st.session_state.get("playing") is not kept:
        _pause()
    return kept


def _choose_article(moves: Moves[L]) -> None:
    article = parts.article("lesson_article", moves.lesson.choices)
    if article != moves.lesson.article:
        moves.make(str(article))


def _pause() -> None:
    st.session_state["playing"] = None


def _show(kept: _Kept[L], settings: DeltaGenerator) -> None:
    lesson, playing = kept.moves.lesson, st.session_state["playing"] is kept
    with settings:
        outputs.download(lambda: lesson.curve.drop(columns="steps"), "error curve", "Curve")

    def step() -> None:
        _pause()
        kept.moves.make("step")
        kept.save()

    def toggle() -> None:
        st.session_state["playing"] = None if st.session_state["playing"] else kept

    def rewind() -> None:
        del st.session_state[kept.name]
        address.put(**{kept.name: None})

    with parts.bar():
        st.button("Step", on_click=step, type="primary", icon=":material/skip_next:")
        title, icon = ("Pause", "pause") if playing else ("Play", "play_arrow")
        st.button(title, key="play", on_click=toggle, icon=f":material/{icon}:", width=90)
        st.button("Rewind", on_click=rewind, icon=":material/replay:")
        _choose_article(kept.moves)
    kept.save()
    st.fragment(_scene, run_every=_TICK_SECONDS if playing else None)(kept)


def _scene(kept: _Kept[L]) -> None:
    lesson = kept.moves.lesson
    if st.session_state["playing"] is kept:
        kept.moves.make("tick")
        if lesson.updates % _PAUSE_EVERY < UPDATES_A_TICK:
            _pause()
            st.rerun()
    scene = lesson.scene
    with st.container(gap="xxsmall", key="scene"):
        left, right = st.columns([13, 7])
        with left, st.container(gap="xxsmall"):
            parts.explanation(scene.caption, f"{scene.title}.")
            parts.diagram(partial(network, scene.diagram), "network")
        with right, st.container(gap="xxsmall"):
            title = f"Each unit's words, at update {lesson.words_update}"
            parts.unit_words(title, lesson.unit_words)
            outputs.chart(plots.curves(lesson.curve, lesson.error_unit), "curve")
        st.latex(scene.equation)

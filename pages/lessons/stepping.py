"""The CD-1 and wake-sleep lessons: step, play, pause and rewind."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from newsloom.charts import plots
from newsloom.charts.network import network
from newsloom.lessons import contrastive as cd
from newsloom.lessons import wake_sleep as ws
from newsloom.lessons.stepper import Stepper
from pages.lessons import parts, source
from pages.parts import outputs

L = TypeVar("L", bound=Stepper)

_UNITS = (2, 3, 4, 5, 6, 8, 10)
_INPUTS = {"binary": "Binary", "counts": "Counts"}
_TICK_SECONDS, _TICK_UPDATES = 0.4, 5
_PAUSE_EVERY = 500  # updates, so that a forgotten tab does not train for ever


def contrastive() -> None:
    with parts.bar():
        lesson = _kept(
            cd.ContrastiveLesson,
            parts.setting("cd_units", "Units", _UNITS, 6, width=80),
            parts.setting("cd_rate", "Learning rate", (0.003, 0.01, 0.03, 0.1, 1, 3), cd.RATE),
            parts.setting("cd_gibbs", "Gibbs steps", (1, 2, 5, 10)),
            parts.setting("cd_inputs", "Inputs", _INPUTS, width=110),
            parts.seed(),
        )
        _choose_article(lesson)
    _show(lesson)


def wake_sleep() -> None:
    with parts.bar():
        lesson = _kept(
            ws.WakeSleepLesson,
            parts.setting("ws_units", "Units", _UNITS, 5, width=80),
            parts.setting("ws_rate", "Learning rate", (0.02, 0.05, 0.2, 0.5, 0.95), ws.RATE),
            parts.setting("ws_inputs", "Inputs", _INPUTS, "counts", width=110),
            parts.setting("ws_start", "Start", {"random": "Random", "lsa": "Informed"}, width=120),
            parts.seed(),
        )
        choices = {"both": "Both", "wake": "Wake only", "sleep": "Sleep only"}
        if (phases := parts.setting("ws_phases", "Phases", choices, width=130)) != lesson.phases:
            lesson.use(phases)
        _choose_article(lesson)
    _show(lesson)


def _kept(kind: Callable[..., L], *settings: Any) -> L:
    """This tab's lesson. Another setting starts it again."""
    wanted = (source.material(), *settings)
    lessons = st.session_state.setdefault("lessons", {})
    if kind not in lessons or lessons[kind][0] != wanted:
        lessons[kind] = (wanted, kind(*wanted))
    lesson: L = lessons[kind][1]
    if st.session_state.get("playing") is not lesson:
        _pause()
    return lesson


def _choose_article(lesson: Stepper) -> None:
    article = parts.setting("lesson_article", "Article", lesson.choices, width="stretch")
    if article != lesson.article:
        lesson.follow(article)


def _pause() -> None:
    st.session_state["playing"] = None


def _show(lesson: Stepper) -> None:
    playing = st.session_state["playing"] is lesson

    def step() -> None:
        _pause()
        lesson.step()

    def toggle() -> None:
        st.session_state["playing"] = None if st.session_state["playing"] else lesson

    def rewind() -> None:
        del st.session_state["lessons"][type(lesson)]

    with parts.bar():
        st.button("Step", on_click=step, type="primary", icon=":material/skip_next:")
        title, icon = ("Pause", "pause") if playing else ("Play", "play_arrow")
        st.button(title, key="play", on_click=toggle, icon=f":material/{icon}:", width=90)
        st.button("Rewind", on_click=rewind, icon=":material/replay:")
        st.space("stretch")
        outputs.download(lambda: lesson.curve.drop(columns="steps"), "error curve", "Curve")
    st.fragment(_scene, run_every=_TICK_SECONDS if playing else None)(lesson)


def _scene(lesson: Stepper) -> None:
    if st.session_state["playing"] is lesson:
        lesson.play(_TICK_UPDATES)
        if lesson.updates % _PAUSE_EVERY < _TICK_UPDATES:
            _pause()
            st.rerun()
    scene = lesson.scene
    with st.container(gap="xxsmall"):
        left, right = st.columns([2, 1])
        with left, st.container(gap="xxsmall"):
            parts.explanation(scene.caption, f"{scene.title}.")
            parts.diagram(network(scene.diagram), "network")
        with right, st.container(gap="xxsmall"):
            title = f"Each unit's words, at update {lesson.words_update}"
            parts.unit_words(title, lesson.unit_words)
            outputs.chart(plots.curves(lesson.curve, lesson.error_unit), "curve")
        st.latex(scene.equation)

"""The time that the Learn page takes to answer a click, on the built-in sample.

The whole app's script runs, under Streamlit's `AppTest`. The browser's drawing is not included.
"""

import argparse
import logging
import os
import time
from collections.abc import Callable
from statistics import median
from tempfile import TemporaryDirectory

from streamlit.testing.v1 import AppTest

from benchmarks import output
from newsloom.lessons.experiments import EXPERIMENTS

_SCRIPT = """
import streamlit as st
from app import main
from pages.parts import navigation

if not st.session_state.get("arrived"):
    st.session_state["arrived"] = True
    st.navigation([navigation.page(name) for name in navigation.PAGES])
    navigation.go("learn", **st.query_params)
main()
"""
Click = Callable[[AppTest, int], object]


def _press(label: str) -> Click:
    return lambda app, _: next(each for each in app.button if each.label == label).click()


def _go(name: str) -> Click:
    """Make another choice, as its control does: by changing the address."""
    return lambda app, turn: app.query_params.update({name: str((turn + 1) % 4)})


def _seconds(app: AppTest) -> float:
    began = time.perf_counter()
    app.run()
    if app.exception:
        raise RuntimeError(app.exception[0].message)
    return time.perf_counter() - began


def _time(title: str, click: Click, turns: int, **address: str) -> None:
    app = AppTest.from_string(_SCRIPT, default_timeout=300)
    app.query_params.update(address)
    opening, times = _seconds(app), []
    for turn in range(turns):
        click(app, turn)
        times.append(_seconds(app))
    output.row(title, *(f"{each:.2f}" for each in (median(times), max(times), opening)))


def lessons(options: output.Options) -> None:
    output.table("The Learn page, in seconds", "Click", "Median", "Slowest", "Opening the lesson")
    turns = options.clicks
    _time("CD-1: step", _press("Step"), turns, lesson="cd")
    _time("Wake-sleep: step", _press("Step"), turns, lesson="wake-sleep")
    _time("Dreams: dream again", _press("Dream again"), turns, lesson="dreams")
    _time("Through the stack: another article", _go("stack_article"), turns, lesson="stack")
    _time("Replay: another stage", _go("stack_codes"), turns, lesson="stack", stack_view="codes")
    _time("By hand: another seed", _go("lesson_seed"), turns, lesson="by-hand")
    for name, (title, _) in EXPERIMENTS.items():  # These train whole models, so are not steps.
        anew = _go("lesson_seed")
        _time(f"Experiment, trained anew: {title}", anew, 2, lesson="experiments", experiment=name)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clicks", type=int, default=24, metavar="N", help="default: 24")
    parser.set_defaults(parts=["lessons"], rows=None)
    logging.disable(logging.WARNING)  # AppTest warns of its own missing context.
    with TemporaryDirectory() as home:
        os.environ["NEWSLOOM_HOME"] = home
        output.run({"lessons": lessons}, parser)

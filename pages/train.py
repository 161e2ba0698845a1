"""Train: is it learning?"""

from contextlib import suppress
from typing import Any

import pandas as pd
import streamlit as st

from newsloom.answers import trainings
from newsloom.charts import plots
from newsloom.errors import NewsloomError
from newsloom.project import Job, Project, Settings, Status
from pages.parts import address, current, navigation, outputs, settings, text

_FIRST_MAP = (
    "The models are ready to use. UMAP is drawing the map, which takes half a minute the first "
    "time on a computer and seconds after that."
)
_HEIGHT = 190  # of a panel, until style.css fits it to the window


def show() -> None:
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    bar.title("Train", width="content", anchor=False)
    project = current.need_articles()
    jobs = project.jobs()
    job = _shown(jobs) if jobs else None
    if (chosen := settings.form(project, job, bar)) is not None:
        with text.mistakes_shown(), st.spinner("Starting the training"):
            current.follow(project.start_training(chosen))
            settings.forget_changes()
            st.rerun()
    if job is None:
        st.caption(
            "A stack of restricted Boltzmann machines (RBMs) gives each article a code of 100 "
            "numbers, and a Helmholtz machine finds the topics. Neither sees any label."
        )
        _curves(project.settings(), Status(), [])
        return

    table, every = trainings.trainings_table(jobs), None
    with suppress(NewsloomError):
        every = 0.6 if job.status().active else None
    with st.container(gap="xxsmall"):
        with st.container(horizontal=True):
            if len(jobs) > 1:
                _choose_run(table, job)
            with st.container(gap="xxsmall", key="progress"), text.mistakes_shown():
                st.fragment(_progress, run_every=every)(project, job)
        tab, place = address.tabs("tab", ["Curves", "Settings", "All runs"])
    with place, text.mistakes_shown():
        if tab == "Curves":
            st.fragment(_learning, run_every=every)(project, job)
        elif tab == "Settings":
            own = trainings.settings_table(job.settings)
            outputs.table(own, f"settings of run {job.number}", width=640, height="content")
        else:
            outputs.table(table, "runs")
            if st.button(f"Delete run {job.number}…"):
                _confirm_deletion(job)


def _shown(jobs: list[Job]) -> Job:
    """The run that was chosen here, or else the open one, unless the latest has no models."""
    by_number = {job.number: job for job in jobs}
    newest_ready = next((job for job in jobs if job.has_models), None)
    opened = by_number.get(address.number("run") or 0, jobs[0])
    return by_number.get(address.number("job") or 0, jobs[0] if opened is newest_ready else opened)


def _choose_run(table: pd.DataFrame, shown: Job) -> None:
    ends = table["State"].where(table["State"].isin(["stopped", "failed", "damaged"]), "")
    titles = {
        number: " · ".join(filter(None, [f"Run {number}", end, line]))
        for number, end, line in zip(table["Run"], ends, table["Settings"], strict=True)
    }
    options: dict[str, Any] = {"label_visibility": "collapsed", "width": 200}
    address.choose("job", "Run to show", titles, shown.number, **options)


def _progress(project: Project, job: Job) -> None:
    status = job.status()
    if status.active:
        with st.container(horizontal=True, vertical_alignment="center"):
            left = "" if status.seconds_left is None else f", {_duration(status.seconds_left)} left"
            st.progress(status.fraction, f"**Run {job.number}** · {status.stage}{left}")
            if st.button("Stop", icon=":material/stop:"):
                job.stop()
                st.rerun()
    if status.state in ("stopped", "failed"):
        _ended_early(project, job, status)
    elif job.is_ready:
        done = " ".join(project.run(job.number).summary())
        text.notice(_FIRST_MAP if status.active else done, "success")
        if not status.active and (stale := project.answers(job.number).topics.staleness()):
            text.notice(str(stale), "warning")
    if job.is_ready:
        with st.container(horizontal=True, gap="xsmall"):
            for page, label in (
                ("overview", "See what happened"),
                ("map", "Browse the map"),
                ("similar", "Find similar articles"),
                ("units", "Read the units"),
            ):
                navigation.link(page, label, run=job.number)


def _learning(project: Project, job: Job) -> None:
    status = job.status()
    if job.has_models and not status.active:
        topics = project.answers(job.number).topics.titles
    else:
        topics = [", ".join(words[:7]) for words in status.topic_words]
    _curves(job.settings, status, topics)


def _duration(seconds: float) -> str:
    return f"about {seconds / 60:.0f} min" if seconds > 100 else f"about {max(seconds, 1):.0f} s"


def _ended_early(project: Project, job: Job, status: Status) -> None:
    kept = " Its models are ready, with a quick layout for a map." if job.has_models else ""
    if status.state == "stopped":
        text.notice(f"Run {job.number} was stopped.{kept}", "warning")
    else:
        text.notice(f"Run {job.number} failed. {status.reason}{kept}", "error")
    if st.button("Draw the map" if job.has_models else "Start it again"):
        if job.has_models:
            job.start()
        else:
            current.follow(project.train_again(job.number))
        st.rerun()


def _curves(used: Settings, status: Status, topics: list[str]) -> None:
    table = status.curve_table()
    with st.container(gap="xxsmall", key="curves"):
        _code_curves(used, table)
        _topic_curves(table, topics)


def _code_curves(used: Settings, table: pd.DataFrame) -> None:
    sizes = used.layer_sizes
    panels = {f"rbm-{depth}": f"RBM {depth}: {size} units" for depth, size in enumerate(sizes, 1)}
    panels |= {"fine-tune": "Fine-tuning"} if used.fine_tune else {}
    st.subheader(
        "The code",
        anchor=False,
        help="Each RBM is trained by CD-1 to rebuild its input. The error is the cross-entropy of "
        "that reconstruction, on training articles and on some held out. Fine-tuning then draws "
        "articles with shared words together (a contrastive loss). Lower is better.",
    )
    for column, (stage, title) in zip(st.columns(len(panels)), panels.items(), strict=True):
        unit = "loss" if stage == "fine-tune" else "error"
        with column:
            _panel(title, table[table["stage"] == stage], unit)


def _topic_curves(table: pd.DataFrame, topics: list[str]) -> None:
    st.subheader(
        "The topics",
        anchor=False,
        help="The Helmholtz machine is trained by wake-sleep. Its free energy is an upper bound on "
        "how surprised it is by an article. Both curves are in nats a word, on held-out articles "
        "(by the paper's rule, or in a tiny corpus, on training ones). Lower is better.",
    )
    first, second, words = st.columns([1, 1, 2])
    with first:
        _panel("Reconstruction error", table[table["measure"] == "reconstruction"], "nats a word")
    with second:
        _panel("Free-energy bound", table[table["measure"] == "free energy"], "nats a word")
    with words, st.container(gap=None):
        text.heading("Topics", "0.95rem")
        with st.container(height=_HEIGHT, border=False, key="curve-topics"):
            text.quiet("\n".join(topics) or "They form here as the machine learns.")


def _panel(title: str, points: pd.DataFrame, unit: str) -> None:
    with st.container(gap=None):
        text.heading(title, "0.95rem")
        with st.container(height=_HEIGHT, border=points.empty, key=f"curve-{title}"):
            if points.empty:
                st.caption("Not started")
            else:
                outputs.chart(plots.curves(points, unit), f"plot {title}", "stretch")


@st.dialog("Delete this run?")
def _confirm_deletion(job: Job) -> None:
    st.write(f"Run {job.number} and its unit names go for good. Articles and labels stay.")
    if st.button("Delete", type="primary"):
        with text.mistakes_shown():
            job.delete()
            st.rerun()

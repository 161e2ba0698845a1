"""Train: is it learning?"""

import pandas as pd
import streamlit as st

from newsloom.charts import plots
from newsloom.errors import NewsloomError
from newsloom.project import Project
from newsloom.training.job import Job, Status
from pages.parts import address, current, navigation, outputs, settings, text

_FIRST_MAP = (
    "The models are ready to use. UMAP is drawing the map, which takes half a minute the first "
    "time on a computer and seconds after that."
)


def show() -> None:
    st.title("Train")
    project = current.need_articles()
    chosen = settings.form(project)
    if chosen is not None:
        with text.mistakes_shown():
            current.start_training(project, chosen)
            st.rerun()

    jobs = project.jobs()
    if not jobs:
        st.caption(
            "A stack of restricted Boltzmann machines (RBMs) gives each article a code of 100 "
            "numbers, and a Helmholtz machine finds the topics. Neither sees any label."
        )
        _curves(project.settings().layer_sizes, True, Status())
        return
    wanted = address.number("run")
    named = [job for job in jobs if job.number == wanted]
    job = jobs[0] if not jobs[0].has_models or not named else named[0]
    with text.mistakes_shown():
        st.fragment(_progress, run_every=0.6 if job.status().active else None)(project, job)
    _history(jobs)


def _progress(project: Project, job: Job) -> None:
    status = job.status()
    if status.active:
        with st.container(horizontal=True, vertical_alignment="center"):
            left = "" if status.seconds_left is None else f", {_duration(status.seconds_left)} left"
            st.progress(min(status.fraction, 1.0), f"**Run {job.number}** · {status.stage}{left}")
            if st.button("Stop", icon=":material/stop:"):
                job.stop()
                st.rerun()
    if status.state in ("stopped", "failed"):
        _ended_early(project, job, status)
    elif job.has_models:
        done = " ".join(project.run(job.number).summary())
        text.notice(_FIRST_MAP if status.active else done, "success")
    if job.has_models:
        with st.container(horizontal=True):
            for page, label in (
                ("map", "Browse the map"),
                ("similar", "Find similar articles"),
                ("units", "Read the units"),
            ):
                navigation.link(page, label, run=job.number)
    _curves(job.settings.layer_sizes, job.settings.fine_tune, status)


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
            current.start_training(project, job.settings)
        st.rerun()


def _curves(sizes: tuple[int, ...], fine_tune: bool, status: Status) -> None:
    table = status.curve_table()
    panels = {f"rbm-{depth}": f"RBM {depth}: {size} units" for depth, size in enumerate(sizes, 1)}
    panels |= {"fine-tune": "Fine-tuning"} if fine_tune else {}
    st.subheader(
        "The code",
        anchor=False,
        help="Each RBM is trained by CD-1 to rebuild its input. The error is the cross-entropy of "
        "that reconstruction, on training articles and on some held out. Fine-tuning then draws "
        "articles with shared words together (a contrastive loss). Lower is better.",
    )
    for column, (stage, title) in zip(st.columns(len(panels)), panels.items(), strict=True):
        unit = "loss" if stage == "fine-tune" else "reconstruction error"
        with column:
            _panel(title, table[table["stage"] == stage], unit)

    st.subheader(
        "The topics",
        anchor=False,
        help="The Helmholtz machine is trained by wake-sleep. Its free energy is an upper bound on "
        "how surprised it is by an article. Both curves are in nats a word, and lower is better.",
    )
    first, second, words = st.columns([1, 1, 2])
    with first:
        _panel("Reconstruction error", table[table["measure"] == "reconstruction"], "nats a word")
    with second:
        _panel("Free-energy bound", table[table["measure"] == "free energy"], "nats a word")
    with words, st.container(gap="xsmall"):
        st.markdown("**Topic words**")
        lines = [f"{unit} · {', '.join(own[:7])}" for unit, own in enumerate(status.topic_words)]
        with st.container(height=260 if len(lines) > 12 else "content", border=False):
            text.quiet("\n".join(lines) or "They form here as the machine learns.")


def _panel(title: str, points: pd.DataFrame, unit: str) -> None:
    with st.container(gap="xsmall"):
        st.markdown(f"**{title}**")
        if points.empty:
            st.container(height=190, border=True).caption("Not started")
        else:
            outputs.chart(plots.curves(points, unit), f"curve {title}")


def _describe(job: Job) -> dict[str, object]:
    try:
        status, own = job.status(), job.settings
    except NewsloomError as error:
        return {"Run": job.number, "State": "damaged", "Note": str(error)}
    facts = {
        "Run": job.number,
        "Started": job.created[:16].replace("T", " "),
        "State": status.state,
    }
    return facts | {"Preset": own.preset, "Seed": own.seed, "Note": status.reason}


def _history(jobs: list[Job]) -> None:
    with st.expander(f"All runs ({len(jobs)})"):
        outputs.table(pd.DataFrame(map(_describe, jobs)), "runs")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            number = st.selectbox("Run", [job.number for job in jobs], width=120)
            if st.button("Delete this run…"):
                _confirm_deletion(next(job for job in jobs if job.number == number))


@st.dialog("Delete this run?")
def _confirm_deletion(job: Job) -> None:
    st.write(f"Run {job.number} and its unit names go for good. Articles and labels stay.")
    if st.button("Delete", type="primary"):
        with text.mistakes_shown():
            job.delete()
            st.rerun()

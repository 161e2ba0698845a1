"""Which articles the lessons use: the built-in sample, or the open project's."""

from pathlib import Path

import streamlit as st

from newsloom.lessons.material import FEWEST_ARTICLES, Material
from newsloom.lessons.trained import Trained
from newsloom.project import Answers, Project
from pages.lessons import parts
from pages.parts import address, current


def choose() -> None:
    choices, project = {"sample": "Built-in sample"}, current.project()
    if project is not None and len(project.ids) >= FEWEST_ARTICLES:
        choices["project"] = "This project"
    parts.setting(
        "lesson_on",
        "Articles",
        choices,
        "project" if project and "project" in choices and not project.synthetic else "sample",
        width=170,
        label_visibility="collapsed",
    )


def _project() -> Project | None:
    return current.project() if address.get("lesson_on") == "project" else None


@st.cache_resource(show_spinner="Writing the sample")
def _sample() -> Material:
    return Material.sample()


@st.cache_resource(max_entries=3, show_spinner="Reading some of the articles")
def _drawn(folder: Path, version: str, _project: Project) -> Material:
    return Material.of_project(_project)


def material() -> Material:
    if (project := _project()) is None:
        return _sample()
    version = f"{hash(project.article_table.fingerprints.tobytes())} {project.settings()}"
    return _drawn(project.folder, version, project)


# A cached model keeps its material alive, so no other can take that material's id.
@st.cache_resource(max_entries=4, show_spinner="Training small models", hash_funcs={Material: id})
def _small(material: Material, seed: int) -> Trained:
    return Trained.on_the_spot(material, seed)


@st.cache_resource(max_entries=1, show_spinner=False, hash_funcs={Answers: id})
def _of_run(answers: Answers) -> Trained:
    return Trained.of_run(answers)


def trained() -> Trained:
    """The open run's models or, without a run, small ones from the seed that is chosen here."""
    if _project() is not None and current.run() is not None:
        return _of_run(current.need_answers())
    seed = parts.seed()
    return _small(material(), seed)

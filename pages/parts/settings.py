"""The Train button, with the settings folded away beside it."""

import re
from typing import Any

import streamlit as st

from newsloom.errors import NewsloomError
from newsloom.project import Project
from newsloom.runs.settings import Settings
from newsloom.text.tokenize.forms import WORD_CLASSES
from newsloom.text.tokenize.languages import LANGUAGES
from newsloom.training.checks import MOST_TOPICS
from pages.parts import address, text

_PRESETS = {
    "default": "Newsloom's defaults",
    "yanagimoto": "Yanagimoto's paper",
    "chang-zhang": "Chang and Zhang's paper",
}


def form(project: Project) -> Settings | None:
    """The settings to train with, when the button has just been clicked."""
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    clicked = bar.button("Train", type="primary", icon=":material/play_arrow:", width=130)
    topics = bar.number_input(
        "Topics",
        2,
        MOST_TOPICS,
        min(
            max(address.number("topics") or project.settings().topics_for(len(project.ids)), 2),
            MOST_TOPICS,
        ),
        width=130,
        help="The Evaluate page can suggest a number.",
    )
    preset = bar.selectbox(
        "Preset",
        _PRESETS,
        format_func=_PRESETS.__getitem__,
        width=230,
        help="The papers' settings are there to compare with. They do worse than the defaults.",
    )
    with bar.popover("Advanced", icon=":material/tune:"), st.container(width=620):
        changes = _advanced(project.settings(preset))
    if clicked:
        with text.mistakes_shown():
            changes["layer_sizes"] = _sizes(changes["layer_sizes"])
            return project.settings(preset, n_topics=topics, **changes)
    return None


def _sizes(typed: str) -> tuple[int, ...]:
    sizes = re.split(r"[\s,-]+", typed.strip())
    if not all(size.isdecimal() and len(size) < 10 for size in sizes):
        raise NewsloomError(f"{typed!r} is not a list of layer sizes. Write it like 500-250-100.")
    return tuple(map(int, sizes))


def _advanced(start: Settings) -> dict[str, Any]:
    changes: dict[str, Any] = {}

    def ask(widget: Any, name: str, label: str, **options: Any) -> None:
        options.setdefault("value", getattr(start, name))
        changes[name] = widget(label, key=f"{start.preset} {name}", **options)

    def choose(column: Any, name: str, label: str, choices: dict[str, str]) -> None:
        index, key = list(choices).index(getattr(start, name)), f"{start.preset} {name}"
        changes[name] = column.selectbox(label, choices, index, choices.__getitem__, key=key)

    words, code, topics = st.columns(3)
    words.markdown("**Words**")
    choose(words, "language", "Language", {"auto": "Detect", **LANGUAGES})
    classes = {name: name.capitalize() for name in WORD_CLASSES} | {
        "paper": "Adjectives, sahen stems"
    }
    choose(words, "word_classes", "Word classes", classes)
    ask(words.number_input, "max_words", "Vocabulary size", min_value=10, step=1000)
    ask(words.number_input, "seed", "Seed", min_value=0)
    ask(words.checkbox, "stem", "Join inflections")

    code.markdown("**RBMs**")
    ask(code.text_input, "layer_sizes", "Layer sizes", value="-".join(map(str, start.layer_sizes)))
    choose(code, "units", "Units", {"softmax": "Softmax, linear code", "binary": "All binary"})
    ask(code.number_input, "epochs", "Epochs", min_value=1, placeholder="A fixed budget")
    ask(code.number_input, "batch_size", "Batch size", min_value=1)
    ask(code.number_input, "learning_rate", "Learning rate", step=0.001, format="%.4f")
    ask(code.checkbox, "fine_tune", "Fine-tune")

    topics.markdown("**Helmholtz machine**")
    choose(topics, "inputs", "Inputs", {"counts": "Counts", "binary": "Binary"})
    choose(topics, "weighting", "Weighting", {"tfidf": "TF-IDF", "none": "None"})
    choose(topics, "init", "Start", {"lsa": "Informed (LSA)", "random": "Random"})
    ask(topics.number_input, "steps", "Wake-sleep updates", min_value=0, placeholder="Automatic")
    ask(topics.number_input, "spare_units", "Spare units", min_value=0, max_value=20)
    ask(topics.checkbox, "background", "Background unit")
    return changes

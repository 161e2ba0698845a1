"""A project's trainings and their settings, in the words of the Train page."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

import pandas as pd

from newsloom.errors import NewsloomError
from newsloom.runs.settings import Settings
from newsloom.text.tokenize.forms import WORD_CLASSES
from newsloom.text.tokenize.languages import LANGUAGES
from newsloom.training.checks import MOST_TOPICS
from newsloom.training.job import Job

PRESET_TITLES = {
    "default": "Newsloom's defaults",
    "yanagimoto": "Yanagimoto's paper",
    "chang-zhang": "Chang and Zhang's paper",
}
AUTOMATIC = "automatic"


@dataclass(frozen=True)
class Option:
    """One of the `Settings`, as a form offers it and an address holds it."""

    name: str
    title: str
    kind: Literal["choice", "whole", "optional", "rate", "switch", "sizes"]
    choices: Mapping[str, str] = field(default_factory=dict, compare=False)
    least: int = 0
    most: int = 2**32 - 1

    def written(self, value: Any) -> str:
        if isinstance(value, tuple):
            return "-".join(map(str, value))
        if isinstance(value, bool):
            return "yes" if value else "no"
        return AUTOMATIC if value is None else str(value)

    def shown(self, value: Any) -> str:
        return self.choices.get(value, self.written(value))

    def read(self, text: str) -> Any:
        """The value that was `written`, or that the user typed."""
        numbers = re.split(r"[\s,-]+", text.strip())
        whole = all(number.isdecimal() and len(number) <= 10 for number in numbers)
        if self.kind == "sizes":
            if not whole:
                raise NewsloomError(f"{text!r} is not a list of sizes. Write it like 500-250-100.")
            return tuple(map(int, numbers))
        if self.kind == "optional" and text == AUTOMATIC:
            return None
        if self.kind in ("whole", "optional") and whole and len(numbers) == 1:
            return min(max(int(numbers[0]), self.least), self.most)
        if self.kind == "rate" and re.fullmatch(r"-?\d+\.?\d*(e-\d+)?", text):
            return float(text)
        if self.kind == "switch" and text in ("yes", "no"):
            return text == "yes"
        if text in self.choices:
            return text
        raise NewsloomError(f"{self.title} cannot be {text!r}.")


TOPICS = Option("n_topics", "Topics", "optional", least=2, most=MOST_TOPICS)
_CLASSES = {name: name.capitalize() for name in WORD_CLASSES} | {"paper": "Adjectives, sahen stems"}
ADVANCED = {
    "Words": [
        Option("language", "Language", "choice", {"auto": "Detect", **LANGUAGES}),
        Option("word_classes", "Word classes", "choice", _CLASSES),
        Option("max_words", "Vocabulary size", "whole", least=1),
        Option("seed", "Seed", "whole"),
        Option("stem", "Join inflections", "switch"),
    ],
    "RBMs": [
        Option("layer_sizes", "Layer sizes", "sizes"),
        Option(
            "units", "Units", "choice", {"softmax": "Softmax, linear code", "binary": "All binary"}
        ),
        Option("sparsity", "Sparsity", "rate"),
        Option("epochs", "Epochs", "optional", least=1),
        Option("batch_size", "Batch size", "whole", least=1),
        Option("learning_rate", "Learning rate", "rate"),
        Option("fine_tune", "Fine-tune", "switch"),
    ],
    "Helmholtz machine": [
        Option("inputs", "Inputs", "choice", {"counts": "Counts", "binary": "Binary"}),
        Option("weighting", "Weighting", "choice", {"tfidf": "TF-IDF", "none": "None"}),
        Option("init", "Start", "choice", {"codes": "The codes", "lsa": "LSA", "random": "Random"}),
        Option("rule", "Rule", "choice", {"reweighted": "Reweighted", "plain": "The paper's"}),
        Option("n_starts", "Starts to try", "optional", least=1, most=100),
        Option("steps", "Wake-sleep updates", "optional"),
        Option("spare_units", "Spare units", "whole", most=20),
        Option("background", "Background unit", "switch"),
    ],
}
_OPTIONS = [TOPICS, *(option for group in ADVANCED.values() for option in group)]
_LISTS = {"stop_words": "Your stop words", "keep_words": "Your kept words"}


def settings_table(settings: Settings) -> pd.DataFrame:
    """Each `Setting` with its `Value`, and its preset's where the two differ."""
    own, usual = asdict(settings), asdict(Settings.of(settings.preset))
    rows = [("Preset", PRESET_TITLES[settings.preset], "")]
    for option in _OPTIONS:
        value, preset = option.shown(own[option.name]), option.shown(usual[option.name])
        rows.append((option.title, value, "" if value == preset else preset))
    rows += [(title, ", ".join(own[name]), "none") for name, title in _LISTS.items() if own[name]]
    if settings.restored_passages:
        rows.append(("Passages put back", str(len(settings.restored_passages)), "none"))
    return pd.DataFrame(rows, columns=["Setting", "Value", "Changed from"])


def settings_line(settings: Settings) -> str:
    """The preset, and what was changed in it."""
    table = settings_table(settings)
    changed = table[table["Changed from"] != ""]
    return "; ".join([table["Value"][0], *(changed["Setting"] + ": " + changed["Value"])])


def trainings_table(jobs: Sequence[Job]) -> pd.DataFrame:
    """A row a training, damaged ones included."""

    def describe(job: Job) -> tuple[int, str, str, str, str]:
        try:
            status, started = job.status(), job.created[:16].replace("T", " ")
            return job.number, started, status.state, settings_line(job.settings), status.reason
        except NewsloomError as error:
            return job.number, "", "damaged", "", str(error)

    return pd.DataFrame(
        map(describe, jobs), columns=["Run", "Started", "State", "Settings", "Note"]
    )

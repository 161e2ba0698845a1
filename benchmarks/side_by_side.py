"""Newsloom, LSA and BERTopic on one file of articles, from which the labels are taken."""

import sys
from functools import cached_property
from pathlib import Path

import numpy as np

from benchmarks.corpora import Corpus
from benchmarks.measuring import NEWSLOOM, Command, measured
from benchmarks.output import row, table
from newsloom import Project
from newsloom.analysis.clusters import k_means, nmi
from newsloom.arrays import Floats, Ints, unit_rows

_FEW = 300  # articles, with which BERTopic downloads its model and compiles


class SideBySide:
    """`folder` keeps BERTopic's embeddings, and `scratch` everything else."""

    def __init__(self, corpus: Corpus, scratch: Path, folder: Path, python: str | None) -> None:
        self.corpus, self.scratch, self.embeddings = corpus, scratch, folder / "bertopic.npz"
        self._bertopic = (python or sys.executable, Path(__file__).with_name("bertopic_side.py"))
        folder.mkdir(parents=True, exist_ok=True)

    def _written(self, name: str, rows: int | None = None) -> Path:
        articles = self.corpus.articles[["id", "title", "text", "date"]].iloc[:rows]
        articles.to_json(self.scratch / name, orient="records", lines=True, date_format="iso")
        return self.scratch / name

    @cached_property
    def _file(self) -> Path:
        return self._written("articles.jsonl")

    def run_ours(self, options: Command = (), name: str = "project") -> tuple[float, float]:
        command: Command = (*NEWSLOOM, "train", self._file, "--project", self.scratch / name)
        return measured([*command, *options], {"NEWSLOOM_HOME": str(self.scratch)})

    def run_theirs(self, offline: bool = False) -> tuple[float, float]:
        environment = {"HF_HUB_OFFLINE": "1"} if offline else {}
        return measured([*self._bertopic, self._file, self.embeddings], environment)

    def warm_up(self) -> None:
        self.run_ours(name="first")
        measured([*self._bertopic, self._written("few.jsonl", _FEW), self.scratch / "few.npz"])

    def report(self, title: str) -> None:
        """The quality of what both sides made. The rivals are told how many topics ours has."""
        corpus, rows = self.corpus, self.corpus.prepared.distinct

        def score(name: str, topics: Ints, codes: Floats | None = None) -> None:
            precision = "" if codes is None else f"{corpus.precision(unit_rows(codes)):.3f}"
            found = (len(np.unique(topics[topics >= 0])), f"{np.mean(topics < 0):.0%}")
            row(name, precision, f"{nmi(corpus.labels, topics):.3f}", *found)

        table(title, "Method", "P@10", "NMI", "Topics", "In no topic")
        project = Project(self.scratch / "project")
        ours = project.table().set_index("id").loc[corpus.articles["id"].iloc[rows]]
        count = len(project.topics())
        score("Newsloom", ours["topic"].to_numpy(), ours.filter(regex=r"^code_\d").to_numpy())
        for name, codes in (
            ("LSA", corpus.baselines.lsa()),
            ("Smoothed LSA", corpus.baselines.smoothed_lsa()),
        ):
            topics = k_means(unit_rows(codes[:, : 2 * count]), count)
            score(f"{name} and K-means", topics, codes)
        told = self.scratch / "told.npy"
        measured([*self._bertopic, self._file, self.embeddings, str(count), told])
        with np.load(self.embeddings) as saved:
            score("BERTopic", saved["topics"][rows], saved["codes"][rows])
            score("BERTopic, merged to our count, outliers assigned", np.load(told)[rows])
            score("BERTopic, with K-means at our count", k_means(saved["reduced"][rows], count))

"""Training the topics again, to see which return and how many there should be. No label is used."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from newsloom.analysis.clusters import best_overlaps, diversity
from newsloom.analysis.words import article_counts, coherence
from newsloom.arrays import Sparse
from newsloom.project.run import Run

if TYPE_CHECKING:
    from newsloom.models.helmholtz import HelmholtzMachine

SEEDS = 3
SAME_TOPIC = 0.5  # the Jaccard overlap of their articles
SWEEP_ARTICLES = 5000
_SIZES = (2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30)
_ARTICLES_A_TOPIC = 5
_NEARLY = 0.05

Watch = Callable[[float, str], object]


class TopicTrials:
    """Each trial takes some seconds, so it runs when asked for and its table is kept."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.returns: pd.DataFrame | None = None
        self.sizes: pd.DataFrame | None = None

    @classmethod
    def of(cls, run: Run) -> "TopicTrials":
        return run.remember("topic trials", lambda: cls(run))

    def _fit(self, counts: Sparse, topics: int, turn: int) -> "HelmholtzMachine":
        settings = replace(self._run.settings, n_topics=topics, seed=self._run.settings.seed + turn)
        return settings.machine(counts.shape[0]).fit(counts)

    def try_seeds(self, watch: Watch | None = None) -> pd.DataFrame:
        """Each `topic`'s mean `overlap` with its like under other seeds, and its `returns`."""
        run, count = self._run, len(self._run.topic_sizes)
        rows = run.distinct[run.distinct < run.record["articles"]]
        counts, overlaps = run.model_counts[rows], np.zeros((SEEDS, count))
        for turn in range(SEEDS):
            if watch:
                watch(turn / SEEDS, f"Training with seed {run.settings.seed + turn + 1}")
            again = self._fit(counts, count, turn + 1).labels_
            overlaps[turn] = best_overlaps(run.topics[rows], again, count)
        found = {"overlap": overlaps.mean(axis=0), "returns": (overlaps >= SAME_TOPIC).sum(axis=0)}
        self.returns = pd.DataFrame({"topic": range(count), "articles": run.topic_sizes} | found)
        return self.returns

    def sweep(self, watch: Watch | None = None) -> pd.DataFrame:
        """For each number of `topics`: `stability`, `coherence`, `diversity`, and if `suggested`.

        Two machines learn from different parts of a sample, and stability is how far their topics
        hold the same articles. The suggestion is the most topics that are nearly the most stable.
        """
        counts = self._run.model_counts[self._run.sample(SWEEP_ARTICLES)]
        counts = counts[:, np.flatnonzero(article_counts(counts))]
        order = np.random.default_rng(0).permutation(counts.shape[0])
        share = len(order) * 4 // 5
        parts = counts[order[:share]], counts[order[-share:]]
        most = max(len(order) // _ARTICLES_A_TOPIC - self._run.settings.spare_units, 2)
        sizes, rows = [size for size in _SIZES if size <= most], []
        for done, size in enumerate(sizes):
            if watch:
                watch(done / len(sizes), f"Trying {size} topics")
            machines = [self._fit(part, size, turn) for turn, part in enumerate(parts)]
            first, second = (machine.predict(counts) for machine in machines)
            stable = [best_overlaps(first, second, size), best_overlaps(second, first, size)]
            words = [machine.model_.top_words() for machine in machines]
            coherent = coherence(counts, np.vstack(words)).mean()
            rows.append([size, np.mean(stable), coherent, np.mean([*map(diversity, words)])])
        table = pd.DataFrame(rows, columns=["topics", "stability", "coherence", "diversity"])
        steady = table["topics"][table["stability"] >= table["stability"].max() - _NEARLY]
        self.sizes = table.assign(suggested=table["topics"] == steady.max())
        return self.sizes

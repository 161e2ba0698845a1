"""Training the topics again, to see which return and how many there should be. No label is used."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from newsloom.analysis.clusters import best_overlaps, diversity, modularity
from newsloom.analysis.words import article_counts, coherence
from newsloom.arrays import Sparse
from newsloom.runs.run import Run

if TYPE_CHECKING:
    from newsloom.models.helmholtz.estimator import HelmholtzMachine

SEEDS = 3
SAME_TOPIC = 0.5  # the Jaccard overlap of their articles
SWEEP_ARTICLES = 5000
_SIZES = (2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 30, 40)
_ARTICLES_A_TOPIC = 5
_NEARLY = 0.02

Watch = Callable[[float, str], object]


class TopicTrials:
    """Each trial takes some seconds, so it runs when asked for and its table is kept."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.returns: pd.DataFrame | None = None
        self.sizes: pd.DataFrame | None = None

    def _fit(self, counts: Sparse, topics: int, turn: int) -> "HelmholtzMachine":
        settings = replace(self._run.settings, n_topics=topics, seed=self._run.settings.seed + turn)
        return settings.machine(counts.shape[0]).fit(counts)

    def try_seeds(self, watch: Watch | None = None) -> pd.DataFrame:
        """Each `topic`'s mean `overlap` with its like under other seeds, and its `returns`."""
        run, count = self._run, len(self._run.topic_sizes)
        rows = run.distinct[run.trained_on[run.distinct]]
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
        """For each number of `topics`: `separation`, `coherence`, `diversity` and if `suggested`.

        Separation is the modularity of the graph of each article's nearest by TF-IDF. Too few
        topics keep neighbours together by chance alone, and too many part them.
        """
        from newsloom.models.neighbours import sparse_neighbours

        rows = self._run.sample(SWEEP_ARTICLES)
        counts = self._run.model_counts[rows]
        counts = counts[:, np.flatnonzero(article_counts(counts))]
        neighbours = sparse_neighbours(self._run.tfidf[rows], min(10, len(rows) // 5))[0]
        most = max(len(rows) // _ARTICLES_A_TOPIC - self._run.settings.spare_units, 2)
        sizes, found = [size for size in _SIZES if size <= most], []
        for done, size in enumerate(sizes):
            if watch:
                watch(done / len(sizes), f"Trying {size} topics")
            machine = self._fit(counts, size, 0)
            words, apart = machine.model_.top_words(), modularity(machine.labels_, neighbours)
            found.append([size, apart, coherence(counts, words).mean(), diversity(words)])
        table = pd.DataFrame(found, columns=["topics", "separation", "coherence", "diversity"])
        self.sizes = table.assign(suggested=table.index == table["separation"].idxmax())
        return self.sizes

    def suggestion(self) -> tuple[int, int, int]:
        """The best number of topics, then the fewest and the most that do nearly as well."""
        table = self.sweep() if self.sizes is None else self.sizes
        near = table["topics"][table["separation"] >= table["separation"].max() - _NEARLY]
        return int(table["topics"][table["suggested"]].iloc[0]), int(near.min()), int(near.max())

"""Training the topics again, to see which return and how many there should be. No label is used."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from newsloom.analysis.clusters import best_overlaps, diversity
from newsloom.analysis.words import coherence
from newsloom.answers.topics import Topics
from newsloom.arrays import Ints
from newsloom.runs.settings import Settings

SEEDS = 3
SAME_TOPIC = 0.5  # the Jaccard overlap of their articles
SWEEP_ARTICLES = 5000
_SIZES = (2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 30, 40)
_NEARLY = 0.02

Watch = Callable[[float, str], object]


class TopicTrials:
    """Each trial takes some seconds, so it runs when asked for and its table is kept."""

    def __init__(self, topics: Topics) -> None:
        self._topics, self._run = topics, topics.run
        self._others: list[Ints] = []
        self.sizes: pd.DataFrame | None = None

    def try_seeds(self, watch: Watch | None = None) -> pd.DataFrame:
        """Train the topics with other seeds, and give `returns`."""
        run, others = self._run, []
        counts, count = run.model_counts[self._run.trained_distinct], len(run.topic_model.units)
        for turn in range(SEEDS):
            settings = replace(run.settings, n_topics=count, seed=run.settings.seed + turn + 1)
            if watch:
                watch(turn / SEEDS, f"Training with seed {settings.seed}")
            # The same codes would give the same start, so they too are trained again.
            codes = settings.encoder().fit_transform(counts) if settings.init == "codes" else None
            others.append(settings.machine().fit_predict(counts, codes=codes))
        self._others = others
        return self._compared()

    @property
    def returns(self) -> pd.DataFrame | None:
        """Each `topic`'s mean `overlap` with its like under other seeds, and its `returns`."""
        return self._compared() if self._others else None

    def _compared(self) -> pd.DataFrame:
        sizes, own = self._topics.sizes, self._topics.numbers[self._run.trained_distinct]
        overlaps = np.array([best_overlaps(own, other, len(sizes)) for other in self._others])
        found = {"overlap": overlaps.mean(axis=0), "returns": (overlaps >= SAME_TOPIC).sum(axis=0)}
        return pd.DataFrame({"topic": range(len(sizes)), "articles": sizes} | found)

    def sweep(self, watch: Watch | None = None) -> pd.DataFrame:
        """For each number of `topics`: `separation`, `coherence`, `diversity` and if `suggested`.

        Separation is what chooses the number when none is given: see `topic_count.separations`.
        """
        from newsloom.models.helmholtz.topic_count import separations

        run, rng = self._run, np.random.default_rng(self._run.settings.seed)
        rows = rng.permutation(run.sample(SWEEP_ARTICLES))
        apart = separations(run.unit_codes[rows], run.tfidf[rows], rng)
        best, counts = max(apart, key=apart.__getitem__), run.model_counts[rows]
        sizes, found = sorted({best, *apart.keys() & _SIZES}), []
        for done, size in enumerate(sizes):
            if watch:
                watch(done / len(sizes), f"Trying {size} topics")
            start = Settings(n_topics=size, n_starts=1, steps=0).machine()
            words = start.fit(counts, codes=run.codes[rows]).model_.top_words()
            found.append([size, apart[size], coherence(counts, words).mean(), diversity(words)])
        table = pd.DataFrame(found, columns=["topics", "separation", "coherence", "diversity"])
        self.sizes = table.assign(suggested=table["topics"] == best)
        return self.sizes

    def suggestion(self) -> tuple[int, int, int]:
        """The best number of topics, then the fewest and the most that do nearly as well."""
        table = self.sweep() if self.sizes is None else self.sizes
        near = table["topics"][table["separation"] >= table["separation"].max() - _NEARLY]
        return int(table["topics"][table["suggested"]].iloc[0]), int(near.min()), int(near.max())

"""Should a run be trusted more than the simple methods? The Evaluate page's figures, as tables."""

import json
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from newsloom.analysis import clusters, retrieval
from newsloom.analysis.baselines import Baselines
from newsloom.analysis.retrieval import PAPER_LABELS, RECALLS, Trial, mean_interval
from newsloom.answers.health import health
from newsloom.answers.topics import EDITS
from newsloom.arrays import Floats, Ints
from newsloom.cached import Cached
from newsloom.runs.run import Run
from newsloom.storage.labels import KINDS, Kind
from newsloom.training.job import Job

if TYPE_CHECKING:
    from newsloom.answers.answers import Answers

CODE, TOPICS, K_MEANS, CHANCE = "Newsloom's code", "Newsloom's topics", "K-means", "Chance"
FEWEST_LABELS = 15
SYNTHETIC = (
    "These articles are synthetic, written from a few templates, so their figures mean nothing. "
    "Evaluate real articles to judge the models."
)
_MOST_CANDIDATES = 20_000
_MOST_PAIRS = 6_000_000
_FEWEST_QUERIES = 500
_DRAWS = 30


class Evaluations:
    """A run's evaluation against each kind of label, kept until the labels change."""

    def __init__(self, answers: "Answers") -> None:
        self._answers, self._health = answers, Cached[pd.DataFrame]()
        self._kept = {kind: Cached[Evaluation]() for kind in KINDS}

    def kinds(self) -> list[Kind]:
        """The kinds of which there are labels to score, the more numerous first."""
        counts = {
            k: own.scored.count() for k, own in self._answers.run.table.labelling.kinds.items()
        }
        return sorted((kind for kind in KINDS if counts[kind]), key=lambda kind: -counts[kind])

    def of(self, kind: Kind | None = None) -> "Evaluation":
        kind = kind or [*self.kinds(), KINDS[0]][0]
        labels = self._answers.run.table.labelling.kinds[kind]
        return self._kept[kind].get(lambda: Evaluation(self._answers, kind), labels)

    def health(self) -> pd.DataFrame:
        answers = self._answers
        return self._health.get(
            lambda: health(answers), answers.run.places, answers.topics.division
        )


class Evaluation:
    """Tables that need labels are empty without enough of them, and `verdict()` says why."""

    def __init__(self, answers: "Answers", kind: Kind) -> None:
        self.answers, self.kind, run = answers, kind, answers.run
        self.run, self._others = run, dict[tuple[int, bool, str], dict[str, Any]]()
        numbers, self._classes = pd.factorize(run.table.labelling.kinds[kind].scored, sort=True)
        labelled = np.flatnonzero(numbers >= 0)
        # A group of copies is its first row, with the first label that any of them has.
        groups, first = np.unique(run.copy_of[labelled], return_index=True)
        self.labelled = len(groups)
        kept = np.random.default_rng(0).permutation(len(groups))[:_MOST_CANDIDATES]
        # Unlabelled articles teach the baselines too, as they taught the models.
        self._rows = np.union1d(groups[kept], run.sample(_MOST_CANDIDATES - len(kept)))
        self._scored = np.searchsorted(self._rows, np.sort(groups[kept]))
        self._labels = np.full(len(self._rows), -1)
        self._labels[np.searchsorted(self._rows, groups[kept])] = numbers[labelled[first[kept]]]

    @cached_property
    def lack(self) -> str:
        """What the labels lack for scoring, or "" if they will do."""
        sizes = np.bincount(self._labels[self._scored])
        if self.labelled < FEWEST_LABELS:
            return (
                f"that takes {FEWEST_LABELS} different articles labelled in a file or at random, "
                "and there "
                f"{'is' if self.labelled == 1 else 'are'} {self.labelled or 'none'}"
            )
        if np.count_nonzero(sizes) < 2:
            return "that takes labels of two kinds, and these are all the same"
        return "no two articles share a label" if sizes.max() < 2 else ""

    @cached_property
    def _baselines(self) -> Baselines:
        return Baselines(self.run.counts[self._rows])

    @cached_property
    def _trial(self) -> Trial:
        queries = max(_MOST_PAIRS // len(self._scored), _FEWEST_QUERIES)
        return Trial.among(self._labels, self._scored, queries)

    @cached_property
    def _rankings(self) -> dict[str, tuple[Floats, Floats]]:
        usual, score = self._baselines, self._trial.precision_and_curve
        return {
            CODE: score(self.run.unit_codes[self._rows]),
            "TF-IDF": score(usual.tfidf),
            "LSA": score(usual.lsa()),
            "Smoothed LSA": score(usual.smoothed_lsa()),
            "BM25": score(*usual.bm25()),
            "Word counts": score(usual.counts),
        }

    def _interval(self, values: Floats, lowest: float) -> list[float]:
        families = self.run.family_of[self._rows[self._trial.queries]]
        return [min(max(each, lowest), 1) for each in mean_interval(values, families)]

    def retrieval(self) -> pd.DataFrame:
        """Each `method`'s `precision` at ten, and the code's paired `lead`, with intervals."""
        if self.lack:
            return pd.DataFrame()
        scores = {name: own[0] for name, own in self._rankings.items()}
        rows = [
            [name, *self._interval(own, 0), *self._interval(scores[CODE] - own, -1)]
            for name, own in (scores | {CHANCE: self._trial.chance()}).items()
        ]
        columns = ["method", "precision", "low", "high", "lead", "lead_low", "lead_high"]
        return pd.DataFrame(rows, columns=columns)

    def curves(self) -> pd.DataFrame:
        """Each `method`'s mean `precision` at each `recall`, from `low` to `high`."""
        if self.lack:
            return pd.DataFrame()
        chance = np.tile(self._trial.chance()[:, None], len(RECALLS))
        curves = {name: own[1] for name, own in self._rankings.items()} | {CHANCE: chance}
        rows = [
            [name, recall, *self._interval(values, 0)]
            for name, own in curves.items()
            for recall, values in zip(RECALLS, own.T, strict=True)
        ]
        return pd.DataFrame(rows, columns=["method", "recall", "precision", "low", "high"])

    @cached_property
    def _table_one(self) -> Floats:
        draws = _DRAWS if self.labelled > PAPER_LABELS else 1
        before, after = self._baselines.counts, self.run.unit_codes[self._rows]
        tables = retrieval.drawn_table_one(before, after, self._labels, self._scored, draws)
        return np.asarray(tables.mean(axis=0))

    def table_one(self) -> pd.DataFrame:
        """For how many articles the hits in the top ten `rose`, `fell` or stayed the `same`."""
        if self.lack:
            return pd.DataFrame()
        drawn = self.labelled > PAPER_LABELS
        ours = f"This run, mean of {_DRAWS} draws of {PAPER_LABELS}" if drawn else "This run"
        rows = [
            [ours, *self._table_one],
            ["The paper, on its own data", *retrieval.PAPER_TABLE_ONE],
        ]
        return pd.DataFrame(rows, columns=["articles", "rose", "fell", "same"])

    @property
    def _divisions(self) -> dict[str, Ints]:
        """The cluster of each scored article, by each method."""
        return self._divided.get(self._divide, self.answers.topics.division)

    @cached_property
    def _divided(self) -> Cached[dict[str, Ints]]:
        return Cached()

    def _divide(self) -> dict[str, Ints]:
        own = self.answers.topics
        topics, count = own.numbers[self._rows[self._scored]], len(own.sizes)
        rival = clusters.k_means(self._baselines.lsa(max(10, 2 * count)), count)
        shuffled = np.random.default_rng(0).permutation(topics)
        return {TOPICS: topics, K_MEANS: rival[self._scored], CHANCE: shuffled}

    def clustering(self) -> pd.DataFrame:
        """Each `method`'s clustering `error` and `nmi` against the labels."""
        if self.lack:
            return pd.DataFrame()
        labels = self._labels[self._scored]
        rows = [
            [name, clusters.clustering_error(labels, own), clusters.nmi(labels, own)]
            for name, own in self._divisions.items()
        ]
        return pd.DataFrame(rows, columns=["method", "error", "nmi"])

    def confusion(self, method: str = TOPICS) -> pd.DataFrame:
        """Articles by label, commonest first, and by topic or by the cluster of "K-means"."""
        if self.lack:
            return pd.DataFrame()
        table = clusters.confusion(self._labels[self._scored], self._divisions[method])
        names = [f"Cluster {number}" for number in range(table.shape[1])]
        names = self.answers.units.layer().titles()[: len(names)] if method == TOPICS else names
        order = np.argsort(-table.sum(axis=1), kind="stable")[: table.any(axis=1).sum()]
        return pd.DataFrame(table[order], pd.Index(self._classes[order], name="label"), names)

    def health(self) -> pd.DataFrame:
        """The checks that need no labels: each `measure`'s `value` and `meaning`."""
        return self.answers.evaluation.health()

    def _best_baseline(self) -> dict[str, Any]:
        table = self.retrieval()
        rivals = table[~table["method"].isin([CODE, CHANCE])]
        return dict(rivals.iloc[rivals["precision"].argmax()])

    def outcome(self) -> str:
        """Against the best baseline, by paired interval: "better", "worse", "level", "unknown"."""
        if self.lack:
            return "unknown"
        rival = self._best_baseline()
        return "better" if rival["lead_low"] > 0 else "worse" if rival["lead_high"] < 0 else "level"

    def verdict(self) -> str:
        if self.lack:
            return f"There is no telling yet whether the code beats simple methods: {self.lack}."
        rows, rival = self.retrieval().set_index("method").to_dict("index"), self._best_baseline()
        judged = {"better": "better than", "worse": "worse than", "level": "no better than"}
        name = rival["method"].replace("Word", "word").replace("Smoothed", "smoothed")
        sentence = (
            f"The code is {judged[self.outcome()]} {name}, the best of the simple methods, at "
            f"finding articles with the same {self.kind}: {rows[CODE]['precision']:.1%} of the top "
            f"ten against {rival['precision']:.1%} (the gap is likely "
            f"{100 * rival['lead_low']:+.1f} to {100 * rival['lead_high']:+.1f} points)"
        )
        if rows[CHANCE]["lead_low"] <= 0:
            return f"{sentence}, and it is not clearly above chance."
        return f"{sentence}."

    def notes(self) -> list[str]:
        """How the figures were taken, and what was sampled."""
        if self.lack:
            return []
        queries, scored = self._trial.queries, len(self._scored)
        asked = "All" if len(queries) == scored else "A random"
        among = f"a random {scored:,} of the" if scored < self.labelled else "the"
        notes = [
            f"{asked} {len(queries):,} articles each ranked the others among {among} "
            f"{self.labelled:,} labelled ones. Copies count once and are never a hit, and ties "
            "fall at random. Intervals are 95%."
        ]
        families = self.run.family_of[self._rows[self._scored]]
        if (templated := (np.bincount(families)[families] > 1).mean()) > 0.1:
            notes.append(
                f"{templated:.0%} of them share a template with another, which flatters every "
                "method. The intervals count a template once."
            )
        return notes

    def _summary(self) -> dict[str, Any]:
        own = self.run.settings
        figures: dict[str, Any] = {"Preset": own.preset, "Seed": own.seed}
        figures |= {"Words": self.run.counter.model_words, "Topics": len(self.answers.topics.sizes)}
        if not self.lack:
            precision, topics = self.retrieval()["precision"], self.clustering().iloc[0]
            figures |= {"P@10 of the code": precision[0], "P@10 of TF-IDF": precision[1]}
            figures |= {"P@10 of the best baseline": self._best_baseline()["precision"]}
            figures |= {"Clustering error": topics["error"], "NMI": topics["nmi"]}
        return figures | dict(zip(self.health()["measure"], self.health()["value"], strict=True))

    def beside(self, numbers: Iterable[int]) -> pd.DataFrame:
        """The main figures of this run and of the finished runs with these numbers, a row a run."""
        rows, wanted = {self.run.number: self._summary()}, set(numbers) - {self.run.number}
        for job in Job.all_in(self.run.store):
            if job.number in wanted and job.has_models:
                key = (job.number, job.has_map, self.run.store.edits.version(EDITS))
                if key not in self._others:  # Only its figures stay in memory.
                    other = type(self.answers)(Run(self.run.store, job), self.answers.finder)
                    self._others[key] = Evaluation(other, self.kind)._summary()
                rows[job.number] = self._others[key]
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("Run").reset_index()

    def to_dict(self) -> dict[str, Any]:
        """Everything, as plain values that JSON can hold."""
        tables = {
            name: json.loads(getattr(self, name)().to_json(orient="records"))
            for name in ("retrieval", "curves", "table_one", "clustering", "health")
        }
        return {
            "run": self.run.number,
            "labelled": self.labelled,
            "outcome": self.outcome(),
            "verdict": self.verdict(),
            "notes": [SYNTHETIC] * self.run.store.synthetic + self.notes(),
            **tables,
            "confusion": {
                name: self.confusion(name).to_dict("split")
                for name in ([] if self.lack else [TOPICS, K_MEANS])
            },
        }

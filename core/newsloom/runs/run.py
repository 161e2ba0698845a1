"""A trained run, over the project's articles as they stood when it was opened.

Every array has a row for each of those articles, and is loaded when it is first asked for. Reading
never writes: articles whose results are not stored yet go through the models in memory.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from newsloom.analysis import layout
from newsloom.arrays import Bools, Floats, Ints, Sparse, first_of_each_group, unit_rows
from newsloom.cached import Cached
from newsloom.errors import NewsloomError
from newsloom.models.weighting import holders, inverse_frequencies, tfidf
from newsloom.runs.folder import RunFolder
from newsloom.runs.models import Models
from newsloom.runs.results import Results, first_positions
from newsloom.runs.word_counter import PAIR_COLUMNS, WordCounter
from newsloom.storage.files import loading, read_table
from newsloom.storage.store import Store
from newsloom.text.tokenize.stream import TokenStream

if TYPE_CHECKING:
    from newsloom.models.helmholtz.topic_model import TopicModel
    from newsloom.models.rbm.network import StackedNetwork


class Run:
    def __init__(self, store: Store, job: RunFolder) -> None:
        self.store, self.job, self.models = store, job, Models(job.folder)
        self.number, self.settings, self.derived = job.number, job.settings, job.derived
        self.table = store.article_table
        self.stored_articles, self.ids = self.table.frame, self.table.ids
        self.keys, self.fingerprints = self.table.keys, self.table.fingerprints
        self._places = Cached[Floats]()
        if not len(self):
            raise NewsloomError("The project has no articles. Add some, or restore removed ones.")

    def __len__(self) -> int:
        return len(self.table)

    @property
    def articles(self) -> pd.DataFrame:
        """With today's labels. The same object until they change."""
        return self.table.labelling.articles

    @property
    def record(self) -> dict[str, Any]:
        return self.models.record

    @property
    def encoder(self) -> "StackedNetwork":
        return self.models.encoder

    @property
    def topic_model(self) -> "TopicModel":
        return self.models.topic_model

    @cached_property
    def snapshots(self) -> dict[str, Any]:
        return self.models.snapshots(self.positions)

    def summary(self) -> list[str]:
        """What the run saw, what it sampled and what it left out, in plain sentences."""
        record, counter = self.record, self.models.counter
        lines = [
            f"Run {self.number} was trained on {record['distinct']:,} distinct articles and "
            f"{counter.model_words:,} words in {record['seconds']:.0f} seconds."
        ]
        if record["learned_from"] < record["distinct"]:
            lines.append(
                f"The models learned from a random {record['learned_from']:,} of them, and every "
                "article has a code, a topic and a place."
            )
        counts: dict[str, Any] = {
            "Copies, counted once": np.count_nonzero(self.copy_of != np.arange(len(self))),
            "Articles with no known words": np.count_nonzero(~self.known),
            "Recurring passages left out": len(counter.left_out),
            "Articles added since, and placed without retraining": int(np.sum(~self.trained_on)),
        }
        lines += [f"{what}: {count:,}." for what, count in counts.items() if count > 0]
        return lines + [self.removal_note] * bool(self.removal_note)

    @cached_property
    def removed(self) -> int:
        """How many of the texts that it learned from have since been removed or changed."""
        learned = Results.stored(self.job.folder).rows["fingerprint"][: self.record["articles"]]
        return int(
            learned[~learned.isin(self.fingerprints)].nunique() + self.record.get("removed", 0)
        )

    @property
    def removal_note(self) -> str:
        """Empty unless the run learned from articles that are gone."""
        gone = "1 article that has" if self.removed == 1 else f"{self.removed:,} articles that have"
        note = f"Run {self.number} learned from {gone} since been removed or changed."
        return f"{note} Train again for models that owe nothing to that text." * (self.removed > 0)

    @cached_property
    def results(self) -> Results:
        results, log = Results.stored(self.job.folder), self.store.import_log
        while batch := self.models.next_batch(
            results, self.stored_articles, self.fingerprints, log
        ):
            results = Results([*results.batches, batch])
        return results

    @cached_property
    def positions(self) -> Ints:
        """Each article's position in the `results`."""
        return self.results.positions(self.fingerprints)

    def _by_row(self, values: Any) -> Any:
        in_order = np.array_equal(self.positions, np.arange(values.shape[0]))
        return values if in_order else values[self.positions]

    @property
    def trained_on(self) -> Bools:
        """Which articles were there when the run was trained."""
        return np.asarray(self.positions < self.record["articles"])

    @property
    def settled(self) -> Bools:
        """Which articles keep a topic however ill it fits: the training's, and version 0.1's."""
        return np.asarray(self.trained_on | (self.table.imports <= self.record.get("settled", 0)))

    @property
    def arrivals(self) -> Ints:
        """0 for the articles that it was trained on, and a higher number for each later add."""
        ends = np.cumsum([len(batch.rows) for batch in self.results.batches])
        return np.where(self.trained_on, 0, 1 + np.searchsorted(ends, self.positions, "right"))

    @cached_property
    def counter(self) -> WordCounter:
        """With every word of the project: those of later articles follow the training's."""
        return self.models.counter.with_words(self.results.added_words())

    @property
    def words(self) -> list[str]:
        """The word of each column, as it is shown."""
        return self.counter.vocabulary.words

    @cached_property
    def codes(self) -> Floats:
        """(articles, 100). Zero for an article with no known words."""
        with loading(self.job.folder):
            return np.asarray(self._by_row(self.results.codes()))

    @cached_property
    def unit_codes(self) -> Floats:
        return unit_rows(self.codes)

    @cached_property
    def counts(self) -> Sparse:
        """(articles, words), over all of `words`."""
        return self._by_row(self.results.matrix("counts", len(self.words)))

    def counts_of(self, rows: Ints) -> Sparse:
        """`counts[rows]`. If all the counts are not in memory yet, only these are read."""
        if "counts" in vars(self):
            return self.counts[rows]
        return self.results.rows_of("counts", len(self.words), self.positions[rows])

    @property
    def has_words(self) -> Bools:
        """Which rows of `counts` are not empty."""
        return self.results.has_words()[self.positions]

    @cached_property
    def model_counts(self) -> Sparse:
        """The columns of `counts` that the models take."""
        return self.counter.for_models(self.counts)

    @cached_property
    def holders(self) -> Ints:
        """How many of the `distinct` articles hold each word."""
        return holders(self.counts, self.distinct)

    @cached_property
    def gone_words(self) -> Bools:
        """Which words only removed articles held. No answer shows them."""
        return np.asarray(holders(self.counts) == 0)

    @cached_property
    def idf(self) -> Floats:
        return inverse_frequencies(self.counts, self.distinct)

    @cached_property
    def tfidf(self) -> Sparse:
        """Sublinear TF-IDF over all of `words`, each row at length one."""
        return tfidf(self.counts, self.idf)

    def read(self, texts: Sequence[str]) -> tuple[TokenStream, Sparse, Floats]:
        """The tokens, counts and unit codes of texts from outside the project."""
        stream = self.counter.tokens(texts)
        counts = self.counter.vocabulary.counts(stream)
        return stream, counts, unit_rows(self.encoder.encode(self.counter.for_models(counts)))

    def pairs_of(self, rows: Ints) -> Sparse:
        """Some articles' hashed counts of adjacent words."""
        return self.results.rows_of("pairs", PAIR_COLUMNS, self.positions[rows])

    def _column(self, name: str) -> Ints:
        return np.asarray(self.results.rows[name].to_numpy()[self.positions])

    @cached_property
    def topics(self) -> Ints:
        """Each article's nearest trained topic, or -1. What is shown is `Answers.topics`."""
        return self._column("topic")

    @cached_property
    def copy_of(self) -> Ints:
        """The first row among each article's exact and near copies."""
        return first_of_each_group(self._column("copy_of"))

    @cached_property
    def family_of(self) -> Ints:
        """The first row among the stories from each article's template."""
        return first_of_each_group(self._column("family_of"))

    @cached_property
    def known(self) -> Bools:
        """Which articles hold a word that the models know."""
        return np.asarray(self.codes.any(axis=1))

    @cached_property
    def distinct(self) -> Ints:
        """The rows that count in sizes and scores: one for each group of copies, if known."""
        rows = np.flatnonzero((self.copy_of == np.arange(len(self))) & self.known)
        if not len(rows):
            raise NewsloomError(
                f"Run {self.number} knows none of the words of the present articles. Train again."
            )
        return rows

    @cached_property
    def trained_distinct(self) -> Ints:
        """Those of `distinct` that the run was trained on."""
        return self.distinct[self.trained_on[self.distinct]]

    @cached_property
    def _shuffled(self) -> Ints:
        return np.random.default_rng(0).permutation(self.distinct)

    def sample(self, most: int) -> Ints:
        """Up to `most` of the `distinct` rows, drawn fairly and the same every time."""
        return np.sort(self._shuffled[:most])

    def dates(self) -> pd.Series:
        """The dates of the `distinct` articles that have one, indexed by row."""
        return self.stored_articles["date"].iloc[self.distinct].dropna()

    @property
    def places(self) -> Floats:
        """(articles, 2): UMAP's map, or the quick layout until `job.has_map`. NaN if not known."""
        return self._places.get(self._load_places, self.job.has_map)

    def _load_places(self) -> Floats:
        places = np.full((len(self), 2), np.nan, np.float32)
        if self.job.has_map:
            with loading(path := self.job.folder / "map.parquet"):
                drawn = read_table(path)
                rows = first_positions(drawn["fingerprint"], self.fingerprints)
                places[rows >= 0] = drawn[["x", "y"]].to_numpy()[rows[rows >= 0]]
        if not np.isnan(places[self.copy_of]).all():
            return layout.place_the_rest(self.codes, places, self.copy_of)
        if self.known.any():
            places[self.known] = layout.quick_layout(self.unit_codes[self.known])
        return places[self.copy_of]

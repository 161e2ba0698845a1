"""A trained run, over the project's articles as they stood when it was opened.

Everything is loaded when it is first asked for. Articles that came after the training are put
through the models then, once, and stored as a further piece.
"""

from collections.abc import Callable, Hashable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pandas as pd

from newsloom.analysis import layout
from newsloom.analysis.words import article_counts
from newsloom.arrays import Bools, Floats, Ints, Sparse, unit_rows
from newsloom.corpus.articles import full_texts
from newsloom.models.weighting import inverse_frequencies, tfidf
from newsloom.runs import results
from newsloom.runs.folder import RunFolder
from newsloom.runs.word_counter import PAIR_COLUMNS, WordCounter
from newsloom.storage.files import loading, read_arrays, read_json
from newsloom.storage.store import Store, read_table

if TYPE_CHECKING:
    from newsloom.models.helmholtz.topic_model import TopicModel
    from newsloom.models.rbm.network import StackedNetwork

T = TypeVar("T")


class Run:
    def __init__(self, store: Store, job: RunFolder) -> None:
        self.store, self.job = store, job
        self.number, self.settings = job.number, job.settings
        self.stored_articles = store.stored_articles
        self._models = job.folder / "models"
        self._memory: dict[Hashable, tuple[object, Any]] = {}

    def __len__(self) -> int:
        return len(self.stored_articles)

    def remember(self, name: Hashable, make: Callable[[], T], version: object = None) -> T:
        """`make()`, kept until `version` is another object. Callers must not change the result."""
        known = self._memory.get(name)
        if known is None or known[0] is not version:
            known = self._memory[name] = (version, make())
        result: T = known[1]
        return result

    @property
    def articles(self) -> pd.DataFrame:
        """With today's labels. The same object until they change, so it serves as a `version`."""
        table = self.store.labelled_articles()
        return self.remember("articles", lambda: table.iloc[: len(self)], table)

    @cached_property
    def record(self) -> dict[str, Any]:
        """`articles`, `distinct`, `learned_from`, `languages`, `seconds` and library `versions`."""
        return dict(read_json(self._models / "record.json"))

    def summary(self) -> list[str]:
        """What the run saw, what it sampled and what it left out, in plain sentences."""
        record, passages = self.record, len(self.counter.left_out)
        lines = [
            f"Run {self.number} was trained on {record['distinct']:,} distinct articles and "
            f"{self.counter.model_words:,} words in {record['seconds']:.0f} seconds."
        ]
        if record["learned_from"] < record["distinct"]:
            lines.append(
                f"The models learned from a random {record['learned_from']:,} of them, and every "
                "article has a code, a topic and a place."
            )
        counts = {
            "Copies, counted once": np.count_nonzero(self.copy_of != np.arange(len(self))),
            "Articles with no known words": np.count_nonzero(~self.known),
            "Recurring passages left out": passages,
            "Articles added since, and placed without retraining": len(self) - record["articles"],
        }
        return lines + [f"{what}: {count:,}." for what, count in counts.items() if count > 0]

    @cached_property
    def counter(self) -> WordCounter:
        return WordCounter.load(self._models)

    @property
    def words(self) -> list[str]:
        """The word of each column, as it is shown."""
        return self.counter.vocabulary.words

    @cached_property
    def encoder(self) -> "StackedNetwork":
        from newsloom.models.rbm.network import StackedNetwork

        with loading(self._models / "encoder.npz"):
            return StackedNetwork.from_arrays(read_arrays(self._models / "encoder.npz"))

    @cached_property
    def topic_model(self) -> "TopicModel":
        from newsloom.models.helmholtz.topic_model import TopicModel

        with loading(self._models / "topics.npz"):
            return TopicModel.from_arrays(read_arrays(self._models / "topics.npz"))

    @cached_property
    def snapshots(self) -> dict[str, Any]:
        """Some `rows`, their `codes.STAGE` and `topics.STEP`, and the topics' `words.STEP`."""
        return read_arrays(self._models / "snapshots.npz")

    @cached_property
    def _pieces(self) -> tuple[list[Path], pd.DataFrame]:
        folders, tables = results.stored_pieces(self.job.folder, len(self))
        if sum(map(len, tables)) < len(self):
            with self.store.locked():
                self._catch_up(*results.stored_pieces(self.job.folder, len(self)))
            folders, tables = results.stored_pieces(self.job.folder, len(self))
        rows = pd.concat(tables, ignore_index=True).iloc[: len(self)]
        with loading(self.job.folder):
            if not rows["id"].equals(self.stored_articles["id"]):
                raise ValueError("The results are of other articles.")
        return folders, rows

    def _catch_up(self, folders: list[Path], tables: list[pd.DataFrame]) -> None:
        from newsloom.models.neighbours import dense_neighbours
        from newsloom.text.duplicates.copies import group_copies, group_families

        first = sum(map(len, tables))
        if first >= len(self):
            return
        new = self.stored_articles.iloc[first:]
        stream = self.counter.tokens(full_texts(new))
        counts, pairs = self.counter.vocabulary.counts(stream), self.counter.pairs(stream)
        codes = self.encoder.encode(self.counter.for_models(counts))
        # A new article can only be a copy of an old one whose code is about the nearest.
        near = dense_neighbours(results.load_codes(folders), 2, codes)[0] if first else np.empty(0)
        rows = np.concatenate([np.unique(near[near >= 0]), np.arange(first, len(self))]).astype(int)
        texts = full_texts(self.stored_articles.iloc[rows])
        stream = self.counter.tokens(texts)
        copies = group_copies(stream, texts)
        table = new[["id"]].assign(topic=self.topic_model.assign(self.counter.for_models(counts)))
        for name, local in (("copy_of", copies), ("family_of", group_families(stream, copies))):
            leaders = np.concatenate([*(each[name] for each in tables), rows[-len(new) :]])
            table[name] = leaders[rows[local[-len(new) :]]]
        results.Batch(table, codes, counts, pairs).save(self.job.folder, first)

    @cached_property
    def codes(self) -> Floats:
        """(articles, 100). Zero for an article with no known words."""
        with loading(self.job.folder):
            return results.load_codes(self._pieces[0])[: len(self)]

    @cached_property
    def unit_codes(self) -> Floats:
        return unit_rows(self.codes)

    def _matrix(self, name: str, columns: int) -> Sparse:
        matrix = results.load_matrix(self._pieces[0], name, columns)
        return matrix if matrix.shape[0] == len(self) else matrix[: len(self)]

    @cached_property
    def counts(self) -> Sparse:
        """(articles, words), over all of `words`."""
        return self._matrix("counts", len(self.words))

    @cached_property
    def model_counts(self) -> Sparse:
        """The columns of `counts` that the models take."""
        return self.counter.for_models(self.counts)

    @cached_property
    def holders(self) -> Ints:
        """How many of the `distinct` articles hold each word."""
        return article_counts(self.counts[self.distinct])

    @cached_property
    def idf(self) -> Floats:
        return inverse_frequencies(self.counts[self.distinct])

    @cached_property
    def tfidf(self) -> Sparse:
        """Sublinear TF-IDF over all of `words`, each row at length one."""
        return tfidf(self.counts, self.idf)

    @cached_property
    def pairs(self) -> Sparse:
        """Hashed counts of adjacent words."""
        return self._matrix("pairs", PAIR_COLUMNS)

    @cached_property
    def topics(self) -> Ints:
        """Each article's topic, or -1 where it has no known words."""
        return np.asarray(self._pieces[1]["topic"])

    @cached_property
    def copy_of(self) -> Ints:
        """The first row among each article's exact and near copies."""
        return np.asarray(self._pieces[1]["copy_of"])

    @cached_property
    def family_of(self) -> Ints:
        """The first row among the stories from each article's template."""
        return np.asarray(self._pieces[1]["family_of"])

    @property
    def known(self) -> Bools:
        """Which articles hold a word that the models know."""
        return self.topics >= 0

    @cached_property
    def distinct(self) -> Ints:
        """The rows that count in sizes and scores: one for each group of copies, if known."""
        return np.flatnonzero((self.copy_of == np.arange(len(self))) & self.known)

    @property
    def topic_sizes(self) -> Ints:
        """Articles in each topic, with copies counted once."""
        return np.bincount(self.topics[self.distinct], minlength=len(self.topic_model.units))

    def sample(self, most: int) -> Ints:
        """Up to `most` of the `distinct` rows, drawn fairly and the same every time."""
        order = self.remember("order", lambda: np.random.default_rng(0).permutation(self.distinct))
        return np.sort(order[:most])

    def dates(self) -> pd.Series:
        """The dates of the `distinct` articles that have one, indexed by row."""
        return self.stored_articles["date"].iloc[self.distinct].dropna()

    @property
    def places(self) -> Floats:
        """(articles, 2): UMAP's map, or the quick layout until `job.has_map`. NaN if not known."""
        return self.remember("places", self._load_places, self.job.has_map)

    def _load_places(self) -> Floats:
        places = np.full((len(self), 2), np.nan, np.float32)
        if not self.job.has_map:
            places[self.known] = layout.quick_layout(self.unit_codes[self.known])
            return places[self.copy_of]
        path = self.job.folder / "map.parquet"
        with loading(path):
            drawn = read_table(path).iloc[: len(self)]
            places[self.store.rows_of(drawn["id"].tolist())] = drawn[["x", "y"]]
        return layout.place_the_rest(self.codes, places, self.copy_of)

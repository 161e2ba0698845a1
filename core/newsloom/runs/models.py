"""A run's trained models, which never change, and putting further articles through them."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from newsloom.arrays import Ints
from newsloom.corpus.articles import full_texts, in_batches, lacking_among
from newsloom.runs.results import Batch, Results, first_positions
from newsloom.runs.word_counter import WordCounter
from newsloom.storage.files import loading, read_arrays, read_json
from newsloom.storage.imports import Imports

if TYPE_CHECKING:
    from newsloom.models.helmholtz.topic_model import TopicModel
    from newsloom.models.rbm.network import StackedNetwork

_BLOCK_BATCHES = 10  # This many of `in_batches` take a few hundred megabytes to go through.


class Models:
    """Each part is loaded when it is first asked for."""

    def __init__(self, run: Path) -> None:
        self.folder = run / "models"

    @cached_property
    def record(self) -> dict[str, Any]:
        """`articles`, `distinct`, `learned_from`, `languages`, `seconds` and library `versions`."""
        return dict(read_json(self.folder / "record.json"))

    @cached_property
    def counter(self) -> WordCounter:
        """With the words of the articles that the run was trained on."""
        return WordCounter.load(self.folder)

    @cached_property
    def encoder(self) -> "StackedNetwork":
        from newsloom.models.rbm.network import StackedNetwork

        with loading(self.folder / "encoder.npz"):
            return StackedNetwork.from_arrays(read_arrays(self.folder / "encoder.npz"))

    @cached_property
    def topic_model(self) -> "TopicModel":
        from newsloom.models.helmholtz.topic_model import TopicModel

        with loading(self.folder / "topics.npz"):
            return TopicModel.from_arrays(read_arrays(self.folder / "topics.npz"))

    def snapshots(self, positions: Ints) -> dict[str, Any]:
        """Some `rows`, their `codes.STAGE` and `topics.STEP`, and the topics' `words.STEP`.

        Only the texts at these `positions` are kept, and `rows` counts within them.
        """
        kept = read_arrays(self.folder / "snapshots.npz")
        rows = first_positions(pd.Series(positions), kept["rows"])
        by_row = [name for name in kept if name.startswith(("codes.", "topics."))]
        return kept | {name: kept[name][rows >= 0] for name in by_row} | {"rows": rows[rows >= 0]}

    def next_batch(
        self, results: Results, articles: pd.DataFrame, fingerprints: Ints, imports: Imports
    ) -> Batch | None:
        """The results that these articles still lack, or None if they lack none.

        Of very many articles only the first go in, so ask again with this batch in the `results`.
        """
        lacking = lacking_among(fingerprints, results.rows["fingerprint"].to_numpy())
        if not lacking.any():
            return None

        from newsloom.models.neighbours import dense_neighbours
        from newsloom.text.duplicates.copies import group_copies, group_families

        block = next(in_batches(articles[["title", "text"]], _BLOCK_BATCHES, lacking))
        texts, counter = full_texts(block), self.counter.with_words(results.added_words())
        splits = list(counter.tokenizer.split(texts, np.arange(len(texts))))
        stream = counter.joined(splits, len(texts))
        words = counter.new_words(stream)
        counts = counter.with_words([words]).vocabulary.counts(stream)
        matrices = {"counts": counts, "pairs": counter.pairs(stream)}
        codes = self.encoder.encode(counter.for_models(counts))
        topics = self.topic_model.assign(counter.for_models(counts))
        rows = pd.DataFrame({"fingerprint": fingerprints[lacking][: len(texts)], "topic": topics})

        # A new article can only be a copy of an old one whose code is about the nearest.
        near = dense_neighbours(results.codes(), 2, codes)[0]
        old = results.rows.iloc[np.unique(near[near >= 0])]
        old_texts = imports.texts_of(old["fingerprint"].to_numpy())
        old = old[old["fingerprint"].isin(old_texts.index)]
        texts = [*old_texts[old["fingerprint"]], *texts]
        splits = [(len(old) + own, split) for own, split in splits]
        splits += counter.tokenizer.split(texts[: len(old)], np.arange(len(old)))
        stream = counter.joined(splits, len(texts))
        copies = group_copies(stream, texts)
        for name, local in (("copy_of", copies), ("family_of", group_families(stream, copies))):
            leaders = np.concatenate([old[name], len(results) + np.arange(len(rows))])
            rows[name] = leaders[local[len(old) :]]
        return Batch(rows, codes, matrices, words if len(words) else None)

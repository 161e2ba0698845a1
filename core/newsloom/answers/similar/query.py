"""What Similar is asked: one or more articles, or a typed text."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from newsloom.analysis.ranking import only_words
from newsloom.arrays import Floats, Ints, Sparse
from newsloom.corpus.articles import full_texts
from newsloom.corpus.table import storable
from newsloom.errors import NewsloomError
from newsloom.models.weighting import tfidf, with_values
from newsloom.runs.run import Run

NO_MATCH = "No close match: this text seems to be about something that these articles do not cover."
NO_WORDS = "No close match: the models know none of its words."
LONGEST_QUERY = 1_000_000


@dataclass(frozen=True)
class Query:
    """Arrays have a row for each article, or one for the text."""

    texts: Sequence[str]
    unit_codes: Floats
    counts: Sparse
    weights: Sparse  # TF-IDF, which is short of length one by the words that no article holds
    unseen: int = 0  # how many such words there are
    rows: Ints = field(default_factory=lambda: np.empty(0, int))
    unknown_words: Sequence[str] = ()  # to the models
    # `Similar.of_text` finds these out.
    placed: bool = True  # The articles with the nearest codes also share its words.
    by_words: bool = False  # They do not, but other articles do.
    foreign: bool = False  # None does, and its words are unusual here.

    @classmethod
    def of_articles(cls, run: Run, rows: Ints) -> Self:
        codes, counts = run.unit_codes[rows], run.counts[rows]
        texts = full_texts(run.stored_articles.iloc[rows])
        return cls(texts, codes, counts, tfidf(counts, run.idf), rows=rows)

    @classmethod
    def of_text(cls, run: Run, text: str) -> Self:
        if not text.strip() or len(text) > LONGEST_QUERY:
            raise NewsloomError(
                f"Give some text to search with, up to {LONGEST_QUERY:,} characters."
            )
        counter, texts = run.counter, [storable(text)]
        stream, counts, codes = run.read(texts)
        held = only_words(counts, ~run.gone_words)
        unseen = max(len(np.unique(stream.ids[stream.content[stream.ids]])) - held.nnz, 0)
        values = (1 + np.log(held.data)) * run.idf[held.indices]
        length = np.sqrt((values**2).sum() + unseen * run.idf.max() ** 2)
        weights, unknown = with_values(held, values / length), counter.unknown_words(stream)
        return cls(texts, codes, counts, weights, unseen, unknown_words=unknown)

    @property
    def sizes(self) -> Ints:
        """How many different words each row has."""
        return np.asarray(np.diff(self.weights.indptr) + self.unseen)

    def doubt(self) -> str:
        """Why nothing that the models say of it should be trusted, or "" if it can be."""
        if not self.unit_codes.any():
            return NO_WORDS
        return NO_MATCH if self.foreign else ""

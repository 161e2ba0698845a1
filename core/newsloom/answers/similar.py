"""The articles most like a query, in three senses, and why each one matched."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from newsloom.analysis import ranking
from newsloom.arrays import Bools, Floats, Ints, Sparse, top_indices, unit_rows
from newsloom.cached import Cached
from newsloom.errors import NewsloomError
from newsloom.models.weighting import presence, tfidf, with_values
from newsloom.runs.run import Run

if TYPE_CHECKING:
    from newsloom.answers.answers import Answers
MEANINGS = {
    "kind": "Same kind of news",
    "story": "Same company or story",
    "polarity": "Same polarity",
}
NO_MATCH = "No close match: this text seems to be about something that these articles do not cover."
NO_WORDS = "No close match: the models know none of its words."
LONGEST_QUERY = 1_000_000
_YARDSTICK = 200


@dataclass(frozen=True)
class Query:
    """One or more articles, or a typed text. Arrays have a row for each."""

    unit_codes: Floats
    counts: Sparse
    rows: Ints = field(default_factory=lambda: np.empty(0, int))
    text: str = ""  # if it was typed
    unknown_words: Sequence[str] = ()
    foreign: bool = False

    def doubt(self, meaning: str = "kind") -> str:
        """Why no neighbour, topic or guess should be trusted, or "" if they can be."""
        if not (self.counts.nnz if meaning == "story" else self.unit_codes.any()):
            return NO_WORDS
        return NO_MATCH if self.foreign else ""


def _folded(run: Run, row: int, allowed: Bools, listed: Ints, fold: bool) -> Ints:
    """The rows that a listed row stands for: its copies, and unlisted ones of its family."""
    rows = np.flatnonzero(run.family_of == run.family_of[row])
    copies = run.copy_of[rows] == run.copy_of[row]
    unlisted = ~np.isin(run.copy_of[rows], listed)
    return np.asarray(rows[allowed[rows] & (rows != row) & (copies | (fold & unlisted))])


@dataclass(frozen=True)
class Reasons:
    """Why an article matched. Words are columns of the vocabulary, weightiest first."""

    shared: Ints
    differing: Ints  # the article's, which the query lacks
    units: Ints  # the code units that add most to the cosine
    low_end: Bools  # whether the two meet at each of those units' low end


class Similar:
    def __init__(self, answers: "Answers") -> None:
        self._answers, self.run = answers, answers.run
        self._familiarity = Cached[tuple[ranking.Familiarity, Sparse]]()
        self._usual = {meaning: Cached[Floats]() for meaning in MEANINGS}

    def of_articles(self, rows: Ints) -> Query:
        return Query(self.run.unit_codes[rows], self.run.counts[rows], rows)

    def of_text(self, text: str) -> Query:
        if not text.strip() or len(text) > LONGEST_QUERY:
            raise NewsloomError(
                f"Give some text to search with, up to {LONGEST_QUERY:,} characters."
            )
        counter = self.run.counter
        stream = counter.tokens([text.encode(errors="replace").decode()])
        counts = counter.vocabulary.counts(stream)
        codes = unit_rows(self.run.encoder.encode(counter.for_models(counts)))
        unseen = len(np.unique(stream.ids[stream.content[stream.ids]])) - counts.nnz
        foreign = self._is_foreign(counts, max(unseen, 0))
        unknown = counter.unknown_words(stream)
        return Query(codes, counts, text=text, unknown_words=unknown, foreign=foreign)

    def _is_foreign(self, counts: Sparse, unseen: int) -> bool:
        # In a large corpus some article shares a few words with anything, so a sample is fairer.
        rows, holders = self.run.sample(10_000), self.run.holders

        def standard() -> tuple[ranking.Familiarity, Sparse]:
            by_word, own = self.run.tfidf[rows].T.tocsr(), rows[:: len(rows) // _YARDSTICK + 1]
            overlaps = (self.run.tfidf[own] @ by_word).toarray()
            overlaps[self.run.family_of[own][:, None] == self.run.family_of[rows]] = 0
            surprises = ranking.surprises(
                self.run.counts[own], np.maximum(holders - 1, 0), len(self.run.distinct)
            )
            return ranking.Familiarity.of(surprises, overlaps.max(axis=1)), by_word

        familiarity, by_word = self._familiarity.get(standard)
        weights = (1 + np.log(counts.data)) * self.run.idf[counts.indices]
        length = np.sqrt((weights**2).sum() + unseen * self.run.idf.max() ** 2) + 1e-9
        overlap = (with_values(counts, weights / length) @ by_word).max()
        held = (presence(by_word[counts.indices]).T @ (weights / length) ** 2).max()
        surprise = ranking.surprises(counts, holders, len(self.run.distinct), unseen)[0]
        return familiarity.is_foreign(float(surprise), float(overlap), float(held))

    def _space(self, query: Query, meaning: str) -> tuple[Floats | Sparse, Floats]:
        """Every article's unit vector in this sense of similar, and the query's."""
        if meaning not in MEANINGS:
            raise NewsloomError(f"meaning is {meaning!r}. Choose one of: {', '.join(MEANINGS)}.")
        articles: Floats | Sparse = self.run.unit_codes
        asked: Floats | Sparse = query.unit_codes
        if meaning == "story":
            articles, asked = self.run.tfidf, tfidf(query.counts, self.run.idf)
        elif meaning == "polarity":
            tone = self._answers.tone
            if not tone.available:
                raise NewsloomError(tone.note())
            articles, typed = tone.space, query.text
            asked = tone.space_of(query.unit_codes, [typed]) if typed else articles[query.rows]
        return articles, unit_rows(np.asarray(asked.sum(axis=0)).reshape(1, -1))[0]

    def find(
        self,
        query: Query,
        meaning: str = "kind",
        count: int = 10,
        among: Bools | None = None,
        fold: bool = True,
    ) -> pd.DataFrame:
        """The best matches, indexed by row. The query's own copies are never among them.

        `score` is the cosine, and `match` is "close", "fair" or "loose" for this corpus. `folded`
        has the ids that a row stands for: its reprints and, with `fold`, those of its template.
        """
        if count < 1:
            raise NewsloomError(f"Ask for 1 article or more, not {count}.")
        articles, asked = self._space(query, meaning)
        cosines = np.asarray(articles @ asked)
        allowed = cosines > 0 if meaning == "story" else self.run.known & query.unit_codes.any()
        allowed &= ~np.isin(self.run.copy_of, self.run.copy_of[query.rows]) & (
            True if among is None else among
        )
        groups = self.run.family_of if fold else self.run.copy_of
        scores = np.where(allowed, cosines, -np.inf)
        rows = ranking.best_of_each_family(scores, groups, self.run.copy_of, count)
        listed, ids = self.run.copy_of[rows], self.run.ids
        folded = [ids.take(_folded(self.run, row, allowed, listed, fold)).tolist() for row in rows]
        return (
            self.run.articles[["id", "title", "text", "label", "date"]]
            .iloc[rows]
            .assign(
                score=np.minimum(cosines[rows], 1).astype(float),
                match=ranking.strength(cosines[rows], self._usual_cosines(articles, meaning)),
                topic=self.run.topics[rows],
                folded=pd.Series(folded, rows, dtype=object),
            )
        )

    def _usual_cosines(self, articles: Floats | Sparse, meaning: str) -> Floats:
        """The cosines of some articles with their ten nearest others: the yardstick for a score."""

        def measure() -> Floats:
            rows = self.run.sample(10_000)
            own = rows[:: len(rows) // 50 + 1]
            cosines = articles[own] @ articles[rows].T
            cosines = cosines if isinstance(cosines, np.ndarray) else cosines.toarray()
            cosines[self.run.family_of[own][:, None] == self.run.family_of[rows]] = 0
            return np.sort(cosines, axis=1)[:, -10:].ravel()

        return self._usual[meaning].get(measure, articles)

    def reasons(self, query: Query, row: int) -> Reasons:
        own = tfidf(self.run.counts[row], self.run.idf)
        asked = np.asarray(tfidf(query.counts, self.run.idf).sum(axis=0)).ravel()
        weights = own.data * asked[own.indices]
        shared = own.indices[top_indices(weights, int((weights > 0).sum()))]
        differing = own.indices[
            top_indices(own.data * (weights == 0), min(5, int((weights == 0).sum())))
        ]
        adds = self.run.unit_codes[row] * query.unit_codes.mean(axis=0)
        units = top_indices(adds, min(3, int((adds > 0).sum())))
        return Reasons(shared, differing, units, self.run.unit_codes[row, units] < 0)

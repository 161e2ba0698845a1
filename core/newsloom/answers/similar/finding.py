"""The articles most like a query, in three senses, and how close each one is."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from newsloom.analysis import ranking
from newsloom.analysis.stories.ranking import TABLE_SHARE, figure_shares
from newsloom.answers.similar.choices import Choices
from newsloom.answers.similar.query import NO_MATCH, NO_WORDS, Query
from newsloom.answers.similar.reasons import Explainer
from newsloom.arrays import Bools, Floats, Ints, Sparse, top_indices, unit_rows
from newsloom.corpus.articles import full_texts
from newsloom.errors import NewsloomError, check_choice, check_count

if TYPE_CHECKING:
    from newsloom.answers.answers import Answers

MEANINGS = {
    "kind": "Same kind of news",
    "story": "Same company or story",
    "polarity": "Same polarity",
}
ORDERS = {"best": "Best first", "oldest": "Oldest first", "newest": "Newest first"}
FIRST_LIST = 10
_BY_WORDS = "The models know too little of this, so these are the articles that share its words."
_ALL_LOOSE = "These are only the nearest there are. None shares many telling words with it."
_NONE = "No other article passes the filters and has anything in common with this."
# A table's headings are in every table of its kind, so between two tables a word counts only if it
# is in at most this share of the articles, or in this many.
_RARE_SHARE, _RARE_COUNT = 0.02, 20
# A text's words are unusual if they are rarer than those of this share of the articles.
_USUAL = 0.95
# So few words are a search, and any article with one of them is of interest, provided that the
# articles hold this much of their weight.
_KEYWORDS, _KEYWORDS_HELD = 3, 0.5


@dataclass(frozen=True)
class Matches:
    """A list to show, with what a reader must be told about it."""

    table: pd.DataFrame  # as `Similar.find` gives it
    meaning: str  # the one that was used
    refusal: str  # why nothing is close, if the table is empty for that reason
    remark: str


class Similar:
    def __init__(self, answers: "Answers") -> None:
        self._answers, self.run = answers, answers.run
        self.choices = Choices(answers)
        self.reasons = Explainer(answers).reasons

    def of_articles(self, rows: Ints) -> Query:
        return Query.of_articles(self.run, rows)

    def of_text(self, text: str) -> Query:
        """The code puts any text somewhere among the articles, so its neighbours are checked."""
        query, run = Query.of_text(self.run, text), self.run
        by_code, by_words = (
            self._grades(query, self._ranked(query, meaning, FIRST_LIST)[0])
            for meaning in ("kind", "story")
        )
        modelled = run.counter.for_models(query.weights).power(2).sum()
        borne_out = by_code.sum() >= ranking.CLOSE  # one close match, or two fair ones
        placed = borne_out and 2 * modelled > query.weights.power(2).sum()
        keywords = query.sizes[0] <= _KEYWORDS and query.weights.power(2).sum() > _KEYWORDS_HELD
        worded = ranking.CLOSE in by_words or keywords
        surprise = ranking.surprises(query.weights, run.holders, len(run.distinct), query.unseen)
        foreign = not borne_out and not worded and surprise[0] > self._usual_surprise
        return replace(
            query, placed=bool(placed), by_words=bool(worded and not placed), foreign=bool(foreign)
        )

    @cached_property
    def _usual_surprise(self) -> float:
        run, others = self.run, np.maximum(self.run.holders - 1, 0)
        own = ranking.surprises(run.counts[run.sample(2000)], others, len(run.distinct))
        return float(np.quantile(own, _USUAL))

    def meanings(self) -> dict[str, str]:
        """Those of `MEANINGS` that can be asked for."""
        toned = self._answers.tone.available
        return {key: title for key, title in MEANINGS.items() if key != "polarity" or toned}

    def copies(self, query: Query) -> int:
        """How many copies of the query's articles there are. No list holds them."""
        return int(np.isin(self.run.copy_of, self.run.copy_of[query.rows]).sum() - len(query.rows))

    def topic_of(self, query: Query) -> str:
        """The title of a typed text's topic. Empty where it fits none."""
        if not query.placed:
            return ""
        topic = int(self._answers.topics.of_counts(query.counts)[0])
        return self._answers.topics.titles[topic] if topic >= 0 else ""

    def _space(self, query: Query, meaning: str) -> tuple[Floats | Sparse, Floats | Sparse]:
        """Every article's unit vector in this sense of similar, and those of the query."""
        if meaning == "story":
            return self.run.tfidf, query.weights
        if meaning == "kind":
            return self.run.unit_codes, query.unit_codes
        if not (tone := self._answers.tone).available:
            raise NewsloomError(tone.note())
        if len(query.rows):
            return tone.space, tone.space[query.rows]
        return tone.space, tone.space_of(query.unit_codes, query.texts)

    def _ranked(
        self, query: Query, meaning: str, count: int, among: Bools | None = None, fold: bool = True
    ) -> tuple[Ints, Floats]:
        """The best rows, and every article's cosine: -inf for those that cannot be listed."""
        run, (articles, asked) = self.run, self._space(query, meaning)
        cosines = articles @ unit_rows(np.asarray(asked.sum(axis=0)).reshape(1, -1))[0]
        allowed = cosines > 0 if meaning == "story" else run.known & query.unit_codes.any()
        allowed &= ~np.isin(run.copy_of, run.copy_of[query.rows])
        scores = np.where(allowed if among is None else allowed & among, cosines, -np.inf)
        groups = run.family_of if fold else run.copy_of
        return ranking.best_of_each_family(scores, groups, run.copy_of, count), scores

    def _compared(self, query: Query, rows: Ints) -> Sparse:
        """Some articles' TF-IDF, without a table's headings where the query is a table too."""
        run, weights = self.run, self.run.tfidf[rows]
        if figure_shares(query.texts).min() >= TABLE_SHARE:
            tables = figure_shares(full_texts(run.stored_articles.iloc[rows])) >= TABLE_SHARE
            common = run.holders > max(_RARE_SHARE * len(run.distinct), _RARE_COUNT)
            weights.data[np.repeat(tables, np.diff(weights.indptr)) & common[weights.indices]] = 0
            weights.eliminate_zeros()
        return weights

    def _grades(self, query: Query, rows: Ints) -> Ints:
        each = ranking.grades(query.weights, self._compared(query, rows), query.sizes)
        return np.asarray(each.max(axis=1))

    def find(
        self,
        query: Query,
        meaning: str = "kind",
        count: int = FIRST_LIST,
        among: Bools | None = None,
        fold: bool = True,
    ) -> pd.DataFrame:
        """The best matches, indexed by row. The query's own copies are never among them.

        `score` is the cosine. `match` is "close", "fair" or "loose" by the words in common, of
        which `shared` has the weightiest. `folded` has the ids that a row stands for: its reprints
        and, with `fold`, those of its template.
        """
        check_choice("meaning", meaning, *MEANINGS)
        check_count(count, "article")
        run, (rows, scores) = self.run, self._ranked(query, meaning, count, among, fold)
        products = self._compared(query, rows).multiply(query.weights.sum(axis=0)).tocsr()
        products.eliminate_zeros()
        shared = [[run.words[i] for i in own.indices[top_indices(own.data, 6)]] for own in products]
        names = dict(enumerate(self._answers.units.layer().names()))
        return (
            run.articles[["id", "title", "text", "label", "date"]]
            .iloc[rows]
            .assign(
                score=np.minimum(scores[rows], 1).astype(float),
                match=np.take(ranking.GRADES, self._grades(query, rows)),
                shared=pd.Series(shared, rows, dtype=object),
                topic=self._answers.topics.numbers[rows],
                topic_name=[names.get(topic, "") for topic in self._answers.topics.numbers[rows]],
                folded=pd.Series(self._folded(rows, scores > -np.inf, fold), rows, dtype=object),
            )
        )

    def _folded(self, rows: Ints, allowed: Bools, fold: bool) -> list[list[str]]:
        """The ids that each listed row stands for: its copies, and unlisted ones of its family."""
        family, copy = self.run.family_of, self.run.copy_of
        others = np.setdiff1d(np.flatnonzero(allowed & np.isin(family, family[rows])), rows)
        unlisted = fold & ~np.isin(copy[others], copy[rows])
        return [
            self.run.ids.take(
                others[(copy[others] == copy[row]) | (unlisted & (family[others] == family[row]))]
            ).tolist()
            for row in rows
        ]

    def matches(
        self,
        query: Query,
        meaning: str = "kind",
        count: int = FIRST_LIST,
        among: Bools | None = None,
        fold: bool = True,
        order: str = "best",
        anyway: bool = False,
    ) -> Matches:
        """What `find` finds, in `order`. A foreign text gets an empty list, unless `anyway`."""
        check_choice("meaning", meaning, *MEANINGS)
        check_choice("order", order, *ORDERS)
        used = "story" if query.by_words or not query.unit_codes.any() else meaning
        if meaning == "polarity" and used != meaning and query.texts:
            # An article that shares its words may tell the opposite news.
            tone = self._answers.tone
            alike = tone.polarity.isin(tone.table_of(query.texts)["polarity"]).to_numpy()
            among = alike if among is None else among & alike
        refusal = NO_MATCH * query.foreign if query.weights.nnz else NO_WORDS
        if refusal and not anyway:
            among = np.zeros(len(self.run), bool)
        table = self.find(query, used, count, among, fold)
        if order != "best":
            table = table.sort_values("date", ascending=order == "oldest", kind="stable")
        remark = ""
        if table.empty:
            remark = "" if refusal else _NONE
        elif used != meaning:
            remark = _BY_WORDS
        elif not refusal and (table["match"] == ranking.GRADES[ranking.LOOSE]).all():
            remark = _ALL_LOOSE
        return Matches(table, used, refusal, remark)

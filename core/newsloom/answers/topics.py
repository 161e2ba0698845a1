"""A run's topics as the analyst has edited them. Every page and export takes them from here."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from newsloom.analysis.profiles import FitTest
from newsloom.answers.topic_division import Division, Topic
from newsloom.answers.topic_names import TopicNames
from newsloom.arrays import Ints, Sparse, top_indices, top_positive
from newsloom.cached import Cached
from newsloom.corpus.articles import headlines
from newsloom.models.weighting import tfidf
from newsloom.runs.run import Run
from newsloom.storage.files import loading
from newsloom.storage.layout import DATABASE

if TYPE_CHECKING:
    from newsloom.answers.topic_edits import TopicEdits

EDITS = "topics"  # the name under which the project stores them
_TESTED_AGAINST = 20_000  # articles that set the standard of fit
# A run is stale when this share of the added articles fit no topic, and at least this many.
_STALE_SHARE, _STALE_ARTICLES = 0.15, 10
_LATEST = 500  # added articles that are judged apart, so that a long quiet spell hides nothing
_NAMING_WORDS = 10
_TYPICAL = 30  # articles from which a typical headline is chosen
_HEADLINE_SEARCH = 2000  # of a topic's articles, among which those are sought


@dataclass(frozen=True)
class Staleness:
    articles: int  # added since the training
    without_topic: int
    latest: bool  # whether these are only the latest of the added articles

    def __str__(self) -> str:
        which = "latest articles" if self.latest else "articles added since this run was trained"
        return (
            f"{self.without_topic:,} of the {self.articles:,} {which} fit none of its topics. "
            "The run is stale: train again to give the new subjects topics of their own."
        )


class Topics:
    """Topics are numbered from 0 without gaps, so a merge or a hiding renumbers later ones."""

    def __init__(self, run: Run) -> None:
        self.run, self._naming = run, TopicNames(run)
        self._division, self._headlines = Cached[Division](), Cached[Ints]()
        self._phrases = Cached[list[list[str]]]()

    @property
    def division(self) -> Division:
        """The same object until the topics are edited: an input for `Cached`."""
        edits = self.run.store.edits.version(EDITS)

        def divide() -> Division:
            with loading(self.run.store.folder / DATABASE):
                return Division(self.run, self._unedited, json.loads(edits or "[]"))

        return self._division.get(divide, edits)

    @property
    def edit(self) -> "TopicEdits":
        from newsloom.answers.topic_edits import TopicEdits

        return TopicEdits(self)

    @property
    def numbers(self) -> Ints:
        """Each article's topic: -1 with no known word, no topic that fits, or a hidden one."""
        return self.division.numbers

    @property
    def sizes(self) -> Ints:
        """Articles in each topic, with copies counted once."""
        numbers = self.numbers[self.run.distinct]
        return np.bincount(numbers[numbers >= 0], minlength=len(self.division.shown))

    @property
    def given(self) -> dict[int, str]:
        """The names that the analyst gave."""
        return {number: own.given for number, own in enumerate(self.division.shown) if own.given}

    @property
    def phrases(self) -> list[list[str]]:
        """The few phrases that tell each topic from the others."""
        shown = self.division.shown
        return self._phrases.get(lambda: self._distinct_phrases(shown), shown)

    @property
    def names(self) -> list[str]:
        """The analyst's name for each topic, or else its phrases."""
        given = self.given
        return [given.get(number) or ", ".join(own) for number, own in enumerate(self.phrases)]

    @property
    def titles(self) -> list[str]:
        return [f"{number} · {name}" for number, name in enumerate(self.names)]

    @property
    def typical_rows(self) -> Ints:
        """Each topic's most typical article, or -1 if it has none."""
        division = self.division
        topics = range(len(division.shown))
        return self._headlines.get(lambda: np.array([*map(self._typical, topics)], int), division)

    def table(self) -> pd.DataFrame:
        """A row a `topic`, with its `name`, a typical `headline` and its number of `articles`."""
        rows, names = self.typical_rows, self.names
        typical = headlines(self.run.stored_articles.iloc[rows], 140).where(rows >= 0, "")
        columns = {"name": names, "headline": typical.tolist(), "articles": self.sizes}
        return pd.DataFrame({"topic": range(len(names))} | columns)

    def of_counts(self, counts: Sparse) -> Ints:
        """The topics of texts from outside the project, from their counts of the run's words."""
        trained = self.run.topic_model.assign(self.run.counter.for_models(counts))
        trained[~self._fit_test.passed(counts, trained)] = -1
        return self.division.place(trained, tfidf(counts, self.run.idf))

    def staleness(self) -> Staleness | None:
        """None, unless many of the articles added since the training fit no topic."""
        lost = self.division.places[self._added] < 0
        for some in (lost, lost[-_LATEST:]):
            if some.sum() >= max(_STALE_SHARE * len(some), _STALE_ARTICLES):
                return Staleness(len(some), int(some.sum()), len(some) < len(lost))
        return None

    def store_names(self) -> None:
        self._naming.store([topic.rows for topic in self.division.shown])

    @cached_property
    def _added(self) -> Ints:
        """The rows that came after the training, in that order, with copies counted once."""
        run = self.run
        rows = np.flatnonzero(~run.trained_on & (run.copy_of == np.arange(len(run))))
        return rows[np.argsort(run.positions[rows])]

    @cached_property
    def _unedited(self) -> Ints:
        run, topics = self.run, self.run.topics.copy()
        added = np.flatnonzero(~run.settled & (topics >= 0))
        if len(added):
            topics[added[~self._fit_test.passed(run.counts[added], topics[added])]] = -1
            # A copy is as well placed as the article that it repeats.
            topics[added] = topics[run.copy_of[added]]
        return topics

    @cached_property
    def _fit_test(self) -> FitTest:
        run = self.run
        rows = run.trained_distinct[run.topics[run.trained_distinct] >= 0]
        rows = rows[np.argsort(run.fingerprints[rows])[:_TESTED_AGAINST]]
        size = len(run.topic_model.units)
        return FitTest(run.counts[rows], run.topics[rows], size, run.counts[self._added])

    def _distinct_phrases(self, topics: Sequence[Topic]) -> list[list[str]]:
        """A topic goes by its words as well if it has no phrases, or only an earlier one's."""
        named: list[list[str]] = []
        for topic in topics:
            own, taken = self._naming.phrases(topic.rows), list(map(set, named))
            if not own or set(own) in taken:
                words = self.division.profile(topic)
                best = [self.run.words[i] for i in top_positive(words, _NAMING_WORDS)]
                new = [word for word in best if word.casefold() not in " ".join(own).casefold()]
                own = [*own[:2], *new][:3]
            named.append(own or ["no articles"])
        return named

    def _typical(self, number: int) -> int:
        """Of the articles nearest to the topic's words, the one whose headline has most of them."""
        run, division = self.run, self.division
        rows = run.distinct[division.numbers[run.distinct] == number]
        if not len(rows):
            return -1
        rows = rows[:: -(-len(rows) // _HEADLINE_SEARCH)]
        words = division.profile(division.shown[number])
        rows = rows[top_indices(run.tfidf[rows] @ words, _TYPICAL)]
        articles = run.stored_articles.iloc[rows]
        stream = run.counter.tokenizer.encode(headlines(articles).tolist())
        telling = tfidf(run.counter.vocabulary.counts(stream), run.idf) @ words
        return int(rows[(telling + articles["title"].notna().to_numpy()).argmax()])

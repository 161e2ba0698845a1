"""What is new since a day: stories, names and words that rose, watched names and the worst news."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from newsloom.analysis.words import FEWEST_RISING, distinctive_words
from newsloom.answers import filters
from newsloom.answers.selection import Selection
from newsloom.answers.stories.naming import HEADLINE
from newsloom.arrays import Bools, Ints, one_of_each
from newsloom.corpus.articles import full_texts, headlines
from newsloom.errors import NewsloomError
from newsloom.models.weighting import holders
from newsloom.text.naming.capitals import with_usual_capitals
from newsloom.text.naming.debris import is_debris

if TYPE_CHECKING:
    from newsloom.answers.answers import Answers

TABLES = ["new_stories", "growing_stories", "rising_entities", "rising_words"]
TABLES += ["watchlist", "saved_searches", "most_negative"]
_LISTED = 10
# The period is compared with the articles just before it: this many times its own, and no fewer.
_PAST, _LEAST_PAST = 4, 200
_LEAST_RISE = 1.5  # times the earlier share


class Digest:
    """Each of `TABLES` is a DataFrame about the articles dated in the period."""

    def __init__(self, answers: "Answers", since: filters.Day, until: filters.Day = None) -> None:
        self._answers, self._run = answers, answers.run
        if (first := filters.day(since)) is None:
            raise NewsloomError("A digest needs the day that it starts on, such as 2024-12-31.")
        if answers.days.days.isna().all():
            raise NewsloomError("A digest needs dates, and these articles have none.")
        self.since, self.until = first, filters.day(until)
        self.selection = Selection(since=self.since, until=self.until)
        self._now = answers.select(self.selection)
        self.articles = len(self._now)

    def tables(self) -> dict[str, pd.DataFrame]:
        return {name: getattr(self, name) for name in TABLES}

    @property
    def summary(self) -> str:
        if not self.articles:
            until = f" to {self.until}" if self.until else " on"
            return f"No article is dated from {self.since}{until}."
        new, growing = len(self._events(self.new_stories)), len(self._events(self.growing_stories))
        stories = {0: "no story", 1: "1 story"}.get(new, f"{new:,} stories")
        return (
            f"{self._answers.days.extent(self._now.mask)}: {stories} began, and {growing:,} grew."
        )

    @property
    def comparison(self) -> str:
        """What the `usual` columns count. Empty if nothing rose."""
        if self.rising_words.empty and self.rising_entities.empty:
            return ""
        before = self._answers.days.extent(self._before)
        return f"“Usual” is the number to expect in this period, going by the {before}."

    def lists(self, most: int) -> list[tuple[str, str, pd.DataFrame]]:
        """The title, kind and first rows of each list of stories, entities or words."""
        found = [
            ("New stories", "story", self._events(self.new_stories).head(most)),
            ("Growing stories", "story", self._events(self.growing_stories).head(most)),
            ("Rising names", "entity", self.rising_entities.head(most)),
            ("Rising words", "word", self.rising_words.head(most)),
            ("Watchlist", "entity", self.watchlist),
        ]
        return [own for own in found if len(own[2])]

    def searched(self, query: str) -> Selection:
        return replace(self.selection, search=query)

    @staticmethod
    def _events(stories: pd.DataFrame) -> pd.DataFrame:
        return stories[~stories["routine"]]

    @cached_property
    def _before(self) -> Bools:
        dates = self._answers.days.days
        earlier = dates[dates < pd.Timestamp(self.since)]
        latest = earlier.nlargest(max(_PAST * self.articles, _LEAST_PAST))
        return np.asarray(dates.index.isin(latest.index))

    @cached_property
    def _stories(self) -> pd.DataFrame:
        return self._answers.stories.table(self._now.mask)

    @cached_property
    def new_stories(self) -> pd.DataFrame:
        """The stories whose first report is in the period, the most newsworthy first."""
        stories = self._stories
        return stories[stories["first"] >= pd.Timestamp(self.since)].reset_index(drop=True)

    @cached_property
    def growing_stories(self) -> pd.DataFrame:
        """The stories that began earlier and gained `articles` in the period."""
        stories = self._stories
        return stories[stories["first"] < pd.Timestamp(self.since)].reset_index(drop=True)

    @cached_property
    def rising_entities(self) -> pd.DataFrame:
        """With nothing before the period, nothing can be said to rise."""
        now = self._now.mask & self._before.any()
        rising = self._answers.entities.rising(now, self._before, _LISTED)
        rose = np.fromiter(map(self._rose, rising["articles"], rising["before"]), bool)
        rising = rising[rose].reset_index(drop=True)
        return self._with_usual(rising)[["name", "kind", "articles", "before", "usual", "tone"]]

    @cached_property
    def rising_words(self) -> pd.DataFrame:
        """Each `word` with the articles that a search for it finds, now and `before`."""
        found = []
        for word in self._risen_words():
            holding = self._answers.finder.matching(Selection().with_phrase(word).search)
            now, before = (int((holding & own).sum()) for own in (self._now.mask, self._before))
            if self._rose(now, before):
                found.append((word, now, before))
            if len(found) == _LISTED:
                break
        kinds = {"word": "str", "articles": "int64", "before": "int64"}
        table = pd.DataFrame(found, columns=list(kinds)).astype(kinds)
        return self._with_usual(table)

    def _risen_words(self) -> list[str]:
        """Those whose share of the articles grew most surely, less the rising names' own words."""
        run, language = self._run, self._run.counter.tokenizer.language
        news = ~self._answers.stories.routine  # A day of earnings tables would make "net" rise.
        periods = (self._now.mask, self._before)
        rows = [one_of_each(np.flatnonzero(own & news), run.copy_of) for own in periods]
        counts = run.counts_of(rows[0])
        now, before = holders(counts), holders(run.counts_of(rows[1]))
        shares = np.where(
            (now >= FEWEST_RISING) & self._before.any(), now / max(len(rows[0]), 1), 0
        )
        best = distinctive_words(shares, (before + 1) / (len(rows[1]) + 1), 6 * _LISTED)
        named = set(" ".join(self.rising_entities["name"]).lower().split())
        words = {own: run.words[own].lower() for own in best}
        kept = [at for at, own in words.items() if not (own in named or is_debris(own, language))]
        if not kept:
            return []
        # The run knows the capitals only of the words that it met often in training.
        users = np.unique(np.asarray(counts[:, kept].argmax(axis=0)))
        texts = full_texts(run.stored_articles.iloc[rows[0][users]])
        return with_usual_capitals([run.words[own] for own in kept], texts)

    def _rose(self, now: int, before: int) -> bool:
        grew = now * self._before.sum() >= _LEAST_RISE * before * self.articles
        return bool(grew and now >= FEWEST_RISING)

    def _with_usual(self, rising: pd.DataFrame) -> pd.DataFrame:
        """`before`, scaled to as many articles as the period has."""
        usual = rising["before"] * self.articles / max(self._before.sum(), 1)
        return rising.assign(usual=usual.round().astype("int64"))

    @cached_property
    def watchlist(self) -> pd.DataFrame:
        """Each watched name that was in the news, with the `headline` that speaks worst of it."""
        entities = self._answers.entities
        named = entities.table(self._now.mask)
        named = named.loc[named["watched"], ["name", "articles", "tone"]].reset_index(drop=True)
        worst = [
            self._answers.select(self.selection.with_group("entity", name)).listed("worst").index[0]
            for name in named["name"]
        ]
        return named.join(self._described(np.array(worst, int))[["headline", "id"]])

    @cached_property
    def saved_searches(self) -> pd.DataFrame:
        tracked = self._answers.finder.tracked(self._now.mask)
        return tracked[["name", "query", "recent", "problem"]].rename(
            columns={"recent": "articles"}
        )

    @cached_property
    def most_negative(self) -> pd.DataFrame:
        """The worst articles by tone, and only one from any story."""
        found = self._described(self._now.listed("worst").index.to_numpy()[: 50 * _LISTED])
        found = found[(found["tone"] < 0) & ((found["story"] < 0) | ~found["story"].duplicated())]
        return found.head(_LISTED).reset_index(drop=True)

    def _described(self, rows: Ints) -> pd.DataFrame:
        articles = self._run.stored_articles.iloc[rows].reset_index(drop=True)
        return articles[["id", "date"]].assign(
            headline=headlines(articles, HEADLINE),
            tone=self._answers.tone.values[rows].astype(float).round(3),
            story=self._answers.stories.numbers[rows],
        )

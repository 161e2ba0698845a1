"""What a layer of hidden units stands for, read the same way for every kind of unit."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from newsloom.analysis import leanings, trends
from newsloom.analysis.words import coherence
from newsloom.arrays import Bools, Floats, Ints, Sparse, top_indices, top_positive, unit_rows
from newsloom.cached import Cached
from newsloom.errors import NewsloomError
from newsloom.models.helmholtz.topic_model import RELEVANCE, relevance
from newsloom.storage.edits import checked_name
from newsloom.storage.labels import Kind
from newsloom.text.naming.debris import is_debris

if TYPE_CHECKING:
    from newsloom.answers.answers import Answers

__all__ = ["RELEVANCE", "SAMPLE", "UnitLayer"]

# Overviews are measured on this many articles. A single unit's page ranks them all.
SAMPLE = 10_000
_TOP = 10
_LINKED = 6  # units listed as joined to another


def _best_words(scores: Floats, count: int) -> Ints:
    """Never a word that only removed articles held, whose score is minus infinity."""
    return top_indices(scores, min(count, int((scores > -np.inf).sum())))


class UnitLayer(ABC):
    definition: str  # of P(w|z), for the page
    measure: str  # what an activation is
    baseline_name = "Corpus"
    two_ended = False
    link_measure = "Weight"  # of `feeders`

    def __init__(self, answers: "Answers", key: str) -> None:
        self.answers, self.run, self.key = answers, answers.run, key
        self.noun = {"topics": "Topic", "code": "Code unit"}.get(key) or f"RBM {key[4:]} unit"
        self._rows = self.run.sample(SAMPLE)
        self._ranked: dict[int, Floats] = {}
        self._top_words: dict[tuple[float, int], tuple[Ints, Floats]] = {}
        self._coherences: dict[tuple[float, int], Floats] = {}
        self._low_end_names: dict[int, str] = {}
        self._leanings = Cached[pd.DataFrame]()

    @property
    @abstractmethod
    def size(self) -> int: ...

    @abstractmethod
    def activate(self, counts: Sparse, units: slice = slice(None)) -> Floats:
        """(articles, units) for counts of the models' words."""

    @abstractmethod
    def distributions(self, units: Ints, low_end: bool = False) -> tuple[Floats, Floats]:
        """P(w|z) of each unit, and the distribution to compare it with."""

    def strength(self, counts: Sparse, units: slice = slice(None)) -> Floats:
        """Rises with `activate`, but has no ceiling, so that it tells the strongest apart."""
        return self.activate(counts, units)

    def _feeding(self, unit: int) -> "tuple[UnitLayer, Floats] | None":
        """The layer below, and how strongly each of its units drives this one."""
        return None

    def _fed(self, unit: int) -> "tuple[UnitLayer, Floats] | None":
        """The layer above, and how strongly this unit drives each of its units."""
        return None

    def is_on(self, activations: Floats, units: slice = slice(None)) -> Bools:
        """By default, whether a unit is over one and a half standard deviations above its mean."""
        mean, spread = self._moments
        return np.asarray(activations > (mean + np.maximum(1.5 * spread, 1e-6))[units])

    @cached_property
    def sampled(self) -> Floats:
        return self.activate(self.run.model_counts[self._rows])

    @cached_property
    def _moments(self) -> tuple[Floats, Floats]:
        return self.sampled.mean(axis=0), self.sampled.std(axis=0)

    def checked(self, unit: int) -> int:
        if not 0 <= unit < self.size:
            raise NewsloomError(
                f"There is no {self.noun} {unit}. They run from 0 to {self.size - 1}."
            )
        return unit

    def _activate_all(self, units: slice) -> Floats:
        return self.activate(self.run.model_counts, units)

    def activations(self, unit: int) -> Floats:
        """One unit's activation for every article; NaN where no word is known."""
        if (known := self._ranked.get(unit)) is None:
            values = self._activate_all(slice(self.checked(unit), unit + 1))[:, 0]
            known = np.where(self.run.known, values, np.nan)
            self._ranked = {unit: known}
        return known

    def members(self, unit: int, low_end: bool = False) -> Bools:
        """The articles in which a unit is on, or as far the other way."""
        values = self.activations(unit)
        values = 2 * self._moments[0][unit] - values if low_end else values
        return self.is_on(values[:, None], slice(unit, unit + 1))[:, 0]

    def ranked(self, unit: int, low_end: bool = False) -> Ints:
        """The distinct articles, strongest first."""
        values = self.activations(unit)[self.run.distinct]
        return self.run.distinct[np.argsort(values if low_end else -values, kind="stable")]

    def further_down(self, unit: int, low_end: bool = False) -> Ints:
        """Articles at even steps through those in which the unit is on."""
        ranked = self.ranked(unit, low_end)
        on = ranked[self.members(unit, low_end)[ranked]]
        return on[sorted({int(share * len(on)) for share in (0.25, 0.5, 0.75, 0.95) if len(on)})]

    def with_word(self, typed: str) -> Ints:
        """The units named so, or with a typed word among their first 30."""
        columns = [place[2] for place in self.run.counter.places(typed)]
        leading, typed = self.top_words(count=30)[0], typed.casefold()
        spelt = [i for i in np.unique(leading) if self.run.words[i].casefold().startswith(typed)]
        named = [typed in name.casefold() for name in self.names()]
        return np.flatnonzero(np.isin(leading, columns + spelt).any(axis=1) | np.array(named))

    def _use(self) -> Floats:
        return np.asarray(self.is_on(self.sampled).mean(axis=0))

    @cached_property
    def _usage(self) -> Floats:
        return self._use()

    def _relevance(self, own: Floats, baseline: Floats, weight: float) -> Floats:
        gone = self.run.gone_words[: own.shape[-1]]
        return np.where(gone, -np.inf, relevance(own, baseline, weight))

    def _top(self, weight: float, count: int) -> tuple[Ints, Floats]:
        columns, chances = [], []
        for units in np.array_split(np.arange(self.size), -(-self.size // 128)):
            own, baseline = self.distributions(units)
            for scores, row in zip(self._relevance(own, baseline, weight), own, strict=True):
                columns.append(_best_words(scores, count))
                chances.append(row[columns[-1]])
        return np.array(columns), np.array(chances)

    def top_words(self, weight: float = RELEVANCE, count: int = _TOP) -> tuple[Ints, Floats]:
        """(units, count) columns by relevance, and their P(w|z). Weight 1 ranks by the latter."""
        if (weight, count) not in self._top_words:
            self._top_words[weight, count] = self._top(weight, count)
        return self._top_words[weight, count]

    def words(
        self, unit: int, weight: float = RELEVANCE, count: int = 15, low_end: bool = False
    ) -> pd.DataFrame:
        """A unit's `word`s with their `probability` and `baseline`, indexed by column."""
        own, baseline = self.distributions(np.array([self.checked(unit)]), low_end)
        own, baseline = own[0], np.atleast_2d(baseline)[0]
        best = _best_words(self._relevance(own, baseline, weight), count)
        table = {"word": [self.run.words[i] for i in best], "probability": own[best]}
        return pd.DataFrame(table | {"baseline": baseline[best]}, index=best)

    def triggers(self, unit: int, count: int = 15, low_end: bool = False) -> pd.DataFrame:
        """The words whose removal from the unit's top articles would lower it most."""
        sign, own = -1 if low_end else 1, slice(unit, unit + 1)
        rows = self._rows[top_indices(sign * self.sampled[:, unit], 24)]
        articles = self.run.model_counts[rows]
        candidates = top_indices(np.asarray(self.run.tfidf[rows].sum(axis=0)).ravel(), 80)
        holder, word = articles[:, candidates[candidates < articles.shape[1]]].nonzero()
        words = candidates[candidates < articles.shape[1]][word]
        without = articles[holder]
        without.data[without.indices == np.repeat(words, np.diff(without.indptr))] = 0
        without.eliminate_zeros()
        drops = sign * (self.strength(articles, own)[holder, 0] - self.strength(without, own)[:, 0])
        return self._strongest(np.bincount(words, drops, articles.shape[1]) / len(rows), count)

    def _strongest(self, effect: Floats, count: int) -> pd.DataFrame:
        best = top_positive(effect, count)
        return pd.DataFrame(
            {"word": [self.run.words[i] for i in best], "effect": effect[best]}, best
        )

    def given_names(self) -> dict[int, str]:
        return self.run.store.edits.unit_names(self.run.number, self.key)

    def names(self) -> list[str]:
        """The analyst's name for each unit, or else its first three words that tell a subject."""
        given = self.given_names()
        return [given.get(unit) or name for unit, name in enumerate(self._word_names)]

    @cached_property
    def _word_names(self) -> list[str]:
        return [self._name(columns) for columns in self.top_words()[0]]

    def _name(self, columns: Iterable[int]) -> str:
        """Months, units and the like come last."""
        language, words = self.run.counter.tokenizer.language, [self.run.words[i] for i in columns]
        return ", ".join(sorted(words, key=lambda word: is_debris(word.lower(), language))[:3])

    def end_name(self, unit: int, low_end: bool) -> str:
        if not low_end:
            return self.names()[unit]
        if unit not in self._low_end_names:
            self._low_end_names[unit] = self._name(self.words(unit, count=_TOP, low_end=True).index)
        return f"low end: {self._low_end_names[unit]}"

    def titles(self) -> list[str]:
        return [f"{unit} · {name}" for unit, name in enumerate(self.names())]

    def rename(self, unit: int, name: str) -> None:
        self.run.store.edits.name_unit(
            self.run.number, self.key, self.checked(unit), checked_name(name)
        )

    def leanings(self, kind: Kind | None = None) -> pd.DataFrame | None:
        """How each unit leans between two classes of labels, or None with too few."""
        if (sides := self.answers.guessing.contrast(kind)) is None:
            return None

        def measure() -> pd.DataFrame:
            return leanings.unit_leanings(
                self.activate(self.run.model_counts[sides.rows]), sides.first
            )

        return self._leanings.get(measure, sides)

    def overview(self, weight: float = RELEVANCE, count: int = _TOP) -> pd.DataFrame:
        """A row a unit: `name`, `words`, `probabilities`, `use`, `coherence`, `lean` and `dead`."""
        columns, chances = self.top_words(weight, count)
        use, lean = self._usage, self.leanings()
        if (weight, count) not in self._coherences:
            counts = self.run.model_counts[self._rows]
            self._coherences[weight, count] = coherence(counts, columns[:, :_TOP])
        scores = self._coherences[weight, count]
        return pd.DataFrame(
            {
                "unit": range(self.size),
                "name": self.names(),
                "words": [[self.run.words[i] for i in row] for row in columns],
                "probabilities": chances.tolist(),
                "use": use,
                "coherence": scores,
                "lean": np.nan if lean is None else lean["lean"],
                "dead": self._dead(use),
            }
        )

    def _dead(self, use: Floats) -> Bools:
        """A unit that hardly moves says nothing about any article."""
        return self._moments[1] < 1e-3

    def dead(self) -> Bools:
        return self._dead(self._usage)

    def correlations(self) -> Floats:
        """Between the units' activations."""
        return np.asarray(self.standardised @ self.standardised.T)

    @cached_property
    def standardised(self) -> Floats:
        """(units, sampled articles), such that dot products are correlations."""
        return unit_rows((self.sampled - self._moments[0]).T)

    def listed(self, values: Floats, units: Ints) -> pd.DataFrame:
        """A table of these units: `layer`, `unit`, `name` and each one's `value`."""
        names = self.names()
        table = {"layer": self.key, "unit": units, "name": [names[unit] for unit in units]}
        return pd.DataFrame(table | {"value": values[units]})

    def _highest(self, values: Floats) -> pd.DataFrame:
        return self.listed(values, top_positive(values, _LINKED))

    def feeders(self, unit: int, low_end: bool = False) -> pd.DataFrame:
        """The lower units that drive this one most, as `listed`. Empty where it reads words."""
        if (below := self._feeding(self.checked(unit))) is None:
            return pd.DataFrame()
        return below[0]._highest(-below[1] if low_end else below[1])

    def feeds(self, unit: int) -> pd.DataFrame:
        """The higher units that this one drives most, as `listed`. Empty at the top."""
        above = self._fed(self.checked(unit))
        return pd.DataFrame() if above is None else above[0]._highest(above[1])

    def alike(self, unit: int, low_end: bool = False) -> pd.DataFrame:
        """The units of this layer that are most correlated with it, as `listed`."""
        values = self.standardised @ self.standardised[self.checked(unit)] * (-1 if low_end else 1)
        values[unit] = 0
        return self._highest(values)

    def switched_on(self, counts: Sparse) -> pd.DataFrame:
        """The units that are on for one text's counts, the strongest first, as `listed`."""
        on = np.flatnonzero(self.is_on(self.activate(counts))[0] & bool(counts.nnz))
        values = self.strength(counts)[0]
        return self.listed(values, on[np.argsort(-values[on], kind="stable")])

    def standing(self, unit: int, counts: Sparse, low_end: bool = False) -> tuple[float, float]:
        """A text's activation, and the share of the articles that it is beyond, at this end."""
        value = float(self.activate(counts)[0, self.checked(unit)])
        others = self.activations(unit)[self.run.distinct]
        return value, float(np.mean(others > value if low_end else others < value))

    def articles(self, unit: int, low_end: bool = False) -> pd.DataFrame:
        """The distinct articles with their `activation`, strongest first at this end."""
        table = self.run.articles[["id", "title", "text", "label", "date"]]
        return table.assign(activation=self.activations(unit)).iloc[self.ranked(unit, low_end)]

    def over_time(self, unit: int, low_end: bool = False) -> pd.DataFrame:
        """The share of each period's articles in which the unit is on. Empty without dates."""
        dates = self.run.dates()
        if dates.empty:
            return pd.DataFrame()
        table = trends.counted_shares(
            dates, self.members(unit, low_end)[dates.index].astype(int), 2
        )
        return table[table["kind"] == 1].assign(kind=f"{unit} · {self.end_name(unit, low_end)}")

"""Who is in the news, how often and in what tone, with the user's merges and watchlist applied."""

from collections import ChainMap
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from newsloom.analysis.entities.tallies import held_of, summed
from newsloom.analysis.timeline import Calendar, counts_and_means
from newsloom.analysis.words import FEWEST_RISING, distinctive_words
from newsloom.answers.entity_edits import Choices, EntityEdits
from newsloom.answers.found_entities import Stage, stages_of
from newsloom.arrays import Bools, Floats, Ints
from newsloom.cached import Cached
from newsloom.corpus.articles import FullTexts
from newsloom.errors import NewsloomError
from newsloom.text.entities.reading import key_of
from newsloom.text.search.query import comparable
from newsloom.text.search.terms import Phrase, places

if TYPE_CHECKING:
    from newsloom.answers.answers import Answers

GROUPS = {
    "all": "Everyone",
    "organisation": "Companies and others",
    "person": "People",
    "country": "Countries",
    "place": "Towns and regions",
    "watched": "The watchlist",
}


@dataclass(frozen=True, eq=False)
class _Edited:
    entities: pd.DataFrame  # `name`, `kind`, `spellings`, `watched` and `hidden`
    by_name: dict[str, int]
    by_key: Mapping[str, int]
    leader: Ints  # the entity that each counts as
    aliases: list[pd.DataFrame]  # the `row`, `start` and `entity` of the watchlist's spellings

    def number(self, name: str) -> int | None:
        found = self.by_name[name] if name in self.by_name else self.by_key.get(key_of(name))
        return None if found is None else int(self.leader[found])


class Entities:
    def __init__(self, answers: "Answers") -> None:
        self._answers, self._run = answers, answers.run
        self.edits = EntityEdits(answers.run.store)
        self._kept, self._kept_held = Cached[_Edited](), Cached[pd.DataFrame]()
        self._kept_found = Cached[pd.DataFrame]()
        self._aliases: dict[str, pd.DataFrame] = {}

    @cached_property
    def _stages(self) -> list[Stage]:
        return stages_of(self._run)

    @property
    def _edited(self) -> _Edited:
        return self._kept.get(lambda: self._edit(self.edits.choices), self.edits.version)

    def _edit(self, choices: Choices) -> _Edited:
        """Each watched name is a new entity, which takes in the found ones of its spellings."""
        found = self._stages[-1].found
        first = len(found.entities)
        watched = {name: [name, *aliases] for name, aliases in choices.watchlist.items()}
        own = pd.DataFrame({"name": list(watched), "kind": "other", "spellings": watched.values()})
        entities = pd.concat([found.entities, own.astype(object)], ignore_index=True)
        leader, by_key, parts = np.arange(len(entities)), ChainMap({}, found.by_key), []
        for entity, spellings in enumerate(watched.values(), first):
            for spelling in spellings:
                same = by_key.setdefault(key_of(spelling), entity)
                if leader[same] < first:
                    leader[same] = entity
                    entities.loc[entity, "kind"] = entities["kind"][same]
                parts.append(self._places_of(spelling).assign(entity=entity))
        by_name = {name: at for at, name in enumerate(entities["name"].tolist())}
        edited = _Edited(entities, by_name, by_key, leader, parts)
        for pair in choices.merged.items():
            joining, joined = map(edited.number, pair)
            if joining is not None and joined is not None:
                leader[leader == joining] = joined
        spellings = entities["spellings"].tolist()
        for entity in np.flatnonzero(leader != np.arange(len(leader))).tolist():
            both = [*spellings[leader[entity]], *spellings[entity]]
            spellings[leader[entity]] = list(dict.fromkeys(both))
        hidden = [own for own in map(edited.number, choices.hidden) if own is not None]
        entities = entities.assign(
            spellings=pd.Series(spellings, dtype=object),
            watched=(watching := entities.index.isin(leader[first:])),
            hidden=entities.index.isin(hidden) | (entities["boilerplate"].eq(True) & ~watching),
        )
        return replace(edited, entities=entities)

    def _places_of(self, alias: str) -> pd.DataFrame:
        """The `row` and `start` of an alias. If it has capitals, they must be there too."""
        if alias not in self._aliases:
            phrase, found = Phrase(alias), []
            rows = np.flatnonzero(self._answers.finder.index.holding(phrase))
            texts = FullTexts(self._run.stored_articles).of(rows)
            for row, text in zip(rows.tolist(), texts, strict=True):
                headline = text.partition("\n")[0]
                shouted = len(headline) if alias != alias.lower() and headline.isupper() else 0
                spans = places(text, [phrase], any_case=alias == alias.lower())
                found += [(row, start) for start, _ in spans if start >= shouted]
            self._aliases[alias] = pd.DataFrame(found, columns=["row", "start"], dtype=int)
        return self._aliases[alias]

    @property
    def _held(self) -> pd.DataFrame:
        """A line for each article and entity, with the columns of `tallies.HELD`."""
        edited, words = self._edited, self._answers.tone.words
        own_words = tuple(words.own.items())

        def before_edits() -> pd.DataFrame:
            parts = [
                held_of(own.mentions(), words.at) if own_words else own.held for own in self._stages
            ]
            return pd.concat(parts, ignore_index=True)

        def work_out() -> pd.DataFrame:
            aliases = [held_of(own, words.at) for own in _distinct(edited.aliases, edited.leader)]
            return _joined(self._kept_found.get(before_edits, own_words), aliases, edited.leader)

        return self._kept_held.get(work_out, edited, own_words)

    def _number(self, name: str) -> int:
        if (number := self._edited.number(name)) is None:
            raise NewsloomError(f"No entity is called {name!r}. Search for the words instead.")
        return number

    def name_of(self, spelling: str) -> str | None:
        """The name of the entity that is also written in this way, if there is one."""
        number = self._edited.number(spelling)
        return None if number is None else str(self._edited.entities["name"][number])

    def holding(self, name: str, in_title: bool = False) -> Bools:
        """Which articles name an entity, by any of its spellings."""
        held, found = self._held, np.zeros(len(self._run), bool)
        own = held[held["entity"] == self._number(name)]
        if in_title:
            lengths = self._run.stored_articles["title"].str.len().to_numpy(float)
            own = own[own["first"] < lengths[own["row"]]]
        found[own["row"]] = True
        return found

    def tones(self, name: str) -> Floats:
        """By row, the tone of the sentences that name an entity. NaN where none was read."""
        held, tones = self._held, np.full(len(self._run), np.nan)
        own = held[held["entity"] == self._number(name)]
        tones[own["row"]] = own["tone"]
        return tones

    def _among(self, mask: Bools | None) -> pd.DataFrame:
        held = self._held[["row", "entity", "mentions", "tone"]]
        if mask is None or mask.all():
            return held
        return held.take(np.flatnonzero(mask[held["row"].to_numpy()]))

    def held(self, mask: Bools | None = None) -> pd.DataFrame:
        """A row for each of some articles and each entity in it but places, with its `name`."""
        held, entities = self._among(mask), self._edited.entities
        held = held[(_acts(entities) & ~entities["hidden"]).to_numpy()[held["entity"].to_numpy()]]
        codes, names = pd.factorize(entities["name"])
        return held.assign(name=pd.Categorical.from_codes(codes[held["entity"]], names))

    def table(self, mask: Bools | None = None) -> pd.DataFrame:
        """The entities in some articles, or in all, the most mentioned first.

        It has `name`, `kind`, `articles`, `mentions`, `tone`, `watched` and `spellings`. An
        article's sentences count together, so that a long one weighs no more than a short one.
        """
        held, entities = self._among(mask), self._edited.entities
        numbers, size = held["entity"].to_numpy(), len(entities)
        articles, tones = counts_and_means(numbers, held["tone"].to_numpy(), size)
        mentions = np.bincount(numbers, held["mentions"], size).astype(int)
        table = entities.assign(articles=articles, mentions=mentions, tone=tones)
        table = table[(articles > 0) & ~table["hidden"]]
        table = table.sort_values(["articles", "mentions"], ascending=False, kind="stable")
        shown = ["name", "kind", "articles", "mentions", "tone", "watched", "spellings"]
        return table[shown].astype({"name": "str", "kind": "str"}).reset_index(drop=True)

    def rising(self, now: Bools, before: Bools, count: int = 10) -> pd.DataFrame:
        """The entities whose share of the articles grew most surely, with their count `before`."""
        table, earlier = self.table(now), self.table(before).groupby("name")["articles"].sum()
        table = table[table["articles"] >= FEWEST_RISING]
        table = table.assign(before=table["name"].map(earlier).fillna(0).astype(int))
        # One article is added to the past, or any new name would outrank one that rose tenfold.
        past = (table["before"].to_numpy() + 1) / (before.sum() + 1)
        best = distinctive_words(table["articles"].to_numpy() / max(now.sum(), 1), past, count)
        return table.iloc[best].reset_index(drop=True)

    def trends(self, names: list[str], mask: Bools) -> list[list[int]]:
        """For each entity, its articles in each period that some articles cover."""
        dates = self._answers.days.dates
        if (span := dates[mask].dropna()).empty:
            return [[] for _ in names]
        calendar, held = Calendar.over(span), self._held
        numbers = [self._number(name) for name in names]
        places = np.full(len(self._edited.entities), -1, np.int32)
        places[numbers] = np.arange(len(names))
        place = places[held["entity"].to_numpy()]
        period = np.where(mask, calendar.places(dates), -1)[held["row"].to_numpy()[place >= 0]]
        cells = (place[place >= 0] * len(calendar) + period)[period >= 0]
        counts = np.bincount(cells, minlength=len(names) * len(calendar))
        return list(counts.reshape(len(names), len(calendar)).tolist())

    def watched(self) -> pd.DataFrame:
        """Every watched `name` with its `aliases`, `articles` and `tone`, found or not."""
        watchlist, found = self.edits.choices.watchlist, self.table().drop_duplicates("name")
        counted = found.set_index("name").reindex([self.name_of(name) for name in watchlist])
        table = pd.DataFrame(
            {
                "name": pd.Series(list(watchlist), dtype="str"),
                "aliases": ["; ".join(aliases) for aliases in watchlist.values()],
                "articles": counted["articles"].fillna(0).to_numpy(int),
                "tone": counted["tone"].to_numpy(),
            }
        )
        return table.sort_values("articles", ascending=False, kind="stable", ignore_index=True)

    def alike(self, name: str, count: int) -> list[str]:
        """Other entities' names, first those that share a word with this one."""
        words = set(name.casefold().split())
        others = [own for own in self.table()["name"].tolist() if own != name]
        return sorted(others, key=lambda own: words.isdisjoint(own.casefold().split()))[:count]

    def spellings(self, name: str) -> list[str]:
        """The ways in which an entity is written, the commonest first."""
        return list(self._edited.entities["spellings"][self._number(name)])


def among(table: pd.DataFrame, group: str = "all", typed: str = "") -> pd.DataFrame:
    """The rows of `Entities.table` in one of the `GROUPS`, with a spelling that holds `typed`.

    A name that is typed is also sought among the places.
    """
    if group == "watched":
        table = table[table["watched"]]
    elif group != "all":
        table = table[table["kind"].replace("other", "organisation") == group]
    if not (typed := comparable(typed)):
        return table[_acts(table)] if group == "all" else table
    written = zip(table["name"], table["spellings"], strict=True)
    return table.loc[[typed in comparable("|".join([name, *own])) for name, own in written]]


def _acts(entities: pd.DataFrame) -> pd.Series:
    """Towns and regions say where news happens, and would crowd out who is in it."""
    return (entities["kind"] != "place") | entities["watched"]


def _distinct(aliases: list[pd.DataFrame], leader: Ints) -> list[pd.DataFrame]:
    """The places of all aliases as one table, in order, if there are any."""
    if not aliases:
        return []
    found = pd.concat(aliases)
    found = found.assign(entity=leader[found["entity"]]).drop_duplicates()
    return [found.sort_values("row", kind="stable")]


def _joined(found: pd.DataFrame, aliases: list[pd.DataFrame], leader: Ints) -> pd.DataFrame:
    """The found lines under their leaders, and those of aliases in the articles that have none."""
    moved = leader != np.arange(len(leader))
    if not (aliases or moved.any()):
        return found
    moved[leader[moved]] = True
    for own in aliases:
        moved[own["entity"]] = True
    changed = moved[found["entity"].to_numpy()]
    lines = found[changed]
    lines = pd.concat([summed(lines.assign(entity=leader[lines["entity"]])), *aliases])
    return pd.concat([found[~changed], lines.drop_duplicates(["row", "entity"])], ignore_index=True)

"""A run's articles divided into topics, with the analyst's edits applied one after another.

An edit never says "topic 3", which means nothing in another run. It holds the topic's profile: its
hundred most telling words, with their weights. So the same edits apply to every run, and to the
articles that are added later, wherever a topic with those words is found.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from newsloom.analysis.profiles import profile
from newsloom.arrays import Floats, Ints, Sparse
from newsloom.models.compute.algebra import product
from newsloom.runs.run import Run

# `kind` is "name", "merge", "hide", "split" or "start", and `topics` the profiles that it acts on.
Edit = dict[str, Any]
Words = dict[str, float]  # a profile, by term

# Profiles this alike are one topic. Half of a topic is at about 0.7 from the whole.
SAME_TOPIC = 0.8
_PROFILED = 20_000  # articles that profiles are drawn from
# A split is not repeated where its smaller part would be under this share of what it was.
_SPLIT_STILL_HOLDS = 0.4
# A topic that loses this share of its articles to a new one is named and profiled afresh.
_CHANGED = 0.1


@dataclass(eq=False)
class Topic:
    rows: Ints  # the distinct articles that its name and profile come from
    units: tuple[int, ...] = ()  # the trained topics that it consists of, if it was not cut anew
    given: str = ""
    shown: bool = True
    words: Floats | None = None  # its profile, once that is known


class Division:
    """`topics` only grows. `places` holds each article's position in it, or -1."""

    def __init__(self, run: Run, trained: Ints, edits: list[Edit]) -> None:
        """`trained` is each article's topic before any edit."""
        self._run, self.places = run, trained.copy()
        self.topics = [
            Topic(self._rows(unit), (unit,)) for unit in range(len(run.topic_model.units))
        ]
        old_names = run.store.edits.unit_names(run.number, "topics")  # as version 0.1 kept them
        for unit, topic in enumerate(self.topics):
            topic.given = old_names.get(unit, "")
        self._moves: list[Callable[[Ints, Sparse], Ints]] = []
        self.applied = [self._apply(edit) for edit in edits]
        self.shown = [topic for topic in self.topics if topic.shown]
        self.numbers = self._numbered(self.places)

    def place(self, trained: Ints, vectors: Sparse) -> Ints:
        """The numbers of texts from outside the project, from their trained topics and TF-IDF."""
        for move in self._moves:
            trained = move(trained, vectors)
        return self._numbered(trained)

    def _numbered(self, places: Ints) -> Ints:
        shown = np.array([*(topic.shown for topic in self.topics), False])
        return np.asarray(np.where(shown, np.cumsum(shown) - 1, -1)[places])

    def _rows(self, place: int) -> Ints:
        return np.asarray(self._run.distinct[self.places[self._run.distinct] == place])

    @cached_property
    def _sample(self) -> Ints:
        rows = self._run.sample(_PROFILED)
        return rows[self._run.trained_on[rows]] if self._run.trained_on[rows].any() else rows

    @cached_property
    def _usual(self) -> Floats:
        return np.asarray(self._run.tfidf[self._sample].mean(axis=0)).ravel()

    def profile_of_rows(self, rows: Ints) -> Floats:
        return profile(self._run.tfidf[rows], self._usual)

    def profile(self, topic: Topic) -> Floats:
        """From the articles that the run was trained on, so that later ones do not shift it."""
        if topic.words is None:
            rows = np.intersect1d(topic.rows, self._sample)
            topic.words = self.profile_of_rows(rows if len(rows) else topic.rows)
        return topic.words

    def written(self, weights: Floats) -> Words:
        terms = self._run.counter.vocabulary.terms
        return {terms[i]: round(float(weights[i]), 4) for i in np.flatnonzero(weights)}

    def _read(self, words: Words) -> Floats:
        columns = self._run.counter.vocabulary.columns
        weights = np.zeros(len(self._run.words), np.float32)
        for term in words.keys() & columns.keys():
            weights[columns[term]] = words[term]
        return weights

    def _find(self, words: Words) -> int | None:
        wanted = self._read(words)
        alike = [float(self.profile(own) @ wanted) if own.shown else 0 for own in self.topics]
        return int(np.argmax(alike)) if max(alike) >= SAME_TOPIC else None

    def _apply(self, edit: Edit) -> bool:
        """Whether this run has what the edit acts on."""
        if edit["kind"] == "start":
            return self._start(edit)
        found = sorted({at for at in map(self._find, edit["topics"]) if at is not None})
        if len(found) < 1 + (edit["kind"] == "merge"):
            return False
        if edit["kind"] == "split":
            return self._split(found[0], edit)
        if edit["kind"] == "merge":
            self._merge(found)
        elif edit["kind"] == "name":
            self.topics[found[0]].given = edit["name"]
        else:
            self.topics[found[0]].shown = False
        return True

    def _move(self, move: Callable[[Ints, Sparse], Ints]) -> None:
        self._moves.append(move)
        self.places = move(self.places, self._run.tfidf)

    def _merge(self, found: list[int]) -> None:
        parts = [self.topics[place] for place in found]
        self._move(lambda places, _: np.where(np.isin(places, found), found[0], places))
        units = sum((own.units for own in parts), ()) if all(own.units for own in parts) else ()
        given = next((own.given for own in parts if own.given), "")
        self.topics[found[0]] = Topic(self._rows(found[0]), units, given)
        for part in parts[1:]:
            part.shown = False

    def _split(self, place: int, edit: Edit) -> bool:
        larger, smaller = map(self._read, edit["parts"])
        new, rows = len(self.topics), self._rows(place)
        leaving = np.mean(self._run.tfidf[rows] @ (smaller - larger) > 0)
        if min(leaving, 1 - leaving) < _SPLIT_STILL_HOLDS * edit["share"]:
            return False
        self._move(
            lambda places, vectors: np.where(
                (places == place) & (vectors @ (smaller - larger) > 0), new, places
            )
        )
        self.topics[place] = Topic(self._rows(place))
        self.topics.append(Topic(self._rows(new)))
        return True

    def _start(self, edit: Edit) -> bool:
        """Articles join if the new topic's words suit them better than their own topic's."""
        run, words, new = self._run, self._read(edit["words"]), len(self.topics)
        if edit["run"] != run.number and (found := self._find(edit["words"])) is not None:
            self.topics[found].given = edit["name"] or self.topics[found].given
            return True  # This run found the topic by itself.
        rivals = np.column_stack([*map(self.profile, self.topics), np.zeros_like(words)])

        def move(places: Ints, vectors: Sparse) -> Ints:
            own = product(vectors, rivals)[np.arange(len(places)), places]
            return np.where(vectors @ words > np.maximum(own, edit["least"]), new, places)

        self._move(move)
        chosen = run.table.rows_of_keys(edit["keys"])
        self.places[np.isin(run.copy_of, run.copy_of[chosen[chosen >= 0]])] = new
        for place, topic in enumerate(self.topics):
            if topic.shown and len(rows := self._rows(place)) < (1 - _CHANGED) * len(topic.rows):
                self.topics[place] = Topic(rows, (), topic.given, shown=len(rows) > 0)
        rows = self._rows(new)
        self.topics.append(Topic(rows, (), edit["name"], len(rows) > 0, words))
        return len(rows) > 0


def standing_edits(edits: list[Edit], gone: set[str]) -> list[Edit]:
    """The edits to hand on: no name that was changed or cleared since, and no `gone` term."""

    def cleaned(value: Any) -> Any:
        if isinstance(value, list):
            return [*map(cleaned, value)]
        if isinstance(value, dict):
            return {term: weight for term, weight in value.items() if term not in gone}
        return value

    def renamed(at: int) -> bool:
        later = (own["topics"] for own in edits[at + 1 :] if own["kind"] == "name")
        return edits[at]["kind"] == "name" and edits[at]["topics"] in later

    kept = (edit for at, edit in enumerate(edits) if not renamed(at))
    return [{name: cleaned(value) for name, value in edit.items()} for edit in kept]

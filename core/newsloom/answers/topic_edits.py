"""Naming, merging, splitting, hiding and starting topics. Every edit can be undone."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import numpy as np
import pandas as pd

from newsloom.answers.topic_division import Division, Edit, Words
from newsloom.answers.topics import EDITS, Topics
from newsloom.arrays import Bools, Ints, top_indices
from newsloom.errors import NewsloomError
from newsloom.runs.folder import RunFolder
from newsloom.runs.run import Run
from newsloom.storage.edits import checked_name
from newsloom.storage.files import DiskError

_FEWEST_TO_SPLIT = 4
# A topic begins from the half of the articles with the typed words that use them most, up to this.
_MOST_SEEDS = 200
# An article can join a new topic if it is this near to its words, against the middle seed.
_NEAR_ENOUGH = 0.4
_DESCRIBED_BY = 3  # words


class TopicEdits:
    """The edits belong to the project: they apply to any run in which their topics are found."""

    def __init__(self, topics: Topics) -> None:
        self._topics, self._run = topics, topics.run

    def rename(self, topic: int, name: str) -> None:
        """An empty name gives the topic its phrases again."""
        name = checked_name(name)
        with self._editing() as edits:
            words = self._words(topic)
            if name != self._topics.given.get(topic, ""):
                edits.append({"kind": "name", "topics": [words], "name": name})

    def merge(self, topics: Sequence[int]) -> int:
        """Make one topic of several. Returns its number, which is the lowest of theirs."""
        if len(set(topics)) < 2:
            raise NewsloomError("Choose two or more different topics to merge.")
        with self._editing() as edits:
            edits.append({"kind": "merge", "topics": [*map(self._words, sorted(set(topics)))]})
        return min(topics)

    def hide(self, topic: int) -> None:
        """Leave the topic's articles without one. They stay in searches and on the map."""
        with self._editing() as edits:
            words = self._words(topic)
            if len(self._topics.sizes) == 1:
                raise NewsloomError("This is the only topic left, so it cannot be hidden.")
            edits.append({"kind": "hide", "topics": [words]})

    def split(self, topic: int) -> int:
        """Cut a topic in two by its articles' codes. Returns the number of the smaller part."""
        from newsloom.models.helmholtz.start import clusters_of

        run, rng = self._run, np.random.default_rng(0)
        with self._editing() as edits:
            words, division = self._words(topic), self._topics.division
            rows = rng.permutation(run.distinct[division.numbers[run.distinct] == topic])
            share, parts = 0.0, []
            if len(rows) >= _FEWEST_TO_SPLIT:
                halves = clusters_of(run.unit_codes[rows], 2, rng)
                parts = [division.profile_of_rows(rows[halves == half]) for half in (0, 1)]
                share = float(np.mean(run.tfidf[rows] @ (parts[1] - parts[0]) > 0))
            if share in (0, 1):
                raise NewsloomError(f"Topic {topic}'s articles are too few or too alike to split.")
            parts = parts if share <= 0.5 else parts[::-1]
            found = {"parts": [*map(division.written, parts)], "share": min(share, 1 - share)}
            edits.append({"kind": "split", "topics": [words]} | found)
        return len(self._topics.sizes) - 1

    def start_from_words(self, words: str, name: str = "") -> int:
        """Start a topic from the articles that make most use of some words. Returns its number."""
        run, columns = self._run, sorted({place[2] for place in self._run.counter.places(words)})
        held = run.tfidf[:, columns][run.distinct]
        if not held.nnz:
            raise NewsloomError(f"No article holds any of these words: {words.strip()!r}.")
        # The root favours an article with several of the words over one that repeats a single one.
        scores = np.asarray(held.sqrt().sum(axis=1)).ravel()
        holders = int(np.median([own for own in held.getnnz(axis=0) if own]))
        seeds = run.distinct[top_indices(scores, min(-(-holders // 2), _MOST_SEEDS))]
        return self._start(seeds, name)

    def start_from_articles(self, chosen: Bools, name: str = "") -> int:
        """Start a topic from the articles in a mask, and any like them. Returns its number."""
        seeds = np.intersect1d(self._run.copy_of[chosen], self._run.distinct)
        if not len(seeds):
            raise NewsloomError("Choose some articles first, with words that the models know.")
        return self._start(seeds, name)

    def history(self) -> pd.DataFrame:
        """A row an `edit`, oldest first: `what` it did, and whether it `applies` to this run."""
        edits = self._run.store.edits.get(EDITS, [])
        columns = {"what": [*map(self._described, edits)], "applies": self._topics.division.applied}
        return pd.DataFrame({"edit": range(len(edits))} | columns)

    def undo(self, edit: int = -1) -> None:
        """Take back the latest edit, or any one of the `history`."""
        with self._editing() as edits:
            if not -len(edits) <= edit < len(edits):
                raise NewsloomError("There is no such edit of the topics to undo.")
            del edits[edit]

    def adopt_old_names(self) -> None:
        """Version 0.1 kept names by run and number. Make edits of them, so that they carry over."""
        store = self._run.store
        for folder in RunFolder.all_in(store):
            if not (names := store.edits.unit_names(folder.number, "topics")):
                continue
            with suppress(NewsloomError):  # A damaged run says so when it is opened.
                run = Run(store, folder)
                old = Division(run, run.topics, [])
                with self._editing() as edits:
                    edits[:0] = [
                        {"kind": "name", "topics": [old.written(old.profile(own))], "name": name}
                        for own in old.topics
                        if (name := own.given)
                    ]
                for unit in names:
                    store.edits.name_unit(folder.number, "topics", unit, "")

    @contextmanager
    def _editing(self) -> Iterator[list[Edit]]:
        with self._run.store.locked():
            edits = self._run.store.edits.get(EDITS, [])
            yield edits
            self._run.store.edits.set(EDITS, edits)
        with suppress(DiskError):  # Names that are not stored are worked out when they are shown.
            self._topics.store_names()

    def _words(self, topic: int) -> Words:
        division = self._topics.division
        if not 0 <= topic < len(division.shown):
            last = len(division.shown) - 1
            raise NewsloomError(f"There is no Topic {topic}. They run from 0 to {last}.")
        if not (words := division.written(division.profile(division.shown[topic]))):
            raise NewsloomError(f"Topic {topic} has no words of its own, so it cannot be edited.")
        return words

    def _start(self, seeds: Ints, name: str) -> int:
        run, name = self._run, checked_name(name)
        with self._editing() as edits:
            division = self._topics.division
            words = division.profile_of_rows(seeds)
            if not words.any() or len(seeds) == len(run.distinct):
                raise NewsloomError(
                    "No word sets those articles apart from the rest. Choose fewer."
                )
            least = _NEAR_ENOUGH * float(np.median(run.tfidf[seeds] @ words))
            found = {"words": division.written(words), "least": least, "name": name}
            edits.append(
                {"kind": "start", "run": run.number, "keys": run.keys[seeds].tolist()} | found
            )
        return len(self._topics.sizes) - 1

    def _described(self, edit: Edit) -> str:
        columns, run = self._run.counter.vocabulary.columns, self._run

        def named(words: Words) -> str:
            known = [
                columns[term] for term in sorted(words, key=words.__getitem__) if term in columns
            ]
            leading = [run.words[i] for i in known[::-1] if not run.gone_words[i]][:_DESCRIBED_BY]
            return f"“{', '.join(leading)}”"

        topics = " and ".join(map(named, edit.get("topics") or [edit["words"]]))
        verbs = {"name": "Named", "merge": "Merged", "hide": "Hid", "split": "Split"}
        if edit["kind"] == "name" and not edit["name"]:
            return f"Cleared the name of {topics}"
        name = f" as “{edit['name']}”" if edit.get("name") else ""
        return f"{verbs.get(edit['kind'], 'Started')} {topics}{name}"

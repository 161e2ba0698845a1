"""Which article to label for polarity next. Choosing it never waits for a fit."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from newsloom.analysis import guessing, tone
from newsloom.corpus.articles import POLARITIES as POLARITIES
from newsloom.storage.labels import Origin

if TYPE_CHECKING:
    from newsloom.answers.answers import Answers

# This many are drawn at random, to check the tone, and after that one in `_RANDOM_EVERY`.
DRAWN_FIRST = 30
_RANDOM_EVERY = 3
_CANDIDATES = 1500


@dataclass(frozen=True)
class Offer:
    row: int
    id: str
    origin: Origin


class LabelQueue:
    def __init__(self, answers: "Answers") -> None:
        self._answers, self._run = answers, answers.run

    def offer(self, row: int, origin: Origin = "chosen") -> Offer:
        return Offer(row, str(self._run.ids[row]), origin)

    def next(self, skipped: Collection[str] = ()) -> Offer | None:
        """The next article, or None when each has a polarity or is among the ids `skipped`."""
        run, labels = self._run, self._answers.guessing.labels("polarity")
        labelled = np.flatnonzero(labels.of_article >= 0)
        passed = run.ids.get_indexer(pd.Index(list(skipped), dtype="str"))
        taken = np.zeros(len(run), bool)
        taken[run.copy_of[labelled]] = taken[passed[passed >= 0]] = True
        free = run.distinct[~taken[run.distinct]]
        if not len(free):
            return None
        done = len(run.table.labelling.log)
        rng = np.random.default_rng([done, len(skipped)])
        if len(labels.scored_rows) < DRAWN_FIRST or done % _RANDOM_EVERY == 0:
            return self.offer(int(rng.choice(free)), "random")
        free = rng.choice(free, min(len(free), _CANDIDATES), replace=False)
        chances = tone.unaided(self._answers.tone.words.reading.leans[free])
        seen = run.unit_codes[labelled[-guessing.MOST_LABELS :]]
        return self.offer(int(free[guessing.most_useful(run.unit_codes[free], chances, seen)]))

    def again(self, offer: Offer) -> Offer | None:
        """An earlier offer, if its article is still there and still has no polarity."""
        row = int(self._run.ids.get_indexer(pd.Index([offer.id]))[0])
        free = row >= 0 and self._answers.guessing.labels("polarity").of_article[row] < 0
        return self.offer(row, offer.origin) if free else None

    def relabel(self, row: int, label: str) -> Callable[[], object] | None:
        """Label an article whose guess was seen. Returns what undoes it, if anything changed."""
        before = len(self._run.table.labelling.log)
        self.give(self.offer(row), label)
        return self.undo if len(self._run.table.labelling.log) > before else None

    def give(self, offer: Offer, label: str) -> None:
        self._run.store.set_labels({offer.id: label}, offer.origin)

    @property
    def can_undo(self) -> bool:
        return not self._run.table.labelling.log.empty

    def undo(self) -> Offer | None:
        """Take back the latest label. Returns its article, as it was offered."""
        log = self._run.table.labelling.log
        if log.empty or self._run.store.undo_label() is None:
            return None
        return self.offer(int(log["row"].iloc[-1]), log["origin"].iloc[-1])

    def given(self) -> pd.DataFrame:
        """The articles that the analyst has labelled, latest first, with that `label`."""
        log = self._run.table.labelling.log[::-1].drop_duplicates(["row", "kind"])
        log = log.dropna(subset="label")
        table = self._run.stored_articles[["title", "text", "id"]].iloc[log["row"]]
        table.insert(0, "label", log["label"].array)
        return table.dropna(axis="columns", how="all")

"""Names for topics, from their articles' phrases. They are kept in the run's `derived` folder."""

from contextlib import suppress
from functools import cached_property
from hashlib import blake2b
from typing import TYPE_CHECKING

import numpy as np

from newsloom.arrays import Ints
from newsloom.corpus.articles import FullTexts
from newsloom.runs.run import Run
from newsloom.storage.files import DamageError, make_private_folder, read_json, write_json

if TYPE_CHECKING:
    from newsloom.text.naming.phrases import Phrases

_READ = 6000  # articles whose phrases name the topics
# A topic with fewer than this many among them is read apart, against some of them.
_FEW, _READ_APART, _AGAINST = 30, 200, 1000
_LONGEST = 48  # characters, past which a third phrase is left off


class TopicNames:
    """A name depends only on the articles that it is read from, which also key the stored one."""

    def __init__(self, run: Run) -> None:
        self._run, self._path = run, run.derived / "topic-names.json"
        self._known: dict[str, list[str]] = {}
        with suppress(DamageError):
            self._known = dict(read_json(self._path))

    def phrases(self, rows: Ints) -> list[str]:
        """Two or three phrases for the topic of these distinct articles."""
        key, own, apart = self._evidence(rows)
        if key not in self._known:
            if apart:
                others = self._read[:_AGAINST][~np.isin(self._read[:_AGAINST], rows)]
                found = self._phrases_of(np.concatenate([own, others])).of(np.arange(len(own)))
            else:
                found = self._phrases.of(np.flatnonzero(np.isin(self._read, own)))
            self._known[key] = found[: 2 if len(", ".join(found)) > _LONGEST else 3]
        return self._known[key]

    def store(self, topics: list[Ints]) -> None:
        names = {self._evidence(rows)[0]: self.phrases(rows) for rows in topics}
        vars(self).pop("_phrases", None)  # They are large, and now seldom needed.
        make_private_folder(self._run.derived)
        write_json(self._path, names)

    def _evidence(self, rows: Ints) -> tuple[str, Ints, bool]:
        """A key, the articles to read, and whether they are read apart."""
        own = self._read[np.isin(self._read, rows)]
        if apart := len(own) < min(_FEW, len(rows)):
            own = self._first(rows, _READ_APART)
        read = self._run.fingerprints[np.concatenate([own, self._read])]
        return blake2b(read.tobytes(), digest_size=8).hexdigest(), own, apart

    def _first(self, rows: Ints, count: int) -> Ints:
        """A fair sample that the order of the articles does not change."""
        return rows[np.argsort(self._run.fingerprints[rows], kind="stable")[:count]]

    @cached_property
    def _read(self) -> Ints:
        """Articles that the run was trained on, so that adding others renames nothing."""
        return self._first(self._run.trained_distinct, _READ)

    @cached_property
    def _phrases(self) -> "Phrases":
        return self._phrases_of(self._read)

    def _phrases_of(self, rows: Ints) -> "Phrases":
        from newsloom.text.naming.phrases import OPENING, Phrases

        counter, whole = self._run.models.counter, FullTexts(self._run.stored_articles).of(rows)
        texts = [text[: OPENING + 1] for text in whole]
        return Phrases(texts, counter.tokenizer, [own.text for own in counter.left_out])

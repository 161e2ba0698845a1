"""The entities that are found in a run's articles, from the possible names stored for each text."""

import hashlib
import json
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from newsloom.analysis.entities.boilerplate import in_boilerplate
from newsloom.analysis.entities.finding import FoundEntities, find_entities
from newsloom.analysis.entities.tallies import HELD, held_of
from newsloom.arrays import Ints
from newsloom.corpus.articles import FullTexts
from newsloom.corpus.long_texts import sizes
from newsloom.memory import give_back, uncollected
from newsloom.runs.folder import RunFolder
from newsloom.runs.per_text import PerText
from newsloom.runs.run import Run
from newsloom.runs.tone_table import TONE_TABLE, tones_at
from newsloom.storage import files
from newsloom.storage.store import Store
from newsloom.text.entities.clues import Clue
from newsloom.text.entities.mentions import mentions_by_article
from newsloom.text.entities.reading import without_legal_form

_FOLDER = "entities-7"  # The number changes whenever names are read or joined in another way.
_SAMPLE = 4_000_000  # bytes that show which words the corpus writes small
_LEAD = 200  # characters, within which an article names its subject

POSSIBLE_NAMES = PerText(
    "names-7",
    lambda counter: partial(
        mentions_by_article, counter.tokenizer.han_language, [own.text for own in counter.left_out]
    ),
)


def _possible(run: Run, rows: Ints) -> pd.DataFrame:
    """The possible names in some rows, in order. Each distinct spelling is held once."""
    parts = []
    for own, lists in POSSIBLE_NAMES.parts(run, rows):
        part = {name: pc.list_flatten(lists[name]) for name in lists.column_names}
        counts = pc.list_value_length(lists["clue"]).to_numpy()
        coded = {"row": np.repeat(own.astype(np.int32), counts)}
        parts.append(pa.table(part | coded | {"spelling": part["spelling"].dictionary_encode()}))
    possible: pd.DataFrame = pa.concat_tables(parts).to_pandas()
    del parts
    give_back()
    in_order = possible["row"].is_monotonic_increasing
    return possible if in_order else possible.sort_values("row", kind="stable", ignore_index=True)


def subjects_of(run: Run, rows: Ints) -> pd.Series:
    """By row, the company that an article opens with, or "". It needs no other article."""
    subjects = pd.Series("", rows, dtype="str")
    for own, lists in POSSIBLE_NAMES.parts(run, rows):
        clue, start = (pc.list_flatten(lists[name]).to_numpy() for name in ("clue", "start"))
        leading = np.flatnonzero((clue == Clue.COMPANY) & (start < _LEAD))
        lines = pc.list_parent_indices(lists["clue"]).to_numpy()[leading]
        lines, first = np.unique(lines, return_index=True)
        spellings = pc.list_flatten(lists["spelling"]).take(leading[first]).to_pylist()
        subjects.loc[pd.Index(own[lines])] = np.array(
            list(map(without_legal_form, spellings)), object
        )
    return subjects


class Stage:
    """The entities of some articles, read in the light of the `earlier` ones.

    Its files are named by a hash of the texts, so they are never read once one of them is gone.
    """

    def __init__(self, run: Run, rows: Ints, earlier: "Stage | None") -> None:
        self._run, self._rows, self._earlier = run, rows, earlier
        texts = np.stack([rows, self._run.fingerprints[rows]]).astype("<i8").tobytes()
        before = earlier.paths[0].name if earlier else TONE_TABLE.name
        name = hashlib.sha256(before.encode() + texts).hexdigest()[:24]
        self.paths: list[Path] = [
            self._run.derived / _FOLDER / f"{name}{own}.npz" for own in ("", "-mentions")
        ]

    @cached_property
    @uncollected()
    def _worked_out(self) -> tuple[FoundEntities, pd.DataFrame]:
        run, earlier = self._run, self._earlier
        rows = np.arange(len(run)) if earlier else self._rows
        step = int(sizes(run.stored_articles["text"])[rows].sum()) // _SAMPLE + 1
        texts = FullTexts(run.stored_articles)
        sample = list(texts.of(rows[::step]))
        scale, known = len(self._rows) / len(sample), earlier.found if earlier else None
        found, mentions = find_entities(_possible(run, self._rows), sample, scale, known)
        first = len(known.entities) if known else 0
        stock = in_boilerplate(mentions, texts, run.copy_of == np.arange(len(run)))
        found.entities.loc[stock[stock >= first].tolist(), "boilerplate"] = True
        return found, mentions

    @cached_property
    @uncollected()
    def _summary(self) -> tuple[FoundEntities, pd.DataFrame]:
        with suppress(files.DamageError):
            arrays = files.read_arrays(self.paths[0])
            entities, by_key = json.loads(arrays["names"].tobytes())
            held = pd.DataFrame({name: arrays[name] for name in HELD}, copy=False)
            return FoundEntities(pd.DataFrame(entities, dtype=object), by_key), held
        found, mentions = self._worked_out
        return found, held_of(mentions, partial(tones_at, TONE_TABLE.table(self._run)))

    @property
    def found(self) -> FoundEntities:
        """With the earlier entities."""
        return self._summary[0]

    @property
    def held(self) -> pd.DataFrame:
        """`held_of` this stage's mentions, with tones by the built-in lists."""
        return self._summary[1]

    def mentions(self) -> pd.DataFrame:
        with suppress(files.DamageError):
            return pd.DataFrame(files.read_arrays(self.paths[1]), copy=False)
        return self._worked_out[1]

    def store(self) -> None:
        found, held = self._summary
        if "_worked_out" in vars(self) or not self.paths[1].exists():
            names = json.dumps([found.entities.to_dict("list"), found.by_key]).encode()
            files.write_arrays_whole(self.paths[1], dict(self._worked_out[1]))
            files.write_arrays_whole(
                self.paths[0], dict(held) | {"names": np.frombuffer(names, np.uint8)}
            )
            del self._worked_out


def stages_of(run: Run) -> list[Stage]:
    """The articles that the run was trained on, and then any others."""
    stages = list[Stage]()
    for rows in filter(len, map(np.flatnonzero, (run.trained_on, ~run.trained_on))):
        stages.append(Stage(run, rows, stages[-1] if stages else None))
    return stages


def store_entities(run: Run) -> None:
    folder, stages = files.make_private_folder(run.derived / _FOLDER), stages_of(run)
    for stage in stages:
        stage.store()
    for path in set(folder.glob("*.npz")) - {path for own in stages for path in own.paths}:
        files.discard(path)


def store_entities_in(folder: Path) -> None:
    """The same for another process, which has only the run's folder."""
    store_entities(Run(Store(folder.parents[1]), RunFolder(folder)))

"""The entities that are found in a run's articles, from the possible names stored for each text."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from newsloom.analysis.entities.finding import FoundEntities, find_entities
from newsloom.arrays import Ints
from newsloom.corpus.articles import full_texts
from newsloom.runs.per_text import PerText
from newsloom.runs.run import Run
from newsloom.runs.word_counter import WordCounter
from newsloom.storage import files
from newsloom.text.entities.mentions import mentions_in

if TYPE_CHECKING:
    from newsloom.answers.answers import Answers

_FOLDER = "entities-3"  # The number changes whenever names are read or joined in another way.
_SAMPLE = 4_000_000  # characters that show which words the corpus writes small
_END = "\x1f"


def _possible_names(counter: WordCounter, articles: pd.DataFrame) -> pd.DataFrame:
    """A text's mentions are packed into three cells, which load far faster than lists."""
    boilerplate = [passage.text for passage in counter.left_out]
    rows = [
        (
            "".join(_END + own.spelling.replace(_END, " ") for own in found),
            np.array([own.start for own in found], "<i4").tobytes(),
            bytes(own.clue for own in found),
        )
        for found in mentions_in(full_texts(articles), counter.tokenizer.han_language, boilerplate)
    ]
    return pd.DataFrame(rows, columns=["spellings", "starts", "clues"])


POSSIBLE_NAMES = PerText("names-3", _possible_names)


def _find(run: Run, rows: Ints, earlier: FoundEntities | None) -> FoundEntities:
    stored = POSSIBLE_NAMES.table(run).iloc[rows]
    spellings = pc.list_slice(pc.split_pattern(pa.array(stored["spellings"]), _END), 1)
    possible = pd.DataFrame(
        {
            "row": np.repeat(rows.astype(np.int32), stored["clues"].map(len)),
            "start": np.frombuffer(b"".join(stored["starts"]), "<i4"),
            "spelling": pc.list_flatten(spellings).to_pandas(),
            "clue": np.frombuffer(b"".join(stored["clues"]), np.int8),
        }
    )
    articles = run.stored_articles[["title", "text"]]
    articles = articles.iloc[rows] if earlier is None and len(rows) < len(run) else articles
    step = int(articles["text"].str.len().sum()) // _SAMPLE + 1
    sample = full_texts(articles.iloc[::step])
    return find_entities(possible, sample, len(rows) / len(sample), earlier)


def _stages(run: Run) -> list[tuple[Ints, Path]]:
    """The articles that the run was trained on, then any others, each with the file of its result.

    The file's name is a hash of the texts, so a result is never read once one of them is gone.
    """
    stages: list[tuple[Ints, Path]] = []
    digest = hashlib.sha256()
    for rows in filter(len, map(np.flatnonzero, (run.trained_on, ~run.trained_on))):
        digest.update(np.stack([rows, run.fingerprints[rows]]).astype("<i8").tobytes())
        stages.append((rows, run.derived / _FOLDER / f"{digest.hexdigest()[:24]}.npz"))
    return stages


def _results(run: Run) -> Iterator[tuple[FoundEntities, Path | None]]:
    """The entities after each stage, with the file that they belong in if it does not hold them."""
    found = None
    for rows, path in _stages(run):
        try:
            found, lacking = _loaded(files.read_arrays(path)), None
        except files.DamageError:
            found, lacking = _find(run, rows, found), path
        yield found, lacking


def found_in(run: Run) -> FoundEntities:
    """Added articles are read in the light of the earlier ones, which are not read again."""
    return [found for found, _ in _results(run)][-1]


def store_entities(answers: "Answers") -> None:
    run = answers.run
    folder = files.make_private_folder(run.derived / _FOLDER)
    for found, path in _results(run):
        if path is not None:
            names = json.dumps([found.entities.to_dict("list"), found.by_key]).encode()
            arrays = {
                "mentions": found.mentions.to_numpy(np.int32),
                "names": np.frombuffer(names, np.uint8),
            }
            files.write_arrays_whole(path, arrays)
    for path in set(folder.glob("*.npz")) - {path for _, path in _stages(run)}:
        files.discard(path)


def _loaded(arrays: dict[str, Any]) -> FoundEntities:
    entities, by_key = json.loads(arrays["names"].tobytes())
    mentions = pd.DataFrame(arrays["mentions"], columns=["row", "start", "entity"])
    return FoundEntities(mentions, pd.DataFrame(entities, dtype=object), by_key)

"""Storing what answers would otherwise work out each time. Only these steps write such things.

Skipping them loses nothing but time, so a full disk or a read-only folder still gives answers.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import pandas as pd

from newsloom.answers.answers import Answers
from newsloom.answers.found_entities import (
    POSSIBLE_NAMES,
    stages_of,
    store_entities,
    store_entities_in,
)
from newsloom.arrays import Ints
from newsloom.cores import aside
from newsloom.corpus.articles import fingerprints
from newsloom.corpus.long_texts import sizes
from newsloom.memory import give_back, uncollected
from newsloom.runs.folder import RunFolder
from newsloom.runs.models import Models
from newsloom.runs.results import Results
from newsloom.runs.run import Run
from newsloom.runs.tone_table import TONE_TABLE
from newsloom.runs.word_counter import WordCounter
from newsloom.storage.files import DamageError, make_private_folder, read_json, write_json
from newsloom.storage.search_index import store_index
from newsloom.storage.store import Store

# The steps for a whole run wait until it has grown by this share, so that over many days an
# article costs the same however long the history is.
_GROWTH = 0.02
# With fewer bytes of text a process does not repay its start, and with more its memory matters.
_WORTH_A_PROCESS = range(15_000_000, 100_000_000)


def with_articles(
    store: Store, run: RunFolder | None, articles: pd.DataFrame, prints: Ints | None = None
) -> bool:
    """Store what these articles alone decide. Returns whether `with_run` is due as well."""
    prints = fingerprints(articles) if prints is None else prints
    with store.locked():
        store_index(store, articles, prints)
        if run is None:
            return False
        models, results = Models(run.folder), Results.stored(run.folder)
        while batch := models.next_batch(results, articles, prints, store.import_log):
            batch.save(run.folder, len(results))
            results = Results.stored(run.folder)
    with_texts(run, models.counter, articles, prints)
    with suppress(DamageError):
        return bool(len(results) > (1 + _GROWTH) * read_json(run.caught_up)["texts"])
    return True


def with_texts(run: RunFolder, counter: WordCounter, articles: pd.DataFrame, prints: Ints) -> None:
    """Store what needs no model, so that a training can have it done while the models learn.

    The counter's words may not have their capitals yet.
    """
    for table in (TONE_TABLE, POSSIBLE_NAMES):
        table.store(run.derived, counter, articles, prints)


def with_run(answers: Answers) -> None:
    """Store all that is derived for a run and its articles."""
    run = answers.run
    with_articles(run.store, run.job, run.stored_articles, run.fingerprints)
    make_private_folder(run.derived)
    with _finding_entities(run):
        topics, stories, tone = answers.topics, answers.stories, answers.tone.words
        for step in (topics.edit.adopt_old_names, topics.store_names, stories.store, tone.store):
            give_back()
            with uncollected():
                step()
    write_json(run.job.caught_up, {"texts": len(run.results)})


@contextmanager
def _finding_entities(run: Run) -> Iterator[None]:
    """Beside the other steps, or else first, while the counts are not yet in memory."""
    is_new = not stages_of(run)[0].paths[0].exists()
    if is_new and int(sizes(run.stored_articles["text"]).sum()) in _WORTH_A_PROCESS:
        with aside(store_entities_in, run.job.folder):
            yield
    else:
        store_entities(run)
        yield

"""One training, from the project's articles to stored models, results and a map."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from filelock import FileLock, Timeout

from newsloom.arrays import Bools, Sparse
from newsloom.corpus.articles import FullTexts
from newsloom.corpus.long_texts import sizes
from newsloom.errors import NewsloomError
from newsloom.memory import give_back
from newsloom.models.progress import Progress
from newsloom.models.weighting import has_words
from newsloom.runs.results import Batch, drafting, read_matrix, write_matrix
from newsloom.runs.settings import Settings
from newsloom.runs.stored_words import kept_splits
from newsloom.runs.word_counter import WordCounter
from newsloom.storage.files import whole, write_arrays, write_json
from newsloom.storage.home import private_folder
from newsloom.storage.search_index import complete_index
from newsloom.storage.store import Store
from newsloom.text.prepare import prepare
from newsloom.training.checks import check_distinct
from newsloom.training.job import Job, Status, Stopped
from newsloom.training.side_work import SideWork
from newsloom.training.tracker import Tracker

_LIBRARIES = ("newsloom", "numpy", "scipy", "numba", "scikit-learn", "umap-learn")


def carry_out(
    job: Job,
    catch_up: Callable[[], object],
    watch: Callable[[Status], object] | None = None,
    store: Store | None = None,
) -> None:
    """Do whatever the job still lacks, in this process, and leave its last status behind.

    `catch_up` stores what is derived from the finished models, while UMAP draws the map. A caller
    that has the project open gives it as `store`, so that its texts are not held twice.
    """
    tracker = Tracker(job, watch)
    try:
        with SideWork(job) as side:
            with _turn_to_train(tracker):
                if not job.has_models:
                    _train(store or Store(job.folder.parents[1]), job, tracker, side)
            side.start_map()
            tracker.finishing("Preparing the answers")
            side.wait_for_texts(lambda: tracker.finishing("Preparing the answers"))
            with tracker.going_on():
                catch_up()
            side.wait_for_map(lambda: tracker.finishing("Drawing the map"))
    except (Stopped, KeyboardInterrupt):
        job.end("stopped")
        raise
    except BaseException as error:
        with suppress(NewsloomError):  # On a full disk, the first error is the one to show.
            job.end("failed", _reason(error))
        raise
    job.end("done")


def _reason(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "The computer ran out of memory. Close other programs, or use smaller layers."
    return str(error) if isinstance(error, NewsloomError) else f"{type(error).__name__}: {error}"


@contextmanager
def _turn_to_train(tracker: Tracker) -> Iterator[None]:
    """One training at a time: two would each take more than twice as long."""
    lock = FileLock(private_folder("work") / "training.lock")
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.1)
        except Timeout:
            tracker.waiting()
    try:
        yield
    finally:
        lock.release()


@dataclass(frozen=True)
class _Counted:
    counter: WordCounter
    groups: pd.DataFrame  # each article's `copy_of` and `family_of`
    languages: dict[str, int]


def _count(
    store: Store, settings: Settings, tracker: Tracker, side: SideWork, results: Path
) -> _Counted:
    """The counts go to `results` as they are made, and the tokens are let go afterwards."""
    stored = store.article_table
    texts = FullTexts(stored.frame)
    splits = partial(kept_splits, store.derived, stored.frame, stored.fingerprints)
    prepared = prepare(
        texts, settings.tokenizer(), settings.restored_passages, tracker.reading, splits=splits
    )
    give_back()
    tracker.counting(0.45)
    counter, stream = WordCounter.learn(prepared, settings.max_words), prepared.stream
    side.hand_over(counter)
    tracker.counting(0.6)
    counter = counter.spelt_as_in(texts)
    write_matrix(results, "counts", counter.vocabulary.count_blocks(stream))
    tracker.counting(0.8)
    write_matrix(results, "pairs", counter.pair_blocks(stream))
    tracker.counting(0.95)
    groups = pd.DataFrame({"copy_of": prepared.copy_of, "family_of": prepared.family_of})
    return _Counted(counter, groups, stream.languages)


def _divided(counted: _Counted, results: Path) -> tuple[Bools, Sparse, Sparse]:
    """Which articles are distinct and have words, the models' counts of those, and of the rest."""
    give_back()
    counter, size = counted.counter, len(counted.groups)
    counts = counter.for_models(read_matrix(results, "counts", (size, len(counter.vocabulary))))
    distinct = has_words(counts) & (counted.groups["copy_of"].to_numpy() == np.arange(size))
    return distinct, counts[distinct], counts[~distinct]


def _train(store: Store, job: Job, tracker: Tracker, side: SideWork) -> None:
    began, settings, stored = time.monotonic(), job.settings, store.article_table
    articles = stored.frame
    text_bytes = int(sizes(articles["text"]).sum())
    side.begin(len(articles), text_bytes)
    tracker.plan(settings, len(articles), text_bytes, side.reads_texts)
    if not side.reads_texts:  # Later, its processes would add to the models' memory.
        complete_index(store)
    machine, encoder = settings.machine(), settings.encoder()
    topic_steps: dict[int, Any] = {}

    def follow_topics(progress: Progress) -> None:
        if progress.top_words is not None:
            topic_steps[progress.step] = (machine.model_.assign(shown), progress.top_words)
        tracker.learning(progress, counter.vocabulary.words)

    with drafting(job.folder, 0) as results:
        counted = _count(store, settings, tracker, side, results)
        is_distinct, distinct, others = _divided(counted, results)
        counter, rows = counted.counter, np.flatnonzero(is_distinct)
        check_distinct(settings, len(rows))
        encoder.fit(distinct, callback=tracker.learning)
        shown = distinct[encoder.snapshot_rows_]
        codes = np.empty((len(articles), settings.layer_sizes[-1]), np.float32)
        codes[rows] = encoder.transform(distinct)
        if others.shape[0]:
            codes[~is_distinct] = encoder.transform(others)
        if not np.isfinite(codes).all():
            raise NewsloomError(
                "Training diverged: the codes are not finite. Lower the learning rate."
            )
        side.hand_codes(codes, counted.groups["copy_of"].to_numpy())
        machine.fit(distinct, callback=follow_topics, codes=codes[rows])

        tracker.saving(
            [[counter.vocabulary.words[i] for i in row] for row in machine.model_.top_words()]
        )
        topics = np.empty(len(articles), machine.labels_.dtype)
        topics[rows] = machine.labels_
        if others.shape[0]:
            topics[~is_distinct] = machine.predict(others)
        table = counted.groups.assign(fingerprint=stored.fingerprints, topic=topics)
        Batch(table, codes, {}).write(results)

    units = machine.model_.units
    topic_of_unit = np.full(len(machine.model_.networks.prior), -1)
    topic_of_unit[units] = np.arange(len(units))
    snapshots = {"rows": rows[encoder.snapshot_rows_]}
    snapshots |= {f"codes.{name}": own.astype("f2") for name, own in encoder.snapshots_.items()}
    for step, (assigned, words) in topic_steps.items():
        snapshots |= {f"topics.{step}": topic_of_unit[assigned], f"words.{step}": words[units]}
    record = {
        "articles": len(articles),
        "distinct": len(rows),
        "learned_from": len(encoder.rows_),
        "languages": counted.languages,
        "seconds": round(time.monotonic() - began, 1),
        "versions": {name: version(name) for name in _LIBRARIES},
    }
    with whole(job.folder / "models") as draft:  # Its appearance makes the run usable.
        draft.mkdir()
        counter.save(draft)
        write_arrays(draft / "encoder.npz", encoder.model_.to_arrays())
        write_arrays(draft / "topics.npz", machine.model_.to_arrays())
        write_arrays(draft / "snapshots.npz", snapshots)
        write_json(draft / "record.json", record)

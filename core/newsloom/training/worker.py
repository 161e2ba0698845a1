"""What background processes do: train a run, work beside a training, or fill Numba's cache.

Every stored piece appears whole or not at all, so a worker may simply exit at any moment.
"""

import hashlib
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from newsloom.errors import NewsloomError
from newsloom.storage.home import private_folder
from newsloom.training.processes import exit_with_parent, start_worker

if TYPE_CHECKING:
    import pandas as pd

    from newsloom.arrays import Ints
    from newsloom.runs.folder import RunFolder
    from newsloom.runs.word_counter import WordCounter
    from newsloom.training.job import Job

    ReadTexts = Callable[[RunFolder, WordCounter, pd.DataFrame, Ints], None]


def _warm_mark() -> Path:
    """Exists once this environment's compiled code is in Numba's cache."""
    setting = [sys.prefix, *map(version, ("newsloom", "numba", "umap-learn"))]
    return (
        private_folder("work") / f"warm-{hashlib.sha256(repr(setting).encode()).hexdigest()[:12]}"
    )


def warm_up_in_background() -> None:
    if not _warm_mark().exists():
        start_worker("warm", private_folder("work"))


def _compiling() -> FileLock:
    """Held around UMAP, so that a second process waits for the cache instead of compiling too."""
    return FileLock(private_folder("work") / "umap.lock")


def _wait_until(ready: Callable[[], bool]) -> None:
    while not ready():
        time.sleep(0.05)


def _warm() -> None:
    import numpy as np

    from newsloom.analysis.layout import rehearse
    from newsloom.models.helmholtz.estimator import HelmholtzMachine
    from newsloom.models.rbm.estimator import RBMEncoder

    counts = np.random.default_rng(0).poisson(0.5, (300, 40))
    RBMEncoder((16, 8)).fit(counts).transform(counts)
    HelmholtzMachine(2, steps=2).fit(counts)
    for articles in (2000, 300, 10_000):  # The sample's size comes first.
        with _compiling():
            rehearse(articles)
    _warm_mark().touch()


def _map(folder: Path, articles: str = "", handed: str = "") -> None:
    """Started early, it rehearses for so many `articles`, and is `handed` their codes in a file."""
    from newsloom.analysis.layout import draw_map, rehearse
    from newsloom.memory import give_back
    from newsloom.runs.results import Results
    from newsloom.storage.files import read_arrays, write_table
    from newsloom.training.job import Job

    job = Job(folder)
    if handed:
        with _compiling():
            rehearse(int(articles))
        give_back()
        _wait_until(Path(handed).exists)
        given = read_arrays(Path(handed))
    else:
        results = Results.stored(folder)
        given = {"codes": results.codes(), "copy_of": results.rows["copy_of"].to_numpy()}
    with _compiling():
        places = draw_map(given["codes"], given["copy_of"], job.settings.seed)
    _wait_until(lambda: job.has_models)  # An attempt that is stopped must leave no map.
    drawn = Results.stored(folder).rows.iloc[: len(places)]  # More may have been added since.
    table = drawn[["fingerprint"]].assign(x=places[:, 0], y=places[:, 1])
    write_table(folder / "map.parquet", table)


def _read(scratch: Path, read_texts: "ReadTexts") -> None:
    """`scratch` lies in a run's folder, and the training puts its word counter there."""
    from newsloom.runs.folder import RunFolder
    from newsloom.runs.word_counter import WordCounter
    from newsloom.storage.search_index import complete_index
    from newsloom.storage.store import Store

    # Half of the cores are left to the models.
    os.environ.setdefault("LOKY_MAX_CPU_COUNT", str(max((os.cpu_count() or 1) // 2, 1)))
    store = Store(scratch.parents[2])
    table = store.article_table
    complete_index(store)
    _wait_until((scratch / "counter").exists)
    counter = WordCounter.load(scratch / "counter")
    read_texts(RunFolder(scratch.parent), counter, table.frame, table.fingerprints)


def _train(folder: Path, catch_up: Callable[[Path], None]) -> None:
    from newsloom.training.job import Job

    job = Job(folder)
    # The pipeline looks for a stop between updates. This also covers compiling and tokenising.
    threading.Thread(target=_exit_when_stopped, args=(job,), daemon=True).start()

    from newsloom.training.pipeline import carry_out

    carry_out(job, lambda: catch_up(folder))


def _exit_when_stopped(job: "Job") -> None:
    _wait_until(lambda: job.stop_asked)
    with suppress(NewsloomError):
        job.end("stopped")
    os._exit(0)


def main(
    arguments: list[str], catch_up: Callable[[Path], None], read_texts: Callable[[], "ReadTexts"]
) -> None:
    """The two functions come from above this package. `read_texts` imports what it returns."""
    exit_with_parent()
    task, folder, *details = arguments
    if task == "train":
        _train(Path(folder), catch_up)
    elif task == "read":
        _read(Path(folder), read_texts())
    elif task == "map":
        _map(Path(folder), *details)
    else:
        _warm()

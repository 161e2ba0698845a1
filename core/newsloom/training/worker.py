"""The entry point of background processes: `python -m newsloom.training.worker TASK FOLDER PARENT`.

Every stored piece appears whole or not at all, so a worker may simply exit at any moment.
"""

import hashlib
import json
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

from newsloom.errors import NewsloomError
from newsloom.storage.home import private_folder
from newsloom.training.processes import Process, start_worker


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


def _warm(folder: Path) -> None:
    import numpy as np

    from newsloom.analysis.layout import umap_layout
    from newsloom.models.helmholtz.estimator import HelmholtzMachine
    from newsloom.models.rbm.estimator import RBMEncoder

    counts = np.random.default_rng(0).poisson(0.5, (10_000, 40))
    codes = RBMEncoder((16, 8)).fit(counts[:300]).transform(counts)
    HelmholtzMachine(2, steps=2).fit(counts[:300])
    for size in (300, 2000, len(codes)):  # UMAP runs other code for more points.
        with _compiling():
            umap_layout(codes[:size], seed=0)
    _warm_mark().touch()


def _map(folder: Path) -> None:
    with _compiling():
        import umap  # noqa: F401

    from newsloom.analysis.layout import draw_map
    from newsloom.runs.run import Run
    from newsloom.storage.store import Store, write_table
    from newsloom.training.job import Job

    job = Job(folder)
    while not job.has_models:
        time.sleep(0.05)
    run = Run(Store(folder.parents[1]), job)
    with _compiling():
        places = draw_map(run.codes, run.copy_of, run.settings.seed)
    write_table(
        folder / "map.parquet", run.stored_articles[["id"]].assign(x=places[:, 0], y=places[:, 1])
    )


def _train(folder: Path) -> None:
    from newsloom.training.job import Job

    job = Job(folder)
    # The pipeline looks for a stop between updates. This also covers compiling and tokenising.
    _exit_when(lambda: job.stop_asked, lambda: job.end("stopped"))

    from newsloom.training.pipeline import carry_out

    carry_out(job)


def _exit_when(condition: Callable[[], bool], last_words: Callable[[], object] = tuple) -> None:
    def watch() -> None:
        while not condition():
            time.sleep(0.05)
        with suppress(NewsloomError):
            last_words()
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


def main(task: str, folder: str, parent: str) -> None:
    starter = Process(**json.loads(parent))
    _exit_when(lambda: not starter.alive)
    {"train": _train, "map": _map, "warm": _warm}[task](Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])

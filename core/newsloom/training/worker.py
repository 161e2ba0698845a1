"""What background processes do: train a run, draw its map, or fill the cache of compiled code.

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
    from newsloom.training.job import Job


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
    import numpy as np

    from newsloom.analysis.layout import draw_map, umap_layout
    from newsloom.memory import give_back
    from newsloom.runs.results import Results
    from newsloom.storage.files import write_table
    from newsloom.training.job import Job

    with _compiling():  # A trial map compiles or loads UMAP while the models are still learning.
        umap_layout(np.random.default_rng(0).random((100, 8), np.float32), seed=0)
    give_back()
    job = Job(folder)
    while not job.has_models:
        time.sleep(0.05)
    results = Results.stored(folder)
    with _compiling():
        places = draw_map(results.codes(), results.rows["copy_of"].to_numpy(), job.settings.seed)
    table = results.rows[["fingerprint"]].assign(x=places[:, 0], y=places[:, 1])
    write_table(folder / "map.parquet", table)


def _train(folder: Path, catch_up: Callable[[Path], None]) -> None:
    from newsloom.training.job import Job

    job = Job(folder)
    # The pipeline looks for a stop between updates. This also covers compiling and tokenising.
    threading.Thread(target=_exit_when_stopped, args=(job,), daemon=True).start()

    from newsloom.training.pipeline import carry_out

    carry_out(job, lambda: catch_up(folder))


def _exit_when_stopped(job: "Job") -> None:
    while not job.stop_asked:
        time.sleep(0.05)
    with suppress(NewsloomError):
        job.end("stopped")
    os._exit(0)


def main(task: str, folder: Path, catch_up: Callable[[Path], None]) -> None:
    exit_with_parent()
    if task == "train":
        _train(folder, catch_up)
    else:
        {"map": _map, "warm": _warm}[task](folder)

"""Worker processes, which never outlive the process that started them.

Life is judged by what a process holds, a pipe here and a lock in `job`. The system lets go of both
however the process ends, whereas process ids are used again and starting times move with the clock.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path


def start_worker(
    task: str, folder: Path, *details: str, afterwards: Callable[[], object] = lambda: None
) -> subprocess.Popen[bytes]:
    """Run one task of `newsloom.training.worker`. What it prints goes to a log in `folder`."""
    # -P keeps the user's own folder, and any numpy.py in it, off the import path.
    command = [sys.executable, "-P", "-m", "newsloom.background", task, os.fspath(folder)]
    (path := folder / f"{task}.log").touch(0o600)
    with path.open("wb") as log:
        child = subprocess.Popen(
            [*command, *details], stdin=subprocess.PIPE, stdout=log, stderr=log
        )

    def collect() -> None:
        with child:
            child.wait()
        afterwards()

    threading.Thread(target=collect, daemon=True).start()
    return child


def exit_with_parent() -> None:
    """In a worker: exit when the pipe from the parent closes. Nothing is ever written to it."""
    # On Windows, loading a compiled library hangs while a thread reads standard input itself.
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def watch() -> None:
        os.read(pipe, 1)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()

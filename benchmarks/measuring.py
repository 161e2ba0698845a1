"""The time and memory that work takes."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event
from typing import TypeVar

import psutil

from newsloom import NewsloomError

T = TypeVar("T")
Command = Sequence[str | Path]
NEWSLOOM = (sys.executable, "-m", "newsloom")


def timed(work: Callable[[], T]) -> tuple[float, T]:
    began = time.perf_counter()
    result = work()
    return time.perf_counter() - began, result


@contextmanager
def peak_memory(pid: int) -> Iterator[Future[float]]:
    """Afterwards, the highest sum in GB of a process's and its children's resident memory."""
    root, over = psutil.Process(pid), Event()

    def follow() -> float:
        peak = 0
        while not over.wait(0.1):
            with suppress(psutil.Error):
                tree = [root, *root.children(recursive=True)]
                peak = max(peak, sum(own.memory_info().rss for own in tree))
        return peak / 1e9

    with ThreadPoolExecutor(1) as pool:
        try:
            yield pool.submit(follow)
        finally:
            over.set()


def measured(
    command: Command, environment: Mapping[str, str] | None = None, patience: float | None = None
) -> tuple[float, float]:
    """A fresh process's seconds and its `peak_memory`. `environment` adds to this one's."""
    # An installed program has its bytecode, so a checkout may keep its own too.
    variables = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", **(environment or {})}
    began = time.perf_counter()
    process = psutil.Popen(
        command, env=variables, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    with peak_memory(process.pid) as peak:
        try:
            said = process.communicate(timeout=patience)[1].decode(errors="replace")
        except subprocess.TimeoutExpired as error:
            for own in (*process.children(recursive=True), process):
                with suppress(psutil.NoSuchProcess):
                    own.kill()
            process.communicate()
            raise TimeoutError from error
        seconds = time.perf_counter() - began
    if process.returncode:
        raise NewsloomError(f"{command} failed:\n{said[-2000:]}")
    return seconds, peak.result()


def cell(seconds: Callable[[], float], patience: float) -> str:
    """An action's time as a table shows it. One that fails is recorded, and stops nothing."""
    try:
        return f"{seconds():.2f}"
    except TimeoutError:
        return f"over {patience:g}"
    except Exception as error:
        print(f"{type(error).__name__}: {error}", file=sys.stderr)
        return "failed"

"""A run while it trains: the status that its worker writes and that everyone else reads."""

import threading
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

import pandas as pd
from filelock import FileLock, Timeout

from newsloom.errors import NewsloomError
from newsloom.runs.folder import RunFolder
from newsloom.runs.settings import Settings
from newsloom.storage.files import (
    loading,
    make_private_folder,
    read_json,
    whole,
    write_json,
    writing,
)
from newsloom.storage.imports import now
from newsloom.storage.layout import delete_run
from newsloom.storage.store import Store
from newsloom.training.processes import start_worker

State = Literal["queued", "training", "mapping", "done", "stopped", "failed"]
_ACTIVE = ("queued", "training", "mapping")
# A worker that has written its last status may take this long to exit on a busy computer.
_SECONDS_TO_EXIT = 10
_DIED = (
    "The training process ended without finishing: the app was closed, or the computer was "
    "switched off or ran out of memory or disk space."
)


class Stopped(NewsloomError):
    """The analyst stopped the training."""


@dataclass(frozen=True)
class Status:
    state: State = "queued"
    stage: str = "Waiting to start"
    fraction: float = 0.0
    seconds_left: float | None = None
    reason: str = ""  # why it failed
    curves: list[dict[str, Any]] = field(default_factory=list)  # stage, step, steps, measure, value
    topic_words: list[list[str]] = field(default_factory=list)

    def __post_init__(self) -> None:
        # To a progress bar, the whole number 1 means 1%.
        object.__setattr__(self, "fraction", min(float(self.fraction), 1.0))

    @property
    def active(self) -> bool:
        return self.state in _ACTIVE

    def curve_table(self) -> pd.DataFrame:
        return pd.DataFrame(self.curves, columns=["stage", "step", "steps", "measure", "value"])


class Job(RunFolder):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._writing = threading.Lock()
        self._ended = False
        # The process that trains holds this lock, or for a worker the process that started it.
        self._lock_file = folder / "worker.lock"
        self._held: FileLock | None = None

    @classmethod
    def create(cls, store: Store, settings: Settings) -> "Job":
        """Take the next run number, for now on behalf of this process."""
        runs = store.folder / "runs"
        with store.locked(), writing(runs):
            make_private_folder(runs)
            # A deleted run leaves a mark, so that its number and unit names never return.
            taken = [int(each.stem) for each in runs.iterdir() if each.stem.isdecimal()]
            folder = runs / str(max(taken, default=0) + 1)
            with whole(folder) as draft:
                draft.mkdir()
                write_json(draft / "request.json", {"settings": asdict(settings), "created": now()})
                write_json(draft / "status.json", asdict(Status()))
            job = cls(folder)
            job._held = job._claim()  # Windows cannot rename a folder that holds an open file.
        return job

    @property
    def stop_asked(self) -> bool:
        return (self.folder / "stop").exists()

    def _written(self) -> Status:
        with loading(self.folder / "status.json"):
            return Status(**read_json(self.folder / "status.json"))

    def status(self) -> Status:
        """The latest status. A job whose process is gone has failed, whatever it last wrote."""
        status = self._written()
        alive = status.active and self._worker_alive()
        if status.active and not alive:
            status = self._written()  # It may have finished between the two looks.
            if status.active and not self.has_map:
                return replace(status, state="failed", reason=_DIED)
        is_done = self.has_map and (self.caught_up.exists() or not alive)
        return replace(status, state="done") if is_done else status

    @property
    def is_ready(self) -> bool:
        """Whether a page should open the run. Any sooner, it would redo the worker's work."""
        return self.has_models and (self.caught_up.exists() or not self._worker_alive())

    def _worker_alive(self) -> bool:
        if not self._lock_file.exists():  # Trying the lock would make the file.
            return False
        try:
            with FileLock(self._lock_file, timeout=0, mode=0o600):
                return False
        except Timeout:
            return True
        except OSError:  # Nothing trains in a folder that cannot be written to.
            return False

    def _claim(self) -> FileLock:
        lock = FileLock(self._lock_file, mode=0o600, thread_local=False)
        try:
            lock.acquire(timeout=_SECONDS_TO_EXIT)
        except Timeout:
            raise NewsloomError(f"Run {self.number} is training already.") from None
        return lock

    def report(self, status: Status) -> None:
        with self._writing:
            if not self._ended:
                write_json(self.folder / "status.json", asdict(status))

    def end(self, state: State, reason: str = "") -> None:
        """Write the last status. Nothing reported afterwards replaces it."""
        with self._writing:
            if not self._ended:
                self._ended = True
                last = replace(self._written(), state=state, reason=reason, seconds_left=None)
                try:
                    write_json(self.folder / "status.json", asdict(last))
                finally:  # This needs no room on the disk, and shows that the job is over.
                    if self._held:
                        self._held.release()
                        self._held = None

    def start(self) -> None:
        """Hand the job to a background worker. With the models done, only the map is drawn."""
        with writing(self.folder):
            lock, self._held = self._held or self._claim(), None
            try:
                (self.folder / "stop").unlink(missing_ok=True)
                self._ended = False
                self.report(replace(self._written(), state="queued", reason=""))
                start_worker("train", self.folder, afterwards=lock.release)
            except BaseException:
                lock.release()
                raise

    def stop(self) -> None:
        """Ask the worker to stop, and give it a moment to say that it has."""
        with writing(self.folder):
            (self.folder / "stop").touch(0o600)
        deadline = time.monotonic() + 3
        while self.status().active and time.monotonic() < deadline:
            time.sleep(0.03)

    def delete(self) -> None:
        with suppress(NewsloomError):  # A damaged run can be deleted too.
            self.stop()
        with writing(self.folder):
            self.folder.with_suffix(".deleted").touch(0o600)
        delete_run(self.folder)

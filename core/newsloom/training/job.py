"""A run while it trains: the status that its worker writes and that everyone else reads."""

import threading
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from newsloom.errors import NewsloomError
from newsloom.runs.folder import RunFolder
from newsloom.runs.settings import Settings
from newsloom.storage.files import loading, read_json, remove_folder, whole, write_json, writing
from newsloom.storage.store import Store, now
from newsloom.training.processes import Process, start_worker

State = Literal["queued", "training", "mapping", "done", "stopped", "failed"]
_ACTIVE = ("queued", "training", "mapping")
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

    @classmethod
    def create(cls, store: Store, settings: Settings) -> "Job":
        """Take the next run number, for now on behalf of this process."""
        runs = store.folder / "runs"
        with store.locked(), writing(runs):
            runs.mkdir(exist_ok=True)
            # A deleted run leaves a mark, so that its number and unit names never return.
            taken = [int(each.stem) for each in runs.iterdir() if each.stem.isdecimal()]
            folder = runs / str(max(taken, default=0) + 1)
            with whole(folder) as draft:
                draft.mkdir()
                write_json(draft / "request.json", {"settings": asdict(settings), "created": now()})
                cls(draft).claim()
        return cls(folder)

    @property
    def stop_asked(self) -> bool:
        return (self.folder / "stop").exists()

    def _written(self) -> Status:
        with loading(self.folder / "status.json"):
            return Status(**read_json(self.folder / "status.json"))

    def status(self) -> Status:
        """The latest status. A job whose process is gone has failed, whatever it last wrote."""
        status = self._written()
        if status.active and not self._worker_alive():
            status = self._written()  # It may have finished between the two looks.
            if status.active and not self.has_map:
                return replace(status, state="failed", reason=_DIED)
        return replace(status, state="done") if self.has_map else status

    def _worker_alive(self) -> bool:
        try:
            return Process(**read_json(self.folder / "worker.json")).alive
        except NewsloomError:
            return False

    def claim(self, status: Status | None = None) -> None:
        """Make this process answerable for the job."""
        write_json(self.folder / "worker.json", asdict(Process.of()))
        write_json(self.folder / "status.json", asdict(status or Status()))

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
                    (self.folder / "worker.json").unlink(missing_ok=True)

    def start(self) -> None:
        """Hand the job to a background worker. With the models done, only the map is drawn."""
        with writing(self.folder):
            (self.folder / "stop").unlink(missing_ok=True)
            try:
                self.claim(replace(self._written(), state="queued", reason=""))
                worker = Process.of(start_worker("train", self.folder).pid)
                write_json(self.folder / "worker.json", asdict(worker))
            except BaseException:
                (self.folder / "worker.json").unlink(missing_ok=True)
                raise

    def stop(self) -> None:
        """Ask the worker to stop, and give it a moment to say that it has."""
        with writing(self.folder):
            (self.folder / "stop").touch()
        deadline = time.monotonic() + 3
        while self.status().active and time.monotonic() < deadline:
            time.sleep(0.03)

    def delete(self) -> None:
        with suppress(NewsloomError):  # A damaged run can be deleted too.
            self.stop()
        with writing(self.folder):
            self.folder.with_suffix(".deleted").touch()
        remove_folder(self.folder)

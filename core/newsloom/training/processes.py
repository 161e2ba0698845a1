"""Worker processes, which never outlive the process that started them."""

import json
import os
import subprocess
import sys
import threading
from dataclasses import asdict, dataclass
from pathlib import Path

import psutil


@dataclass(frozen=True)
class Process:
    """A process id with its starting time, because ids are used again."""

    pid: int
    started: float

    @classmethod
    def of(cls, pid: int | None = None) -> "Process":
        found = psutil.Process(pid)
        return cls(found.pid, found.create_time())

    @property
    def alive(self) -> bool:
        try:
            found = psutil.Process(self.pid)
            return bool(abs(found.create_time() - self.started) < 2 and found.status() != "zombie")
        except psutil.Error:
            return False


def start_worker(task: str, folder: Path) -> subprocess.Popen[bytes]:
    """Run one task of `newsloom.training.worker`. What it prints goes to a log in `folder`."""
    parent = json.dumps(asdict(Process.of()))
    # -P keeps the user's own folder, and any numpy.py in it, off the import path.
    command = [
        sys.executable,
        "-P",
        "-m",
        "newsloom.training.worker",
        task,
        os.fspath(folder),
        parent,
    ]
    with (folder / f"{task}.log").open("wb") as log:
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
    threading.Thread(target=child.wait, daemon=True).start()  # collects it when it ends
    return child

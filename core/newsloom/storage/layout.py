"""The names of a project's own files. Nothing else in its folder is ever changed or deleted."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from newsloom.storage.files import DRAFT, discard, remove, writing
from newsloom.storage.imports import FOLDER_NAME

FORMAT = 2
MARK, DATABASE, DERIVED = "project.json", "project.sqlite", ".derived"
FORMAT_1_FILES = ("articles.parquet", "edits.sqlite", "edits.sqlite-journal")
_IN_A_RUN = re.compile(
    r"models|derived|results-[0-9]+|map\.parquet|(request|status|worker)\.json|stop"
    r"|(train|map|worker)\.(log|lock)"
)


def is_project(folder: Path) -> bool:
    return (folder / MARK).is_file()


def run_folders(folder: Path) -> list[Path]:
    """Newest first. A folder with neither of these files is the user's own."""
    marks = [*folder.glob("runs/*/request.json"), *folder.glob("runs/*/status.json")]
    found = {mark.parent for mark in marks if re.fullmatch("[0-9]+", mark.parent.name)}
    return sorted(found, key=lambda own: -int(own.name))


def _in_a_run(run: Path) -> list[Path]:
    """The models first, because a run is usable for as long as it has them."""
    found = [own for own in run.iterdir() if _IN_A_RUN.fullmatch(own.name)]
    return sorted(found, key=lambda own: (own.name != "models", own.suffix == ".json"))


def own_paths(folder: Path) -> list[Path]:
    """The project's files and folders, its mark first."""
    names = [MARK, DATABASE, f"{DATABASE}-journal", DERIVED, ".lock"]
    names += FORMAT_1_FILES if (folder / "edits.sqlite").exists() else ()
    paths = [folder / name for name in names]
    paths += [own for own in folder.glob("imports/*") if FOLDER_NAME.fullmatch(own.name)]
    paths += [own for own in folder.glob("runs/*.deleted") if own.stem.isdecimal()]
    return paths + [own for run in run_folders(folder) for own in _in_a_run(run)]


def _remove_all(paths: list[Path], holders: list[Path]) -> None:
    """Remove the paths, and then those of the `holders` that are left empty."""
    for path in paths:
        remove(path)
    for holder in holders:
        for draft in holder.glob(".draft-*"):
            if DRAFT.fullmatch(draft.name):
                discard(draft)
        with suppress(OSError):
            holder.rmdir()


def delete_run(run: Path) -> None:
    _remove_all(_in_a_run(run), [run])


def delete_project(folder: Path) -> None:
    holders = [*run_folders(folder), folder / "runs", folder / "imports", folder]
    _remove_all([own for own in own_paths(folder) if own.exists()], holders)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Exclude other threads and processes from a read, change and write."""
    lock = FileLock(folder / ".lock", mode=0o600)
    with writing(folder):
        lock.acquire()
    try:
        yield
    finally:
        lock.release()

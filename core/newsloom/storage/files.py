"""Pieces that appear whole or not at all, and plain messages when a disk or a file lets us down."""

import json
import os
import shutil
import sqlite3
import time
import uuid
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from newsloom.errors import NewsloomError

_FAULTS = (
    OSError, ValueError, LookupError, TypeError, AttributeError, EOFError,
    zipfile.BadZipFile, zlib.error, sqlite3.Error,
)  # fmt: skip


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        reason = getattr(error, "strerror", None) or error
        raise NewsloomError(
            f"Could not write {path}: {reason}. Nothing stored earlier was changed. "
            "Check that the folder exists, can be written to and has free space, then try again."
        ) from error


@contextmanager
def loading(path: Path) -> Iterator[None]:
    try:
        yield
    except NewsloomError:
        raise
    except _FAULTS as error:
        raise NewsloomError(
            f"{path} is damaged or missing, and was left untouched. Restore it from a backup or, "
            "if it is part of a run, train a new run."
        ) from error


@contextmanager
def whole(path: Path) -> Iterator[Path]:
    """A draft path for a file or a folder, which takes the place of `path` if all goes well."""
    draft = path.with_name(f".draft-{uuid.uuid4().hex[:12]}")
    try:
        with writing(path):
            yield draft
            for each in [draft, *draft.rglob("*")]:
                if each.is_file():
                    with each.open("rb+") as file:
                        os.fsync(file.fileno())
            _rename(draft, path)
    finally:
        _discard(draft)


def _rename(source: Path, target: Path) -> None:
    # Windows refuses for as long as another process is reading the target.
    for _ in range(40):
        try:
            source.replace(target)
        except PermissionError:
            time.sleep(0.05)
        else:
            return
    source.replace(target)


def remove_folder(path: Path) -> None:
    """Take a folder out of sight in one step, so that an interruption leaves no half of it."""
    with writing(path):
        doomed = path.with_name(f".deleted-{uuid.uuid4().hex[:12]}")
        _rename(path, doomed)
    shutil.rmtree(doomed, ignore_errors=True)


def sweep(folder: Path) -> None:
    """Remove the drafts that killed processes left in a folder more than a day ago."""
    for draft in folder.glob(".draft-*"):
        with suppress(OSError):
            if draft.stat().st_mtime < time.time() - 24 * 3600:
                _discard(draft)


def _discard(draft: Path) -> None:
    if draft.is_dir():
        shutil.rmtree(draft, ignore_errors=True)
    elif draft.exists():
        draft.unlink()


def write_json(path: Path, value: object) -> None:
    with whole(path) as draft:
        draft.write_text(json.dumps(value), encoding="utf-8")


def read_json(path: Path) -> Any:
    with loading(path):
        return json.loads(path.read_text(encoding="utf-8"))


def write_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    np.savez(path, allow_pickle=False, **arrays)


def read_arrays(path: Path) -> dict[str, Any]:
    with loading(path), path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
        return dict(arrays)

"""Files that appear whole or not at all, and the true cause when a disk or a file lets us down."""

import errno
import json
import os
import re
import shutil
import sqlite3
import time
import uuid
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.parquet as pq

from newsloom.errors import NewsloomError
from newsloom.memory import give_back, mapped

T = TypeVar("T")

# A draft's name holds the id of the process that writes it, so that an orphan can be told.
DRAFT = re.compile(r"\.draft-([0-9]{1,10})-[0-9a-f]{12}")
_BAD_CONTENT = (OSError, ValueError, LookupError, EOFError, zipfile.BadZipFile, zlib.error)
# Decoders raise OSError too: with no number, or with that of a seek to a senseless place.
_MISSING_OR_GARBLED = (None, errno.ENOENT, errno.EISDIR, errno.ENOTDIR, errno.EINVAL)
_DISK_TROUBLE = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")


class DiskError(NewsloomError):
    """The files are sound, but the disk is full, busy or closed to us."""


class DamageError(NewsloomError):
    """A stored file is missing, or does not hold what it should."""

    def __init__(self, path: Path) -> None:
        self.path = path
        super().__init__(
            f"{path} is damaged or missing, and was left untouched. Restore it from a backup or, "
            "if it is part of a run, train a new run."
        )


def _could_not_write(path: Path, reason: object) -> DiskError:
    return DiskError(
        f"Could not write {path}: {reason}. Nothing stored earlier was changed. "
        "Check that the folder exists, can be written to and has free space, then try again."
    )


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _could_not_write(path, error.strerror or error) from error


@contextmanager
def loading(path: Path) -> Iterator[None]:
    try:
        yield
    except NewsloomError:
        raise
    except sqlite3.Error as error:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            raise DiskError(
                f"{path} is in use by another program. Nothing was changed. Close that program, "
                "or wait for it, and try again."
            ) from error
        if name.startswith(_DISK_TROUBLE):
            raise _could_not_write(path, error) from error
        raise DamageError(path) from error
    except _BAD_CONTENT as error:
        if isinstance(error, OSError) and error.errno not in _MISSING_OR_GARBLED:
            raise DiskError(f"Could not use {path}: {error.strerror}.") from error
        raise DamageError(path) from error


def make_private_folder(folder: Path) -> Path:
    """Make a folder that only its owner can enter. One that exists is left as it is."""
    with writing(folder):
        folder.mkdir(0o700, parents=True, exist_ok=True)
    return folder


def make_private(path: Path) -> None:
    """Close a file, or a folder and all in it, to other accounts."""
    for each in [path, *path.rglob("*")]:
        with suppress(OSError):  # Some drives, such as memory sticks, have no permissions.
            each.chmod(0o700 if each.is_dir() else 0o600)


@contextmanager
def draft_beside(path: Path) -> Iterator[Path]:
    """A path for scratch work, which is gone afterwards. Killed processes' drafts go first."""
    for other in path.parent.glob(".draft-*"):
        if (found := DRAFT.fullmatch(other.name)) and not psutil.pid_exists(int(found[1])):
            discard(other)
    draft = path.with_name(f".draft-{os.getpid()}-{uuid.uuid4().hex[:12]}")
    try:
        yield draft
    finally:
        discard(draft)


@contextmanager
def whole(path: Path, private: bool = True) -> Iterator[Path]:
    """A draft path for a file or a folder, which takes the place of `path` if all goes well."""
    with writing(path), draft_beside(path) as draft:
        yield draft
        for each in [draft, *draft.rglob("*")]:
            if each.is_file():
                with each.open("rb+") as file:
                    os.fsync(file.fileno())
        if private:
            make_private(draft)
        _rename(draft, path)


def _patiently(action: Callable[[], T]) -> T:
    """Windows refuses to replace a file that is being read, and to read one being replaced."""
    for _ in range(40):
        with suppress(PermissionError):
            return action()
        time.sleep(0.05)
    return action()


def _rename(source: Path, target: Path) -> None:
    _patiently(lambda: source.replace(target))


def remove(path: Path) -> None:
    """Take a file or folder away in one step, so that an interruption leaves no half of it."""
    with writing(path), draft_beside(path) as doomed, suppress(FileNotFoundError):
        _rename(path, doomed)


def discard(path: Path) -> None:
    """Delete what nothing refers to any more, as far as the disk allows."""
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()


def write_json(path: Path, value: object) -> None:
    with whole(path) as draft:
        draft.write_text(json.dumps(value), encoding="utf-8")


def read_json(path: Path) -> Any:
    with loading(path):
        return json.loads(_patiently(path.read_bytes))


def write_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    np.savez(path, allow_pickle=False, **arrays)


def write_arrays_whole(path: Path, arrays: Mapping[str, Any]) -> None:
    """The same for a file that is not part of a larger draft."""
    with whole(path) as draft, draft.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)


def read_arrays(path: Path) -> dict[str, Any]:
    with loading(path), path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
        return dict(arrays)


def map_arrays(path: Path) -> dict[str, Any]:
    """The same for flat arrays of which little will be used. Their checksums are not tested."""
    arrays = {}
    with loading(path), path.open("rb") as file, zipfile.ZipFile(file) as archive:
        if any(member.compress_type for member in archive.infolist()):
            return read_arrays(path)
        content = mapped(path)
        for member in archive.infolist():
            file.seek(member.header_offset + 26)  # the lengths of its name and its extra field
            file.seek(sum(np.frombuffer(file.read(4), "<u2").tolist()), os.SEEK_CUR)
            np.lib.format.read_magic(file)
            (size,), _, kind = np.lib.format.read_array_header_1_0(file)
            name = member.filename.removesuffix(".npy")
            arrays[name] = np.frombuffer(content, kind, size, file.tell())
    return arrays


@contextmanager
def open_table(path: Path) -> Iterator[pq.ParquetFile]:
    with loading(path), path.open("rb") as file:
        yield pq.ParquetFile(file, page_checksum_verification=True)


def read_table(path: Path) -> pd.DataFrame:
    with open_table(path) as file:
        # In one chunk, or taking a few rows would copy a whole column each time.
        table: pd.DataFrame = file.read().combine_chunks().to_pandas()
    give_back()
    return table


def write_table(path: Path, table: pd.DataFrame) -> None:
    arrow = pa.Table.from_pandas(table, preserve_index=False)
    with whole(path) as draft, draft.open("wb") as file:
        pq.write_table(arrow, file, write_page_checksum=True)

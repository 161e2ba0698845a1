"""A project from a zip file. It may be from anyone, and is checked before it is used."""

import json
import re
import shutil
import zipfile
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from newsloom.corpus.articles import fingerprints
from newsloom.corpus.report import Report
from newsloom.errors import NewsloomError
from newsloom.export.verify import verify_run
from newsloom.runs.run import Run
from newsloom.storage import files, layout, matching
from newsloom.storage.database import Database
from newsloom.storage.import_texts import read_texts, write_copy
from newsloom.storage.imports import FOLDER_NAME, Import, Imports
from newsloom.storage.migration import migrate
from newsloom.storage.store import Store
from newsloom.training.job import Job

MOST_UNPACKED_BYTES = 16 * 1024**3
MOST_MEMBERS = 20_000
MEMBER = re.compile(
    rf"(project|edits)\.json|(articles|rows)\.parquet|imports/{FOLDER_NAME.pattern}/articles\.parquet"
    r"|runs/[1-9][0-9]{0,5}(\.deleted|/("
    r"request\.json|status\.json|map\.parquet|derived/stories\.parquet"
    r"|models/((reader|record)\.json|vocabulary\.parquet|(encoder|topics|snapshots)\.npz)"
    r"|results-[0-9]{1,9}/((rows|words)\.parquet|(codes|counts|pairs)\.npz)))"
)
_EDITS = {
    "labels": ["key", "kind", "label", "origin"],
    "meanings": ["entry", "number", "rules"],
    "unit_names": ["run", "layer", "unit", "name"],
    "choices": ["name", "value"],
}
# What a stranger's values of the wrong shape or type can raise.
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RuntimeError, OverflowError)


def unpack(source: Path | IO[bytes], folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise NewsloomError(f"{folder} is already in use. Import into a new folder.")
    if isinstance(source, Path) and not source.is_file():
        raise NewsloomError(f"There is no file at {source}.")
    with files.writing(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
    with files.whole(folder) as draft:
        draft.mkdir(0o700)
        try:
            _extract(source, draft)
            _build_database(draft)
            _verify(Store(draft))
            for own in draft.glob("imports/import-*"):
                write_copy(own, read_texts([own]))
        except files.DiskError:
            raise
        except _MALFORMED as error:
            raise NewsloomError(
                f"This is not a sound Newsloom project file. {_cause(error, draft)}"
            ) from error
        if folder.exists():
            folder.rmdir()


def _cause(error: Exception, draft: Path) -> str:
    if isinstance(error, files.DamageError):
        part = error.path.relative_to(draft).as_posix()
        return (
            "It is damaged or cut short." if part == "." else f"Its {part} is damaged or missing."
        )
    return str(error) if isinstance(error, NewsloomError) else "Some of its values are malformed."


def _extract(source: Path | IO[bytes], folder: Path) -> None:
    with files.loading(folder), zipfile.ZipFile(source) as bundle:
        members = bundle.infolist()
        size = sum(member.file_size for member in members)
        if len(members) > MOST_MEMBERS or size > MOST_UNPACKED_BYTES:
            raise _too_large()
        if size > shutil.disk_usage(folder).free:
            raise files.DiskError(
                f"The project needs {size / 1e6:,.1f} MB, which this disk does not have free."
            )
        for member in members:
            if not MEMBER.fullmatch(member.filename):
                raise NewsloomError(f"It holds {member.filename[:100]!r}, which no project does.")
        bundle.extractall(folder)
        if sum(map(_size_in_memory, folder.rglob("*.*"))) > MOST_UNPACKED_BYTES:
            raise _too_large()


def _too_large() -> NewsloomError:
    return NewsloomError(
        f"It unpacks to more than {MOST_UNPACKED_BYTES // 1024**3} GB or {MOST_MEMBERS:,} files."
    )


def _build_database(folder: Path) -> None:
    stored, edits = (files.read_json(folder / name) for name in (layout.MARK, "edits.json"))
    (folder / "edits.json").unlink()
    if stored["format"] > layout.FORMAT:
        raise NewsloomError("It was made by a newer Newsloom. Upgrade Newsloom.")
    if stored["format"] == 1:
        migrate(folder, edits)
        return
    rows = files.read_table(folder / "rows.parquet")
    (database := Database(folder / layout.DATABASE)).create()
    with database.changing("articles", "labels") as session:
        for entry in edits["imports"]:
            Imports.record(session, _import(entry))
        session.insert("rows", rows[[*matching.ROW_COLUMNS, "number", "position"]])
        for name, columns in _EDITS.items():
            session.insert(name, pd.DataFrame(edits[name], columns=columns))
    for _, value in edits["choices"]:
        json.loads(value)
    (folder / "rows.parquet").unlink()


def _import(entry: dict[str, Any]) -> Import:
    if entry["folder"] is not None and not FOLDER_NAME.fullmatch(entry["folder"]):
        raise NewsloomError("It names a folder that no project has.")
    entry["request"]["paths"] = []
    entry["report"] = Report.from_json(json.dumps(entry["report"]))
    return Import(**entry)


def _verify(store: Store) -> None:
    store.edits.word_lists()
    table, articles = store.article_table, store.articles
    sound = np.all(articles.dtypes.drop("date") == "str") and articles["date"].dtype.kind == "M"
    sound = sound and table.ids.is_unique and articles[["id", "text"]].notna().all(axis=None)
    if not (sound and np.array_equal(fingerprints(articles), table.fingerprints)):
        raise NewsloomError("Its table of articles is malformed.")
    for job in Job.all_in(store):
        verify_run(Run(store, job))


def _size_in_memory(path: Path) -> int:
    """Both formats are compressed within, and say what they expand to."""
    if path.suffix == ".npz":
        with zipfile.ZipFile(path) as arrays:
            return sum(member.file_size for member in arrays.infolist())
    if path.suffix == ".parquet":
        with path.open("rb") as file:
            about = pq.read_metadata(file)
        groups = map(about.row_group, range(about.num_row_groups))
        return int(
            sum(group.total_byte_size for group in groups) + 8 * about.num_rows * about.num_columns
        )
    return 0

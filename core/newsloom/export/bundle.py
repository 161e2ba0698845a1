"""A project as one zip file. What comes in may be from anyone, and is checked before it is used."""

import json
import re
import shutil
import zipfile
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow.parquet as pq

from newsloom.errors import NewsloomError
from newsloom.export.verify import verify_run
from newsloom.runs.run import Run
from newsloom.storage.edits import Edits
from newsloom.storage.files import loading, read_json, whole, writing
from newsloom.storage.store import Store
from newsloom.training.job import Job

MOST_UNPACKED_BYTES = 16 * 1024**3
MOST_MEMBERS = 20_000
_MEMBER = re.compile(
    r"project\.json|articles\.parquet|edits\.json|runs/[1-9][0-9]{0,5}(\.deleted|/("
    r"request\.json|status\.json|map\.parquet"
    r"|models/((reader|record)\.json|vocabulary\.parquet|(encoder|topics|snapshots)\.npz)"
    r"|results-[0-9]{1,9}/(rows\.parquet|(codes|counts|pairs)\.npz)))"
)


def pack(store: Store, file: IO[bytes]) -> None:
    """The articles, the edits and the finished runs."""
    with (
        store.locked(),
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bundle,
    ):
        unfinished = [job.folder for job in Job.all_in(store) if not job.has_models]
        # The edits travel as JSON, so that no stranger's database is ever opened.
        bundle.writestr("edits.json", json.dumps(store.edits.dump()))
        own = [store.folder / "project.json", store.folder / "articles.parquet"]
        for path in [*own, *sorted(store.folder.glob("runs/**/*"))]:
            name = path.relative_to(store.folder).as_posix()
            if _MEMBER.fullmatch(name) and not any(map(path.is_relative_to, unfinished)):
                bundle.write(path, name)


def unpack(source: Path | IO[bytes], folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise NewsloomError(f"{folder} is already in use. Import into a new folder.")
    with writing(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
    with whole(folder) as draft:
        draft.mkdir()
        try:
            _extract(source, draft)
            _verify(draft)
        except (NewsloomError, RuntimeError) as error:
            cause = str(error).replace(str(draft), "The file").partition(", and was left")[0]
            raise NewsloomError(f"This is not a sound Newsloom project file. {cause}") from error
        if folder.exists():
            folder.rmdir()


def _extract(source: Path | IO[bytes], folder: Path) -> None:
    with loading(folder), zipfile.ZipFile(source) as bundle:
        members = bundle.infolist()
        size = sum(member.file_size for member in members)
        if len(members) > MOST_MEMBERS or size > MOST_UNPACKED_BYTES:
            raise _too_large()
        if size > shutil.disk_usage(folder).free:
            raise NewsloomError(
                f"It needs {size / 1e9:.1f} GB, which this disk does not have free."
            )
        for member in members:
            if not _MEMBER.fullmatch(member.filename):
                raise NewsloomError(f"It holds {member.filename[:100]!r}, which no project does.")
        bundle.extractall(folder)


def _too_large() -> NewsloomError:
    return NewsloomError(
        f"It unpacks to more than {MOST_UNPACKED_BYTES // 1024**3} GB or {MOST_MEMBERS:,} files."
    )


def _verify(folder: Path) -> None:
    with loading(folder):
        if sum(map(_size_in_memory, folder.rglob("*.*"))) > MOST_UNPACKED_BYTES:
            raise _too_large()
        Edits.create(folder / "edits.sqlite", read_json(folder / "edits.json"))
        (folder / "edits.json").unlink()
        store = Store(folder)
        store.imports()
        store.edits.word_lists()
        articles = store.labelled_articles()
        kinds = articles.dtypes.drop("date")
        sound = np.all(kinds == "str") and articles["date"].dtype.kind == "M"
        if not (sound and store.ids.is_unique and articles[["id", "text"]].notna().all(axis=None)):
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

"""A project's folder: its name, its articles and the analyst's edits.

Articles are only ever appended, so an article keeps its row for good. Arrays over the articles are
therefore indexed by row in the whole table, and each stored one carries the ids to prove it.
"""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock

from newsloom.arrays import Ints
from newsloom.corpus.articles import CORE_COLUMNS, Merge, empty_articles, merge_articles
from newsloom.corpus.report import Report
from newsloom.errors import NewsloomError
from newsloom.storage.edits import Edits, Origin
from newsloom.storage.files import loading, read_json, sweep, whole, write_json, writing

FORMAT = 1
LONGEST_NAME = 200
_IMPORTS = b"newsloom.imports"


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def checked_name(name: str) -> str:
    """A name or label as typed, on one line."""
    name = " ".join(name.encode(errors="replace").decode().split())
    if len(name) > LONGEST_NAME:
        raise NewsloomError(f"That is {len(name):,} characters long. Use {LONGEST_NAME} at most.")
    return name


class Store:
    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder).absolute()
        self.edits = Edits(self.folder / "edits.sqlite")
        self._table = self.folder / "articles.parquet"
        self._loaded: tuple[object, pd.DataFrame, pd.Index] | None = None
        self._labelled: tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame] | None = None
        if not self.is_project(self.folder):
            raise NewsloomError(
                f"{self.folder} is not a Newsloom project. Make one with: "
                "newsloom train FILE --project DIR"
            )
        self._about()

    @staticmethod
    def is_project(folder: Path) -> bool:
        return (folder / "project.json").is_file()

    @classmethod
    def make_folder(cls, folder: Path, name: str, synthetic: bool = False) -> None:
        """Write an empty project. `project.json` comes last, and makes the folder one."""
        ours = {"edits.sqlite", "articles.parquet"}
        with writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
        with _locked(folder):
            if cls.is_project(folder):
                return
            if any(each.name in ours and not _is_blank(each) for each in folder.iterdir()):
                raise NewsloomError(f"{folder / 'project.json'} is missing. Restore it.")
            with whole(folder / "edits.sqlite") as draft:
                Edits.create(draft)
            _write_articles(folder / "articles.parquet", empty_articles(), [])
            about = {"format": FORMAT, "name": name, "created": now(), "synthetic": synthetic}
            write_json(folder / "project.json", about)

    def _about(self) -> dict[str, Any]:
        path = self.folder / "project.json"
        about = read_json(path)
        with loading(path):
            if about["format"] > FORMAT:
                raise NewsloomError(
                    f"{self.folder} was stored by a newer Newsloom (format {about['format']}; this "
                    f"one reads up to {FORMAT}), and was left untouched. Upgrade Newsloom."
                )
            texts = {key: str(about[key]) for key in ("name", "created")}
            return {**about, **texts, "synthetic": bool(about["synthetic"])}

    @property
    def name(self) -> str:
        return str(self._about()["name"])

    @property
    def created(self) -> str:
        return str(self._about()["created"])

    @property
    def synthetic(self) -> bool:
        """Whether it was made from the built-in sample."""
        return bool(self._about()["synthetic"])

    def rename(self, name: str) -> None:
        if not (name := checked_name(name)):
            raise NewsloomError("A project needs a name. Type one.")
        with self.locked():
            write_json(self.folder / "project.json", self._about() | {"name": name})

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Exclude other threads and processes from a read, change and write."""
        with _locked(self.folder):
            yield

    def _load(self) -> tuple[pd.DataFrame, pd.Index]:
        with loading(self._table):
            found = self._table.stat()
            stamp, loaded = (found.st_mtime_ns, found.st_size, found.st_ino), self._loaded
            if loaded is None or loaded[0] != stamp:
                table = read_table(self._table)
                loaded = self._loaded = (
                    stamp,
                    table,
                    pd.Index(table[list(CORE_COLUMNS)]["id"], dtype="object"),
                )
        return loaded[1:]

    @property
    def stored_articles(self) -> pd.DataFrame:
        """The articles with their files' labels. The same object until the file changes."""
        return self._load()[0]

    def labelled_articles(self) -> pd.DataFrame:
        """The articles with the analyst's labels on top. The same object until either changes."""
        table, log, known = self.stored_articles, self.edits.label_log(), self._labelled
        if known is None or known[0] is not table or not known[1].equals(log):
            latest, labels = log.drop_duplicates("id", keep="last"), table["label"].copy()
            if len(latest):
                labels.iloc[self.rows_of(latest["id"].tolist())] = latest["label"].to_numpy()
            known = self._labelled = (table, log, table.assign(label=labels))
        return known[2]

    @property
    def articles(self) -> pd.DataFrame:
        """A row an article: `id`, `title`, `text`, `label`, `date`, `source` and the files' own."""
        return self.labelled_articles().copy(deep=False)

    @property
    def ids(self) -> pd.Index:
        return self._load()[1]

    def rows_of(self, ids: Sequence[str]) -> Ints:
        index = self.ids
        rows = index.get_indexer(pd.Index([str(each) for each in ids], dtype=object))
        if (rows < 0).any():
            hint = f" Its ids look like {index[0]!r}." if len(index) else ""
            raise NewsloomError(
                f"The project has no article with the id {ids[int(np.argmin(rows))]!r}.{hint}"
            )
        return rows

    def _import_log(self) -> list[list[str]]:
        with loading(self._table), self._table.open("rb") as file:
            return list(json.loads(pq.read_schema(file).metadata[_IMPORTS]))

    def imports(self) -> list[tuple[str, Report]]:
        """When each import was made, and its report, oldest first."""
        with loading(self._table):
            return [(when, Report.from_json(report)) for when, report in self._import_log()]

    def append(self, articles: pd.DataFrame, report: Report) -> Merge:
        with self.locked():
            sweep(self.folder)
            merge = merge_articles(self.stored_articles, articles)
            log = [*self._import_log(), [now(), report.to_json()]]
            _write_articles(self._table, merge.articles, log)
        return merge

    def relabel(self, change: Callable[[pd.DataFrame], pd.DataFrame]) -> None:
        """Change the labels that came from files. `change` keeps the rows, ids and texts."""
        with self.locked():
            _write_articles(self._table, change(self.stored_articles), self._import_log())

    def set_labels(self, labels: Mapping[str, str | None], origin: Origin = "chosen") -> None:
        """Label articles by id, at once and for good. None takes a label away."""
        from newsloom.corpus.cells.labels import to_polarity

        self.rows_of(list(labels))
        clean = {
            str(article): (label and (to_polarity(label) or checked_name(label))) or None
            for article, label in labels.items()
        }
        self.edits.add_labels(clean, origin)

    def undo_label(self) -> None:
        """Take back the latest label that the analyst gave."""
        with self.locked():
            for entry in self.edits.label_log()["entry"].tail(1):
                self.edits.remove_label(entry)


def read_table(path: Path) -> pd.DataFrame:
    with loading(path), path.open("rb") as file:
        arrow = pq.ParquetFile(file, page_checksum_verification=True).read()
        # In one chunk, or taking a few rows would copy a whole column each time.
        table: pd.DataFrame = arrow.combine_chunks().to_pandas()
    return table


def write_table(path: Path, table: pd.DataFrame, notes: Mapping[bytes, str] | None = None) -> None:
    arrow = pa.Table.from_pandas(table, preserve_index=False)
    arrow = arrow.replace_schema_metadata({**arrow.schema.metadata, **(notes or {})})
    with whole(path) as draft, draft.open("wb") as file:
        pq.write_table(arrow, file, write_page_checksum=True)


def _write_articles(path: Path, articles: pd.DataFrame, imports: list[list[str]]) -> None:
    # The reports share the file, so that an import and its account appear together.
    write_table(path, articles, {_IMPORTS: json.dumps(imports)})


def _is_blank(path: Path) -> bool:
    """Whether a file is as an interrupted `make_folder` left it."""
    if path.suffix == ".parquet":
        return read_table(path).empty
    return not any(Edits(path).dump().values())


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    lock = FileLock(folder / ".lock")
    with writing(folder):
        lock.acquire()
    try:
        yield
    finally:
        lock.release()

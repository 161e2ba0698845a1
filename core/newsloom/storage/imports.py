"""Imports: each a unit that can be removed, restored or read again.

An import's texts go into a folder of their own, which counts only once the database names it. So
a change that is cut short leaves the project as it was.
"""

import json
import re
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from newsloom.arrays import Ints
from newsloom.corpus.articles import full_texts
from newsloom.corpus.cells.labels import written_labels
from newsloom.corpus.merging import identities
from newsloom.corpus.report import Report, counted, some
from newsloom.errors import NewsloomError
from newsloom.storage import files
from newsloom.storage.database import AMONG, Database, Part, Session, listed
from newsloom.storage.import_texts import read_texts, write_copy, write_record
from newsloom.storage.originals import Request

# A file of labels and a typed correction only change articles that another import brought.
ImportKind = Literal["articles", "labels", "correction"]
FOLDER_NAME = re.compile(r"import-[0-9a-f]{16}")


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


@dataclass(frozen=True)
class Import:
    number: int
    kind: ImportKind
    added: str
    folder: str | None  # None if it brought no texts
    digest: str
    request: dict[str, Any]  # from `Request.about`
    report: Report
    replaces: bool  # whether its texts replace those that had the same ids
    invented: bool
    removed: bool

    @property
    def can_be_read_again(self) -> bool:
        return self.kind == "articles" and self.folder is not None and not self.removed

    @property
    def files(self) -> list[str]:
        return [file.name for file in self.report.files]


@dataclass(frozen=True)
class Outcome:
    """What adding some files, or reading them again, did to the project."""

    number: int
    report: Report
    added: int = 0
    already_there: int = 0
    replaced: int = 0
    relabelled: int = 0
    still_removed: int = 0
    renamed: Mapping[str, str] = field(default_factory=dict)  # ids taken, and those given instead
    read_again: bool = False
    same_as: int | None = None  # the earlier import of the very same files
    kind: ImportKind = "articles"

    @property
    def rows_in(self) -> int:
        """The import that holds these files' rows."""
        return self.same_as or self.number

    @classmethod
    def of(cls, session: Session, number: int, report: Report, rows: pd.DataFrame) -> "Outcome":
        """From what `admit` returned."""
        removals = f"SELECT key FROM removals WHERE key {AMONG}"
        gone = rows["key"].isin(session.column(removals, listed(rows["key"].tolist())))
        here = rows[~gone]
        new = here[~here["known"] & ~here["replaced"]]
        renamed = new[new["id"] != new["own_id"]]
        known, replaced, relabelled = here[["known", "replaced", "relabelled"]].sum().tolist()
        names = dict(zip(renamed["own_id"], renamed["id"], strict=True))
        return cls(number, report, len(new), known, replaced, relabelled, int(gone.sum()), names)

    def lines(self) -> list[str]:
        """What happened, in plain sentences."""
        if self.kind == "labels":
            return [f"The labels are import {self.number}. Remove it to take them back."]
        articles = counted(self.added, "article")
        lines = [f"Added {articles} as import {self.number}." if self.added else "None added."]
        if self.read_again:
            lines = [f"Import {self.number} was read again, and now brings {articles}."]
        counts = {
            "Already there": self.already_there,
            "Replaced by their new text": self.replaced,
            "Labelled anew": self.relabelled,
            "Removed earlier, and still removed": self.still_removed,
        }
        lines += [f"{what}: {count:,}." for what, count in counts.items() if count]
        if self.renamed:
            pairs = [f"{old} as {new}" for old, new in self.renamed.items()]
            lines.append(f"Kept beside another article with the same id: {some(pairs)}.")
        return lines


def new_rows(articles: pd.DataFrame, places: Ints) -> pd.DataFrame:
    """What the database holds of each article that was read, before it is matched."""
    articles = articles.reset_index(drop=True)
    marks = written_labels(articles)
    return identities(articles).assign(
        own_id=articles["id"], place=places, mark=marks, label=articles["label"]
    )


class Imports:
    """The list of imports and their folders. The caller holds the project's lock to change them."""

    def __init__(self, database: Database, folder: Path) -> None:
        self.database, self.folder = database, folder

    def _found(self, condition: str, *values: object) -> list[Import]:
        with self.database.reading() as session:
            rows = session.execute(f"SELECT * FROM imports WHERE {condition}", values)
            names = [column[0] for column in rows.description]
            found = [dict(zip(names, row, strict=True)) for row in rows]
        for own in found:
            own |= {name: bool(own[name]) for name in ("replaces", "invented", "removed")}
            own |= {
                "request": json.loads(own["request"]),
                "report": Report.from_json(own["report"]),
            }
        return [Import(**own) for own in found]

    def all(self) -> list[Import]:
        """Oldest first, the removed ones too."""
        return self._found("true ORDER BY number")

    def with_digest(self, digest: str) -> list[Import]:
        return self._found("digest = ? AND digest != '' ORDER BY number", digest)

    def get(self, number: int) -> Import:
        if 0 < number < 2**63 and (found := self._found("number = ?", int(number))):
            return found[0]
        numbers = some([str(own.number) for own in self.all()]) or "none yet"
        raise NewsloomError(f"There is no import {number}. The project has: {numbers}.")

    def path(self, entry: Import, name: str) -> Path:
        return self.folder / str(entry.folder) / name

    def texts(self, entry: Import) -> pd.DataFrame:
        """All that an import's rows hold but their ids and labels."""
        return read_texts([self.folder / str(entry.folder)])

    @contextmanager
    def changing(
        self, articles: pd.DataFrame | None = None, request: Request | None = None
    ) -> Iterator[tuple[Session, str | None]]:
        """A transaction, and the name of a new folder that holds these articles and their files."""
        parts: tuple[Part, ...] = ("articles", "labels")
        try:
            name = None if articles is None else self.write_folder(articles, request)
            with self.database.changing(*parts) as session:
                yield session, name
        finally:
            self._sweep()

    def write_folder(self, articles: pd.DataFrame, request: Request | None) -> str:
        name = f"import-{uuid.uuid4().hex[:16]}"
        with files.whole(files.make_private_folder(self.folder) / name) as draft:
            draft.mkdir(0o700)
            write_record(draft, articles)
            write_copy(draft, articles)
            if request:
                request.keep(draft / "files.zip")
        return name

    def _sweep(self) -> None:
        """Delete the folders of earlier readings, and of changes that did not go through."""
        with self.database.reading() as session:
            named = set(session.column("SELECT folder FROM imports"))
        for path in self.folder.glob("import-*"):
            if FOLDER_NAME.fullmatch(path.name) and path.name not in named:
                files.discard(path)

    @staticmethod
    def record(session: Session, entry: Import) -> Import:
        """Store an import's entry. With the number 0 it is a new one, and gets the next."""
        stored = vars(entry) | {
            "number": entry.number or None,
            "request": json.dumps(entry.request),
            "report": entry.report.to_json(),
        }
        marks = ", ".join("?" * len(stored))
        cursor = session.execute(f"REPLACE INTO imports VALUES ({marks})", list(stored.values()))
        return replace(entry, number=cursor.lastrowid or entry.number)

    def texts_of(self, fingerprints: Ints, removed: bool = False) -> pd.Series:
        """The full texts of the present articles with these fingerprints, or of `removed` ones."""
        found: dict[int, str] = {}
        with self.database.reading() as session:
            rows = session.frame(
                "SELECT folder, position, fingerprint FROM rows JOIN imports USING (number) "
                f"WHERE fingerprint {AMONG} AND folder NOT NULL AND NOT removed "
                "AND (key IN (SELECT key FROM removals)) = ?",
                listed(fingerprints.tolist()),
                removed,
            ).drop_duplicates("fingerprint")
            for folder, own in rows.groupby("folder"):
                part = read_texts([self.folder / str(folder)]).iloc[own["position"]]
                found |= zip(own["fingerprint"].tolist(), full_texts(part), strict=True)
        return pd.Series(found, dtype=object)

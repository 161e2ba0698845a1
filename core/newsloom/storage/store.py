"""A project's folder: its name, its articles and their labels."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from newsloom.arrays import Ints
from newsloom.cached import Cached
from newsloom.corpus.cells.label_spellings import to_polarity
from newsloom.errors import NewsloomError
from newsloom.storage import files, layout
from newsloom.storage.database import AMONG, Database, listed
from newsloom.storage.edits import Edits, checked_name
from newsloom.storage.imports import Imports, now
from newsloom.storage.labels import KINDS, WHOLE_PROJECT, Kind, Meanings, Origin, kind_of
from newsloom.storage.migration import migrate
from newsloom.storage.table import INVENTED, ArticleTable


class Store:
    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder).absolute()
        self.read_only = False
        with files.loading(self.folder):
            if not self.is_project(self.folder):
                raise NewsloomError(
                    f"{self.folder} is not a Newsloom project. Make one with: "
                    "newsloom train FILE --project DIR"
                )
        self.migrated = self._about()["format"] < layout.FORMAT
        if self.migrated:
            self._migrate()
        self.database = Database(self.folder / layout.DATABASE, self.read_only)
        self.edits = Edits(self.database)
        self.import_log = Imports(self.database, self.folder / "imports")
        self.derived = self.folder / layout.DERIVED
        """A folder for what can be made again from the articles. It may not exist yet."""
        self._table = Cached[ArticleTable]()

    is_project = staticmethod(layout.is_project)

    def _migrate(self) -> None:
        """A folder that cannot be written to is read through a copy, which goes when this does."""
        if not os.access(self.folder, os.W_OK):
            self._copy = tempfile.TemporaryDirectory(prefix="newsloom-")
            copy = Path(self._copy.name, self.folder.name)
            with files.writing(copy):
                for own in filter(Path.exists, layout.own_paths(self.folder)):
                    target = copy / own.relative_to(self.folder)
                    target.parent.mkdir(parents=True, exist_ok=True)
                    (shutil.copytree if own.is_dir() else shutil.copy)(own, target)
            files.make_private(copy)
            self.folder, self.read_only = copy, True
        with layout.locked(self.folder):
            migrate(self.folder)

    @classmethod
    def make_folder(cls, folder: Path, name: str) -> None:
        """Write an empty project, unless there is one. Its mark comes last, and makes it one."""
        if cls.is_project(folder):
            return
        with files.writing(folder):
            if not any(files.make_private_folder(folder).iterdir()):
                files.make_private(folder)
        with layout.locked(folder):
            if cls.is_project(folder):
                return
            if (folder / "edits.sqlite").exists() or any(folder.glob("imports/import-*")):
                raise NewsloomError(f"{folder / layout.MARK} is missing. Restore it.")
            Database(folder / layout.DATABASE).create()
            about = {"format": layout.FORMAT, "name": name, "created": now()}
            files.write_json(folder / layout.MARK, about)

    def _about(self) -> dict[str, Any]:
        return self.about_at(self.folder)

    @staticmethod
    def about_at(folder: Path) -> dict[str, Any]:
        """A project's `name`, `created` and `format`, without opening or converting it."""
        path = folder / layout.MARK
        about = files.read_json(path)
        if not (isinstance(about, dict) and isinstance(about.get("format"), int)):
            raise files.DamageError(path)
        if about["format"] > layout.FORMAT:
            raise NewsloomError(
                f"{folder} was stored by a newer Newsloom (format {about['format']}; this "
                f"one reads up to {layout.FORMAT}), and was left untouched. Upgrade Newsloom."
            )
        with files.loading(path):
            return about | {key: str(about[key]) for key in ("name", "created")}

    @property
    def name(self) -> str:
        return str(self._about()["name"])

    def rename(self, name: str) -> None:
        if not (name := checked_name(name)):
            raise NewsloomError("A project needs a name. Type one.")
        with self.locked():
            files.write_json(self.folder / layout.MARK, self._about() | {"name": name})

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Exclude other threads and processes from a read, change and write."""
        self.database.check_writable()
        with layout.locked(self.folder):
            yield

    @property
    def article_table(self) -> ArticleTable:
        """The articles as they stand. The same object until they change."""
        with self.database.reading() as session:
            revision = session.revision("articles")
        return self._table.get(
            lambda: ArticleTable(self.database, self.import_log.folder), revision
        )

    @property
    def stored_articles(self) -> pd.DataFrame:
        """The articles without their labels. The same object until they change."""
        return self.article_table.frame

    @property
    def articles(self) -> pd.DataFrame:
        """A row an article: `id`, `title`, `text`, `label`, `date`, `source` and the files' own."""
        return self.article_table.labelling.articles.copy(deep=False)

    @property
    def ids(self) -> pd.Index:
        return self.article_table.ids

    def rows_of(self, ids: Sequence[str]) -> Ints:
        return self.article_table.rows_of(ids)

    @property
    def synthetic(self) -> bool:
        """Whether any of its articles are the built-in sample's invented ones."""
        with self.database.reading() as session:
            sample = session.column("SELECT 1 FROM imports WHERE invented AND NOT removed")
        return bool(sample) and INVENTED in self.stored_articles

    def set_labels(
        self, labels: Mapping[str, str | None], origin: Origin = "chosen", kind: Kind | None = None
    ) -> None:
        """Label articles by id. None takes away the label of one `kind`, or else both.

        Giving an article the label that it was last given changes nothing.
        """
        if origin not in ("chosen", "random") or kind not in (None, *KINDS):
            raise NewsloomError(
                'origin is "chosen" or "random", and kind is "polarity" or "category".'
            )
        table = self.article_table
        keys = table.keys[table.rows_of(list(labels))].tolist()
        clean = [_as_label(label) for label in labels.values()]
        with self.database.changing("labels") as session:
            log = f"SELECT key, kind, label FROM labels WHERE key {AMONG} ORDER BY entry"
            last = {own[0]: own for own in session.execute(log, (listed(keys),))}
            given = [
                (key, kind_of(label) if label else kind, label)
                for key, label in zip(keys, clean, strict=True)
            ]
            new = [own for own in given if own != last.get(own[0])]
            entries = pd.DataFrame(new, columns=["key", "kind", "label"])
            session.insert("labels", entries.assign(origin=origin))

    def undo_label(self) -> str | None:
        """Take back the latest label that the analyst gave. Returns its article's id."""
        with self.locked():
            table = self.article_table
            if (log := table.labelling.log).empty:
                return None
            with self.database.changing("labels") as session:
                session.execute("DELETE FROM labels WHERE entry = ?", (int(log["entry"].iloc[-1]),))
        return str(table.ids[log["row"].iloc[-1]])

    def set_meanings(self, meanings: Mapping[str, str]) -> None:
        """Say what marks such as ◎ mean, in every file. An empty meaning is no label."""
        rules = {str(mark): _as_label(meaning) or "" for mark, meaning in meanings.items()}
        with self.database.changing("labels") as session:
            Meanings.give(session, WHOLE_PROJECT, rules)

    def undo_meanings(self) -> None:
        """Take back the latest `set_meanings`."""
        latest = f"SELECT max(entry) FROM meanings WHERE number = {WHOLE_PROJECT}"
        with self.database.changing("labels") as session:
            session.execute(f"DELETE FROM meanings WHERE entry = ({latest})")

    def meanings(self, marks: Sequence[str]) -> dict[str, str]:
        """What those of the marks that have a meaning would mean in a new file."""
        with self.database.reading() as session:
            return Meanings(session).of(marks)


def _as_label(typed: str | None) -> str | None:
    return (typed and (to_polarity(typed) or checked_name(typed))) or None

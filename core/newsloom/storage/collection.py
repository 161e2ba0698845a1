"""A project's articles as something to add to and correct. Every change here can be undone."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from newsloom.corpus.read import Reading
from newsloom.corpus.sources import Source
from newsloom.errors import NewsloomError
from newsloom.memory import give_back
from newsloom.storage import changes, layout
from newsloom.storage.database import AMONG, listed
from newsloom.storage.imports import Outcome
from newsloom.storage.originals import Request, Sources, is_kept_in
from newsloom.storage.store import Store
from newsloom.storage.table import present_rows

Ids = str | Sequence[str]


class Collection(Store):
    def _arrived(self, articles: pd.DataFrame | None) -> None:
        """Called with new texts once they are stored, or with None if many may have changed."""

    def add(self, sources: Sources, *, replace: bool = False, **options: Any) -> Outcome:
        """Add the articles of files, folders or a DataFrame. `options` are `ReadOptions` fields.

        An article whose id is taken is kept beside the earlier one, unless it is to `replace` it.
        """
        return self.add_reading(Request.of(sources, **options), replace=replace)

    def add_reading(
        self,
        request: Request,
        reading: Reading | None = None,
        *,
        replace: bool = False,
        invented: bool = False,
        catch_up: bool = True,
    ) -> Outcome:
        """As `add`, for a caller that has looked at the request's `reading` first.

        Without `catch_up`, the search index and the runs' results are left to the next training.
        """
        reading = reading or request.read()
        give_back()
        with self.locked():
            outcome = changes.add(self.import_log, request, reading, replace, invented)
        if catch_up and (outcome.read_again or outcome.added or outcome.replaced):
            self._arrived(None if outcome.read_again else reading.articles)
        return outcome

    def request_of(self, number: int) -> Request:
        """What an import was read from, and how."""
        return changes.request_of(self.import_log, self.import_log.get(number))

    def read_again(
        self,
        number: int,
        request: Request | None = None,
        *,
        replace: bool | None = None,
        **options: Any,
    ) -> Outcome:
        """Read an import again in place, with some `ReadOptions` changed. Labels follow."""
        request = (request or self.request_of(number)).changed(**options)
        if request.table and options.keys() & {"encoding", "separator", "header", "sheet"}:
            raise NewsloomError(
                f"The project holds the rows of import {number} but not its files, so only their "
                "columns, dates and meanings can be changed. Add the files again with this option."
            )
        reading = request.read()
        with self.locked():
            entry = changes.with_replacing(self.import_log.get(number), replace)
            outcome = changes.read_again(self.import_log, entry, request, reading)
        self._arrived(None)
        return outcome

    def add_labels(
        self, source: Source, import_number: int | None = None, **options: Any
    ) -> Outcome:
        """Label articles from a file of ids and labels, as an import that can be removed.

        Where several imports use the same ids, `import_number` says whose they are.
        """
        if import_number is not None:
            self.import_log.get(import_number)
        with self.locked():
            request = Request.of(source, **options)
            return changes.add_labels(self.import_log, source, request.options, import_number)

    def imports_fitting(self, labels: Source) -> list[int]:
        """The imports to choose among for a file of labels. Empty if its ids leave no doubt."""
        return changes.imports_fitting(self.import_log, labels)

    def correct(self, id: str, text: str, title: str | None = None) -> int:
        """Replace an article's text, and its title if one is given. It keeps its id and labels.

        Returns the number of the import that this makes. Removing that undoes it.
        """
        with self.locked():
            table = self.article_table
            [row] = table.rows_of([id])
            title = table.frame["title"].fillna("").iloc[row] if title is None else title
            number, new = changes.correct(
                self.import_log, int(table.keys[row]), str(id), title, text
            )
        self._arrived(new)
        return number

    def remove(self, ids: Ids = (), *, import_number: int | None = None) -> pd.DataFrame:
        """Take out some articles, or a whole import. Returns the `id` and `title` of those gone."""
        ids = _either(ids, import_number)
        with self.locked():
            before = self.article_table
            if import_number is None:
                changes.set_articles_removed(
                    self.import_log, before.keys[before.rows_of(ids)], True
                )
            else:
                changes.set_removed(self.import_log, self.import_log.get(import_number), True)
            with self.database.reading() as session:
                gone = ~np.isin(before.keys, present_rows(session).query("row >= 0")["key"])
        return before.frame.loc[gone, ["id", "title", "date"]].reset_index(drop=True)

    def restore(self, ids: Ids = (), *, import_number: int | None = None) -> None:
        """Bring back articles, or an import, that `remove` took out."""
        ids = _either(ids, import_number)
        with self.locked():
            if import_number is not None:
                changes.set_removed(self.import_log, self.import_log.get(import_number), False)
            else:
                with self.database.reading() as session:
                    found = session.frame(
                        f"SELECT key, id FROM live_rows JOIN removals USING (key) WHERE id {AMONG}",
                        listed(ids),
                    )
                if unknown := sorted(set(ids) - set(found["id"])):
                    raise NewsloomError(f"No removed article has the id {unknown[0]!r}.")
                changes.set_articles_removed(self.import_log, found["key"].to_numpy(), False)
        self._arrived(None)

    def checked_target(self, path: str | os.PathLike[str]) -> Path:
        """A place to save to that is neither part of the project nor a file that it came from."""
        target, folder = Path(path).resolve(), self.folder.resolve()
        if any(map(target.is_relative_to, layout.own_paths(folder))):
            raise NewsloomError(f"{path} is part of the project itself. Save under another name.")
        for entry in self.import_log.all() if target.is_file() else ():
            kept = self.import_log.path(entry, "files.zip")
            paths = [own for own in map(Path, entry.request.get("paths", ())) if own.is_file()]
            if any(map(target.samefile, paths)) or (kept.exists() and is_kept_in(target, kept)):
                raise NewsloomError(
                    f"{path} is a file that import {entry.number} was read from, and was left as "
                    "it is. Save under another name."
                )
        return target


def _either(ids: Ids, import_number: int | None) -> list[str]:
    if isinstance(ids, int):
        raise NewsloomError(f'Write import_number={ids} for an import, or "{ids}" for an id.')
    given = [ids] if isinstance(ids, str) else list(map(str, ids))
    if bool(given) == (import_number is not None):
        raise NewsloomError("Give either some articles' ids or an import's number.")
    return given

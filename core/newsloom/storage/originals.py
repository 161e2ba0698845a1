"""What an import was read from, and how. The files are kept, so that they can be read again."""

import hashlib
import io
import json
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from newsloom.arrays import Ints
from newsloom.corpus.cells.columns import guess_columns
from newsloom.corpus.formats.records import frame_table
from newsloom.corpus.load import Loaded, load_tables
from newsloom.corpus.options import Columns, ReadOptions
from newsloom.corpus.read import Reading, to_articles
from newsloom.corpus.sources import Source, Upload, files_under
from newsloom.corpus.table import Table, storable
from newsloom.errors import NewsloomError
from newsloom.memory import give_back
from newsloom.storage.files import loading

Sources = Source | Iterable[Source] | pd.DataFrame
# Under any other change of options, a row's number may come to mean another article.
_KEEP_ROW_NUMBERS = (
    "encoding",
    "separator",
    "header",
    "date_order",
    "date",
    "time_zone",
    "label_map",
)


@dataclass(frozen=True, eq=False)
class Request:
    """Files, or one table, and all that the user has said about reading them."""

    files: Sequence[Source] = ()
    table: Table | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    # By a table's name: the parts, such as "text", whose column was chosen for that table alone.
    columns: Mapping[str, Mapping[str, str | None]] = field(default_factory=dict)

    @classmethod
    def of(cls, sources: Sources, **options: Any) -> "Request":
        if isinstance(sources, pd.DataFrame):
            return cls(table=frame_table("DataFrame", sources)).changed(**options)
        files = [sources] if isinstance(sources, str | os.PathLike | Upload) else list(sources)
        return cls(files).changed(**options)

    def changed(self, **options: Any) -> "Request":
        """The same request with some of the `ReadOptions` changed."""
        if unknown := [name for name in options if name not in asdict(self.options)]:
            names = ", ".join(asdict(self.options))
            raise NewsloomError(f"There is no reading option {unknown[0]!r}. They are: {names}.")
        if options.get("label_column", self.options.label_column) != self.options.label_column:
            options.setdefault("label_map", {})  # It was about the other column's marks.
        columns = {
            name: {part: own for part, own in chosen.items() if f"{part}_column" not in options}
            for name, chosen in self.columns.items()
        }
        return replace(self, options=replace(self.options, **options), columns=columns)

    def given(self) -> dict[str, Any]:
        """The options that are not left to be guessed."""
        return {name: own for name, own in asdict(self.options).items() if own not in (None, {})}

    def load(self) -> Loaded:
        return Loaded([self.table]) if self.table else load_tables(self.files, self.options)

    def columns_of(self, table: Table) -> Columns:
        chosen = self.columns.get(table.name, {})
        usable = {part: own for part, own in chosen.items() if own is None or own in table.columns}
        return replace(guess_columns(table, self.options), **usable)

    def read(self, loaded: Loaded | None = None) -> Reading:
        loaded = loaded or self.load()
        give_back()
        return to_articles(loaded, self.options, list(map(self.columns_of, loaded.tables)))

    def hashed(self, places: Sequence[str]) -> Ints:
        """Places in the files as numbers, which are equal wherever they mean the same article."""
        cut = {
            name: value
            for name, value in self.given().items()
            if name not in _KEEP_ROW_NUMBERS and not name.endswith("_column")
        }
        hashes = pd.util.hash_array(np.array([f"{cut} {place}" for place in places], object))
        return hashes.view(np.int64)

    def contents(self) -> Iterator[Upload]:
        """Each file, under the name by which it reads the same again."""
        if self.table:
            yield Upload(self.table.name, self.table.cells.to_parquet())
        yield from files_under(self.files)

    @cached_property
    def digest(self) -> str:
        """Equal for the same files under any names. Empty for a pipe, which reads only once."""
        each = sorted(hashlib.sha256(own.data).hexdigest() for own in self.contents())
        return hashlib.sha256(repr([each, self.options.sheet]).encode()).hexdigest() if each else ""

    def about(self) -> dict[str, Any]:
        """All but the contents, for JSON. The `paths` are what an export must not replace."""
        paths = [os.path.realpath(own) for own in self.files if not isinstance(own, Upload)]
        return {"options": self.given(), "columns": self.columns, "paths": paths}

    def keep(self, path: Path) -> None:
        names = []
        with zipfile.ZipFile(path, "w") as kept:
            for number, file in enumerate(self.contents()):
                kept.writestr(str(number), file.data)
                names.append(storable(file.name))
            sources = self.table.files if self.table else None
            kept.writestr("names.json", json.dumps({"names": names, "table": sources}))
        if not names:
            path.unlink()

    @classmethod
    def recall(cls, path: Path) -> "Request":
        """The contents that `keep` wrote, with no options."""
        with loading(path), zipfile.ZipFile(path) as kept:
            about = json.loads(kept.read("names.json"))
            files = [Upload(name, kept.read(str(n))) for n, name in enumerate(about["names"])]
            if about["table"] is None:
                return cls(files)
            cells = pd.read_parquet(io.BytesIO(files[0].data))
        return cls(table=Table(files[0].name, cells, files=about["table"]))


def is_kept_in(file: Path, kept: Path) -> bool:
    """Whether a file is, byte for byte, one of those that `Request.keep` wrote."""
    with loading(kept), zipfile.ZipFile(kept) as archive:
        size = file.stat().st_size
        sums = {own.CRC for own in archive.infolist() if own.file_size == size}
        return bool(sums) and zlib.crc32(file.read_bytes()) in sums

"""The project's articles at one moment: its imports laid over one another, less what was removed.

Rows shift when articles are removed, so nothing is stored by row. An article's `key` never
changes, and carries the analyst's edits. Its `fingerprint` is a hash of its title and text, and
carries all that is worked out from those.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from newsloom.arrays import Ints
from newsloom.cached import Cached
from newsloom.corpus.articles import (
    CORE_COLUMNS,
    LABEL_COLUMNS,
    ORIGINAL_LABEL,
    empty_articles,
    extra_columns,
)
from newsloom.corpus.merging import fill_gaps
from newsloom.errors import NewsloomError
from newsloom.storage.database import Database, Session
from newsloom.storage.files import DamageError
from newsloom.storage.import_texts import read_texts
from newsloom.storage.labels import KINDS, Kind, Labels, Meanings, by_row

INVENTED = "invented"
"""A column that says "yes" for the built-in sample's articles."""


@dataclass(frozen=True, eq=False)
class Labelling:
    """The labels of a table of articles at one moment."""

    articles: pd.DataFrame  # with `label` and both `LABEL_COLUMNS`
    kinds: dict[Kind, Labels]
    from_file: pd.Series  # `label` as it would be without the analyst's
    marks: pd.DataFrame  # each `mark` in the files, with its `row` and the `label` that it means
    log: pd.DataFrame  # the analyst's entries: `entry`, `row`, `kind`, `label` and `origin`


def present_rows(session: Session) -> pd.DataFrame:
    """The rows of every import, in order, each with the `row` of its article, or -1 if removed."""
    rows = session.frame(
        "SELECT number, key, id, fingerprint, mark, label, kind, replaces FROM live_rows "
        "ORDER BY number, position"
    )
    keys = pd.Index(rows["key"][rows["kind"] == "articles"].unique())
    keys = keys[~keys.isin(session.column("SELECT key FROM removals"))]
    return rows.assign(row=keys.get_indexer(pd.Index(rows["key"])))


class ArticleTable:
    def __init__(self, database: Database, imports: Path) -> None:
        self._database, self._labelling = database, Cached[Labelling]()
        with database.reading() as session:  # No import's folder is replaced while this is open.
            rows = present_rows(session)
            folders = session.column(
                "SELECT folder FROM imports WHERE folder NOT NULL AND NOT removed ORDER BY number"
            )
            paths = [imports / folder for folder in folders]
            texts = read_texts(paths) if paths else empty_articles().drop(columns=["id", "label"])
        self._marks = rows[rows["mark"].notna() & (rows["row"] >= 0)]
        rows = rows[rows["kind"] != "labels"].reset_index(drop=True)
        if len(rows) != len(texts):
            raise DamageError(imports)

        # An article's text is that of its newest replacement, or else of its first import.
        rank = np.where(rows["replaces"], -rows["number"], rows["number"])
        ranked = rows.iloc[np.argsort(rank, kind="stable")].query("row >= 0")
        repeats = ranked[ranked.duplicated("row")]
        chosen = ranked.drop(repeats.index).sort_values("row")
        first = rows.query("row >= 0 and kind == 'articles'").drop_duplicates("row")
        self.keys: Ints = first["key"].to_numpy()
        self.fingerprints: Ints = chosen["fingerprint"].to_numpy()
        self.imports: Ints = first["number"].to_numpy()  # the import that brought each article

        in_order = np.array_equal(chosen.index, np.arange(len(texts)))
        frame = texts if in_order else texts.iloc[chosen.index].reset_index(drop=True)
        if len(repeats):
            fill_gaps(frame, texts.iloc[repeats.index].set_axis(pd.Index(repeats["row"])))
        frame.insert(0, "id", first["id"].reset_index(drop=True))
        empty = [name for name in extra_columns(frame) if frame[name].isna().all()]
        self.frame = frame.drop(columns=empty)
        """`id`, `title`, `text`, `date`, `source` and the files' own columns, but no labels."""

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def ids(self) -> pd.Index:
        ids: pd.Index = pd.Index(self.frame["id"], dtype="object")
        return ids

    def rows_of(self, ids: Sequence[str]) -> Ints:
        rows = self.ids.get_indexer(pd.Index([str(each) for each in ids], dtype=object))
        if (rows < 0).any():
            hint = f" Its ids look like {self.ids[0]!r}." if len(self) else ""
            raise NewsloomError(
                f"The project has no article with the id {ids[int(np.argmin(rows))]!r}.{hint}"
            )
        return rows

    @cached_property
    def _key_index(self) -> pd.Index:
        return pd.Index(self.keys)

    def rows_of_keys(self, keys: Sequence[int] | Ints | pd.Series) -> Ints:
        """-1 for the key of an article that is not here."""
        return self._key_index.get_indexer(pd.Index(np.asarray(keys, np.int64)))

    @property
    def labelling(self) -> Labelling:
        """Today's labels. The same object until they change."""
        with self._database.reading() as session:
            return self._labelling.get(lambda: self._label(session), session.revision("labels"))

    def _label(self, session: Session) -> Labelling:
        log = session.frame("SELECT * FROM labels ORDER BY entry")
        log = log.assign(row=self.rows_of_keys(log["key"])).query("row >= 0")
        marks = self._marks.assign(label=Meanings(session).applied(self._marks))
        kinds = {kind: Labels.of(kind, len(self), marks.dropna(), log) for kind in KINDS}
        polarity, category = kinds["polarity"], kinds["category"]
        newer = polarity.present.mask(category.entry > polarity.entry, category.present)
        columns = {LABEL_COLUMNS[kind]: own.present for kind, own in kinds.items()}
        columns["label"] = newer.fillna(polarity.present).fillna(category.present)
        if (marks["mark"].str.casefold() != marks["label"].str.casefold()).any():
            columns[ORIGINAL_LABEL] = by_row(marks, "mark", len(self))
        articles = self.frame.assign(**columns)
        articles = articles[[*CORE_COLUMNS, *extra_columns(articles), *LABEL_COLUMNS.values()]]
        return Labelling(articles, kinds, polarity.from_file.fillna(category.from_file), marks, log)

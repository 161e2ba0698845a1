"""From format 1 to format 2.

The new files are written beside the old, and `project.json` changes last. A migration that is cut
short therefore leaves a sound project of format 1, and simply starts again.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from newsloom.corpus.articles import POLARITIES, extra_columns
from newsloom.corpus.merging import stems
from newsloom.corpus.report import Report
from newsloom.storage import files, layout, matching
from newsloom.storage.database import Database, Session
from newsloom.storage.imports import Import, Imports, new_rows
from newsloom.storage.labels import Meanings
from newsloom.storage.table import INVENTED

Format1Edits = dict[str, list[Any]]


def migrate(folder: Path, edits: Format1Edits | None = None) -> None:
    """`edits` are the rows of the old database's tables, where they came in a packed project."""
    about = files.read_json(folder / layout.MARK)
    if about["format"] != 1:  # Another process came first.
        return
    path = folder / "articles.parquet"
    articles, edits = files.read_table(path), edits or _old_edits(folder / "edits.sqlite")
    with files.open_table(path) as file:
        log = json.loads(file.schema_arrow.metadata[b"newsloom.imports"])
        reports = [(when, Report.from_json(report)) for when, report in log]
        rows = new_rows(articles, np.arange(len(articles)))
        rows = rows.assign(key=np.arange(1, len(rows) + 1), id=articles["id"])

    database = Database(folder / layout.DATABASE)
    files.discard(folder / f"{layout.DATABASE}-journal")
    database.create()
    imports = Imports(database, folder / "imports")
    meanings: dict[int, dict[str, str]] = {}
    with imports.changing() as (session, _):
        for (when, report), part in zip(reports, _parts(articles, reports), strict=True):
            entry = Import(0, "articles", when, None, "", {}, report, False, False, False)
            invented = bool(about["synthetic"]) and entry.files == ["sample.jsonl"]
            own = articles.iloc[part].assign(**({INVENTED: "yes"} if invented else {}))
            unused = [name for name in extra_columns(own) if own[name].isna().all()]
            name = imports.write_folder(own.drop(columns=unused), None) if len(own) else None
            number = imports.record(session, replace(entry, folder=name, invented=invented)).number
            matching.store_rows(session, number, _with_own_ids(rows.iloc[part]))
            meanings[number] = _meanings(rows.iloc[part])
        _give_meanings(session, meanings)
        with files.loading(folder / "edits.sqlite"):
            _copy_edits(session, edits, rows.set_index("id")["key"])

    by_id = rows.set_index("id")["fingerprint"]
    for run in layout.run_folders(folder):
        with suppress(files.DamageError):  # A damaged run says so when it is opened.
            _add_fingerprints(run, by_id)
            record = run / "models" / "record.json"  # The imports so far keep their topics.
            files.write_json(record, files.read_json(record) | {"settled": len(reports)})
    for own_path in [*layout.own_paths(folder), *layout.run_folders(folder)]:
        files.make_private(own_path)
    files.write_json(
        folder / layout.MARK, {"format": 2, "name": about["name"], "created": about["created"]}
    )
    for old in [
        *(folder / name for name in layout.FORMAT_1_FILES),
        *folder.glob(".draft-" + "?" * 12),
    ]:
        files.discard(old)
    if all(
        own.name in ("runs", "imports") or own in layout.own_paths(folder)
        for own in folder.iterdir()
    ):
        files.make_private(folder)


def _old_edits(path: Path) -> Format1Edits:
    with files.loading(path):
        path.stat()  # SQLite would make a missing file.
        with closing(sqlite3.connect(path)) as old:
            tables = ("labels", "unit_names", "word_lists")
            return {name: old.execute(f"SELECT * FROM {name}").fetchall() for name in tables}


def _parts(articles: pd.DataFrame, reports: list[tuple[str, Report]]) -> Iterator[slice]:
    """Each import's rows. Format 1 did not say, but it appended them under their file's name."""
    sources, start = articles["source"].tolist(), 0
    names = [{file.name for file in report.files} for _, report in reports]
    named = set().union(*names)
    for index, (_, report) in enumerate(reports):
        end, most = start, min(start + report.articles, len(sources))
        # Files of one article each are reported together, and not under their own names.
        gathered = any("Each file was read" in " ".join(own.notes) for own in report.files)
        unlisted = gathered or report.file_count > len(report.files)
        while end < most and (
            sources[end] in names[index] or (unlisted and sources[end] not in named)
        ):
            end += 1
        end = len(sources) if index == len(reports) - 1 else end
        yield slice(start, end)
        start = end


def _with_own_ids(rows: pd.DataFrame) -> pd.DataFrame:
    """An id that was numbered because an earlier import had it was plain in its own file."""
    plain = stems(rows["id"])
    return rows.assign(own_id=rows["id"].where(plain.duplicated(keep=False), plain))


def _meanings(rows: pd.DataFrame) -> dict[str, str]:
    """The marks that were given one meaning throughout an import."""
    pairs = rows[["mark", "label"]].dropna(subset="mark").fillna("").drop_duplicates()
    pairs = pairs[~pairs["mark"].duplicated(keep=False)]
    return dict(zip(pairs["mark"], pairs["label"], strict=True))


def _give_meanings(session: Session, meanings: dict[int, dict[str, str]]) -> None:
    """Every import keeps its labels as they were, and files added from now on get the meanings."""
    mapped = {mark for own in meanings.values() for mark in own if own[mark] != mark}
    for unmapped in (True, False):
        for number, own in meanings.items():
            marks = [mark for mark in own if mark in mapped and (own[mark] == mark) == unmapped]
            Meanings.give(session, number, {mark: own[mark] for mark in marks})


def _copy_edits(session: Session, edits: Format1Edits, keys: pd.Series) -> None:
    log = pd.DataFrame(edits.get("labels", []), columns=["entry", "id", "label", "origin"])
    kinds = pd.Series(np.where(log["label"].isin(POLARITIES), "polarity", "category"))
    log = log.assign(key=keys.loc[log["id"]].to_numpy(), kind=kinds.where(log["label"].notna()))
    session.insert("labels", log.drop(columns="id"))
    names = pd.DataFrame(edits.get("unit_names", []), columns=["run", "layer", "unit", "name"])
    session.insert("unit_names", names)
    session.insert("choices", pd.DataFrame(edits.get("word_lists", []), columns=["name", "value"]))


def _add_fingerprints(run: Path, by_id: pd.Series) -> None:
    for path in [*run.glob("results-*/rows.parquet"), *run.glob("map.parquet")]:
        table = files.read_table(path)
        with files.loading(path):
            table["fingerprint"] = by_id.loc[table["id"]].to_numpy()
        files.write_table(path, table)

"""Adding articles and labels to a project, and taking any of that back."""

from dataclasses import asdict, replace

import numpy as np
import pandas as pd

from newsloom.arrays import Ints
from newsloom.corpus.articles import CORE_COLUMNS, empty_articles
from newsloom.corpus.cells.labels import load_labels
from newsloom.corpus.merging import NO_TIME, stems
from newsloom.corpus.options import Columns, ReadOptions
from newsloom.corpus.read import Reading
from newsloom.corpus.report import FileReport, Report, counted, some
from newsloom.corpus.sources import Source, Upload
from newsloom.corpus.table import Table, storable, unique_names
from newsloom.errors import NewsloomError
from newsloom.storage import matching
from newsloom.storage.database import AMONG, Session, listed
from newsloom.storage.imports import Import, ImportKind, Imports, Outcome, new_rows, now
from newsloom.storage.labels import Meanings
from newsloom.storage.originals import Request
from newsloom.storage.table import INVENTED


def _entry(kind: ImportKind, report: Report, folder: str | None = None) -> Import:
    return Import(0, kind, now(), folder, "", {}, report, kind == "correction", False, False)


def _unanswered(session: Session, report: Report) -> Report:
    """The report without its questions about marks that the project knows."""
    meanings = Meanings(session)
    questions = [
        own
        for own in report.questions
        if own.kind != "labels" or len(meanings.of(list(own.values))) < len(own.values)
    ]
    return replace(report, questions=questions)


def add(
    imports: Imports, request: Request, reading: Reading, replaces: bool, invented: bool
) -> Outcome:
    """Store a reading as a new import. Files that are here already are read again instead."""
    same = imports.with_digest(request.digest)
    if live := [own for own in same if not own.removed]:
        return _add_again(imports, live[0], request, reading, replaces)
    articles = reading.articles.assign(**{INVENTED: "yes"}) if invented else reading.articles
    rows = new_rows(articles, request.hashed(reading.places))
    with imports.changing(articles, request) as (session, folder):
        report = _unanswered(session, reading.report)
        entry = replace(
            _entry("articles", report, folder),
            digest=request.digest,
            request=request.about(),
            replaces=replaces,
            invented=invented,
        )
        number = imports.record(session, entry).number
        Meanings.give(session, number, request.options.label_map)
        former = matching.rows_of_import(session, same[-1].number if same else 0)
        return Outcome.of(session, number, report, matching.admit(session, number, rows, former))


def _add_again(
    imports: Imports, entry: Import, request: Request, reading: Reading, replaces: bool
) -> Outcome:
    """What is said now is added to what was said before. With nothing new, nothing changes."""
    said, chosen = entry.request["options"], entry.request["columns"]
    again = replace(request, options=ReadOptions(**said), columns=chosen)
    again = again.changed(**request.given())
    again = replace(again, columns=request.columns or again.columns)
    if (again.given(), again.columns) != (said, chosen) or replaces > entry.replaces:
        if (kept := imports.path(entry, "files.zip")).exists() and again.files:
            again = replace(again, files=Request.recall(kept).files)  # under their first names
        return read_again(imports, with_replacing(entry, replaces or None), again, again.read())
    note = f"These are the same files as import {entry.number}."
    with imports.changing() as (session, _):
        report = _unanswered(session, replace(reading.report, notes=[note]))
        repeat = replace(_entry("articles", report), request=request.about())
        rows = matching.rows_of_import(session, entry.number)
        rows = rows.assign(known=True, replaced=False, relabelled=False)
        outcome = Outcome.of(session, imports.record(session, repeat).number, report, rows)
    return replace(outcome, same_as=entry.number)


def with_replacing(entry: Import, replaces: bool | None) -> Import:
    return entry if replaces is None else replace(entry, replaces=replaces)


def request_of(imports: Imports, entry: Import) -> Request:
    """What an import was read from, and how. Without its files, its rows serve as a table."""
    if not entry.can_be_read_again:
        why = "was removed. Restore it first" if entry.removed else "brought no articles of its own"
        raise NewsloomError(f"Import {entry.number} {why}.")
    if (kept := imports.path(entry, "files.zip")).exists():
        options = ReadOptions(**entry.request["options"])
        return replace(Request.recall(kept), options=options, columns=entry.request["columns"])

    texts = imports.texts(entry)
    with imports.database.reading() as session:
        rows = matching.rows_of_import(session, entry.number)
        marks = rows.dropna(subset="mark").drop_duplicates("mark").assign(number=entry.number)
        meant = zip(marks["mark"], Meanings(session).applied(marks).fillna(""), strict=True)
    options = ReadOptions(label_map={mark: label for mark, label in meant if mark != label})
    named = asdict(entry.report.files[0].columns)
    parts = {
        "id": rows["own_id"],
        "title": texts["original_title"].fillna(texts["title"]),
        "text": texts["original_text"].fillna(texts["text"]),
        "label": rows["mark"],
        "date": texts["date"].astype("str"),
    }
    # A date column that could not be read in full was kept as text, under its own name.
    others = texts.drop(columns=[*CORE_COLUMNS, INVENTED], errors="ignore")
    chosen: dict[str, str | None] = dict.fromkeys(parts)
    for part, cells in parts.items():
        if part == "date" and named[part] in others:
            others[named[part]] = others[named[part]].fillna(cells)
            chosen[part] = named[part]
        elif cells.notna().any() and (part != "id" or named[part]):
            chosen[part] = name = unique_names([*others, named[part] or part])[-1]
            others[name] = cells
    others = others.fillna("").set_axis(pd.RangeIndex(1, len(others) + 1))
    table = Table(entry.files[0], others, files=texts["source"].fillna("").tolist())
    return Request(table=table, options=options, columns={table.name: chosen})


def read_again(imports: Imports, entry: Import, request: Request, reading: Reading) -> Outcome:
    """Put another reading of an import's files in its place. Labels follow their articles."""
    articles = reading.articles.assign(**{INVENTED: "yes"}) if entry.invented else reading.articles
    rows = new_rows(articles, request.hashed(reading.places))
    from_rows = not imports.path(entry, "files.zip").exists() and request.table
    paths = [*entry.request.get("paths", []), *request.about()["paths"]]
    with imports.changing(articles, request) as (session, folder):
        former = matching.rows_of_import(session, entry.number)
        if from_rows:
            former["place"] = request.hashed(from_rows.row_keys(from_rows.rows))
            entry = replace(entry, digest="")  # Its places are no longer those of its files.
        rules = request.options.label_map
        if rules != entry.request.get("options", {}).get("label_map", {}):
            session.execute("DELETE FROM meanings WHERE number = ?", (entry.number,))
            Meanings.give(session, entry.number, rules)
        report = _unanswered(session, reading.report)
        about = request.about() | {"paths": sorted(set(paths))}
        imports.record(session, replace(entry, folder=folder, request=about, report=report))
        admitted = matching.admit_again(session, entry.number, rows, former)
        return replace(Outcome.of(session, entry.number, report, admitted), read_again=True)


def set_removed(imports: Imports, entry: Import, removed: bool) -> None:
    """Take an import out of the project, or bring it back."""
    if entry.removed == removed:
        state = "has been removed already" if removed else "has not been removed"
        raise NewsloomError(f"Import {entry.number} {state}.")
    if not removed and (
        same := [own for own in imports.with_digest(entry.digest) if not own.removed]
    ):
        raise NewsloomError(f"Its files have been added again since, as import {same[0].number}.")
    with imports.changing() as (session, _):
        imports.record(session, replace(entry, removed=removed))
        if not removed and entry.kind == "articles":
            rows = matching.rows_of_import(session, entry.number)
            matching.admit_again(session, entry.number, rows, rows)


def correct(
    imports: Imports, key: int, article: str, title: str | None, text: str
) -> tuple[int, pd.DataFrame]:
    """Give one article another title and text, as a new import. Returns its number and row."""
    if not (text := storable(text).strip()):
        raise NewsloomError("An article needs a text. To take it away, remove it.")
    typed = {"id": article, "title": storable(title or "").strip() or None, "text": text}
    blank = empty_articles()
    articles = pd.DataFrame([typed]).reindex(columns=blank.columns).astype(blank.dtypes.to_dict())
    rows = new_rows(articles, np.zeros(1, np.int64)).assign(key=key, id=article)
    with imports.changing(articles) as (session, folder):
        entry = _entry("correction", _report(f"Corrected text of {article}", 1), folder)
        number = imports.record(session, entry).number
        matching.store_rows(session, number, rows)
    return number, articles


def add_labels(imports: Imports, source: Source, options: ReadOptions, to: int | None) -> Outcome:
    """Label articles from a file of ids and labels. `to` is the import whose ids they are."""
    marks, question = load_labels(source, replace(options, label_map={}))
    name = source.name if isinstance(source, Upload) else Request([source]).about()["paths"][0]
    with imports.changing() as (session, _):
        rows = _labelled_rows(session, marks.index.to_series(), to)
        if numbers := _in_doubt(rows):
            raise NewsloomError(
                f"Imports {some(list(map(str, numbers)))} each have articles with these ids. "
                "Say which import the labels are for.",
                hint="--import N",
            )
        unmatched = marks.index[~marks.index.isin(rows["own_id"])].tolist()
        if rows.empty:
            raise NewsloomError(
                f"No id in the file of labels ({some(unmatched[:3])}) is an article's."
            )
        notes = [f"The file of labels labelled {counted(len(rows), 'article')}."]
        notes += [f"No article has these ids: {some(unmatched)}."] * bool(unmatched)
        report = _report(storable(name).replace("\\", "/").rpartition("/")[2], len(marks))
        asked = [question] if question and not options.label_map else []
        report = _unanswered(session, replace(report, notes=notes, questions=asked))
        entry = replace(_entry("labels", report), request=Request([source]).about())
        number = imports.record(session, entry).number
        given = rows["own_id"].map(marks)
        rows = rows.assign(mark=given, label=given, fingerprint=0, time=NO_TIME)
        matching.store_rows(session, number, rows)
        Meanings.give(session, number, options.label_map)
    return Outcome(number, report, relabelled=len(rows), kind="labels")


def _labelled_rows(session: Session, ids: pd.Series, to: int | None) -> pd.DataFrame:
    """A row for each article that the ids name, with that id as its `own_id`."""
    rows = session.frame(
        f"SELECT * FROM live_rows WHERE kind = 'articles' AND stem {AMONG} "
        "AND key NOT IN (SELECT key FROM removals)",
        listed(stems(ids).unique().tolist()),
    )
    if to is not None:
        rows = rows[rows["number"] == to]
    # Numbered ids such as 17~2 are the project's own, as an export has them.
    if (rows["id"].isin(ids) & (rows["id"] != rows["own_id"])).any():
        rows = rows.assign(own_id=rows["id"])
    return rows[rows["own_id"].isin(ids)].drop_duplicates("key")


def _in_doubt(rows: pd.DataFrame) -> list[int]:
    return sorted(set(rows["number"][rows.duplicated("own_id", keep=False)].tolist()))


def imports_fitting(imports: Imports, source: Source) -> list[int]:
    ids = load_labels(source, ReadOptions())[0].index.to_series()
    with imports.database.reading() as session:
        return _in_doubt(_labelled_rows(session, ids, None))


def _report(name: str, rows: int) -> Report:
    file = FileReport(name, None, Columns(), rows, rows, 0, [], [])
    return Report(rows=rows, file_count=1, files=[file])


def set_articles_removed(imports: Imports, keys: Ints, removed: bool) -> None:
    with imports.changing() as (session, _):
        if removed:
            session.insert("removals", pd.DataFrame({"key": keys}))
        else:
            session.execute(f"DELETE FROM removals WHERE key {AMONG}", (listed(keys.tolist()),))

"""A project as one zip file, with nothing that was removed, replaced or cleared in it."""

import json
import os
import tempfile
import zipfile
from contextlib import nullcontext
from dataclasses import asdict, replace
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd

from newsloom.answers.days import Days
from newsloom.answers.stories import finding
from newsloom.answers.topic_division import standing_edits
from newsloom.answers.topics import EDITS as TOPIC_EDITS
from newsloom.arrays import Ints, first_of_each_group
from newsloom.corpus.articles import FullTexts
from newsloom.export.unpacking import MEMBER
from newsloom.models.weighting import holders
from newsloom.runs.models import Models
from newsloom.runs.results import Batch, Results
from newsloom.runs.run import Run
from newsloom.runs.word_counter import PAIR_COLUMNS
from newsloom.storage import files, layout, matching
from newsloom.storage.import_texts import write_record
from newsloom.storage.store import Store
from newsloom.storage.table import ArticleTable
from newsloom.training.job import Job

_TEXT_COLUMNS = ["title", "text", "original_title", "original_text"]
_LATEST_CHOICES = "WHERE entry IN (SELECT max(entry) FROM choices GROUP BY name)"


def pack(store: Store, file: IO[bytes]) -> None:
    can_change = os.access(store.folder, os.W_OK) and not store.read_only
    with (
        store.locked() if can_change else nullcontext(),
        tempfile.TemporaryDirectory() as scratch,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bundle,
    ):
        table, rewritten = store.article_table, Path(scratch)
        jobs = [job for job in Job.all_in(store) if job.has_models]
        gone = {job: _rewrite_run(job, table, rewritten / "runs" / job.folder.name) for job in jobs}
        kept = {job: terms for job, terms in gone.items() if terms is not None}
        jobs, gone_terms = list(kept), set[str]().union(*kept.values())
        _rewrite_articles(store, table, rewritten, [job.number for job in jobs], gone_terms)

        marks = [store.folder / layout.MARK, *store.folder.glob("runs/*.deleted")]
        members = {path.relative_to(store.folder): path for path in marks}
        for job in jobs:
            changed = (rewritten / "runs" / job.folder.name).exists()
            paths = job.folder.glob("**/*")
            paths = (own for own in paths if not (changed and "results-" in own.parent.name))
            members |= {path.relative_to(store.folder): path for path in paths}
            # Stories depend on the order in which articles came, so they cannot be found again.
            if (job.derived / finding.FILE).exists():
                stories = finding.Finding(Run(store, job), Days(table.frame).dates)
                stories.save(rewritten / job.derived.relative_to(store.folder))
        members |= {path.relative_to(rewritten): path for path in rewritten.glob("**/*")}
        for name, path in sorted(members.items()):
            if MEMBER.fullmatch(name.as_posix()):
                bundle.write(path, name.as_posix())


def _rewrite_articles(
    store: Store, table: ArticleTable, target: Path, runs: list[int], gone_terms: set[str]
) -> None:
    """The database travels as Parquet and JSON, so that no stranger's database is ever opened."""
    imports = [own for own in store.import_log.all() if not own.removed]
    with store.database.reading() as session:
        stored = {own.number: matching.rows_of_import(session, own.number) for own in imports}
        names = session.frame("SELECT * FROM unit_names WHERE name != ''")
        meanings = session.frame("SELECT * FROM meanings")
        choices = session.frame(f"SELECT name, value FROM choices {_LATEST_CHOICES}")
        every = [matching.rows_of_import(session, 0).assign(number=0, position=0)]

    entries = []
    for entry in imports:
        rows = stored[entry.number]
        row = table.rows_of_keys(rows["key"])
        rows, row, here = rows[row >= 0].reset_index(drop=True), row[row >= 0], row >= 0
        folder = entry.folder if len(rows) else None
        if folder:
            texts = store.import_log.texts(entry)[here].reset_index(drop=True)
            replaced = rows["fingerprint"].to_numpy() != table.fingerprints[row]
            present = table.frame[_TEXT_COLUMNS].iloc[row[replaced]].set_axis(texts.index[replaced])
            texts = pd.concat([texts[~replaced], texts[replaced].assign(**present)]).sort_index()
            rows["fingerprint"] = table.fingerprints[row]
            write_record(files.make_private_folder(target / "imports" / folder), texts)
        if len(rows) or not len(here):
            request: dict[str, object] = entry.request | {"paths": []}
            entries.append(asdict(replace(entry, folder=folder, request=request)))
            every.append(rows.assign(number=entry.number, position=np.arange(len(rows))))
    files.write_table(target / "rows.parquet", pd.concat(every))

    standing = json.dumps(standing_edits(store.edits.get(TOPIC_EDITS, []), gone_terms))
    choices["value"] = choices["value"].mask(choices["name"] == TOPIC_EDITS, standing)
    tables = {
        "labels": _standing_labels(table),
        "meanings": meanings[meanings["number"].isin([0, *(own["number"] for own in entries)])],
        "unit_names": names[names["run"].isin(runs)],
        "choices": choices,
    }
    edits = {name: json.loads(own.to_json(orient="values")) for name, own in tables.items()}
    files.write_json(target / "edits.json", edits | {"imports": entries})


def _standing_labels(table: ArticleTable) -> pd.DataFrame:
    """The entries that still count: the present labels, and the first ones that are scored."""
    parts = []
    for kind, labels in table.labelling.kinds.items():
        rows = pd.DataFrame({"key": table.keys, "kind": kind, "entry": labels.entry})
        drawn = labels.scored.notna() & labels.from_file.isna()
        unchanged = drawn & (labels.scored == labels.present)
        says_something = labels.present.notna() | labels.from_file.notna()
        first = rows.assign(label=labels.scored, origin="random", entry=rows["entry"] * unchanged)
        last = rows.assign(label=labels.present, origin="chosen")
        parts += [first[drawn], last[(rows["entry"] > 0) & says_something & ~unchanged]]
    log = pd.concat(parts).sort_values("entry", kind="stable")
    return log[["key", "kind", "label", "origin"]]


def _rewrite_run(job: Job, table: ArticleTable, target: Path) -> set[str] | None:
    """Write the files that hold something of a removed text, without it.

    Returns the terms that only removed texts held, or None if the run has no other texts.
    """
    results, models = Results.stored(job.folder), Models(job.folder)
    here = results.rows["fingerprint"].isin(table.fingerprints).to_numpy()
    if here.all() or not here.any():
        return set() if here.any() else None
    kept: Ints = np.flatnonzero(here)
    files.make_private_folder(target / "models")

    counter = models.counter.with_words(results.added_words())
    counts = results.matrix("counts", len(counter.vocabulary))[kept]
    words, gone = counter.word_table(), holders(counts) == 0
    gone_terms, gone_words = set(words["terms"][gone]), set(words["words"][gone])
    words.loc[gone, "terms"] = [f"(removed {column})" for column in np.flatnonzero(gone)]
    words.loc[gone, "words"] = "(removed)"
    texts = FullTexts(table.frame)
    passages = [own for own in counter.left_out if any(own.text in text for text in texts)]
    replace(counter, left_out=passages).with_vocabulary(words).save(target / "models")

    rows = results.rows.iloc[kept]
    groups = {name: first_of_each_group(rows[name].to_numpy()) for name in ("copy_of", "family_of")}
    matrices = {"counts": counts, "pairs": results.matrix("pairs", PAIR_COLUMNS)[kept]}
    Batch(rows.assign(**groups), results.codes()[kept], matrices).save(target, 0)
    files.write_arrays(target / "models" / "snapshots.npz", models.snapshots(kept))

    trained = models.record["articles"]
    removed = results.rows["fingerprint"][:trained][~here[:trained]].nunique()
    record = {
        "articles": int(here[:trained].sum()),
        "removed": removed + models.record.get("removed", 0),
    }
    files.write_json(target / "models" / "record.json", models.record | record)
    status = job.status()
    listed = [[word for word in own if word not in gone_words] for own in status.topic_words]
    files.write_json(target / "status.json", asdict(replace(status, topic_words=listed)))
    if job.has_map:
        places = files.read_table(job.folder / "map.parquet")[["fingerprint", "x", "y"]]
        files.write_table(
            target / "map.parquet", places[places["fingerprint"].isin(table.fingerprints)]
        )
    return gone_terms

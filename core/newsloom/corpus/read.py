"""The second step of a reading, from tables to articles, and both steps in one call."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from newsloom.arrays import first_of_each_group
from newsloom.corpus import limits
from newsloom.corpus.articles import (
    CORE_COLUMNS,
    ORIGINAL_LABEL,
    content_ids,
    empty_articles,
    in_batches,
)
from newsloom.corpus.cells.columns import guess_columns
from newsloom.corpus.cells.dates import given_date, read_dates, time_zone
from newsloom.corpus.cells.label_spellings import is_graded
from newsloom.corpus.cells.labels import load_labels, map_labels, normalise_labels
from newsloom.corpus.cells.texts import read_texts
from newsloom.corpus.formats.records import frame_table
from newsloom.corpus.load import Loaded, load_tables
from newsloom.corpus.long_texts import encoded
from newsloom.corpus.merging import merge_articles, unique_ids
from newsloom.corpus.options import Columns, ReadOptions
from newsloom.corpus.report import (
    MAX_LISTED,
    FileReport,
    Question,
    Report,
    counted,
    group_by_reason,
    some,
)
from newsloom.corpus.sources import Source
from newsloom.corpus.table import Table, unique_names
from newsloom.errors import NewsloomError


@dataclass(frozen=True)
class Reading:
    """The articles read, and the account of every row.

    `places` says where in the files each article stands, whichever columns were read.
    """

    articles: pd.DataFrame
    report: Report
    places: Sequence[str] = ()


def read_articles(
    sources: Source | Iterable[Source] | pd.DataFrame, options: ReadOptions | None = None
) -> Reading:
    """Read files, folders and uploads, or a DataFrame, into one table of articles."""
    if isinstance(sources, pd.DataFrame):
        return to_articles(Loaded([frame_table("DataFrame", sources)]), options)
    return to_articles(load_tables(sources, options), options)


@limits.within_memory()
def to_articles(
    loaded: Loaded, options: ReadOptions | None = None, columns: Sequence[Columns] | None = None
) -> Reading:
    """Turn loaded tables into articles. `columns`, one for each table, replaces the guesses."""
    options = options or ReadOptions()
    columns = columns or [guess_columns(table, options) for table in loaded.tables]
    time_zone(options), given_date(options)  # A mistake in these is no file's fault.
    report = Report()
    skipped, hints = list(loaded.skipped), list(loaded.hints)
    parts: list[tuple[Table, pd.DataFrame]] = []
    for table, chosen in zip(loaded.tables, columns, strict=True):
        try:
            parts.append((table, _convert(table, chosen, options, report)))
        except limits.LimitError:
            raise
        except NewsloomError as error:
            skipped.append((table.name, str(error)))
            hints += [error.hint] if error.hint else []
    hints += [hint for table, _ in parts for hint in table.hints]
    report.hints = list(dict.fromkeys(hints + report.hints))
    report.skipped_files = group_by_reason(skipped)
    if not parts:
        causes = [f"{some(g.places, g.count)}: {g.reason}" for g in report.skipped_files[:10]]
        raise NewsloomError(
            "\n".join(causes) or "No files were found. Give a file of articles.",
            ", ".join(report.hints) or None,
        )

    merge = merge_articles(empty_articles(), *(articles for _, articles in parts))
    report.articles, report.already_there = merge.added, merge.already_there
    if merge.already_there:
        report.notes.append(
            f"Left out as already read from an earlier file: {counted(merge.already_there, 'row')}."
        )
    if merge.relabelled:
        report.notes.append(f"A later file labelled {counted(merge.relabelled, 'article')} anew.")
    if merge.renamed:
        pairs = [f"{old} as {new}" for old, new in merge.renamed.items()]
        report.notes.append(f"Ids that an earlier file had taken were kept: {some(pairs)}.")
    _count_copies(merge.articles, merge.ids, parts, report)
    del report.files[MAX_LISTED:], report.questions[MAX_LISTED:]
    places = pd.Series([own for table, part in parts for own in table.row_keys(part.index)])
    return Reading(merge.articles, report, places[~pd.Index(merge.ids).duplicated()].tolist())


def add_labels(reading: Reading, source: Source, options: ReadOptions | None = None) -> Reading:
    """Label the articles from a second file, matched by id. Its labels replace their own."""
    labels, question = load_labels(source, options or ReadOptions())
    articles, report = reading.articles, reading.report
    unmatched = labels.index[~labels.index.isin(articles["id"])].tolist()
    if len(unmatched) == len(labels):
        raise NewsloomError(
            f"No id in the file of labels ({some(unmatched[:3])}) is an article's "
            f"({some(articles['id'].head(3).tolist())}). Name the column of ids.",
            hint="--id-column NAME",
        )
    notes = [f"The file of labels labelled {counted(len(labels) - len(unmatched), 'article')}."]
    if unmatched:
        notes.append(f"No article has these ids of the file of labels: {some(unmatched)}.")
    questions = report.questions + ([question] if question else [])
    given = articles["id"].map(labels)
    articles = articles.assign(label=given.fillna(articles["label"]))
    if ORIGINAL_LABEL in articles:
        articles[ORIGINAL_LABEL] = articles[ORIGINAL_LABEL].mask(given.notna())
    report = replace(report, notes=report.notes + notes, questions=questions)
    return Reading(articles, report, reading.places)


def answer_labels(reading: Reading, label_map: Mapping[str, str]) -> Reading:
    """The reading with its labels mapped, and without the questions that this answers."""
    if not label_map:
        return reading
    questions = [question for question in reading.report.questions if question.kind != "labels"]
    articles = map_labels(reading.articles, label_map)
    return Reading(articles, replace(reading.report, questions=questions), reading.places)


def _convert(table: Table, columns: Columns, options: ReadOptions, report: Report) -> pd.DataFrame:
    """One table's articles, indexed by row number. Its account is added to `report`."""
    articles, text_notes = read_texts(table, columns)
    has_text = articles["text"].notna()
    skips = table.skipped + [(row, "no text") for row in articles.index[~has_text]]
    skipped = group_by_reason((table.place(row), reason) for row, reason in sorted(skips))
    if not has_text.any():
        causes = [f"{some(group.places, group.count)}: {group.reason}" for group in skipped]
        raise NewsloomError(f"It holds no articles ({'; '.join(causes)}).")
    cells = table.cells
    if not has_text.all():
        articles, cells = articles[has_text], cells[has_text]

    notes = table.notes + text_notes
    used = {columns.text, columns.title, columns.label, columns.date, columns.id}
    own_ids = table.ids(columns.id)[has_text] if columns.id else None
    articles["id"] = _ids(articles, own_ids, notes)
    articles["label"] = pd.Series(index=cells.index, dtype="str")
    articles["source"] = [table.place(row) for row in cells.index] if table.files else table.name
    if columns.label:
        labels, question = normalise_labels(cells[columns.label], options.label_map, table.name)
        articles["label"] = labels
        report.questions += [question] if question else []
        graded = [cell for cell in cells[columns.label].unique() if is_graded(cell)]
        if graded and not options.label_map:
            notes.append(
                f"Degrees of a polarity ({some(graded)}) count as that polarity. "
                f'The column "{ORIGINAL_LABEL}" keeps them.'
            )
        if (graded or options.label_map) and ORIGINAL_LABEL not in cells:
            cells = cells.assign(**{ORIGINAL_LABEL: cells[columns.label]})
    written = cells[columns.date] if columns.date else pd.Series("", cells.index, "str")
    dates = read_dates(table, written, options)
    articles["date"] = dates.values
    notes += dates.notes
    report.hints += dates.hints
    report.questions += [dates.question] if dates.question else []
    report.questions += [_split_question(table, doubt) for doubt in table.doubts]
    if not dates.whole:
        used.remove(columns.date)

    cleaned = int((articles["original_title"].notna() | articles["original_text"].notna()).sum())
    if cleaned:
        notes.append(
            f"HTML, control characters or bullets were cleaned from {counted(cleaned, 'article')}; "
            "the originals are kept."
        )
    read, total = len(articles), len(articles) + len(skips)
    report.files.append(
        FileReport(table.name, table.encoding, columns, total, read, cleaned, skipped, notes)
    )
    report.file_count += 1
    report.rows += total
    report.skipped_rows += len(skips)
    report.cleaned += cleaned

    others = [name for name in cells.columns if name not in used and (cells[name] != "").any()]
    extras = cells[others].set_axis(unique_names(others, CORE_COLUMNS), axis="columns")
    return pd.concat([articles[list(CORE_COLUMNS)], extras.mask(extras == "")], axis="columns")


def _ids(articles: pd.DataFrame, own: pd.Series | None, notes: list[str]) -> pd.Series:
    if own is None:
        wanted = content_ids(articles)
    else:
        missing = own == ""
        if repeated := own[own.duplicated() & ~missing].unique().tolist():
            notes.append(f"Ids used more than once were numbered with ~: {some(repeated)}.")
        own = own.copy()
        own[missing] = content_ids(articles[missing])
        wanted = own.tolist()
    return pd.Series(unique_ids(wanted), index=articles.index, dtype="str")


def _split_question(table: Table, doubt: str) -> Question:
    message = f"{doubt} To split it, name the line that starts or ends an article."
    return Question("split", table.name, "", {}, message, '--article-start "LINE" or --article-end')


def _as_written(articles: pd.DataFrame) -> Iterator[tuple[bytes, ...]]:
    """Each title and text before cleaning. In batches, so that the corpus is never copied whole."""
    for batch in in_batches(articles):
        parts = (batch[f"original_{part}"].fillna(batch[part]) for part in ("title", "text"))
        yield from zip(*(encoded(part.fillna("")) for part in parts), strict=True)


def _count_copies(
    articles: pd.DataFrame, ids: list[str], parts: list[tuple[Table, pd.DataFrame]], report: Report
) -> None:
    """Count the distinct texts as written, and find the first copies and what they copy."""
    first = first_of_each_group(np.fromiter(map(hash, _as_written(articles)), np.int64))
    copies = np.flatnonzero(first != np.arange(len(first)))
    report.distinct = len(first) - len(copies)
    if not len(copies):
        return
    # An article came from the first of the rows that were given its id.
    origins = np.flatnonzero(~pd.Index(ids).duplicated())
    tables = np.repeat(np.arange(len(parts)), [len(part) for _, part in parts])
    rows = np.concatenate([part.index for _, part in parts])

    def place(article: int) -> str:
        table = parts[tables[origins[article]]][0]
        where = table.place(int(rows[origins[article]]))
        return where if table.files or len(parts) == 1 else f"{table.name} {where}"

    report.copy_examples = [(place(copy), place(first[copy])) for copy in copies[:MAX_LISTED]]

"""The account of a reading: what became of every row."""

import pandas as pd

from newsloom.answers.preview import Report, counted, some
from pages.parts import outputs, text


def summary(report: Report) -> str:
    parts = [counted(report.articles, "article")]
    if report.copies:
        parts.append(counted(report.distinct, "distinct text"))
    if report.skipped_rows:
        parts.append(f"{counted(report.skipped_rows, 'row')} skipped")
    if left_out := sum(group.count for group in report.skipped_files):
        parts.append(f"{counted(left_out, 'file')} or sheet{'s' * (left_out > 1)} left out")
    return " · ".join(parts)


def show(report: Report, name: str) -> None:
    rows = []
    for file in report.files:
        rows.append((file.name, "read", file.read, ""))
        rows += [
            (file.name, f"skipped: {group.reason}", group.count, _all(group.places, group.count))
            for group in file.skipped
        ]
    if report.copies:
        pairs = [f"{copy} (of {first})" for copy, first in report.copy_examples]
        rows.append(("", "read, but an exact copy", report.copies, _all(pairs, report.copies)))
    table = pd.DataFrame(rows, columns=["File", "What became of them", "Rows", "Where"])
    table = table.drop(columns="File") if report.file_count == 1 else table
    text.table(table if table["Where"].any() else table.drop(columns="Where"))
    outputs.download(lambda: table, name)

    notes = [
        f"Left out {some(group.places, group.count)}: {group.reason}"
        for group in report.skipped_files
    ]
    if unlisted := report.file_count - len(report.files):
        notes.append(f"The table leaves out {counted(unlisted, 'more file')}.")
    notes += [f"{file.name}: {note}" for file in report.files for note in file.notes]
    notes += report.notes + [f"{own.source}: {own.message}" for own in report.questions]
    if notes:
        text.quiet("\n".join(notes))


def _all(places: list[str], count: int) -> str:
    return ", ".join(places) + (f" and {count - len(places):,} more" if count > len(places) else "")

"""The account of a reading: what became of every row, and what the user still has to decide."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Literal, Self

from newsloom.corpus.options import Columns

MAX_LISTED = 100
"""How many rows, files or values a report names for one cause. Counts are always complete."""
_MAX_PRINTED = 10


@dataclass
class Skipped:
    """Rows or files left out for one reason. `places` names the first of them."""

    reason: str
    count: int
    places: list[str]


@dataclass
class Question:
    """Something that a file does not settle, with the values in doubt and their counts.

    "labels" is answered by `ReadOptions.label_map`, "date_order" by `ReadOptions.date_order`,
    and "split" by `ReadOptions.article_start` or `article_end`.
    """

    kind: Literal["labels", "date_order", "split"]
    source: str
    column: str
    values: dict[str, int]
    message: str
    hint: str = ""


@dataclass
class FileReport:
    """One table's part of the account: `rows` is `read` plus the counts of `skipped`."""

    name: str
    encoding: str | None
    columns: Columns
    rows: int
    read: int
    cleaned: int
    skipped: list[Skipped]
    notes: list[str]

    def lines(self) -> list[str]:
        """This table's account, for a terminal."""
        encoding = f" ({self.encoding})" if self.encoding else ""
        parts = [f'{part} from "{name}"' for part, name in asdict(self.columns).items() if name]
        return [
            f"{self.name}{encoding}: read {self.read:,} of {counted(self.rows, 'row')}",
            f"  Columns: {', '.join(parts)}",
            *(
                f"  Skipped {counted(group.count, 'row')}, {group.reason}: "
                + some(group.places, group.count)
                for group in self.skipped
            ),
            *(f"  {note}" for note in self.notes),
        ]


@dataclass
class Report:
    """A whole reading. `rows` is `articles` + `skipped_rows` + `already_there`.

    Exact copies are among the articles. `copy_examples` pairs the first of them with the rows
    that they copy. `already_there` counts rows that an earlier file of the reading also held.
    `hints` are the command-line options that would change what the notes tell of.
    """

    rows: int = 0
    articles: int = 0
    distinct: int = 0
    skipped_rows: int = 0
    already_there: int = 0
    cleaned: int = 0
    file_count: int = 0
    files: list[FileReport] = field(default_factory=list)
    skipped_files: list[Skipped] = field(default_factory=list)
    copy_examples: list[tuple[str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)

    @property
    def copies(self) -> int:
        """Articles whose title and text are exactly those of an earlier one."""
        return self.articles - self.distinct

    def lines(self) -> list[str]:
        """The report for a terminal."""
        lines = [line for file in self.files[:_MAX_PRINTED] for line in file.lines()]
        if self.file_count > _MAX_PRINTED:
            lines.append(f"... and {counted(self.file_count - _MAX_PRINTED, 'more file')}")
        for group in self.skipped_files:
            lines.append(f"Skipped {some(group.places, group.count)}: {group.reason}")
        lines.append(
            f"{counted(self.articles, 'article')}, {counted(self.distinct, 'distinct text')}, "
            f"{counted(self.skipped_rows, 'row')} skipped."
        )
        if self.copies:
            pairs = [f"{copy} (of {first})" for copy, first in self.copy_examples[:3]]
            lines.append(f"Exact copies, all kept: {some(pairs, self.copies)}.")
        lines += self.notes
        if self.hints:
            lines.append(f"To read it another way: {', '.join(self.hints)}")
        for item in self.questions[:_MAX_PRINTED]:
            lines.append(f"{item.source}: {item.message}")
            lines += [f"Try: {item.hint}"] if item.hint else []
        return lines

    def to_json(self) -> str:
        """The report as JSON text, whose size does not grow with the number of rows."""
        return json.dumps(asdict(self), ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> Self:
        """The report that `to_json` wrote."""
        data = json.loads(text)
        for file in data["files"]:
            file["columns"] = Columns(**file["columns"])
            file["skipped"] = [Skipped(**group) for group in file["skipped"]]
        data["files"] = [FileReport(**file) for file in data["files"]]
        data["skipped_files"] = [Skipped(**group) for group in data["skipped_files"]]
        data["copy_examples"] = [tuple(pair) for pair in data["copy_examples"]]
        data["questions"] = [Question(**question) for question in data["questions"]]
        return cls(**data)


def group_by_reason(skips: Iterable[tuple[str, str]]) -> list[Skipped]:
    """Gather (place, reason) pairs. Past `MAX_LISTED` different reasons, the rest share one."""
    groups: dict[str, Skipped] = {}
    for place, reason in skips:
        if reason not in groups and len(groups) >= MAX_LISTED:
            reason = "for other reasons"
        group = groups.setdefault(reason, Skipped(reason, 0, []))
        group.count += 1
        if group.count <= MAX_LISTED:
            group.places.append(place)
    return list(groups.values())


def counted(count: int, noun: str) -> str:
    """A count with its noun, in the singular or the plural."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some(items: list[str], count: int | None = None) -> str:
    """The first few of `count` items, and how many more there are."""
    shown = [item if len(item) <= 200 else item[:200] + "…" for item in items[:_MAX_PRINTED]]
    more = (len(items) if count is None else count) - len(shown)
    return ", ".join(shown) + (f" and {more:,} more" if more else "")

"""What the user can say about a file. Whatever is left as None is guessed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

DateOrder = Literal["dmy", "mdy", "ymd"]
TxtMode = Literal["article", "lines", "table"]

NO_COLUMN = ""
"""Given as a column option, says that the file has no such column."""


@dataclass(frozen=True)
class ReadOptions:
    """Choices that override the guesses, for every file of one reading.

    A column is given by its name, in any letter case, or by its number counted from 1.
    The keys of `label_map` are labels as written, comparisons such as ">0.2", or "*" for the
    rest; an empty value leaves those articles unlabelled.

    `article_start` and `article_end` are how the line begins that starts or ends each article of a
    document. `date` is for files with no dates. Times that name their zone are moved to
    `time_zone`, such as "Asia/Tokyo", or else to UTC.
    """

    text_column: str | None = None
    title_column: str | None = None
    label_column: str | None = None
    date_column: str | None = None
    id_column: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header: bool | None = None
    date_order: DateOrder | None = None
    txt_mode: TxtMode | None = None
    label_map: Mapping[str, str] = field(default_factory=dict)
    article_start: str | None = None
    article_end: str | None = None
    date: str | None = None
    time_zone: str | None = None


@dataclass(frozen=True)
class Columns:
    """The column of a table that plays each part, or None where none does."""

    text: str | None = None
    title: str | None = None
    label: str | None = None
    date: str | None = None
    id: str | None = None

"""All that commands print. Users' text must not drive the terminal."""

import re
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

from newsloom.commands.progress import status_line

if TYPE_CHECKING:
    import pandas as pd


def printable(text: str) -> str:
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def say(*lines: str) -> None:
    """To standard error, which leaves standard output to the results."""
    with status_line.lifted():
        for line in lines:
            print(printable(line), file=sys.stderr)


def write(parts: Iterable[str]) -> None:
    """The results, as they are. Unless they go to a file, they or a pager now own the screen."""
    if sys.stdout.isatty() or not sys.stdout.seekable():
        status_line.end()
    sys.stdout.writelines(parts)


def show(*lines: str) -> None:
    """Results for a person to read."""
    write(f"{printable(line)}\n" for line in lines)


def as_json(table: "pd.DataFrame") -> str:
    return table.to_json(orient="records", date_format="iso", date_unit="s", force_ascii=False)


def print_json(table: "pd.DataFrame") -> None:
    write([as_json(table), "\n"])

"""Printing users' text, which must not drive the terminal."""

import re
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


def printable(text: str) -> str:
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def say(*lines: str) -> None:
    """To standard error, which leaves standard output to the results."""
    for line in lines:
        print(printable(line), file=sys.stderr)


def as_json(table: "pd.DataFrame") -> str:
    return table.to_json(orient="records", date_format="iso", date_unit="s", force_ascii=False)


def print_json(table: "pd.DataFrame") -> None:
    print(as_json(table))

"""`newsloom read`, and the options for reading files that `newsloom train` shares with it."""

import argparse
import json
import sys
from dataclasses import fields
from typing import Any, get_args

from newsloom.commands.output import say
from newsloom.corpus.options import DateOrder, ReadOptions, TxtMode

_BATCH_ROWS = 10_000


def add_reading_options(parser: argparse.ArgumentParser, labels: bool = True) -> None:
    """Add the options that override the guesses. The caller adds `files`."""
    group = parser.add_argument_group(
        "reading files",
        'All of these are guessed. Give a column by name or by number, or "" for none.',
    )
    for part in ("text", "title", "label", "date", "id"):
        group.add_argument(f"--{part}-column", metavar="NAME", help=f"the column of {part}s")
    if labels:
        group.add_argument("--labels", metavar="FILE", help="a second file, of ids and labels")
    group.add_argument(
        "--label-map", metavar="MAP", help='what labels mean, as in "0=negative,1=positive"'
    )
    group.add_argument("--sheet", metavar="NAME", help="a workbook's sheet, by name or number")
    group.add_argument("--encoding", metavar="NAME", help="such as utf-8, cp932 or cp949")
    group.add_argument(
        "--separator",
        metavar="MARK",
        type=lambda mark: "\t" if mark in ("tab", r"\t") else mark,
        help='the character between cells, or "tab"',
    )
    group.add_argument(
        "--header", action=argparse.BooleanOptionalAction, help="whether a row names the columns"
    )
    group.add_argument(
        "--date-order", choices=get_args(DateOrder), help="how to read a date such as 01/02/2024"
    )
    group.add_argument(
        "--txt-mode",
        choices=get_args(TxtMode),
        help="whether a txt file is one article, one a line, or a table",
    )


def given_options(args: argparse.Namespace) -> dict[str, Any]:
    """The `ReadOptions` fields that the user gave."""
    from newsloom.corpus.cells.labels import parse_label_map

    given = {option.name: getattr(args, option.name) for option in fields(ReadOptions)}
    given["label_map"] = parse_label_map(args.label_map) if args.label_map else None
    return {name: value for name, value in given.items() if value is not None}


def run_read(args: argparse.Namespace) -> None:
    """Print the articles as JSON Lines, in UTF-8."""
    from newsloom.intake import Intake

    reading = Intake.of(args.files, args.labels, **given_options(args)).labelled
    say(*reading.report.lines())
    articles = reading.articles[["id", "title", "text", "label", "date"]]
    encode = json.JSONEncoder(ensure_ascii=False).encode
    names = list(articles.columns)
    for start in range(0, len(articles), _BATCH_ROWS):
        batch = articles.iloc[start : start + _BATCH_ROWS]
        dates = batch["date"].astype("str").str.removesuffix(" 00:00:00").str.replace(" ", "T")
        cells = batch.assign(date=dates).astype(object)
        rows = cells.where(cells.notna(), None).to_numpy().tolist()
        lines = "".join(encode(dict(zip(names, row, strict=True))) + "\n" for row in rows)
        # Some readers take these for line ends.
        sys.stdout.write(lines.replace("\u2028", r"\u2028").replace("\u2029", r"\u2029"))

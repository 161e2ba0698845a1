"""`newsloom read`, and the options for reading files that `newsloom train` shares with it."""

import argparse
from typing import Any

from newsloom.commands.output import say, write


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
        "--date-order", choices=("dmy", "mdy", "ymd"), help="how to read a date such as 01/02/2024"
    )
    group.add_argument("--date", metavar="DAY", help="the date for files that have none")
    group.add_argument(
        "--time-zone", metavar="NAME", help="where times with a zone are moved to; default: UTC"
    )
    for edge in ("start", "end"):
        group.add_argument(
            f"--article-{edge}", metavar="LINE", help=f"how the line that {edge}s an article begins"
        )
    group.add_argument(
        "--txt-mode",
        choices=("article", "lines", "table"),
        help="whether a document is one article; or a txt file one a line, or a table",
    )


def given_options(args: argparse.Namespace) -> dict[str, Any]:
    """The reading options that the user gave."""
    from newsloom.intake import typed_options

    return typed_options(vars(args))


def run_read(args: argparse.Namespace) -> None:
    """Print the articles as JSON Lines in UTF-8, or save them."""
    from newsloom.intake import Intake

    intake = Intake.of(args.files, args.labels, **given_options(args))
    say(*intake.labelled.report.lines())
    if args.out:
        intake.save(args.out)
    else:
        write(intake.json_lines())

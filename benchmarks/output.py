"""What every benchmark shares on the command line: its arguments and its Markdown."""

import argparse
import os
import platform
from collections.abc import Callable, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path

import numpy as np
import psutil

from newsloom import NewsloomError

Options = argparse.Namespace
Parts = Mapping[str, Callable[[Options], None]]


def parser_of(parts: Parts, about: str | None, seeds: int = 3) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--parts", nargs="+", choices=list(parts), default=list(parts))
    parser.add_argument("--seeds", type=int, default=seeds, metavar="N", help=f"default: {seeds}")
    parser.add_argument("--rows", type=int, metavar="N", help="cut every corpus, for a quick try")
    return parser


def run(parts: Parts, parser: argparse.ArgumentParser) -> None:
    options = parser.parse_args()
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "numba", "scikit-learn"))
    print(
        f"{platform.system()} on {platform.processor() or platform.machine()}, {os.cpu_count()} "
        f"cores, {psutil.virtual_memory().total / 2**30:.0f} GiB; Python "
        f"{platform.python_version()}, {libraries}."
    )
    if options.rows:
        print(f"Every corpus is cut to {options.rows:,} rows.")
    try:
        for name in options.parts:
            parts[name](options)
    except NewsloomError as error:
        parser.exit(1, f"{error}\n")


def row(*cells: object) -> None:
    """One row of a table, printed at once, since the next may be minutes away."""
    print("|", " | ".join(str(cell).replace("|", r"\|") for cell in cells), "|", flush=True)


def table(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def mean(values: Sequence[float], form: str = ".3f") -> str:
    """The mean, with the standard deviation where there are several."""
    spread = f" ± {np.std(values, ddof=1):{form}}" if len(values) > 1 else ""
    return f"{np.mean(values):{form}}{spread}"

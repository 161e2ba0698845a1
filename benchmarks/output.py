"""What every benchmark shares on the command line: its arguments and its tables."""

import argparse
import os
import platform
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path

import numpy as np
import psutil

from benchmarks import manual
from newsloom import NewsloomError

Options = argparse.Namespace
Parts = Mapping[str, Callable[[Options], None]]

_printed: list[manual.Table] = []  # by the part that is running


def parser_of(
    parts: Parts, about: str | None, seeds: int = 0, data: bool = True
) -> argparse.ArgumentParser:
    """`seeds` is their default number, for a benchmark that repeats its trainings."""
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("--parts", nargs="+", choices=list(parts), default=list(parts))
    whole_or_cut = parser.add_mutually_exclusive_group()
    whole_or_cut.add_argument("--write", action="store_true", help="put the tables in the manual")
    if data:
        parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
        whole_or_cut.add_argument("--rows", type=int, metavar="N", help="cut every corpus, to try")
    if seeds:
        parser.add_argument("--seeds", type=int, default=seeds, help=f"default: {seeds}")
    return parser


def made_folder(name: str) -> Path:
    """The type of an argument that names a folder to write in."""
    Path(name).mkdir(parents=True, exist_ok=True)
    return Path(name).absolute()


def run(parts: Parts, parser: argparse.ArgumentParser) -> None:
    options = parser.parse_args()
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "numba", "scikit-learn"))
    print(
        f"{platform.system()} on {platform.processor() or platform.machine()}, {os.cpu_count()} "
        f"cores, {psutil.virtual_memory().total / 2**30:.0f} GiB; Python "
        f"{platform.python_version()}, {libraries}."
    )
    try:
        for name in options.parts:
            _printed.clear()
            parts[name](options)
            if options.write:
                manual.write(manual.FIGURES, f"{Path(sys.argv[0]).stem} {name}", _printed)
                manual.write_headlines()
    except NewsloomError as error:
        parser.exit(1, f"{error}\n")


def table(title: str, *columns: str) -> None:
    _printed.append([list(columns)])
    print(f"\n### {title}\n\n{manual.markdown(_printed[-1])}")


def row(*cells: object) -> None:
    """One row of a table, printed at once, since the next may be minutes away."""
    _printed[-1].append([str(cell) for cell in cells])
    print(manual.line(_printed[-1][-1]), flush=True)


def mean(values: Sequence[float], form: str = ".3f") -> str:
    """The mean, with the standard deviation where there are several."""
    spread = f" ± {np.std(values, ddof=1):{form}}" if len(values) > 1 else ""
    return f"{np.mean(values):{form}}{spread}"

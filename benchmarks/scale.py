"""Time and memory of every stage, Python call, command and page action as the corpus grows."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache, partial
from itertools import chain, pairwise
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import numpy as np
import psutil

from benchmarks import actions, output
from benchmarks.corpora import file_of
from benchmarks.output import Options, row, table
from newsloom import Project
from newsloom.corpus.read import read_articles

T = TypeVar("T")
Trace = list[tuple[float, float]]  # the time, and resident gigabytes

_SIZES = (
    "watchers-all:500",
    "watchers-all:10000",
    "watchers-all:100000",
    "watchers-all",
    "newsgroups",
    "reuters",
)
_NEIGHBOURS = 20  # articles on either side, whose paragraphs a recombined one may have
_ASKED = ("watchers-all:500", "watchers-all:10000", "watchers-all:100000", "watchers-all")


def _afresh(work: Callable[[], T]) -> tuple[T, Trace]:
    """Do some work in a new process, and follow its memory and its children's."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return _followed(lambda: pool.submit(work).result())


def _followed(work: Callable[[], T]) -> tuple[T, Trace]:
    """Do some work, and follow the memory of the processes that it starts."""
    trace = []
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(work)
        while wait([future], 0.1).not_done:
            with suppress(psutil.Error):
                tree = psutil.Process().children(recursive=True)
                trace.append((time.time(), sum(own.memory_info().rss for own in tree) / 1e9))
        return future.result(), trace


def _train(file: Path, folder: Path) -> dict[str, float]:
    """When each stage began."""
    began = {"Reading the file": time.time()}
    project = Project.create(folder)
    project.add(file)
    project.train(
        watch=lambda status: began.setdefault(
            status.stage.replace(" by CD-1", "").rstrip("123 "), time.time()
        )
    )
    return began | {"": time.time()}


@cache
def _scratch() -> TemporaryDirectory[str]:
    return TemporaryDirectory()


def _folder(options: Options, corpus: str) -> Path:
    return Path(options.keep or _scratch().name, corpus.replace(":", "-"), "project")


def _cut(file: Path, size: int, out: Path) -> None:
    articles = read_articles(file).articles.sample(size, random_state=0).sort_index()
    kept = articles.drop(columns=["source", "original_title", "original_text"])
    kept.to_json(out, orient="records", lines=True, date_format="iso", force_ascii=False)


def _recombine(file: Path, size: int, out: Path) -> None:
    """Each new article has a real one's title and date, and as many paragraphs as that has.

    They are drawn from it and its neighbours in time, so no two articles are copies.
    """
    articles = read_articles(file).articles.sort_values("date", kind="stable")
    titles, dates = articles["title"].fillna(""), articles["date"].astype("str").fillna("")
    paragraphs = [list(filter(None, text.split("\n"))) for text in articles["text"]]
    starts = np.cumsum([0, *map(len, paragraphs)])
    pool, random = list(chain.from_iterable(paragraphs)), np.random.default_rng(0)
    with out.open("w", encoding="utf-8") as lines:
        for own in np.linspace(0, len(articles) - 1, size, dtype=int).tolist():
            near = starts[np.clip([own - _NEIGHBOURS, own + _NEIGHBOURS], 0, len(articles))]
            drawn = random.integers(near[0], near[1], len(paragraphs[own]))
            text = "\n".join(pool[at] for at in drawn)
            record = {"title": titles.iloc[own], "date": dates.iloc[own], "text": text}
            print(json.dumps(record, ensure_ascii=False), file=lines)


def _train_command(file: Path, folder: Path) -> None:
    command = [sys.executable, "-m", "newsloom", "train", str(file), "--project", str(folder)]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)


def full_length(options: Options) -> None:
    table(
        "`newsloom train` on full-length news, to the map, stories and tone",
        *("Articles", "File", "Seconds", "Peak memory of all its processes"),
    )
    for size in options.articles:
        file, folder = file_of(options.data, "allsides"), _folder(options, f"full-length:{size}")
        folder.parent.mkdir(parents=True)
        _afresh(partial(_recombine, file, size, made := folder.parent / "recombined.jsonl"))
        began = time.perf_counter()
        trace = _followed(partial(_train_command, made, folder))[1]
        row(
            f"{size:,}",
            f"{made.stat().st_size / 1e6:,.0f} MB",
            f"{time.perf_counter() - began:.0f}",
            f"{max(gb for _, gb in trace):.2f} GB",
        )


def training(options: Options) -> None:
    columns: dict[str, dict[str, str]] = {}
    for corpus in options.corpora or _SIZES:
        name, _, size = corpus.partition(":")
        file, folder = file_of(options.data, name), _folder(options, corpus)
        folder.parent.mkdir(parents=True)
        if size:
            _afresh(partial(_cut, file, int(size), folder.parent / "cut.jsonl"))
            file = folder.parent / "cut.jsonl"
        began, trace = _afresh(partial(_train, file, folder))
        times = list(began.values())
        spans = dict(zip(began, pairwise(times), strict=False))
        spans["**In all**"] = (times[0], times[-1])
        columns[corpus] = {}
        for stage, (start, end) in spans.items():
            peak = max(gb for at, gb in trace if start - 0.3 < at < end + 0.3)
            columns[corpus][stage] = f"{end - start:.1f} s, {peak:.2f} GB"
    _print("Training: seconds, and the peak memory of all its processes", columns)


def _print(title: str, columns: Mapping[str, Mapping[str, str]]) -> None:
    table(title, "", *columns)
    for name in dict.fromkeys(name for column in columns.values() for name in column):
        row(name, *(column.get(name, "") for column in columns.values()))


def _timed(title: str, measure: Callable[[Path], dict[str, str]], options: Options) -> None:
    columns = {}
    for corpus in options.corpora or _ASKED:
        times, trace = _afresh(partial(measure, _folder(options, corpus)))
        columns[corpus] = times | {"Peak memory": f"{max(gb for _, gb in trace):.2f} GB"}
    _print(title, columns)


def _commands(folder: Path) -> dict[str, str]:
    first = Project(folder).articles.iloc[0]
    commands = {
        "`--help`": ["--help"],
        "`similar --id`": ["similar", folder, "--id", first["id"]],
        "`similar --text`": ["similar", folder, "--text", first["text"]],
        "`units`": ["units", folder],
        "`evaluate`": ["evaluate", folder],
        "`export` to Parquet": ["export", folder, "--out", folder.parent / "out.parquet"],
    }
    times = {}
    for name, arguments in commands.items():
        began = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "newsloom", *arguments], capture_output=True, check=True
        )
        times[name] = f"{time.perf_counter() - began:.2f}"
    return times


def main() -> None:
    parts: output.Parts = {
        "training": training,
        "full-length": full_length,
        "python": partial(_timed, "Python: seconds the first time / again", actions.in_python),
        "commands": partial(_timed, "Commands: seconds", _commands),
        "pages": partial(
            _timed, "Pages: the server's seconds the first time / again", actions.on_pages
        ),
    }
    parser = output.parser_of(parts, __doc__)
    parser.add_argument("--corpora", nargs="+", metavar="NAME[:ROWS]")
    parser.add_argument("--articles", nargs="+", type=int, default=[37_554], metavar="N")
    parser.add_argument(
        "--keep", type=Path, help="a folder for the projects, to run a later part alone"
    )
    os.environ["NEWSLOOM_HOME"] = os.fspath(Path(_scratch().name, "home"))
    output.run(parts, parser)


if __name__ == "__main__":
    main()

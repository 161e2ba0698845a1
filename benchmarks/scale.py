"""Time and memory as full-length news grows: training, and then what a user does next."""

import json
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import actions, output
from benchmarks.corpora import file_of
from benchmarks.measuring import NEWSLOOM, measured
from benchmarks.output import Options, row, table
from newsloom import NewsloomError, Project
from newsloom.corpus.articles import POLARITIES
from newsloom.corpus.read import read_articles

# Takes a project, whether it has labels, and the most seconds to wait. Gives names and figures.
Measure = Callable[[Path, bool, float], Iterator[tuple[str, str]]]

_SIZES = (10_000, 37_554, 300_000)
_NEIGHBOURS = 20  # articles on either side, whose paragraphs a recombined one may have
_LABELLED, _CATEGORIES = 2000, 30


def _sizes(options: Options) -> list[int]:
    return [options.rows] if options.rows else options.articles


def recombine(file: Path, size: int, out: Path) -> None:
    """Each new article has a real one's title and date, and as many paragraphs as that has.

    They are drawn from it and its neighbours in time, so no two articles are copies.
    """
    articles = read_articles(file).articles.sort_values("date", kind="stable")
    titles, dates = articles["title"].fillna(""), articles["date"].astype("str").fillna("")
    paragraphs = [list(filter(None, text.split("\n"))) for text in articles["text"]]
    starts = np.cumsum([0, *map(len, paragraphs)]).tolist()

    def escaped(text: str) -> bytes:
        return json.dumps(text, ensure_ascii=False)[1:-1].encode()

    pool, random = [*map(escaped, chain.from_iterable(paragraphs))], np.random.default_rng(0)
    heads = [(escaped(title), escaped(date)) for title, date in zip(titles, dates, strict=True)]
    with out.open("wb") as lines:
        for own in np.linspace(0, len(articles) - 1, size, dtype=int).tolist():
            low, high = max(own - _NEIGHBOURS, 0), min(own + _NEIGHBOURS, len(articles))
            drawn = random.integers(starts[low], starts[high], len(paragraphs[own]))
            text = rb"\n".join([pool[at] for at in drawn.tolist()])
            lines.write(b'{"title": "%s", "date": "%s", "text": "%s"}\n' % (*heads[own], text))


def training(options: Options) -> None:
    title = "`newsloom train` on full-length news, to the map, stories and tone"
    table(title, "Articles", "File (MB)", "Seconds", "Peak memory (GB)")
    for size in _sizes(options):
        folder = options.keep / str(size)
        if folder.exists():
            Project.delete_at(folder)
        with TemporaryDirectory(dir=options.keep) as home:
            recombine(file_of(options.data, "allsides"), size, file := Path(home, "news.jsonl"))
            command = [*NEWSLOOM, "train", str(file), "--project", str(folder)]
            seconds, peak = measured(command, {"NEWSLOOM_HOME": home})
            row(f"{size:,}", f"{file.stat().st_size / 1e6:,.0f}", f"{seconds:.0f}", f"{peak:.2f}")


@contextmanager
def _copied(folder: Path) -> Iterator[Path]:
    """A project to change, alone in a home. Only its database is ever changed in place."""

    def copy(source: str, target: str) -> None:
        (shutil.copy2 if ".sqlite" in Path(source).name else os.link)(source, target)

    if not folder.is_dir():
        raise NewsloomError(f"There is no {folder}. Run the part `training` with this --keep.")
    with TemporaryDirectory(dir=folder.parent) as home:
        yield shutil.copytree(folder, Path(home, "project"), copy_function=copy)


def _label(folder: Path) -> None:
    """Give some articles a category and a polarity. They are random, since only time counts."""
    project, random = Project(folder), np.random.default_rng(0)
    ids = random.permutation(project.ids)[: min(_LABELLED, len(project.ids) // 2)].tolist()
    for labels in ([f"Subject {number}" for number in range(_CATEGORIES)], POLARITIES):
        given = random.choice(labels, len(ids)).tolist()
        project.set_labels(dict(zip(ids, given, strict=True)), "random")


def _after_training(title: str, measure: Measure, options: Options) -> None:
    columns = {}
    for size in _sizes(options):
        with _copied(options.keep / str(size)) as folder:
            figures = {}
            for prefix in ("", "With labels: "):
                if prefix:
                    _label(folder)
                for name, figure in measure(folder, bool(prefix), options.patience):
                    print(f"{size:,} articles, {prefix}{name}: {figure}", file=sys.stderr)
                    figures[prefix + name] = figure
        columns[f"{size:,} articles"] = figures
    table(f"{title}, in seconds", title, *columns)
    for name in figures:
        row(name, *(column.get(name, "") for column in columns.values()))


def _pages(options: Options) -> None:
    from benchmarks import browser  # It needs Playwright.

    _after_training("Page action", browser.page_actions, options)


def main() -> None:
    parts: output.Parts = {
        "training": training,
        "pages": _pages,
        "commands": partial(_after_training, "Command", actions.commands),
        "python": partial(_after_training, "Python call", actions.calls),
    }
    parser = output.parser_of(parts, __doc__)
    parser.add_argument("--articles", nargs="+", type=int, default=_SIZES, metavar="N")
    parser.add_argument("--patience", type=float, default=30, help="seconds; default: 30")
    with TemporaryDirectory() as scratch:
        parser.add_argument(
            "--keep",
            type=output.made_folder,
            default=Path(scratch),
            help="a folder for the projects, to run a later part alone",
        )
        output.run(parts, parser)


if __name__ == "__main__":
    main()

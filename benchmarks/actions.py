"""The commands and Python calls that `scale` times."""

import multiprocessing
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

from benchmarks.measuring import NEWSLOOM, Command, cell, measured, timed
from newsloom import Project, Selection

QUERY = '"health care" OR tax*'
_TEXT = "The Senate passed the budget after a long fight over spending on health care."
_WEEK = ("2020-03-09", "2020-03-15")
_PERIOD = ("--since", _WEEK[0], "--until", _WEEK[1])
_CALLS: dict[str, Callable[[Project], object]] = {
    "`Project(folder).run()`": lambda project: project.run(),
    "`stories()`": lambda project: project.stories(),
    "`search(query)`": lambda project: project.search(QUERY),
    "`select(...).timeline()`": lambda project: project.select(Selection(QUERY)).timeline(),
    "`entities()`": lambda project: project.entities(),
    "`similar(id)`": lambda project: project.similar(project.ids[7]),
    "`similar(text=...)`": lambda project: project.similar(text=_TEXT),
    "`digest(since, until)`, a week": lambda project: project.digest(*_WEEK),
    "`topics()`": lambda project: project.topics(),
    "`map()`": lambda project: project.map(),
    "`table(codes=False)`, a week": lambda project: project.table(
        codes=False, since=_WEEK[0], until=_WEEK[1]
    ),
}
_LABELLED_CALLS: dict[str, Callable[[Project], object]] = {
    "`polarity().accuracy()`": lambda project: project.polarity().accuracy(),
    "`evaluate().verdict()`": lambda project: project.evaluate().verdict(),
}
_opened = cache(Project)


def _call(folder: Path, name: str) -> float:
    return timed(lambda: (_CALLS | _LABELLED_CALLS)[name](_opened(folder)))[0]


def calls(folder: Path, labelled: bool, patience: float) -> Iterator[tuple[str, str]]:
    """Each call's first time, in turn, in one process. That is replaced if a call overruns."""
    new_pool = partial(multiprocessing.get_context("spawn").Pool, 1)
    pool = new_pool()

    def seconds(name: str) -> float:
        nonlocal pool
        try:
            return pool.apply_async(_call, (folder, name)).get(patience)
        except multiprocessing.TimeoutError:
            pool.terminate()
            pool = new_pool()
            raise TimeoutError from None

    for name in _LABELLED_CALLS if labelled else _CALLS:
        yield name, cell(partial(seconds, name), patience)
    pool.terminate()


def commands(folder: Path, labelled: bool, patience: float) -> Iterator[tuple[str, str]]:
    """Each command in a process of its own, Python's start included."""
    out, new = folder.parent, folder.parent / "today.jsonl"
    asked: dict[str, Command] = {"`evaluate`": ["evaluate", folder]}
    if not labelled:
        old = (
            Project(folder)
            .search(f"date:{_WEEK[0]}..{_WEEK[1]}")[["title", "text", "date"]]
            .head(100)
        )
        updates = old.assign(text="Update. " + old["text"])
        updates.to_json(new, orient="records", lines=True, date_format="iso")
        asked = {
            "`stories`": ["stories", folder],
            "`search`": ["search", folder, QUERY],
            "`entities`": ["entities", folder],
            "`similar`": ["similar", folder, "--text", _TEXT],
            "`units`": ["units", folder],
            "`digest`, a week": ["digest", folder, *_PERIOD],
            "`export`, a week's report": ["export", folder, "--out", out / "a.html", *_PERIOD],
            "`export`, all as Parquet": ["export", folder, "--out", out / "all.parquet"],
            "`add`, 100 articles": ["add", new, "--project", folder],
        }

    def seconds(arguments: Command) -> float:
        return measured([*NEWSLOOM, *arguments], {"NEWSLOOM_HOME": str(out)}, patience)[0]

    for name, arguments in asked.items():
        yield name, cell(partial(seconds, arguments), patience)

"""How long a search takes in a large project. A corpus is repeated, each time with a new title."""

import tempfile
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from benchmarks import output
from newsloom import Project

_QUERIES = {
    "en": (
        "ford", "the", '"of the"', '"wall street"', "merg*", "s*",
        "(oil OR gas) NOT opec date:1987..2020", "title:trade OR title:tariff*",
    ),
    "ja": ("コロナ", "の", "3か月", '"Go To"', "値上*", "(雇用 OR 求人) NOT 減少"),
}  # fmt: skip
_CORPORA = {"reuters": "en", "allsides": "en", "watchers": "ja"}
_REPEATS = 3


def _seconds(action: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    start = clock()
    action()
    return clock() - start


def queries(options: output.Options) -> None:
    for name in options.corpora:
        corpus = pd.read_json(options.data / f"{name}.jsonl.gz", lines=True, dtype=False)
        size = options.rows or 100_000
        articles = corpus.iloc[np.arange(size) % len(corpus)].reset_index(drop=True)
        titles = articles["title"].fillna("") if "title" in articles else ""
        articles = articles.assign(
            id=articles.index, title=titles + " n" + articles.index.astype(str)
        )
        with tempfile.TemporaryDirectory() as folder:
            adding = _seconds(partial(Project.create(folder).add, articles.drop(columns="label")))
            finder = Project(folder).finder
            opening = _seconds(partial(finder.matching, "first"))
            about = f"{size:,} articles of {name}: added in {adding:.0f} s"
            columns = ("Query", "Found", "Seconds", "CPU seconds")
            output.table(f"{about}, index loaded in {opening:.2f} s", *columns)
            for query in _QUERIES[_CORPORA[name]]:
                ask = partial(finder.matching, query)
                medians = [
                    np.median([_seconds(ask, clock) for _ in range(_REPEATS)])
                    for clock in (time.perf_counter, time.process_time)
                ]
                output.row(f"`{query}`", f"{ask().sum():,}", *(f"{own:.3f}" for own in medians))


def main() -> None:
    parts = {"queries": queries}
    parser = output.parser_of(parts, __doc__)
    parser.add_argument("--corpora", nargs="+", choices=list(_CORPORA), default=["reuters"])
    output.run(parts, parser)


if __name__ == "__main__":
    main()

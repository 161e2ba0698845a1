"""Speed against the peers, as ratios in one run, with each side's quality beside its time."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import TypeVar

import numpy as np
import psutil

from benchmarks import output, peers
from benchmarks.corpora import Corpus, source
from benchmarks.output import Options, mean, row, table
from newsloom import HelmholtzMachine, NewsloomError, Project, RBMEncoder, Settings
from newsloom.analysis.clusters import nmi
from newsloom.arrays import Floats, Ints, Sparse, unit_rows
from newsloom.models.weighting import presence

T = TypeVar("T")
_LAYERS, _WORDS, _BATCH = (1000, 500, 250, 100), 2604, 128
_TOPICS = 20
_FIRST_RUN = 300  # posts
_TIMES = ("Seconds", "Times as fast", "First call (s)")


def _timed(work: Callable[[], T]) -> tuple[float, T]:
    began = time.perf_counter()
    result = work()
    return time.perf_counter() - began, result


def _race(
    counts: Sparse,
    rivals: dict[str, Callable[[Sparse], Callable[[int], T]]],
    ours: dict[str, Callable[[Sparse], Callable[[int], T]]],
    score: Callable[[T], float],
    seeds: int,
) -> None:
    """A side puts the counts into its own form, untimed, and then works from a seed.

    A first call on a few rows loads or compiles its code. Ratios are to the fastest rival.
    """
    fastest = np.inf
    for name, side in (rivals | ours).items():
        first = _timed(partial(side(counts[:_FIRST_RUN]), 0))[0]
        runs = [_timed(partial(side(counts), seed)) for seed in range(seeds)]
        seconds = [each[0] for each in runs]
        ratio = f"{fastest / np.mean(seconds):.1f}" if name in ours else ""
        fastest = fastest if name in ours else min(fastest, float(np.mean(seconds)))
        quality = mean([score(each[1]) for each in runs])
        row(name, mean(seconds, ".2f"), ratio, f"{first:.1f}", quality)


def cd_one(options: Options) -> None:
    corpus = source(options, "newsgroups").corpus(Settings(max_words=_WORDS))

    def theirs(dense: bool, counts: Sparse) -> Callable[[int], Floats]:
        inputs = presence(counts).toarray() if dense else presence(counts)
        return partial(peers.bernoulli_stack, inputs, _LAYERS, options.epochs, _BATCH)

    def ours(units: str, counts: Sparse) -> Callable[[int], Floats]:
        plain = partial(RBMEncoder, _LAYERS, epochs=options.epochs, batch_size=_BATCH, units=units)
        return lambda seed: plain(fine_tune=False, random_state=seed).fit_transform(counts)

    title = (
        f"CD-1 on {'-'.join(map(str, (_WORDS, *_LAYERS)))}, {options.epochs} epochs in batches of "
        f"{_BATCH}, from counts to codes"
    )
    table(title, "Side", *_TIMES, "P@10")
    _race(
        corpus.counts,
        {f"BernoulliRBM, {kind}": partial(theirs, kind == "dense") for kind in ("sparse", "dense")},
        {f"Newsloom, {units} units": partial(ours, units) for units in ("softmax", "binary")},
        lambda codes: corpus.precision(unit_rows(codes - codes.mean(axis=0))),
        options.seeds,
    )


def topics(options: Options) -> None:
    corpus = source(options, "newsgroups").corpus()

    def nmf(counts: Sparse) -> Callable[[int], Ints]:
        return lambda seed: peers.nmf(counts, _TOPICS, seed)[0]

    def lda(counts: Sparse) -> Callable[[int], Ints]:
        return partial(peers.lda, peers.word_lists(counts), _TOPICS)

    def ours(counts: Sparse) -> Callable[[int], Ints]:
        return lambda seed: HelmholtzMachine(_TOPICS, random_state=seed).fit_predict(counts)

    table(f"{_TOPICS} topics on the newsgroups, from the same counts", "Side", *_TIMES, "NMI")
    rivals = {"NMF (KL loss)": nmf, "tomotopy LDA, 500 sweeps": lda}
    if not find_spec("tomotopy"):
        row(rivals.popitem()[0], "not installed", "", "", "")
    _race(
        corpus.counts, dict(rivals), {"Newsloom": ours}, partial(nmi, corpus.labels), options.seeds
    )


def _measured(command: Sequence[str | Path], environment: dict[str, str]) -> tuple[float, float]:
    """A fresh process's seconds, and the peak in GB of its and its children's resident memory."""
    with TemporaryFile() as log:
        began, peak = time.perf_counter(), 0
        process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        root = psutil.Process(process.pid)
        while process.poll() is None:
            with suppress(psutil.Error, subprocess.TimeoutExpired):
                tree = [root, *root.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in tree))
                process.wait(0.1)
        if process.returncode:
            log.seek(0)
            raise NewsloomError(f"{command} failed:\n{log.read().decode(errors='replace')[-2000:]}")
        return time.perf_counter() - began, peak / 1e9


def _command(side: str, python: str, posts: Path, out: Path) -> list[str | Path]:
    if side == "BERTopic":
        return [python, Path(__file__).with_name("bertopic_side.py"), posts, out]
    training = ("-m", "newsloom", "train", "--topics", str(_TOPICS), "--project")
    return [sys.executable, *training, out, posts]


def _scores(side: str, out: Path, corpus: Corpus) -> tuple[str, str]:
    if side == "BERTopic":
        with np.load(out.with_suffix(".npz")) as saved:
            codes, found = saved["codes"], saved["topics"]
    else:
        run = Project(out).run()
        codes, found = run.codes, run.topics
    rows = corpus.prepared.distinct
    named = f"{nmi(corpus.labels, found[rows]):.3f} ({found.max() + 1} topics"
    unassigned = f"{np.mean(found[rows] < 0):.0%} in none)"
    return f"{corpus.precision(unit_rows(codes[rows])):.3f}", f"{named}, {unassigned}"


def file_to_map(options: Options) -> None:
    corpus, python = source(options, "newsgroups").corpus(), options.bertopic_python
    title = f"From a file of {len(corpus.articles):,} posts to codes, topics and a map, once"
    first = "First run" + ("" if options.keep_cache else ", compiling")
    table(title, "Side", *_TIMES[:2], f"{first} (s)", "Peak memory (GB)", "P@10", "NMI")
    sides, theirs = ["BERTopic", "Newsloom"], None
    if python is None and not find_spec("bertopic"):
        row(sides.pop(0), "not installed", *[""] * 5)
    with TemporaryDirectory() as name:
        folder = Path(name)
        posts = corpus.articles[["id", "title", "text"]]
        for file, rows in (("few.jsonl", posts.head(_FIRST_RUN)), ("all.jsonl", posts)):
            rows.to_json(folder / file, orient="records", lines=True)
        for side in sides:
            environment = os.environ | {"NEWSLOOM_HOME": os.fspath(folder / "home")}
            if not options.keep_cache:
                environment["NUMBA_CACHE_DIR"] = os.fspath(folder / f"{side}-cache")
            command = partial(_command, side, python or sys.executable)
            # Newsloom's UMAP runs other code for many posts. BERTopic's is forced to for a few.
            opener = folder / ("few.jsonl" if side == "BERTopic" else "all.jsonl")
            cold = _measured(command(opener, folder / f"{side}-first"), environment)[0]
            environment["HF_HUB_OFFLINE"] = "1"  # The peer's time must hold no download.
            seconds, peak = _measured(command(folder / "all.jsonl", folder / side), environment)
            ratio, theirs = f"{theirs / seconds:.1f}" if theirs else "", seconds
            scores = _scores(side, folder / side, corpus)
            row(side, f"{seconds:.1f}", ratio, f"{cold:.1f}", f"{peak:.2f}", *scores)


def main() -> None:
    parts = {"cd-1": cd_one, "topics": topics, "file-to-map": file_to_map}
    parser = output.parser_of(parts, __doc__, seeds=1)
    parser.add_argument("--epochs", type=int, default=5, metavar="N", help="of CD-1; default: 5")
    parser.add_argument("--bertopic-python", metavar="PYTHON", help="of an environment with it")
    parser.add_argument("--keep-cache", action="store_true", help="do not time Numba's compiling")
    output.run(parts, parser)


if __name__ == "__main__":
    main()

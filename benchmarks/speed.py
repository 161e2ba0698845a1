"""Speed against the peers, as ratios in one run, with each side's quality beside its time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import numpy as np

from benchmarks import output, peers
from benchmarks.corpora import source
from benchmarks.measuring import timed
from benchmarks.output import Options, mean, row, table
from benchmarks.side_by_side import SideBySide
from newsloom import HelmholtzMachine, NewsloomError, RBMEncoder, Settings
from newsloom.analysis.clusters import nmi
from newsloom.arrays import Floats, Ints, Sparse, unit_rows
from newsloom.models.weighting import presence

T = TypeVar("T")
_LAYERS, _WORDS, _BATCH = (1000, 500, 250, 100), 2604, 128
_TOPICS = 20
_FIRST_RUN = 300  # posts
_TIMES = ("Seconds", "Times as fast")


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
        side(counts[:_FIRST_RUN])(0)
        runs = [timed(partial(side(counts), seed)) for seed in range(seeds)]
        seconds = [each[0] for each in runs]
        ratio = f"{fastest / np.mean(seconds):.1f}" if name in ours else ""
        fastest = fastest if name in ours else min(fastest, float(np.mean(seconds)))
        quality = mean([score(each[1]) for each in runs])
        row(name, mean(seconds, ".2f"), ratio, quality)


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
        row(rivals.popitem()[0], "not installed", "", "")
    _race(
        corpus.counts, dict(rivals), {"Newsloom": ours}, partial(nmi, corpus.labels), options.seeds
    )


@contextmanager
def _sides(options: Options, name: str) -> Iterator[SideBySide]:
    if options.bertopic_python is None and not find_spec("bertopic"):
        raise NewsloomError("This needs BERTopic. Install it, or give --bertopic-python.")
    with TemporaryDirectory() as scratch:
        kept = Path(scratch) if options.rows or not options.keep else options.keep / name
        corpus = source(options, name).corpus()
        yield SideBySide(corpus, Path(scratch), kept, options.bertopic_python)


def file_to_map(options: Options) -> None:
    with _sides(options, "allsides") as sides:
        if not options.warm:
            sides.warm_up()
        title = f"From a file of {len(sides.corpus.articles):,} articles to a map, warm"
        table(title, "Side", *_TIMES, "Peak memory (GB)", "Each run's seconds")
        # A shared machine's speed drifts. Their long run averages that out, so ours lie around it.
        runs = [sides.run_ours(name=name) for name in ("project", "second")]
        theirs = sides.run_theirs(offline=True)
        runs += [sides.run_ours(name=name) for name in ("third", "fourth")]
        seconds, peaks = np.transpose(runs)
        row("BERTopic", f"{theirs[0]:.1f}", "", f"{theirs[1]:.2f}", "")
        figures = f"{seconds.mean():.1f}", f"{theirs[0] / seconds.mean():.1f}", f"{peaks.max():.2f}"
        row("Newsloom", *figures, ", ".join(f"{own:.1f}" for own in seconds))
        sides.report("What that run made of them")


def posts(options: Options) -> None:
    with _sides(options, "newsgroups") as sides:
        sides.run_ours(["--topics", str(_TOPICS)])
        if not sides.embeddings.exists():
            sides.run_theirs()
        sides.report(f"The newsgroups, with every method told of {_TOPICS} topics")


def main() -> None:
    parts = {"cd-1": cd_one, "topics": topics, "file-to-map": file_to_map, "posts": posts}
    parser = output.parser_of(parts, __doc__, seeds=1)
    parser.add_argument("--epochs", type=int, default=5, metavar="N", help="of CD-1; default: 5")
    parser.add_argument("--bertopic-python", metavar="PYTHON", help="of an environment with it")
    parser.add_argument("--warm", action="store_true", help="both sides have run here before")
    parser.add_argument("--keep", type=output.made_folder, help="for embeddings, to use again")
    output.run(parts, parser)


if __name__ == "__main__":
    main()

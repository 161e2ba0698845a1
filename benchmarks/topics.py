"""The quality of the topics, each figure beside its start, and the curves on held-out articles."""

import numpy as np

from benchmarks import output, peers
from benchmarks.corpora import GROUPS, Corpus, drawn_posts, source
from benchmarks.output import Options, mean, row, table
from newsloom import HelmholtzMachine, Settings
from newsloom.analysis.clusters import nmi
from newsloom.analysis.words import coherence
from newsloom.arrays import Ints, top_indices

CORPORA = ("newsgroups", "allsides", "reuters", "sentfin", "watchers", "chabsa", "ynat", "thucnews")
_TOPICS = 20
Methods = dict[str, dict[str, object]]
_OF_FOUR: Methods = {
    "Random start alone": {"init": "random", "steps": 0, "n_starts": 1},
    "… and the paper's rule": {"init": "random", "rule": "plain"},
    "… and the default training, one start": {"init": "random", "n_starts": 1},
    "… and the default training, best of three starts": {"init": "random"},
    "Start from LSA alone": {"init": "lsa", "steps": 0},
    "… and wake-sleep": {"init": "lsa"},
}
_OF_TWENTY: Methods = {
    "Start from the codes alone": {"steps": 0},
    "… and wake-sleep (a project's default)": {},
    "Start from LSA alone": {"init": "lsa", "steps": 0},
    "… and wake-sleep (the estimator's default)": {"init": "lsa"},
    "Wake-sleep from one random start": {"init": "random", "n_starts": 1},
}


def _corpus(options: Options, name: str) -> Corpus:
    return source(options, name).corpus()


def clustering(options: Options) -> None:
    title = f"Clustering error (%), four topics, {options.words:,} words, {options.draws} draws"
    table(title, "Method", *GROUPS)
    settings, draws = Settings(max_words=options.words), range(options.draws)
    sides = [[drawn_posts(options, own, draw).corpus(settings) for draw in draws] for own in GROUPS]
    for name, changes in _OF_FOUR.items():
        errors = (
            [own.error(own.machine(4, seed, **changes).labels_) for seed, own in enumerate(side)]
            for side in sides
        )
        row(name, *(mean(each, ".1f") for each in errors))


def twenty(options: Options) -> None:
    corpus, seeds = _corpus(options, "newsgroups"), range(options.seeds)

    def npmi(words: Ints) -> float:
        return float(coherence(corpus.counts, words).mean())

    def raw_words(machine: HelmholtzMachine) -> Ints:
        return np.array([top_indices(own, 10) for own in machine.components_])

    table(f"{_TOPICS} topics on the newsgroups", "Method", "NMI", "NPMI", "NPMI, raw P(w|z)")
    for name, changes in _OF_TWENTY.items():
        machines = [corpus.machine(_TOPICS, seed, **changes) for seed in seeds]
        row(
            name,
            mean([nmi(corpus.labels, each.labels_) for each in machines]),
            mean([npmi(each.model_.top_words()) for each in machines]),
            mean([npmi(raw_words(each)) for each in machines]),
        )
    topics, words = peers.nmf(corpus.counts, _TOPICS)
    together = coherence(corpus.counts, words).mean()
    row("NMF (KL loss), once", f"{nmi(corpus.labels, topics):.3f}", f"{together:.3f}", "")


def curves(options: Options) -> None:
    title = "A project's defaults, on held-out articles, in nats a word from first update to last"
    table(title, "Corpus", "Topics chosen", "Reconstruction error", "Free energy")
    for name in options.corpora:
        machine = _corpus(options, name).machine(None, seed=0)
        first, last = machine.history_[0].measures, machine.history_[-1].measures
        row(name, machine.n_topics_, *(f"{first[own]:.3f} to {last[own]:.3f}" for own in first))


def main() -> None:
    parts = {"clustering": clustering, "twenty": twenty, "curves": curves}
    parser = output.parser_of(parts, __doc__, seeds=3)
    parser.add_argument("--corpora", nargs="+", default=CORPORA, help="for the part `curves`")
    parser.add_argument("--draws", type=int, default=5, metavar="N", help="default: 5")
    parser.add_argument("--words", type=int, default=2000, help="for `clustering`; default: 2000")
    output.run(parts, parser)


if __name__ == "__main__":
    main()

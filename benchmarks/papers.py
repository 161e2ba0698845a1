"""Yanagimoto's Table 1, and Chang and Zhang's Tables 2 and 3, beside the papers' own."""

from collections.abc import Iterable

import numpy as np

from benchmarks import output
from benchmarks.corpora import DEFAULTS, GROUPS, Corpus, drawn_posts, source
from benchmarks.output import Options, mean, row, table
from newsloom import Settings
from newsloom.analysis.clusters import k_means
from newsloom.analysis.retrieval import PAPER_LABELS, PAPER_TABLE_ONE, drawn_table_one
from newsloom.arrays import top_indices

_SPARE_UNITS = {"Science": 2, "Recreation": 1}
_PAPER_ERRORS = {
    "Science": {"counts": 13.6, "binary": 16.2, "K-means": 32.1},
    "Recreation": {"counts": 9.7, "binary": 11.6, "K-means": 29.2},
}
_PAPER_CLUSTERS = 8


def table_one(options: Options) -> None:
    title = (
        f"Yanagimoto, Table 1: same-polarity articles in the top ten among {PAPER_LABELS}, from "
        f"the models' word counts to the code; {options.sets} draws × {options.seeds} seeds"
    )
    table(title, "Corpus", "Settings", "Rose", "Fell", "Same", "Draws in which more rose than fell")
    row("The paper's own", "the paper's", *PAPER_TABLE_ONE, "")
    for name in options.corpora:
        articles = source(options, name)
        for settings in (Settings.of("yanagimoto"), DEFAULTS):
            corpus = articles.corpus(settings)
            before, rows = corpus.before(), np.arange(len(corpus.labels))
            codes = (corpus.codes(corpus.encoder(seed)) for seed in range(options.seeds))
            found = np.vstack(
                [drawn_table_one(before, own, corpus.labels, rows, options.sets) for own in codes]
            )
            ahead = f"{np.mean(found[:, 0] > found[:, 1]):.0%}"
            row(name, settings.preset, *(mean(own, ".1f") for own in found.T), ahead)


def _preset(subset: str) -> Settings:
    return Settings.of("chang-zhang", spare_units=_SPARE_UNITS[subset])


def _errors(corpora: Iterable[Corpus], method: str) -> str:
    errors = []
    for seed, corpus in enumerate(corpora):
        if method != "K-means":
            found = corpus.machine(4, seed, inputs=method).labels_
        else:
            found = k_means(corpus.before(), _PAPER_CLUSTERS, seed, restarts=1)
        errors.append(corpus.error(found))
    return mean(errors, ".1f")


def table_two(options: Options) -> None:
    title = f"Chang and Zhang, Table 2: clustering error (%), {options.draws} draws, a seed each"
    table(title, "Posts", "Method", "Paper", "chang-zhang")
    for subset in GROUPS:
        draws = [drawn_posts(options, subset, draw) for draw in range(options.draws)]
        corpora = [each.corpus(_preset(subset)) for each in draws]
        for method, paper in _PAPER_ERRORS[subset].items():
            row(subset, method, paper, _errors(corpora, method))


def table_three(options: Options) -> None:
    title = "Chang and Zhang, Table 3: top ten words by P(w|z), in the first draw of Recreation"
    table(title, "Unit", "Words")
    corpus = drawn_posts(options, "Recreation", 0).corpus(_preset("Recreation"))
    model, words = corpus.machine(4, seed=0).model_, corpus.reader.vocabulary.words
    for unit, odds in enumerate(model.networks.odds[:-1]):
        listed = ", ".join(words[column] for column in top_indices(odds, 10))
        row("Topic" if unit in model.units else "Spare", listed)


def main() -> None:
    parts = {"table-1": table_one, "table-2": table_two, "table-3": table_three}
    parser = output.parser_of(parts, __doc__, seeds=3)
    parser.add_argument("--corpora", nargs="+", default=("sentfin", "watchers"), help="for Table 1")
    parser.add_argument("--sets", type=int, default=100, metavar="N", help="of 71; default: 100")
    parser.add_argument("--draws", type=int, default=5, metavar="N", help="of posts; default: 5")
    output.run(parts, parser)


if __name__ == "__main__":
    main()

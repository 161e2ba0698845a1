"""The quality of the codes under one set of defaults, and what each stage adds."""

from functools import cache

import numpy as np
from scipy import sparse

from benchmarks import output, stages
from benchmarks.corpora import QUERIES, Corpus, labelled_articles, source
from benchmarks.output import Options, mean, row, table
from newsloom import RBMEncoder
from newsloom.analysis.baselines import Baselines
from newsloom.analysis.retrieval import Trial
from newsloom.arrays import unit_rows
from newsloom.corpus.articles import full_texts
from newsloom.text.duplicates.copies import group_copies

_STAGED = ("newsgroups", "allsides", "reuters-all")
CORPORA = (
    *_STAGED, "newsgroups-500", "reuters", "sentfin", "watchers", "chabsa", "ynat", "thucnews",
)  # fmt: skip


class Benchmark:
    """The parts share the corpora's counts and the models fitted to them."""

    def __init__(self) -> None:
        self._corpora: dict[str, Corpus] = {}

    def corpus(self, options: Options, name: str) -> Corpus:
        if name not in self._corpora:
            self._corpora[name] = source(options, name).corpus()
        return self._corpora[name]

    def posts(self, options: Options) -> Corpus:
        return self.corpus(options, "newsgroups")

    def codes(self, options: Options) -> None:
        title = f"P@10, over up to {QUERIES:,} queries and {options.seeds} seeds"
        methods = ("Chance", "TF-IDF", "LSA", "Smoothed LSA", "Code")
        table(title, "Corpus", "Articles", *methods, "Fewer misses")
        for name in options.corpora:
            corpus = self.corpus(options, name)
            usual, fit = corpus.baselines, _encoder if name in _STAGED else Corpus.encoder
            rivals = [*map(corpus.precision, (usual.tfidf, usual.lsa(), usual.smoothed_lsa()))]
            ours = [corpus.precision(corpus.codes(fit(corpus, s))) for s in range(options.seeds)]
            fewer = 1 - (1 - np.mean(ours)) / max(1 - max(rivals), 1e-9)
            theirs = (f"{each:.3f}" for each in (corpus.trial.chance().mean(), *rivals))
            row(name, f"{len(corpus.labels):,}", *theirs, mean(ours), f"{fewer:.0%}")

    def new_articles(self, options: Options) -> None:
        corpus = self.posts(options)
        old = len(corpus.articles)
        posts = labelled_articles(options.data, "newsgroups").iloc[: options.rows and 2 * old]
        texts = full_texts(posts)
        stream = corpus.reader.tokens(texts)
        leads = group_copies(stream, texts) == np.arange(len(posts))
        new = old + np.flatnonzero(leads[old:])
        counts = sparse.vstack([corpus.all_counts, corpus.reader.vocabulary.counts(stream)[new]])
        labels = np.concatenate([corpus.labels, posts["label"].factorize()[0][new]])
        trained, asking = np.split(np.arange(len(labels)), [len(corpus.labels)])
        trial = Trial(labels, asking, trained)
        rival = trial.precision(Baselines(counts, corpus.all_counts).tfidf).mean()
        seen = corpus.reader.for_models(counts)
        ours = [
            trial.precision(unit_rows(_encoder(corpus, seed).transform(seen))).mean()
            for seed in range(options.seeds)
        ]
        table("P@10 of new posts, none a copy of an old one", "Posts", "TF-IDF", "Code", "Lead")
        row(f"{len(new):,}", f"{rival:.3f}", mean(ours), f"{np.mean(ours) - rival:+.3f}")

    def ablation(self, options: Options) -> None:
        corpora = {name: self.corpus(options, name) for name in options.corpora if name in _STAGED}
        stages.by_stage(corpora, options.seeds, _encoder)

    def units(self, options: Options) -> None:
        stages.readable_units(self.posts(options), options.seeds, _encoder)


@cache
def _encoder(corpus: Corpus, seed: int, **changes: object) -> RBMEncoder:
    return corpus.encoder(seed, **changes)


def main() -> None:
    own = Benchmark()
    parts = {
        "codes": own.codes,
        "new": own.new_articles,
        "ablation": own.ablation,
        "units": own.units,
    }
    parser = output.parser_of(parts, __doc__, seeds=3)
    parser.add_argument("--corpora", nargs="+", default=CORPORA, help="for `codes` and `ablation`")
    output.run(parts, parser)


if __name__ == "__main__":
    main()

"""The quality of the codes and the topics under one set of defaults, and what each stage adds."""

from functools import cache

import numpy as np
from scipy import sparse

from benchmarks import output, peers
from benchmarks.corpora import GROUPS, QUERIES, Corpus, drawn_posts, labelled_articles, source
from benchmarks.output import Options, mean, row, table
from newsloom import HelmholtzMachine, RBMEncoder, Settings
from newsloom.analysis.baselines import Baselines
from newsloom.analysis.clusters import k_means, nmi
from newsloom.analysis.retrieval import Trial
from newsloom.analysis.words import coherence
from newsloom.arrays import Ints, top_indices, unit_rows
from newsloom.corpus.articles import full_texts
from newsloom.text.duplicates.copies import group_copies

CORPORA = (
    "newsgroups", "newsgroups-500", "reuters", "sentfin", "watchers", "chabsa", "ynat", "thucnews",
)  # fmt: skip
_TOPICS = 20
_STAGES: dict[str, dict[str, object]] = {
    "RBMs alone": {"fine_tune": False},
    "Fine-tuning from random weights": {"epochs": 0},
    "Both": {},
}
_STARTS: dict[str, dict[str, object]] = {
    "Wake-sleep from a random start": {"init": "random"},
    "Informed start alone": {"steps": 0},
    "Informed start and wake-sleep": {},
}


class Benchmark:
    """The parts share the newsgroups' counts and the models fitted to them."""

    def __init__(self) -> None:
        self._posts: Corpus | None = None

    def posts(self, options: Options) -> Corpus:
        self._posts = self._posts or source(options, "newsgroups").corpus()
        return self._posts

    def codes(self, options: Options) -> None:
        title = f"P@10, over up to {QUERIES:,} queries and {options.seeds} seeds"
        table(title, "Corpus", "Articles", "Chance", "TF-IDF", "LSA", "Code", "Fewer misses")
        for name in options.corpora:
            shared = name == "newsgroups"
            corpus = self.posts(options) if shared else source(options, name).corpus()
            fit = _encoder if shared else Corpus.encoder
            rivals = [*map(corpus.precision, (corpus.baselines.tfidf, corpus.baselines.lsa()))]
            ours = [corpus.precision(corpus.codes(fit(corpus, s))) for s in range(options.seeds)]
            fewer = 1 - (1 - np.mean(ours)) / max(1 - max(rivals), 1e-9)
            usual = (f"{each:.3f}" for each in (corpus.trial.chance().mean(), *rivals))
            row(name, f"{len(corpus.labels):,}", *usual, mean(ours), f"{fewer:.0%}")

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

    def clustering(self, options: Options) -> None:
        title = f"Clustering error (%), four topics, {options.draws} draws with a seed each"
        table(title, "Posts", "Words", *_STARTS)
        for subset in GROUPS:
            draws = [drawn_posts(options, subset, draw) for draw in range(options.draws)]
            for words, settings in (("2,000", Settings(max_words=2000)), ("default", Settings())):
                corpora = list(enumerate(each.corpus(settings) for each in draws))
                errors = (
                    [own.error(own.machine(4, seed, **changes).labels_) for seed, own in corpora]
                    for changes in _STARTS.values()
                )
                row(subset, words, *(mean(each, ".1f") for each in errors))

    def topics(self, options: Options) -> None:
        corpus, seeds = self.posts(options), range(options.seeds)

        def npmi(words: Ints) -> float:
            return float(coherence(corpus.counts, words).mean())

        def raw_words(machine: HelmholtzMachine) -> Ints:
            return np.array([top_indices(own, 10) for own in machine.components_])

        table(f"{_TOPICS} topics on the newsgroups", "Method", "NMI", "NPMI", "NPMI, raw P(w|z)")
        for name, changes in _STARTS.items():
            machines = [corpus.machine(_TOPICS, seed, **changes) for seed in seeds]
            row(
                name,
                mean([nmi(corpus.labels, each.labels_) for each in machines]),
                mean([npmi(each.model_.top_words()) for each in machines]),
                mean([npmi(raw_words(each)) for each in machines]),
            )
        points = corpus.baselines.lsa(2 * _TOPICS)
        found = [nmi(corpus.labels, k_means(points, _TOPICS, seed)) for seed in seeds]
        row("K-means on LSA", mean(found), "", "")
        topics, words = peers.nmf(corpus.counts, _TOPICS)
        row("NMF (KL loss), once", f"{nmi(corpus.labels, topics):.3f}", f"{npmi(words):.3f}", "")

    def ablation(self, options: Options) -> None:
        corpus = self.posts(options)
        table("What each stage adds to the code, on the newsgroups", "Training", "P@10")
        for name, changes in _STAGES.items():
            encoders = (_encoder(corpus, seed, **changes) for seed in range(options.seeds))
            row(name, mean([corpus.precision(corpus.codes(each)) for each in encoders]))


@cache
def _encoder(corpus: Corpus, seed: int, **changes: object) -> RBMEncoder:
    return corpus.encoder(seed, **changes)


def main() -> None:
    own = Benchmark()
    parts = {
        "codes": own.codes,
        "new": own.new_articles,
        "clustering": own.clustering,
        "topics": own.topics,
        "ablation": own.ablation,
    }
    parser = output.parser_of(parts, __doc__)
    parser.add_argument("--corpora", nargs="+", default=CORPORA, help="for the part `codes`")
    parser.add_argument("--draws", type=int, default=5, metavar="N", help="default: 5")
    output.run(parts, parser)


if __name__ == "__main__":
    main()

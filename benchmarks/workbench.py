"""What an analyst gets from a few labels, and from the Similar page."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks import output
from benchmarks.corpora import Corpus, file_of, source
from benchmarks.output import Options, mean, row, table
from newsloom import Project
from newsloom.analysis import guessing
from newsloom.analysis.baselines import Baselines
from newsloom.analysis.retrieval import PAPER_LABELS, TOP, drawn_table_one
from newsloom.arrays import Floats, Ints, Sparse, top_indices
from newsloom.corpus.articles import full_texts
from newsloom.text.vocabulary import choose_vocabulary

_MANY_LABELS = 2000
_PENALTIES = (1, 10)  # scikit-learn's C
_SETS = 10
_TICKER = re.compile(r"<([A-Z][A-Z.]{0,6})>")


class Guessing:
    """A corpus as the Polarity page sees it."""

    def __init__(self, corpus: Corpus, seed: int) -> None:
        self.corpus, self.labels = corpus, corpus.labels
        rows = corpus.prepared.distinct
        self._stream = corpus.prepared.stream.take(rows)
        self._families = corpus.prepared.family_of[rows]
        self.codes = corpus.codes(corpus.encoder(seed))
        counts, pairs = corpus.all_counts, corpus.reader.pairs(self._stream)
        tone = guessing.Tone.of(counts, pairs, corpus.reader.senses())
        self._features = tone.features(self.codes, counts, pairs)

    def draw(self, size: int, draw: int) -> tuple[Ints, Ints]:
        """Rows to learn from, and the rows that share no template with them."""
        taught = np.random.default_rng([size, draw]).permutation(len(self.labels))[:size]
        return taught, np.flatnonzero(~np.isin(self._families, self._families[taught]))

    def probabilities(self, taught: Ints) -> Floats:
        classes = int(self.labels.max()) + 1
        model = guessing.Classifier(self._features, taught, self.labels[taught], classes)
        return model.probabilities(self._features)

    @cached_property
    def _rival_features(self) -> tuple[Sparse, Sparse]:
        """TF-IDF without the stop words, and with them."""
        every = choose_vocabulary(self._stream, None, content_only=False).counts(self._stream)
        return self.corpus.baselines.tfidf, Baselines(every).tfidf

    def accuracies(self, size: int, draw: int) -> list[float]:
        """Balanced accuracy in per cent: ours, then each form of the rival's."""
        taught, others = self.draw(size, draw)
        guesses = [self.probabilities(taught).argmax(axis=1)] + [
            LogisticRegression(C=penalty, class_weight="balanced", max_iter=1000)
            .fit(features[taught], self.labels[taught])
            .predict(features)
            for features in self._rival_features
            for penalty in _PENALTIES
        ]
        return [
            100 * guessing.Accuracy.of(self.labels[others], own[others], len(others)).balanced
            for own in guesses
        ]

    def guided_table_one(self, draw: int) -> Ints:
        taught, others = self.draw(PAPER_LABELS, draw)
        chances = self.probabilities(taught)
        guided = guessing.guided(self.codes, chances, chances)
        return drawn_table_one(self.corpus.before(), guided, self.labels, others, _SETS)


def guesses(options: Options) -> None:
    title = f"Balanced accuracy (%) on other articles, {options.draws} draws of the labels"
    table(title, "Corpus", "Labels", "Logistic regression on TF-IDF", "Guesses", "Lead")
    guided = {}
    for name in options.corpora:
        corpus = source(options, name).corpus()
        seeded = [Guessing(corpus, seed) for seed in range(options.seeds)]
        draws = [(seeded[draw % len(seeded)], draw) for draw in range(options.draws)]
        for size in (PAPER_LABELS, min(_MANY_LABELS, len(corpus.labels) // 2)):
            ours, *rivals = np.array([own.accuracies(size, draw) for own, draw in draws]).T
            best = max(rivals, key=np.mean)
            row(name, f"{size:,}", *(mean(own, ".1f") for own in (best, ours, ours - best)))
        guided[name] = np.vstack([own.guided_table_one(draw) for own, draw in draws])
    print("\nThe rival is the best of four: with and without stop words, at C = 1 and C = 10.")
    title = f"Table 1 guided by {PAPER_LABELS} other labels, which is not the paper's experiment"
    table(title, "Corpus", "Rose", "Fell", "Same")
    for name, found in guided.items():
        row(name, *(mean(own, ".1f") for own in found.T))


def _same_ticker(project: Project, stories: pd.DataFrame, most: int) -> None:
    """A story's ticker is the one in its headline, as in "ACME <ACM> RAISES PAYOUT"."""
    run = project.run()
    stories = stories.set_index("id").loc[project.ids].reset_index()
    tickers = stories["title"].str.extract(_TICKER)[0]
    own = tickers.iloc[run.distinct].dropna()
    queries = np.random.default_rng(0).permutation(own.index[own.duplicated(keep=False)])[:most]
    vectors = TfidfVectorizer(sublinear_tf=True).fit_transform(full_texts(stories))

    def by_tfidf(query: int) -> Ints:
        cosines = vectors @ vectors[query].toarray()[0]
        others = run.distinct[run.distinct != query]
        return np.asarray(others[top_indices(cosines[others], TOP)])

    def lists(meaning: str) -> Iterator[Ints]:
        for query in queries:
            found = project.similar(project.ids[query], meaning=meaning)
            yield project.rows_of(found["id"].tolist())

    title = f"The same company in `reuters`, for {len(queries)} stories whose ticker recurs"
    table(title, "Method", "Top tens that hold the ticker", "Such stories in a top ten")
    for name, found in (
        ("scikit-learn's TF-IDF", map(by_tfidf, queries)),
        ('Similar, "story"', lists("story")),
        ('Similar, "kind"', lists("kind")),
    ):
        hits = np.array(
            [(tickers[rows] == tickers[q]).sum() for q, rows in zip(queries, found, strict=True)]
        )
        row(name, f"{np.mean(hits > 0):.1%}", f"{hits.mean():.2f}")


def _few_words(headlines: Sequence[str]) -> list[str]:
    """Two or three words in a row from each headline, as someone might type them."""
    rng, queries = np.random.default_rng(0), []
    for words in (re.findall("[a-z]{3,}", _TICKER.sub("", own).lower()) for own in headlines):
        if len(words) >= (size := int(rng.integers(2, 4))):
            start = int(rng.integers(len(words) - size + 1))
            queries.append(" ".join(words[start : start + size]))
    return queries


def _no_match(project: Project, held_out: pd.DataFrame, hockey: pd.DataFrame) -> None:
    table('How often `reuters` answers "no close match"', "Queries", "Number", "Should", "Does")
    headlines = held_out["title"].tolist()
    for name, texts, should in (
        ("Hockey posts", full_texts(hockey), "always"),
        ("Held-out stories", full_texts(held_out), "never"),
        ("Their headlines alone", headlines, "never"),
        ("Two or three words from those", _few_words(headlines), "never"),
    ):
        refused = [bool(project.similar(text=text).attrs["note"]) for text in texts]
        row(name, len(texts), should, f"{np.mean(refused):.1%}")


def similar(options: Options) -> None:
    stories, posts = (
        pd.read_json(file_of(options.data, name), lines=True, dtype=False)
        for name in ("reuters", "newsgroups")
    )
    stories = stories.iloc[: options.rows].fillna({"title": "", "text": ""})
    whole = stories[(stories["title"] != "") & (stories["text"] != "")]
    held_out = whole.sample(min(options.queries, len(whole) // 5), random_state=0)
    with TemporaryDirectory() as folder:
        project = Project.create(folder, "Reuters")
        project.add(stories.drop(index=held_out.index))
        project.train()
        _same_ticker(project, stories, options.queries)
        hockey = posts[posts["label"] == "rec.sport.hockey"].head(options.queries)
        _no_match(project, held_out, hockey)


def main() -> None:
    parts = {"guesses": guesses, "similar": similar}
    parser = output.parser_of(parts, __doc__, seeds=1)
    parser.add_argument("--corpora", nargs="+", default=("sentfin", "watchers"), help="for guesses")
    parser.add_argument("--draws", type=int, default=10, metavar="N", help="default: 10")
    parser.add_argument("--queries", type=int, default=500, metavar="N", help="default: 500")
    output.run(parts, parser)


if __name__ == "__main__":
    main()

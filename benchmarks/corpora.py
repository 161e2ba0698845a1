"""The corpora, read and prepared as the app would, and the models fitted to them once a run."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.output import Options
from newsloom import HelmholtzMachine, NewsloomError, RBMEncoder, Settings
from newsloom.analysis.baselines import Baselines
from newsloom.analysis.clusters import clustering_error
from newsloom.analysis.retrieval import Trial
from newsloom.arrays import Floats, Ints, Sparse, unit_rows
from newsloom.corpus.articles import full_texts
from newsloom.corpus.read import read_articles
from newsloom.runs.word_counter import WordCounter
from newsloom.text.prepare import Prepared, prepare
from newsloom.text.tokenize.tokenizer import Tokenizer

POSTS = 10_071  # as many as the first paper had
QUERIES = 3000
GROUPS = {
    "Science": ("sci.crypt", "sci.electronics", "sci.med", "sci.space"),
    "Recreation": ("rec.autos", "rec.motorcycles", "rec.sport.baseball", "rec.sport.hockey"),
}
DEFAULTS = Settings()
_POSTS_A_GROUP = 500
_FIRST_POSTS = {"newsgroups": POSTS, "newsgroups-500": 500}


def file_of(folder: Path, name: str) -> Path:
    path = folder / f"{name}.jsonl.gz"
    if not path.is_file():
        raise NewsloomError(f"There is no {path}. benchmarks/README.md says what it should hold.")
    return path


@cache
def labelled_articles(folder: Path, name: str) -> pd.DataFrame:
    return read_articles(file_of(folder, name)).articles.dropna(subset="label")


class Source:
    """Articles that are tokenised once for each tokenizer, however many settings are tried."""

    def __init__(self, articles: pd.DataFrame) -> None:
        self.articles = articles
        self._prepared: dict[Tokenizer, Prepared] = {}

    def corpus(self, settings: Settings = DEFAULTS) -> "Corpus":
        tokenizer = settings.tokenizer()
        if tokenizer not in self._prepared:
            self._prepared[tokenizer] = prepare(full_texts(self.articles), tokenizer)
        return Corpus(self.articles, self._prepared[tokenizer], settings)


@dataclass(frozen=True, eq=False)
class Corpus:
    """Arrays have a row for each group of copies, whether or not the models know its words."""

    articles: pd.DataFrame  # copies included
    prepared: Prepared
    settings: Settings

    @cached_property
    def reader(self) -> WordCounter:
        return WordCounter.learn(self.prepared, self.settings.max_words)

    @cached_property
    def labels(self) -> Ints:
        return np.asarray(pd.factorize(self.articles["label"])[0][self.prepared.distinct])

    @cached_property
    def all_counts(self) -> Sparse:
        return self.reader.vocabulary.counts(self.prepared.stream)[self.prepared.distinct]

    @cached_property
    def counts(self) -> Sparse:
        """The models' words only."""
        return self.reader.for_models(self.all_counts)

    @cached_property
    def baselines(self) -> Baselines:
        return Baselines(self.all_counts)

    def before(self) -> Sparse:
        """The models' own input at length one, which is what the papers compare with."""
        return Baselines(self.counts).counts

    @cached_property
    def trial(self) -> Trial:
        return Trial.among(self.labels, np.flatnonzero(self.labels >= 0), QUERIES)

    def precision(self, vectors: Floats | Sparse) -> float:
        return float(self.trial.precision(vectors).mean())

    def encoder(self, seed: int, **changes: object) -> RBMEncoder:
        encoder = replace(self.settings, seed=seed).encoder()
        encoder.set_params(**changes)
        return encoder.fit(self.counts)

    def codes(self, encoder: RBMEncoder) -> Floats:
        return unit_rows(encoder.transform(self.counts))

    def machine(self, topics: int | None, seed: int, **changes: object) -> HelmholtzMachine:
        """As a project trains it: from the codes of the same seed, unless it starts otherwise."""
        machine = replace(self.settings, seed=seed, n_topics=topics).machine()
        machine.set_params(**changes)
        codes = _codes(self, seed) if machine.init == "codes" else None
        return machine.fit(self.counts, codes=codes)

    def error(self, clusters: Ints) -> float:
        """The clustering error, in per cent."""
        return 100 * clustering_error(self.labels, clusters)


@cache
def _codes(corpus: Corpus, seed: int) -> Floats:
    return corpus.codes(corpus.encoder(seed))


def source(options: Options, name: str) -> Source:
    """A corpus's labelled rows. "newsgroups" is its first 10,071 posts.

    "reuters-all" has the unlabelled stories too, which the models learn from.
    """
    if name == "reuters-all":
        articles = read_articles(file_of(options.data, "reuters")).articles
    else:
        articles = labelled_articles(options.data, "newsgroups" if name in _FIRST_POSTS else name)
    if name in _FIRST_POSTS:
        return Source(articles.iloc[: _FIRST_POSTS[name]].iloc[: options.rows])
    if options.rows:  # Unlike the posts, these may be sorted by label.
        articles = articles.sample(min(options.rows, len(articles)), random_state=0)
    return Source(articles)


def drawn_posts(options: Options, subset: str, draw: int) -> Source:
    """Chang and Zhang's Science or Recreation: 500 random posts from each of four groups."""
    posts = labelled_articles(options.data, "newsgroups")
    posts = posts[posts["label"].isin(GROUPS[subset])].sample(frac=1, random_state=draw)
    return Source(posts.groupby("label").head(_POSTS_A_GROUP).iloc[: options.rows])

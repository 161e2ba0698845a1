"""The few hundred articles and words that the lessons' small models learn from."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from newsloom.arrays import Ints, Sparse
from newsloom.corpus.articles import full_texts, to_choose_from
from newsloom.corpus.sample import sample_records
from newsloom.errors import NewsloomError
from newsloom.project import Project
from newsloom.runs.settings import Settings
from newsloom.text.vectorizer import Vectorizer

# Four subjects are few enough to see each one's unit at a glance.
SECTORS = ("Airlines", "Banking", "Carmakers", "Energy")
# The seed that the lessons open on. With most, CD-1's six units leave out one of the four subjects.
CLASS_SEED = 28
_WORDS = 400
FEWEST_ARTICLES, _MOST = 30, 1000
_LONGEST = 1000  # characters read of each article


@dataclass(frozen=True, eq=False)
class Material:
    articles: pd.DataFrame  # `title` and `text`
    counts: Sparse
    words: list[str]
    vectorizer: Vectorizer
    built_in: bool = False

    @classmethod
    def sample(cls, every_sector: bool = False) -> "Material":
        articles = pd.DataFrame(sample_records(1200, stories=False))
        articles = articles[articles["sector"].isin(SECTORS) | every_sector]
        return replace(cls.of_articles(articles, Settings()), built_in=True)

    @classmethod
    def of_project(cls, project: Project) -> "Material":
        """The same random sample of a project's articles every time, read with its word lists."""
        return cls.of_articles(project.stored_articles, project.settings())

    @classmethod
    def of_articles(cls, articles: pd.DataFrame, settings: Settings) -> "Material":
        rows = np.random.default_rng(0).permutation(len(articles))[:_MOST]
        some = articles.iloc[np.sort(rows)][["title", "text"]]
        some = some.assign(text=some["text"].str.slice(0, _LONGEST)).drop_duplicates()
        _check_enough(len(some))
        vectorizer = Vectorizer(
            max_words=_WORDS, stop_words=settings.stop_words, keep_words=settings.keep_words
        )
        counts = vectorizer.fit_transform(full_texts(some))
        kept = np.flatnonzero(np.diff(counts.indptr) >= 2)
        _check_enough(len(kept))
        return cls(some.iloc[kept], counts[kept], vectorizer.vocabulary_.words, vectorizer)

    def headlines(self, rows: Ints) -> dict[int, str]:
        return dict(zip(rows.tolist(), to_choose_from(self.articles.iloc[rows]), strict=True))

    def spelt(self, columns: Ints) -> list[str]:
        return [self.words[column] for column in columns]


def _check_enough(articles: int) -> None:
    if articles < FEWEST_ARTICLES:
        raise NewsloomError(
            f"The lessons need {FEWEST_ARTICLES} different articles that share some words, and "
            f"this project has {articles}. Add more, or choose the built-in sample."
        )

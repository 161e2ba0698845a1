"""Texts to word counts, as a scikit-learn estimator."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from newsloom.errors import NewsloomError
from newsloom.text.duplicates.passages import strip_passages
from newsloom.text.prepare import prepare
from newsloom.text.tokenize.tokenizer import Tokenizer
from newsloom.text.vocabulary import WordRanking


class Vectorizer(TransformerMixin, BaseEstimator):
    """Count the most informative words of each text, as the app does.

    Parameters
    ----------
    language : "auto", or a code such as "en", "ja", "ko" or "zh"
    max_words : the size of the vocabulary, or None for every word
    min_articles : the fewest articles that a word must be in
    word_classes, stem, stop_words, keep_words : see `newsloom.text.tokenize.tokenizer.Tokenizer`
    keep_passages : count the words of footers, bylines and other recurring passages too

    Attributes
    ----------
    tokenizer_ : the `Tokenizer`, with its language settled
    passages_ : the recurring passages that are left out
    vocabulary_ : the `Vocabulary`, best word first; copies of an article count once in choosing it
    """

    def __init__(
        self,
        language: str = "auto",
        max_words: int | None = 30_000,
        *,
        min_articles: int = 2,
        word_classes: str = "content",
        stem: bool = True,
        stop_words: Sequence[str] = (),
        keep_words: Sequence[str] = (),
        keep_passages: bool = False,
    ) -> None:
        self.language = language
        self.max_words = max_words
        self.min_articles = min_articles
        self.word_classes = word_classes
        self.stem = stem
        self.stop_words = stop_words
        self.keep_words = keep_words
        self.keep_passages = keep_passages

    def fit(self, X: Iterable[str | None], y: object = None) -> Self:
        """Choose the vocabulary. `y` is ignored."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Iterable[str | None], y: object = None) -> csr_matrix:
        """Choose the vocabulary and count it: (n_texts, n_words), float32. `y` is ignored."""
        tokenizer = Tokenizer(
            self.language, self.word_classes, self.stem, self.stop_words, self.keep_words
        )
        corpus = prepare(_as_texts(X), tokenizer, keep_passages=self.keep_passages)
        ranking = WordRanking(corpus.stream, corpus.distinct)
        self.vocabulary_ = ranking.best(self.max_words, self.min_articles)
        self.tokenizer_, self.passages_ = corpus.tokenizer, corpus.left_out
        return self.vocabulary_.counts(corpus.stream)

    def transform(self, X: Iterable[str | None]) -> csr_matrix:
        """Count the vocabulary's words. A missing or empty text gives a row of zeros."""
        check_is_fitted(self)
        stream = self.tokenizer_.encode(_as_texts(X))
        return self.vocabulary_.counts(strip_passages(stream, self.passages_))

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """The word of each column, in its commonest spelling."""
        check_is_fitted(self)
        return np.array(self.vocabulary_.words, dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags


def _as_texts(given: Iterable[object]) -> list[str]:
    if isinstance(given, str | bytes):
        raise NewsloomError("Expected a list of texts, but got one string. Wrap it: [text].")
    if getattr(given, "ndim", 1) != 1:
        raise NewsloomError("Expected a list of texts, but got a table. Pass its text column.")
    return [text if isinstance(text, str) else _as_text(text) for text in given]


def _as_text(value: Any) -> str:
    if isinstance(value, bytes) or not pd.api.types.is_scalar(value):
        raise NewsloomError(f"Expected each text to be a string, but got {type(value).__name__}.")
    return "" if pd.isna(value) else str(value)

"""The words that the next training would see, worked out without training."""

from collections.abc import Collection
from functools import cached_property

import numpy as np
import pandas as pd

from newsloom.arrays import Ints
from newsloom.corpus.articles import full_texts
from newsloom.corpus.long_texts import sizes
from newsloom.runs.settings import Settings
from newsloom.text.duplicates.passages import outside_passages
from newsloom.text.explain import explain_word
from newsloom.text.prepare import prepare, wording
from newsloom.text.vocabulary import Vocabulary, choose_vocabulary

MOST_ARTICLES = 25_000
MOST_CHARACTERS = 20_000_000
SEEN = "in the vocabulary"
_MIXED_SHARE = 0.02


class WordPreview:
    """`rows` are the articles that were read: all of them, or a random sample of a large corpus."""

    def __init__(self, articles: pd.DataFrame, settings: Settings) -> None:
        self.settings, self.total = settings, len(articles)
        order = np.random.default_rng(0).permutation(self.total)[:MOST_ARTICLES]
        characters = sizes(articles["text"])[order].cumsum()
        self.rows: Ints = np.sort(order[: np.searchsorted(characters, MOST_CHARACTERS) + 1])
        texts = full_texts(articles.iloc[self.rows])
        self._prepared = prepare(texts, settings.tokenizer(), settings.restored_passages)
        self._distinct = self._prepared.stream.take(self._prepared.distinct)

    @property
    def is_sample(self) -> bool:
        return len(self.rows) < self.total

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """Raises `NewsloomError`, naming the filter, if no words are left."""
        return choose_vocabulary(self._distinct, self.settings.max_words)

    @property
    def languages(self) -> dict[str, int]:
        """The number of articles in each language that is more than a few strays."""
        counts = self._distinct.languages
        fewest = _MIXED_SHARE * len(self._distinct)
        return {language: count for language, count in counts.items() if count >= fewest}

    @property
    def copy_of(self) -> Ints:
        """For every article, the first row among its copies in `rows`."""
        copy_of = np.arange(self.total)
        copy_of[self.rows] = self.rows[self._prepared.copy_of]
        return copy_of

    def words(self) -> pd.DataFrame:
        """The vocabulary, most informative word first."""
        vocabulary = self.vocabulary
        return pd.DataFrame(
            {
                "rank": np.arange(1, len(vocabulary) + 1),
                "word": vocabulary.words,
                "articles": vocabulary.article_counts,
                "uses": vocabulary.total_counts,
            }
        )

    def passages(self) -> pd.DataFrame:
        """The recurring passages, commonest first."""
        found, left_out = self._prepared.passages, self._prepared.left_out
        return pd.DataFrame(
            {
                "passage": [passage.text for passage in found],
                "articles": [passage.n_articles for passage in found],
                "put_back": [passage not in left_out for passage in found],
            }
        )

    def explain(self, word: str) -> str:
        """Whether a word is in the vocabulary, and if not, why."""
        prepared = self._prepared
        return explain_word(
            word, prepared.tokenizer, self._distinct, self.vocabulary, prepared.left_out
        )

    def tokens(self, text: str) -> pd.DataFrame:
        """A text's tokens: `start`, `end`, the `word` that each counts as, and its `fate`."""
        tokenizer, vocabulary = self._prepared.tokenizer, self.vocabulary
        whole = tokenizer.encode([text])
        in_passage = ~outside_passages(whole, self._prepared.left_out)
        rows = []
        for token, dropped in zip(tokenizer.spans(text), in_passage, strict=True):
            column = vocabulary.columns.get(token.term)
            word = token.term.removesuffix("/") if column is None else vocabulary.words[column]
            fate = token.reason or ("too rare" if column is None else SEEN)
            rows.append((token.start, token.end, word, "recurring passage" if dropped else fate))
        return pd.DataFrame(rows, columns=["start", "end", "word", "fate"])


def restoring(restored: Collection[str], passage: str, put_back: bool) -> list[str]:
    """The list of passages that were put back, with one more or one fewer."""
    others = [own for own in restored if wording(own) != wording(passage)]
    return [*others, passage] if put_back else others

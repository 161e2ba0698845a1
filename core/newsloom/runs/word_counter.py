"""A run's way of turning texts into counts, which later articles and queries must share."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from newsloom.arrays import Sparse
from newsloom.storage.files import loading, read_json, read_table, write_json, write_table
from newsloom.text.duplicates.passages import Passage, strip_passages
from newsloom.text.naming.capitals import with_usual_capitals
from newsloom.text.prepare import Prepared
from newsloom.text.tokenize.splitting import Placed
from newsloom.text.tokenize.stream import TokenStream
from newsloom.text.tokenize.tokenizer import Tokenizer
from newsloom.text.vocabulary import (
    Vocabulary,
    WordRanking,
    choose_vocabulary,
    hashed_pairs,
    pair_blocks,
)

PAIR_COLUMNS = 2**20
_FIELDS = ("terms", "words", "total_counts", "article_counts")


@dataclass(frozen=True)
class WordCounter:
    tokenizer: Tokenizer
    left_out: list[Passage]
    # The models' words come first. Rarer ones follow, for finding the same company or story.
    vocabulary: Vocabulary
    model_words: int

    @classmethod
    def learn(cls, prepared: Prepared, max_words: int) -> "WordCounter":
        ranking = WordRanking(prepared.stream, prepared.distinct)
        chosen, every = ranking.best(max_words), ranking.best(None, min_articles=1)
        table = pd.concat([_as_table(chosen), _as_table(every)]).drop_duplicates("terms")
        return cls(prepared.tokenizer, prepared.left_out, _from_table(table), len(chosen))

    def spelt_as_in(self, texts: Sequence[str]) -> "WordCounter":
        """The same counter, with each word in the capitals that these texts usually give it."""
        words = with_usual_capitals(self.vocabulary.words, texts)
        return replace(self, vocabulary=replace(self.vocabulary, words=words))

    def new_words(self, stream: TokenStream) -> pd.DataFrame:
        """A table of the stream's words that are not in the vocabulary."""
        if not stream.content[stream.ids].any():
            return self.word_table()[:0]
        found = _as_table(choose_vocabulary(stream, None, min_articles=1))
        return found[[term not in self.vocabulary.columns for term in found["terms"]]]

    def word_table(self) -> pd.DataFrame:
        return _as_table(self.vocabulary)

    def with_words(self, tables: Sequence[pd.DataFrame]) -> "WordCounter":
        """The same counter with further columns. The models' words stay as they are."""
        if not any(map(len, tables)):
            return self
        return self.with_vocabulary(pd.concat([self.word_table(), *tables]))

    def with_vocabulary(self, table: pd.DataFrame) -> "WordCounter":
        return replace(self, vocabulary=_from_table(table))

    def tokens(self, texts: Sequence[str]) -> TokenStream:
        return self.joined(self.tokenizer.split(texts, np.arange(len(texts))), len(texts))

    def joined(self, splits: Iterable[Placed], n_texts: int) -> TokenStream:
        """`tokens`, of texts that are split already."""
        return strip_passages(self.tokenizer.join(splits, n_texts), self.left_out, in_place=True)

    def for_models(self, counts: Sparse) -> Sparse:
        return counts[:, : self.model_words]

    @staticmethod
    def pairs(stream: TokenStream) -> Sparse:
        return hashed_pairs(stream, PAIR_COLUMNS)

    @staticmethod
    def pair_blocks(stream: TokenStream) -> Iterator[Sparse]:
        return pair_blocks(stream, PAIR_COLUMNS)

    def places(self, text: str) -> list[tuple[int, int, int]]:
        """The start, end and column of each known word in a text."""
        columns = self.vocabulary.columns
        tokens = self.tokenizer.spans(text)
        return [(own.start, own.end, columns[own.term]) for own in tokens if own.term in columns]

    def unknown_words(self, stream: TokenStream) -> list[str]:
        """A stream's content words that the models have never seen."""
        columns = self.vocabulary.columns
        return [
            stream.surfaces[term]
            for term in np.unique(stream.ids[stream.content[stream.ids]])
            if columns.get(stream.terms[term], self.model_words) >= self.model_words
        ]

    def save(self, folder: Path) -> None:
        write_table(folder / "vocabulary.parquet", _as_table(self.vocabulary))
        about = {
            "tokenizer": asdict(self.tokenizer),
            "left_out": [asdict(passage) for passage in self.left_out],
            "model_words": self.model_words,
        }
        write_json(folder / "reader.json", about)

    @classmethod
    def load(cls, folder: Path) -> "WordCounter":
        about = read_json(folder / "reader.json")
        with loading(folder / "reader.json"):
            return cls(
                Tokenizer(**about["tokenizer"]),
                [Passage(**passage) for passage in about["left_out"]],
                _from_table(read_table(folder / "vocabulary.parquet")),
                int(about["model_words"]),
            )


def _as_table(vocabulary: Vocabulary) -> pd.DataFrame:
    return pd.DataFrame({name: getattr(vocabulary, name) for name in _FIELDS})


def _from_table(table: pd.DataFrame) -> Vocabulary:
    terms, words, totals, articles = (table[name] for name in _FIELDS)
    return Vocabulary(
        terms.tolist(), words.tolist(), totals.to_numpy(np.int64), articles.to_numpy(np.int64)
    )

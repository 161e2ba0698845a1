"""The Articles page's view of the words agrees with what training sees."""

import random

import pandas as pd
import pytest

from newsloom import Vectorizer
from newsloom.answers import words
from newsloom.answers.browsing import copy_groups
from newsloom.answers.words import SEEN, WordPreview, restoring
from newsloom.corpus.articles import full_texts
from newsloom.corpus.read import read_articles
from newsloom.runs.settings import Settings

FOOTER = " ".join(f"legal{letter}{other}" for letter in "bcdfghj" for other in "bcdfghj")


@pytest.fixture(scope="module")
def articles():
    rng = random.Random(0)
    stories = [" ".join(f"w{rng.randrange(90)}" for _ in range(20)) for _ in range(60)]
    texts = [f"The {story}. Since {1900 + n} {FOOTER}." for n, story in enumerate(stories)]
    return read_articles(pd.DataFrame({"text": [*texts, texts[7], texts[7], texts[3]]})).articles


def test_the_vocabulary_is_the_vectorizers(articles):
    words = WordPreview(articles, Settings(stop_words=("w1",)))
    expected = Vectorizer(stop_words=["w1"]).fit(full_texts(articles)).get_feature_names_out()
    assert words.words()["word"].tolist() == expected.tolist()
    assert "your own stop words" in words.explain("w1")
    assert not words.is_sample
    assert copy_groups(words.copy_of).to_dict() == {7: 3, 3: 2}


def test_every_token_has_its_fate(articles):
    tokens = WordPreview(articles, Settings()).tokens(f"The w5 unheard. Since 1999 {FOOTER}.")
    assert tokens["fate"][:3].tolist() == ["stop word", SEEN, "too rare"]
    assert set(tokens["fate"][5:]) == {"recurring passage"}


def test_a_passage_put_back_on_a_sample_is_put_back_for_all(articles, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(words, "MOST_ARTICLES", 25)
        sample = WordPreview(articles, Settings())
    assert sample.is_sample
    assert len(sample.rows) == 25
    (passage,) = sample.passages()["passage"]
    restored = restoring([], passage, put_back=True)
    whole = WordPreview(articles, Settings(restored_passages=tuple(restored)))
    assert whole.passages()["put_back"].tolist() == [True]
    assert "legalbb" in whole.vocabulary.words
    assert restoring(restored, whole.passages()["passage"][0], put_back=False) == []


def test_one_stray_article_does_not_make_a_corpus_mixed(articles):
    def languages(count):
        japanese = pd.DataFrame({"text": [f"売上が{n}割増えている。" for n in range(count)]})
        return WordPreview(pd.concat([articles, japanese]), Settings()).languages

    assert languages(1) == {"en": 60}
    assert languages(9) == {"en": 60, "ja": 9}

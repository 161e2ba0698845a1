import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from newsloom.errors import NewsloomError
from newsloom.text.duplicates.passages import Passage
from newsloom.text.explain import explain_word
from newsloom.text.tokenize.tokenizer import Tokenizer
from newsloom.text.vectorizer import Vectorizer
from newsloom.text.vocabulary import choose_vocabulary, hashed_pairs

TEXTS = ["Oil prices rose", "Oil price falls", "The team won", "A team lost the match"]


def test_words_are_ranked_by_equation_5():
    rng = np.random.default_rng(0)
    texts = [" ".join(f"w{n}" for n in rng.zipf(1.5, rng.integers(5, 40)) % 25) for _ in range(50)]
    stream = Tokenizer().encode(texts)
    vocabulary = choose_vocabulary(stream, None)
    counts = np.array([[text.split().count(word) for word in vocabulary.words] for text in texts])
    assert (vocabulary.counts(stream).toarray() == counts).all()
    p = counts / np.array([[len(text.split())] for text in texts])
    information = [sum(x * np.log(x / column.mean()) for x in column if x) / 50 for column in p.T]
    assert information == sorted(information, reverse=True)
    assert choose_vocabulary(stream, 5).terms == vocabulary.terms[:5]


def test_pairs_keep_their_column_and_stay_within_an_article():
    pairs = hashed_pairs(Tokenizer().encode(["gold is", "", "not up", "up not"]), 2**20)
    alone = hashed_pairs(Tokenizer().encode(["not up"]), 2**20)
    assert pairs.getnnz(axis=1).tolist() == [1, 0, 1, 1]
    assert pairs[2].indices == alone.indices != pairs[3].indices


@pytest.mark.parametrize("n", [1, 2, 3, 15])
def test_tiny_corpora_work(n):
    assert Vectorizer().fit_transform([f"word{i} story" for i in range(n)]).shape == (n, n + 1)


def test_missing_and_wordless_texts_give_zero_rows():
    vectorizer = Vectorizer()
    counts = vectorizer.fit_transform([*TEXTS, None, float("nan"), pd.NA, "", "of the and"])
    assert counts.getnnz(axis=1).tolist() == [3, 3, 2, 3, 0, 0, 0, 0, 0]
    assert (counts.dtype, counts.indices.dtype) == (np.float32, np.int32)
    assert "nan" not in vectorizer.get_feature_names_out()


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        (["of the"], {}, "built-in stop words"),
        (["oil"], {"stop_words": ["oil"]}, "your own stop words"),
        (["東京の空"], {"word_classes": "paper"}, "word classes"),
        (TEXTS, {"min_articles": 9}, "min_articles"),
        ([], {}, "no words"),
        ("one text", {}, "one string"),
    ],
)
def test_refusals_name_their_cause(texts, options, message):
    with pytest.raises(NewsloomError, match=message):
        Vectorizer(**options).fit(texts)


def test_the_vocabulary_is_capped_but_holds_the_words_to_keep():
    texts = [" ".join(f"a{row}b{n}" for n in range(100)) for row in range(100)]
    names = Vectorizer(max_words=50, keep_words=["a99b99"]).fit(texts).get_feature_names_out()
    assert len(names) == 50
    assert "a99b99" in names


def test_it_works_in_a_pipeline():
    pipeline = clone(make_pipeline(Vectorizer(), MultinomialNB()))
    pipeline.set_params(vectorizer__max_words=20).fit(TEXTS, [0, 0, 1, 1])
    assert pipeline.predict(["oil", "teams"]).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("word", "answer"),
    [
        ("Prices", "as “price”"),
        ("the", "built-in stop word"),
        ("gold", "your own stop words"),
        ("42", "a number"),
        ("zebra", "too rare"),
        ("oil", "ranks below"),
        ("inbox", "only in recurring passages"),
        ("comet", "none of the articles"),
    ],
)
def test_why_a_word_is_missing(word, answer):
    tokenizer = Tokenizer("en", stop_words=["gold"])
    stream = tokenizer.encode(["oil price"] * 3 + ["oil"] * 30 + ["oil oil oil zebra gold 42"])
    footer = Passage("your inbox", 9, ("your", "inbox"))
    assert answer in explain_word(word, tokenizer, stream, choose_vocabulary(stream, 1), [footer])

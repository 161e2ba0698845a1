"""Splitting in batches, against a plain reading of one text at a time."""

import os
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsloom.text.tokenize import spaced, splitting
from newsloom.text.tokenize.analysers import Analysers
from newsloom.text.tokenize.languages import analyser_for
from newsloom.text.tokenize.normalise import normalise
from newsloom.text.tokenize.splitting import as_morpheme, split
from newsloom.text.tokenize.tokenizer import Tokenizer

PIECES = [
    *"aZé9 \n\t.,'’“”‘—$&-+_()/%株価がは한국다的涨ि\u0301\u2028\xa0\x00\x01\x1c\ud800😀↑。",
    *("don't", "U.S.", "S&P", "Rates", "rates", "RATES", "불확실", "上がらない", "ニュー ヨーク"),
]
TEXTS = st.lists(st.lists(st.sampled_from(PIECES) | st.characters(), max_size=20).map("".join))
FIELDS = ("ids", "offsets", "terms", "surfaces", "kinds", "article_languages")


def plain_words(text, han_language):
    text = normalise(text)
    analyser = analyser_for(text, han_language)
    pieces = Analysers().split(text, analyser) if analyser else [text]
    return [w for own in pieces for w in (spaced.WORD.findall(own) if type(own) is str else [own])]


def assert_same(first, second):
    for name in FIELDS:
        assert list(getattr(first, name)) == list(getattr(second, name)), name


@settings(derandomize=True, max_examples=200, deadline=None)
@given(TEXTS, st.sampled_from(["ja", "ko", "zh"]))
def test_a_batch_holds_each_texts_own_words(texts, han_language):
    found = split(han_language, texts)
    expected = [plain_words(text, han_language) for text in texts]
    assert found.lengths.tolist() == list(map(len, expected))
    words = [as_morpheme(found.words[own]) or found.words[own] for own in found.ids]
    assert words == [word for own in expected for word in own]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(TEXTS, st.randoms())
def test_the_order_and_size_of_the_batches_change_nothing(texts, rng):
    tokenizer = Tokenizer("en", stop_words=["rate"], keep_words=["a Z"]).resolve([])
    rows = np.array(rng.sample(range(len(texts)), len(texts)), dtype=int)
    batches = [(own, split("zh", [texts[row] for row in own])) for own in np.array_split(rows, 3)]
    assert_same(tokenizer.join(batches, len(texts)), tokenizer.encode(texts))


def test_of_two_equally_common_spellings_the_first_is_shown():
    assert Tokenizer().encode(["falling", "falls"]).surfaces == ["falling"]
    assert Tokenizer().encode(["falls", "falling"]).surfaces == ["falls"]


@pytest.mark.parametrize("text", ["Oil fell", "円が安い", "주가 하락", "经济增长"])
def test_other_processes_split_as_this_one_does(text, monkeypatch):
    texts = [f"{text} {number} w{number % 7}" for number in range(200)]
    alone = Tokenizer().encode(texts)
    for name in ("_SPACED_BATCHES", "_ANALYSED_BATCHES"):
        monkeypatch.setattr(splitting, name, (100, 5))
    if os.cpu_count() > 1:  # Only the other processes can still split.
        monkeypatch.setattr(splitting, "normalise", None)
    assert_same(Tokenizer().encode(texts), alone)


@pytest.mark.parametrize("n_columns", [7, 2**30])
def test_a_tally_is_a_count_of_each_articles_columns(n_columns):
    rng = np.random.default_rng(0)
    stream = Tokenizer().encode(
        [" ".join(f"w{n}" for n in rng.integers(0, 30, rng.integers(0, 40))) for _ in range(50)]
    )
    column_of = rng.choice([-1, 0, 3, n_columns - 1], len(stream.terms))
    rows = np.flatnonzero(rng.random(50) < 0.7)
    [block] = stream.tally(lambda own: column_of[own.ids], n_columns, rows)
    for row, counts in zip(rows, block, strict=True):
        columns = column_of[stream.take([row]).ids]
        expected = sorted(Counter(columns[columns >= 0]).items())
        assert list(zip(counts.indices, counts.data, strict=True)) == expected

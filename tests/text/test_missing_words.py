"""Words that a reader can see in the articles, and expects to find."""

import pytest

from newsloom.text.explain import explain_word
from newsloom.text.tokenize.tokenizer import Tokenizer
from newsloom.text.vocabulary import choose_vocabulary


@pytest.mark.parametrize(
    ("text", "noun", "kept"),
    [
        ("원달러 환율이 내렸다", "달러", True),
        ("유가가 100달러를 넘었다", "달러", True),
        ("금 선물 상승", "금", True),
        ("주 원", "주", True),
        ("환율은 100엔 수준", "엔", True),
        ("3주 만에 반등", "주", False),
        ("시장은 조용했다", "은", False),
    ],
)
def test_korean_currencies_and_commodities_are_nouns(text, noun, kept):
    assert (noun in [token.term for token in Tokenizer().spans(text) if token.content]) == kept


def test_a_word_inside_a_compound_is_found_there():
    texts = ["新型コロナウイルスで客が減った。"] * 3 + ["We can afford it."] * 2
    tokenizer = Tokenizer().resolve(texts)
    stream = tokenizer.encode(texts)
    vocabulary = choose_vocabulary(stream, 100)
    answer = explain_word("コロナ", tokenizer, stream, vocabulary)
    assert "in 3 articles" in answer
    assert "“新型コロナウイルス”" in answer
    assert "none of the articles" in explain_word("ford", tokenizer, stream, vocabulary)

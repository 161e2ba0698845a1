import json
import subprocess
import sys
import unicodedata
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsloom.errors import NewsloomError
from newsloom.text.prepare import prepare
from newsloom.text.tokenize.normalise import normalise, original_ranges
from newsloom.text.tokenize.tokenizer import Tokenizer

PIECES = [
    *"aZé9 \n.,'’$&-+_株価がはトｶﾞ한국다的涨ि\u0301\u1100\u1161\xad\x00\ud800😀㈱ﬁ™。",
    *("don't", "U.S.", "S&P 500", "rates", "불확실", "上がらない"),
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=25).map("".join)


def words(text, **options):
    return [token.term for token in Tokenizer(**options).spans(text) if token.content]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(TEXTS, TEXTS, st.sampled_from(["en", "ja", "ko", "zh"]))
def test_spans_are_ordered_and_agree_with_encode_whatever_came_before(other, text, language):
    tokenizer = Tokenizer(language, keep_words=["S&P 500"]).resolve([])
    stream = tokenizer.encode([other, text]).take([1])
    tokens = tokenizer.spans(text)
    assert [token.term for token in tokens] == [stream.terms[term] for term in stream.ids]
    assert all(0 <= token.start < token.end <= len(text) for token in tokens)
    assert [token.start for token in tokens] == sorted(token.start for token in tokens)
    "".join([*stream.terms, *stream.surfaces]).encode()  # No lone surrogate reaches storage.


@settings(derandomize=True, max_examples=300, deadline=None)
@given(TEXTS)
def test_every_normalised_character_has_an_origin(text):
    assert len(original_ranges(text)) == len(normalise(text))


def test_tickers_accents_and_mixed_scripts_survive():
    text = "S&P 500, $AAPL, Nestlé, ﾄﾖﾀ, $ON, हिन्दी"
    assert words(text) == ["s&p", "aapl", "nestlé", "トヨタ", "$on", "हिन्दी"]
    assert [text[t.start : t.end] for t in Tokenizer().spans(text)][2:5] == [
        "$AAPL",
        "Nestlé",
        "ﾄﾖﾀ",
    ]


def test_inflections_share_a_term_and_strangers_do_not():
    assert len(set(words("rise rises rising rose Risen"))) == 1
    assert len(set(words("news new business busy positive position"))) == 6


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It didn’t go up, or below 5", {"not", "up", "below"}),
        ("客が増えなかった", {"客", "増える", "ない"}),
        ("불확실한 주가가 오르지 않았다", {"불확실", "주가", "오르다", "않다"}),
        ("股市不会上涨", {"股市", "上涨"}),
    ],
)
def test_negations_and_directions_are_kept(text, expected):
    assert expected <= set(words(text))


def test_the_papers_word_classes():
    assert words("東京の売上が増加し、景気は良い。iPhone", word_classes="paper") == ["増加", "良い"]


@pytest.mark.parametrize("text", ["ガソリンが高い", "삼성전자 주가 하락"])
def test_decomposed_spelling_gives_the_same_words(text):
    assert words(unicodedata.normalize("NFD", text)) == words(text) != []


def test_a_long_run_of_kana_is_tokenised_whole():
    text = "さくらがさいた" * 3000
    assert sum(token.end - token.start for token in Tokenizer().spans(text)) == len(text)


def test_the_corpus_decides_the_language_of_an_all_kanji_headline():
    japanese = Tokenizer().resolve(["株価が上がった", "円が安い", "日銀総裁会見"])
    assert japanese.han_language == "ja"
    assert Tokenizer().resolve(["股市上涨", "经济增长"]).han_language == "zh"
    assert Tokenizer(**json.loads(json.dumps(asdict(japanese)))) == japanese


def test_a_mixed_corpus_counts_its_languages():
    stream = Tokenizer().encode(["Oil fell", "Gold rose", "円が安い", "주가 하락", "经济增长", ""])
    assert stream.languages == {"en": 2, "ja": 1, "ko": 1, "zh": 1}


def test_user_words_cover_inflections_and_compounds():
    options = {"stop_words": ["Market"], "keep_words": ["interest rate", "the"]}
    assert words("The markets fear interest rates", **options) == ["the", "fear", "interest rate"]
    stream = Tokenizer(**options).encode(["more interest", "rate cut"])
    assert stream.lengths.tolist() == [2, 2]


def test_progress_can_cancel():
    def cancel(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        prepare(["oil"], Tokenizer(), progress=cancel)


def test_an_unknown_choice_is_named():
    with pytest.raises(NewsloomError, match="klingon"):
        Tokenizer("klingon")


def test_an_english_query_loads_nothing_heavy():
    program = (
        "import sys, newsloom.text.vocabulary, newsloom.text.prepare as p;"
        "p.Tokenizer().encode(['oil']);"
        "print({'sklearn', 'numba', 'sudachipy', 'mecab_ko', 'rjieba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"

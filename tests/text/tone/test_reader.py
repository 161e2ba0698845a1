"""The lists and their rules, on sentences whose tone nobody would dispute."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsloom.text.tone.lexicon import KINDS, LISTED_LANGUAGES, listed, words_of
from newsloom.text.tone.reader import MOST_READ, ToneReader
from newsloom.text.tone.tokens import LONGEST_HEADLINE, Tokens, folded, words_in

READER = ToneReader()
OPPOSITES = [
    ("Profit rose", "Costs rose"),
    ("Unemployment fell to a record low", "Sales fell to a record low"),
    ("Acme cuts production costs", "Acme cuts its dividend"),
    ("Acme's loss narrows", "Acme's loss widens"),
    ("Fears of a recession ease", "Confidence fades"),
    ("The decline slows", "Growth slows"),
    ("Acme beats estimates", "Acme misses estimates"),
    ("Acme averts bankruptcy", "Acme fails to improve"),
    ("The results were good", "The results weren't good"),
    ("Sales fell, but profit rose", "Profit rose, but sales fell"),
    ("Shares gain despite weak demand", "Shares fall despite strong demand"),
    ("Profit was $1.2 billion, against $900 million", "Profit was $3 million, against $5 million"),
    ("Net loss 2 cts vs loss 9 cts", "Shr loss 2 cts vs profit 1 ct"),
    ("Acme +5%", "Acme -5%"),
    ("売上が増加した", "コストが増加した"),
    ("赤字幅が縮小した", "景気は良くない"),
    ("客数は減ったが、売上は伸びた", "売上は伸びたが、客数は減った"),
    ("영업이익이 증가했다", "비용이 증가했다"),
    ("손실이 줄었다", "실적이 개선되지 않았다"),
    ("净利润同比增长", "成本大幅上升"),
    ("亏损收窄", "业绩没有改善"),
    ("淨利潤大漲", "虧損擴大"),
]


@pytest.mark.parametrize(("good", "bad"), OPPOSITES)
def test_good_news_is_told_from_bad(good, bad):
    assert READER.read(good).tone > 0 > READER.read(bad).tone


@pytest.mark.parametrize(
    "text",
    [
        "Acme sets up an office for up to 40 people",
        "The board of Arkansas Best gathered on Monday",
        "The minister declined to comment",
        "회사 고객 센터",
        "",
    ],
)
def test_words_that_only_look_like_news_are_none(text):
    assert READER.read(text).tone == 0


def test_a_question_says_less():
    said, asked = READER.tones(["Profit fell", "Will profit fall?"])
    assert said < asked < 0


def test_the_headline_and_lead_outweigh_the_rest():
    filler = "The board met on Monday in the usual room at the usual hour. " * 20
    assert READER.read(f"Profit rises\n{filler}Sales fell.").tone > 0
    assert READER.read(f"Acme reports\nSales fell. {filler}Profit rose.").tone < 0


def test_reasons_quote_the_text_and_add_up_to_its_tone():
    verdict = READER.read("Ａcme… “COSTS” rose\nIts loss narrowed, though.")
    reasons = verdict.reasons()
    assert [(own.words, own.entry) for own in reasons] == [
        ("COSTS rose", "rise"),
        ("loss narrowed", "narrow"),
    ]
    assert sum(own.tone for own in reasons) == pytest.approx(verdict.tone)


def test_each_clause_has_its_own_tone():
    text = "Acme, Bolt rally while Crane slumps. Dune met."
    verdict = READER.read(text)
    ends, tones = verdict.passage_ends, verdict.passage_tones
    places = [text.index(name) for name in ("Acme", "Bolt", "Crane", "Dune")]
    found = np.array(tones)[np.searchsorted(ends, places, side="right")]
    assert np.sign(found).tolist() == [1, 1, -1, 0]


def test_the_users_word_wins_in_every_form_and_phrase():
    texts = ["The bank is cutting again", "A job cut", "Frobbed widgets", "Acme wins"]
    own = ToneReader(own={"cut": "positive", "frob": "negative", "win": "silent"})
    assert np.sign(READER.tones(texts)).tolist() == [-1, -1, 0, 1]
    assert np.sign(own.tones(texts)).tolist() == [1, 1, -1, 0]


def test_a_language_without_lists_has_only_the_users_words():
    texts = ["Die Krise war bad", "Die Pleite"]
    assert not ToneReader("de").tones(texts).any()
    assert ToneReader("de", own={"pleite": "negative"}).tones(texts)[1] < 0


@pytest.mark.parametrize("language", LISTED_LANGUAGES)
def test_every_list_is_known_and_no_word_is_on_two(language):
    assert set(listed(language)["words"]) <= set(KINDS)
    assert [word for word, n in Counter(words_of(language, *KINDS)).items() if n > 1] == []


PIECES = "profit loss not but vs from 5 2,000.5 % - ? . \n \x00 İ ß … ½ Best 増 ない 없 늘었 不 涨"
TEXTS = st.lists(st.sampled_from([*PIECES.split(" "), *" " * 9]) | st.text(max_size=3)).map("".join)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(TEXTS)
def test_any_text_is_read(text):
    verdict = READER.read(text)
    ends, tones = verdict.passage_ends.tolist(), verdict.passage_tones
    assert max(map(abs, [verdict.tone, *tones])) < 1
    assert ends == sorted(ends)
    assert ends[-1] == min(len(text), MOST_READ) + 1
    assert all(own.words for own in verdict.reasons())


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(TEXTS, min_size=1, max_size=4))
def test_texts_that_are_split_in_pieces_give_the_tokens_of_each_whole_text(texts):
    texts = [" " * (LONGEST_HEADLINE + 1) + text for text in texts]
    assert Tokens.of(texts, str).by_text() == [words_in(folded(text) + "!") for text in texts]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(TEXTS, max_size=5))
def test_a_text_reads_the_same_beside_any_others(texts):
    for together, alone in zip(READER.read_all(texts), map(READER.read, texts), strict=True):
        assert together.reasons() == alone.reasons()
        assert together.passage_ends.tolist() == alone.passage_ends.tolist()
        assert together.passage_tones.tolist() == alone.passage_tones.tolist()

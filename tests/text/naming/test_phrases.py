"""Phrases that name groups of texts, in four languages."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsloom.text.naming.capitals import usual_spellings
from newsloom.text.naming.phrases import Phrases
from newsloom.text.tokenize.tokenizer import Tokenizer

MONEY = [
    "U.K. MONEY MARKET GIVEN HELP\nThe Bank of England gave the money market 120 mln stg on Sep7.",
    "SHORTAGE\nIn March the Bank of England put the money market at 50 mln stg, Reuters said",
    "LATE HELP\nDealers in the money market sold 75 mln stg to the Bank of England in March.",
]
POLITICS = [
    "Aides Quit As Talks Stall\nTwo aides left the White House as NATO met, Reuters said.",
    "A Veto Is Threatened\nOn Monday the White House warned NATO about a veto.",
    "A Visit\nEnvoys from NATO came to the White House on Monday.",
]
HALVES = [np.arange(3), np.arange(3, 6)]


def key_phrases(texts, groups, tokenizer=None, count=3, boilerplate=()):
    phrases = Phrases(texts, tokenizer, boilerplate)
    return [phrases.of(np.asarray(rows, int), count) for rows in groups]


def test_names_are_whole_phrases_with_their_usual_capitals_and_no_debris():
    money, politics = key_phrases(MONEY + POLITICS, HALVES, count=2)
    assert set(money) == {"money market", "Bank of England"}
    assert set(politics) == {"White House", "NATO"}
    everything = " ".join(map(" ".join, key_phrases(MONEY + POLITICS, HALVES, count=20))).lower()
    assert not {"mln", "stg", "sep7", "march", "monday", "reuters"} & set(everything.split())


@pytest.mark.parametrize(
    ("frames", "subjects"),
    [
        (
            ["{}が話題になった。", "客は{}を気にする。", "{}の後は静かだ。"],
            ["設備投資", "緊急事態宣言"],
        ),
        (["{}가 화제다", "정부는 {}를 논의했다", "{}에 놀랐다"], ["기준 금리", "반도체 수출 규제"]),
        (["他们的{}很重要。", "关于{}的消息。", "{}，也是问题。"], ["资产重组", "战略合作"]),
    ],
    ids=["ja", "ko", "zh"],
)
def test_nouns_are_joined_in_the_analysed_languages(frames, subjects):
    texts = [frame.format(subject) for subject in subjects for frame in frames]
    assert key_phrases(texts, HALVES, count=1) == [[subject] for subject in subjects]


def test_the_users_stop_words_and_boilerplate_name_nothing():
    footer = "Sign up for the Daily Bulletin"
    texts = MONEY + [f"{text} {footer}." for text in POLITICS]
    assert "Daily Bulletin" in key_phrases(texts, HALVES)[1]
    found = key_phrases(texts, HALVES, Tokenizer(stop_words=["nato"]), 9, [footer])[1]
    assert found[0] == "White House" and not {"NATO", "Daily Bulletin"} & set(found)


def test_a_sentences_first_word_and_a_headline_do_not_decide_capitals():
    spellings = usual_spellings(["OIL RISES IN TEXAS\nOil rose. Oil is dear, and oil suits OPEC."])
    assert [spellings[word] for word in ("oil", "opec", "texas")] == ["oil", "OPEC", "Texas"]


@settings(max_examples=25)
@given(st.lists(st.text("ab AB.'\n,-1株価は금리İß", max_size=30), max_size=6))
def test_any_texts_give_phrases_that_they_hold(texts):
    rows = np.arange(len(texts))
    everything = " ".join(" ".join(texts).split()).casefold()
    named, nothing = key_phrases(texts * 2, [rows, rows[:0]])
    assert not nothing
    assert all(phrase.rstrip(".").casefold() in everything for phrase in named)

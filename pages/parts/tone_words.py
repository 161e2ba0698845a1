"""The words that give the tone, and the analyst's changes to them."""

from html import escape

import pandas as pd
import streamlit as st

from newsloom.answers.polarity import Kind
from newsloom.answers.tone_words import WordChange
from newsloom.project import Answers
from pages.parts import address, cards, notices, outputs, text

_TONES: tuple[WordChange, ...] = ("positive", "negative", "silent")
_LEARNED = (
    "Words that no list has take on a little of the tone of the articles that hold them. No label "
    "is used. Silence any that should not count, such as a name."
)


def _change(answers: Answers, word: str, tone: WordChange | None) -> None:
    words = answers.tone.words
    with text.mistakes_shown(), st.spinner("Reading the tone again"):
        before = words.own
        entry = words.set(word, tone)
        now = words.own.get(entry, "as the lists have it")
        notices.done(f"“{entry}” is now {now}.", words.undo if words.own != before else None)


def of_article(answers: Answers, row: int) -> None:
    """Change one of the words that gave an article its tone."""
    if not (entries := answers.tone.words.of_article(row)["entry"].unique().tolist()):
        return
    with st.form(f"words {row}", border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            word = st.selectbox("Or change a word, in every article", entries, width=230)
            flip, silence = st.form_submit_button("Flip"), st.form_submit_button("Silence")
        if flip or silence:
            address.put(article=answers.run.ids[row])
            _change(answers, word, "flipped" if flip else "silent")


def show(answers: Answers, _: Kind) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        _own(answers)
        if typed := address.text_input("try", "Try a sentence", placeholder="Losses narrowed"):
            st.html(cards.text_chip(answers, typed))
    with right:
        _built_in(answers)


def _own(answers: Answers) -> None:
    st.subheader("Your words", anchor=False)
    with st.form("own word", clear_on_submit=True, enter_to_submit=False, border=False):
        word = st.text_input(
            "A word or phrase",
            placeholder="rate cut",
            help="It overrules the lists in every run of this project. Its forms count too.",
        )
        with st.container(horizontal=True):
            pressed = [tone for tone in _TONES if st.form_submit_button(tone.capitalize())]
    for tone in pressed:
        _change(answers, word, tone)
    with st.container(gap=None):
        for number, (own, tone) in enumerate(reversed(answers.tone.words.own.items())):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.html(f'<div class="nl-facts">{escape(own)} {cards.chip(tone)}</div>')
                removed = st.button("Remove", key=f"remove {number} {own}", type="tertiary")
            if removed:
                _change(answers, own, None)


def _built_in(answers: Answers) -> None:
    words = answers.tone.words
    if len(learned := words.learned(15)):
        st.subheader("Learned from these articles", anchor=False, help=_LEARNED)
        for side in (learned[learned["weight"] > 0], learned[learned["weight"] < 0][::-1]):
            found = pd.DataFrame(
                {"words": side["word"], "lean": side["weight"], "source": "learned"}
            )
            st.html(cards.tone_words(found))
    if words.has_lists:
        lists = words.lists()
        st.subheader(f"The {words.language} lists", anchor=False)
        st.caption(f"{len(lists):,} model-written entries. The table's magnifier finds one.")
        outputs.table(lists, "tone words", height=6 * 30 + 38, row_height=30)

"""An article on a page: its headline, label or guess, text and links."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from html import escape

import pandas as pd
import streamlit as st

from newsloom.answers.colours import column_colours
from newsloom.charts.style import GREY, POLARITY
from newsloom.project import Answers
from pages.parts import address, navigation, picks
from pages.parts.text import unwrapped

_LONGEST_SHOWN = 20_000
_TONE_WORDS = 8
_TONE_MARKS = {True: "nl-good", False: "nl-bad"}
_SOURCES = {
    "lists": "From the word lists",
    "yours": "One of your words",
    "learned": "Learned from these articles",
}
Marks = Mapping[int, str]  # a word's column, and the class of its highlight


def marks(shared: Collection[int], differing: Collection[int] = ()) -> Marks:
    return dict.fromkeys(differing, "nl-differs") | dict.fromkeys(shared, "nl-shared")


def open_row(answers: Answers) -> int | None:
    """The row of the article that the address names."""
    article = address.get("article")
    return (
        int(answers.run.store.rows_of([article])[0])
        if article and article in answers.run.ids
        else None
    )


@contextmanager
def reading(row: int, border: bool = False) -> Iterator[None]:
    """The place of an article that was chosen from a list beside it.

    One that the address names can be closed, and on a phone rises over the foot of the screen.
    """
    named = address.get("article") is not None
    with st.container(key=f"article-{row}" if named else None, border=border, gap="xsmall"):
        if named:
            close = partial(address.put, article=None)
            st.button("Close", icon=":material/close:", type="tertiary", on_click=close)
        yield


def highlighted(answers: Answers, text: str, marked: Marks, length: int = _LONGEST_SHOWN) -> str:
    """Escaped text with words highlighted. A cut text starts near its first highlight."""
    found = answers.run.counter.places(text[:_LONGEST_SHOWN]) if marked else []
    places = [(first, last, marked[column]) for first, last, column in found if column in marked]
    return _marked_up(text, places, length)


def _marked_up(text: str, places: Sequence[tuple[int, int, str]], length: int) -> str:
    """`places` holds each highlight's start, end and class, in order."""
    whole, text = len(text), text[:_LONGEST_SHOWN]
    start = 0
    if places and places[0][1] > length:
        start = max(text.rfind(" ", places[0][0] - 60, places[0][0] - 20) + 1, places[0][0] - 60)
    end = min(start + length, len(text))
    if end < len(text) and (space := text.rfind(" ", end - 15, end)) > start:
        end = space
    pieces, done = ["…" * (start > 0)], start
    for first, last, style in places:
        if done <= first and last <= end:
            word = f'<mark class="{style}">{escape(text[first:last])}</mark>'
            pieces += [escape(text[done:first]), word]
            done = last
    return "".join([*pieces, escape(text[done:end]), "…" * (end < whole)])


def chip(
    name: str,
    guessed: bool = False,
    tone: float | None = None,
    palette: Mapping[str, str] = POLARITY,
) -> str:
    """A label or a guess, which never looks like one."""
    kind, words = ("nl-guess", f"guess: {name}") if guessed else ("nl-label", name)
    words += "" if tone is None else f" {picks.signed(tone)}"
    style = f"--c: {palette.get(name, GREY)}"
    return f'<span class="nl-chip {kind}" style="{style}">{escape(words)}</span>'


def text_chip(answers: Answers, text: str) -> str:
    """The guessed polarity of a text from outside the project, and the words that gave it."""
    own = answers.tone.table_of([text]).iloc[0]
    found = chip(own["polarity"], True, own["tone"]) if isinstance(own["polarity"], str) else ""
    words = f'<span class="nl-quiet">{escape(own["words"])}</span>'
    return f'<div class="nl-facts">{found}{words}</div>'


def with_copies(count: int) -> str:
    """A note for an article that stands for its copies. Empty if it has none."""
    return f"and {count:,} {'copy' if count == 1 else 'copies'}" * (count > 0)


def label_chips(articles: pd.DataFrame, row: int) -> str:
    """The polarity and the category that one of all the articles has been given."""
    return "".join(
        chip(labels.iloc[row], palette=column_colours(labels))
        for labels in (articles["polarity_label"], articles["category_label"])
        if isinstance(labels.iloc[row], str)
    )


def _chips(answers: Answers, row: int, article: pd.Series) -> str:
    """The article's labels, after its guessed polarity if it has been given none."""
    tone, labels = answers.tone, label_chips(answers.run.articles, row)
    if isinstance(article["polarity_label"], str) or not tone.guessed[row]:
        return labels
    return chip(tone.polarity[row], True, tone.values[row]) + labels


def tone_words(table: pd.DataFrame) -> str:
    """Some `words`, each with the sign of its `lean`. Those that were learned are in italics."""
    marks = [
        f'<mark class="{_TONE_MARKS[lean > 0]} nl-{source}" title="{_SOURCES[source]}">'
        f"{'+' if lean > 0 else '−'}&nbsp;{escape(words)}</mark>"
        for words, lean, source in zip(table["words"], table["lean"], table["source"], strict=True)
    ]
    return f'<div class="nl-facts nl-reasons">{"".join(marks)}</div>' if marks else ""


def _with_tone_marked(answers: Answers, head: str, body: str, lengths: Sequence[int]) -> list[str]:
    found = answers.tone.words.places(head, body)
    return [
        _marked_up(text, [(start, end, _TONE_MARKS[good]) for start, end, good in places], most)
        for text, places, most in zip((head, body), found, lengths, strict=True)
    ]


def card(
    answers: Answers,
    row: int,
    marked: Marks | None = None,
    *,
    length: int | None = 240,
    score: str = "",
    notes: Sequence[str] = (),
    polarity: bool = True,
    headline: str | None = None,
) -> None:
    """`length` cuts the text; with None it is all there, and scrolls. `headline` is HTML."""
    article = answers.run.articles.iloc[row]
    title, body = article["title"], article["text"]
    short = pd.isna(title) and (len(body) <= 200 or length == 0)
    head = body if short else title
    body = "" if short else body
    facts = [] if pd.isna(article["date"]) else [f"{article['date']:%Y-%m-%d}"]
    facts += [f"id {article['id']}"] * (length != 0)  # A list of headlines does without.
    facts += [] if answers.run.known[row] else ["no known words"]
    facts += ["invented"] * (article.get("invented") == "yes")
    head = "" if pd.isna(head) else " ".join(head[:2000].split())
    body = unwrapped(body) if length is None else " ".join(body[:_LONGEST_SHOWN].split())
    explained, lengths = polarity and length is None, (200, length or _LONGEST_SHOWN)
    shown = [
        highlighted(answers, own, marked or {}, most)
        for own, most in zip((head, body), lengths, strict=True)
    ]
    if explained and not marked:
        shown = _with_tone_marked(answers, head, body, lengths)
    parts = [
        f'<div class="{"nl-text" if short else "nl-head"}">{headline or shown[0]}</div>',
        '<div class="nl-facts">',
        f'<span class="nl-score">{escape(score)}</span>' if score else "",
        _chips(answers, row, article) if polarity else "",
        f'<span class="nl-quiet">{escape(" · ".join(facts))}</span></div>',
        tone_words(answers.tone.words.of_article(row).head(_TONE_WORDS)) if explained else "",
    ]
    if body and length != 0:
        parts.append(f'<div class="nl-text{" nl-long" * (length is None)}">{shown[1]}</div>')
    parts += [f'<div class="nl-quiet">{escape(note)}</div>' for note in notes if note]
    st.html("".join(parts))


def links(
    answers: Answers, row: int, pages: Sequence[str] = ("similar", "map", "units", "polarity")
) -> None:
    article, story = answers.run.ids[row], answers.stories.numbers[row]
    with st.container(horizontal=True, gap="small"):
        if story >= 0:
            whole = dict.fromkeys(address.SELECTION) | {"story": story}
            navigation.link("stories", "Its story", article=article, **whole)
        if not answers.run.known[row]:
            return
        if "similar" in pages:
            navigation.link("similar", "Similar", article=article)
        if "map" in pages:
            navigation.link("map", "On the map", article=article)
        if "units" in pages and (topic := answers.topics.numbers[row]) >= 0:
            navigation.link("units", f"Topic {topic}", layer="topics", unit=topic, article=article)
        if "units" in pages:
            navigation.link("units", "Its units", tab="An article's units", article=article)
        if "polarity" in pages:
            navigation.link("polarity", "Correct its tone", tab="Guesses", article=article)

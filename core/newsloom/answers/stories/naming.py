"""A story's name, from the phrases of its most typical articles."""

import re
from collections.abc import Mapping
from itertools import chain

import numpy as np
import pandas as pd

from newsloom.arrays import Floats, Ints, Sparse, top_indices
from newsloom.corpus.articles import FullTexts, headlines
from newsloom.models.weighting import presence, tfidf
from newsloom.runs.run import Run
from newsloom.text.naming.phrases import OPENING, Phrases

_READ = 40  # articles of a story that its name is drawn from
_BACKGROUND = 1000  # other articles, which show what phrases are common anyway
_OFFERED, _PHRASES = 8, 4  # phrases that are considered for a name, and the most that it holds
_TICKER = re.compile(r"[<(][A-Z][A-Z.]{0,7}[>)]")
_UNCUT = 2 * OPENING  # characters, which leave a whole opening once the tickers are gone
_LONG_ENOUGH = 28  # bytes; a shorter name takes another phrase
_AT_A_TIME = 2000  # articles whose texts are copied to get their headlines
HEADLINE = 160  # characters


def story_names(
    run: Run, members: pd.DataFrame, centres: Mapping[int, Sparse], taken: set[str]
) -> pd.Series:
    """A name for each story of some rows of `Finding.table`. No two stories get the same.

    `centres` holds the sum of each story's key words, with more weight on the rare ones.
    """
    if members.empty:
        return pd.Series(dtype="str")
    read = (
        members.sort_values("typical", ascending=False, kind="stable").groupby("story").head(_READ)
    )
    others = np.setdiff1d(run.sample(_BACKGROUND), members.index)
    whole = FullTexts(run.stored_articles).of(np.append(read.index, others))
    texts, counter = [_TICKER.sub(",", text[:_UNCUT]) for text in whole], run.counter
    phrases = Phrases(texts, counter.tokenizer, [passage.text for passage in counter.left_out])
    places = read.groupby("story").indices
    # A few articles share only a few phrases, and each one that is offered takes time to spell.
    offered = {
        story: phrases.of(np.asarray(places[story]), min(2 + len(places[story]) // 3, _OFFERED))
        for story in centres
    }
    words = counter.vocabulary.counts(counter.tokens(list(chain(*offered.values()))))
    names, start = {}, 0
    for story, found in offered.items():
        own, start = words[start : start + len(found)], start + len(found)
        found = _telling(found, own, centres[story]) or [f"Story {story}"]
        choices = [_joined(found[:count]) for count in range(1, len(found) + 1)]
        choices = [own for own in choices[1:-1] if len(own.encode()) >= _LONG_ENOUGH] + choices[-1:]
        names[story] = next((own for own in choices if own not in taken), f"{choices[0]} ({story})")
        taken.add(names[story])
    return pd.Series(names, dtype="str")


def _telling(phrases: list[str], words: Sparse, centre: Sparse) -> list[str]:
    """The phrases come from openings alone. Those move up whose words run through the story."""
    if not phrases:
        return []
    weights = presence(words).multiply(centre).max(axis=1).toarray().ravel()
    best = top_indices(weights / (1 + np.arange(len(phrases))) ** 0.5, _PHRASES)
    return [phrases[place] for place in best]


def _joined(phrases: list[str]) -> str:
    name, first_word = ", ".join(phrases), phrases[0].split()[0]
    return name[0].upper() + name[1:] if first_word.islower() else name


def headline_words(run: Run, rows: Ints, idf: Floats) -> Sparse:
    """The TF-IDF of these articles' headlines alone."""
    articles = run.stored_articles[["title", "text"]]
    lines = [
        line
        for start in range(0, len(rows), _AT_A_TIME)
        for line in headlines(articles.iloc[rows[start : start + _AT_A_TIME]], HEADLINE).tolist()
    ]
    return tfidf(run.counter.vocabulary.counts(run.counter.tokens(lines)), idf)

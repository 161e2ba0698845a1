"""A story's name, from the phrases of its most typical articles."""

import re
from collections.abc import Iterator
from itertools import chain

import numpy as np
import pandas as pd

from newsloom.arrays import Floats, Ints, Sparse, top_indices
from newsloom.corpus.articles import FullTexts, headlines
from newsloom.models.weighting import tfidf
from newsloom.runs.run import Run
from newsloom.text.naming.phrases import OPENING, Phrases
from newsloom.text.pieces import lengths

_READ = 40  # articles of a story that its name is drawn from
_READ_TOGETHER = 8000  # articles; more are read in turns, each with stories of every size
_BACKGROUND = 1000  # other articles, which show what phrases are common anyway
_OFFERED, _PHRASES = 8, 4  # phrases that are considered for a name, and the most that it holds
_TICKER = re.compile(r"[<(][A-Z][A-Z.]{0,7}[>)]")
_UNCUT = 2 * OPENING  # characters, which leave a whole opening once the tickers are gone
_LONG_ENOUGH = 28  # bytes; a shorter name takes another phrase
_ITS_OWN = 0.5  # A story is a company's if more than this share of its articles open with it.
HEADLINE = 160  # characters


def story_names(run: Run, members: pd.DataFrame, centres: Sparse, taken: set[str]) -> pd.Series:
    """A name for each story of some rows of `Finding.table`. No two stories get the same.

    `centres` has a row for each story, in order: the sum of its key words, with more weight on the
    rare ones.
    """
    if members.empty:
        return pd.Series(dtype="str")
    typical = members["story"].loc[
        members["typical"].sort_values(ascending=False, kind="stable").index
    ]
    read = typical.groupby(typical).head(_READ)
    others = np.setdiff1d(run.sample(_BACKGROUND), members.index)
    stories, turns = np.unique(read), -(-len(read) // _READ_TOGETHER)
    offered: dict[int, list[str]] = {}
    for turn in range(turns):
        offered |= _offered(run, read[read.isin(stories[turn::turns])], others)
    phrases = [offered[story] for story in stories.tolist()]
    names, companies = {}, _companies(members)
    for story, found in zip(stories.tolist(), _telling(run, phrases, centres), strict=True):
        own = _led_by(companies.get(story), found) or [f"Story {story}"]
        choices = [_joined(own[:count]) for count in range(1, len(own) + 1)]
        choices = [own for own in choices[1:-1] if len(own.encode()) >= _LONG_ENOUGH] + choices[-1:]
        names[story] = next((own for own in choices if own not in taken), f"{choices[0]} ({story})")
        taken.add(names[story])
    return pd.Series(names, dtype="str")


def _companies(members: pd.DataFrame) -> dict[int, str]:
    """The company that most of a story's articles open with, where there is one."""
    shares = members.groupby("story")["company"].value_counts(normalize=True).reset_index()
    usual = shares[(shares["proportion"] > _ITS_OWN) & (shares["company"] != "")]
    return dict(zip(usual["story"].tolist(), usual["company"].tolist(), strict=True))


def _led_by(company: str | None, phrases: list[str]) -> list[str]:
    """The company comes first, and whole: an analyser may have cut its name to pieces."""
    if company is None:
        return phrases
    name = company.casefold()
    rest = [own for own in phrases if own.casefold() not in name]
    if holding := [own for own in rest if own.casefold().startswith(name)]:
        return [holding[0], *(own for own in rest if own != holding[0])]
    return [company, *rest][:_PHRASES]


def _offered(run: Run, read: pd.Series, others: Ints) -> dict[int, list[str]]:
    """The phrases that set each story apart. `read` has the story of some rows."""
    whole = FullTexts(run.stored_articles).of(np.append(read.index, others))
    texts, counter = [_TICKER.sub(",", text[:_UNCUT]) for text in whole], run.counter
    phrases = Phrases(texts, counter.tokenizer, [passage.text for passage in counter.left_out])
    stories, places = np.unique(read), read.groupby(read).indices
    # A few articles share only a few phrases, and each one that is offered takes time to spell.
    return {
        story: phrases.of(np.asarray(places[story]), min(2 + len(places[story]) // 3, _OFFERED))
        for story in stories.tolist()
    }


def _telling(run: Run, offered: list[list[str]], centres: Sparse) -> Iterator[list[str]]:
    """The phrases come from openings alone. Those move up whose words run through the story."""
    words = run.counter.vocabulary.counts(run.counter.tokens(list(chain(*offered)))).tocoo()
    sizes, weights = lengths(offered), np.zeros(words.shape[0])
    if words.nnz:
        story = np.repeat(np.arange(len(offered)), sizes)[words.row]
        np.maximum.at(weights, words.row, np.asarray(centres[story, words.col]).ravel())
    for phrases, own in zip(offered, np.split(weights, sizes.cumsum()[:-1]), strict=True):
        best = top_indices(own / (1 + np.arange(len(own))) ** 0.5, _PHRASES)
        yield [phrases[place] for place in best]


def _joined(phrases: list[str]) -> str:
    name, first_word = ", ".join(phrases), phrases[0].split()[0]
    return name[0].upper() + name[1:] if first_word.islower() else name


def headlines_at(run: Run, rows: Ints) -> list[str]:
    """Only the texts of articles that have no title are read."""
    articles = run.stored_articles
    some = pd.DataFrame({"title": articles["title"].array[rows], "text": ""})
    untitled = some["title"].isna().to_numpy()
    openings = [text[: HEADLINE + 1] for text in FullTexts(articles).of(rows[untitled])]
    some.loc[untitled, "text"] = openings
    return headlines(some, HEADLINE).tolist()


def headline_words(run: Run, rows: Ints, idf: Floats) -> Sparse:
    """The TF-IDF of these articles' headlines alone."""
    return tfidf(run.counter.vocabulary.counts(run.counter.tokens(headlines_at(run, rows))), idf)

"""Refuse a training before it starts, where it could not finish."""

from itertools import pairwise

import pandas as pd
import psutil

from newsloom.corpus import long_texts
from newsloom.corpus.articles import full_texts
from newsloom.errors import NewsloomError
from newsloom.models.training import MOST_ARTICLES, check_whole
from newsloom.models.weighting import has_words
from newsloom.runs.settings import FEWEST_ARTICLES, Settings
from newsloom.text.prepare import prepare
from newsloom.text.vocabulary import choose_vocabulary

_FEWEST_TOPICS, MOST_TOPICS = 2, 200
# The texts stay on disk. Their counts, names and stories take about this much memory.
_TIMES_THE_TEXT = 1.5


def check_distinct(settings: Settings, distinct: int) -> None:
    """`distinct` counts copies once, and articles with no known words not at all."""
    if distinct < FEWEST_ARTICLES:
        raise NewsloomError(
            f"Training needs at least {FEWEST_ARTICLES} different articles with words in them, but "
            f"there {'is' if distinct == 1 else 'are'} only {distinct}. Copies count once. "
            "Add more articles."
        )
    most = min(MOST_TOPICS, distinct // 2) - settings.spare_units
    if (topics := settings.n_topics or _FEWEST_TOPICS) > most:
        raise NewsloomError(
            f"{topics:,} topics are too many for {distinct:,} different "
            f"articles. Ask for {most} or fewer."
        )


def check_training(settings: Settings, articles: pd.DataFrame) -> None:
    """Quick for any corpus that passes, however large."""
    settings.tokenizer()
    settings.encoder().check_parameters()
    settings.machine().check_parameters()
    check_whole("max_words", settings.max_words, 1)
    few = len(articles) < FEWEST_ARTICLES
    check_distinct(settings, len(set(full_texts(articles))) if few else len(articles))
    _check_words(settings, articles)
    _check_memory(settings, articles)


def _check_words(settings: Settings, articles: pd.DataFrame) -> None:
    """Read ever more of the articles, until there are clearly enough with words or no more."""
    for size in (50 + 3 * (settings.n_topics or _FEWEST_TOPICS), 2000, len(articles)):
        try:
            part = articles.iloc[:size]
            prepared = prepare(full_texts(part), settings.tokenizer(), settings.restored_passages)
            stream = prepared.stream.take(prepared.distinct)
            counts = choose_vocabulary(stream, settings.max_words).counts(stream)
            check_distinct(settings, int(has_words(counts).sum()))
        except NewsloomError:
            if size >= len(articles):
                raise
        else:
            return


def _check_memory(settings: Settings, articles: pd.DataFrame) -> None:
    sizes, characters = settings.layer_sizes, int(long_texts.sizes(articles["text"]).sum())
    learning = len(articles) if settings.epochs else min(len(articles), MOST_ARTICLES)
    words = min(settings.max_words, characters // 2)
    weights = sum(below * above for below, above in pairwise((words, *sizes)))
    batch = min(settings.batch_size, learning) * (min(words, 4000) + max(sizes))
    floats = 3 * weights + 3 * learning * max(sizes) + 8 * batch + 2 * len(articles) * sizes[-1]
    for_models = 4 * (floats + 6 * sizes[-1] ** 2)
    for_texts = _TIMES_THE_TEXT * characters
    if (needed := for_models + for_texts) > (free := psutil.virtual_memory().available):
        advice = (
            "Make a project of a shorter period"
            if for_texts > for_models
            else "Use smaller layers or fewer words, leave the epochs unset"
        )
        raise NewsloomError(
            f"This training needs about {needed / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB "
            f"is free. {advice}, or close other programs."
        )

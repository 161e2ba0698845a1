"""What tells an event from routine, and how newsworthy a story is.

Size alone would put earnings tables first. An event is told in prose, is not written to a template,
and the articles most like it were published around the same time.
"""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from newsloom.analysis.stories.subjects import kinds_of_notice
from newsloom.arrays import Floats, Ints

_SAME_TIME = 2  # days; a report of the day after is not late
_LONG_ENOUGH = 45  # days; in a shorter corpus even an event can run from start to end
_OPENING = 600  # characters in which figures are counted
# Prose has a few digits in a hundred characters, and nearly every table more than this share.
TABLE_SHARE = 0.1  # At it, a story's weight is halved.
_FORMULAIC = 0.25  # A story is routine if figures and templates leave it less than this weight,
_RECURRING = 0.12  # or if its timeliness then leaves it less than this
_SPREAD = 0.3  # and its days are scattered: 0 is one day, and 1 is as wide as the corpus.
_SIZE_POWER = 0.7  # Twice the articles are less than twice the news.


def timeliness(days: Floats, neighbours: Ints, cosines: Floats) -> Floats:
    """For the last `len(neighbours)` articles: 1 if all those like it are of its own time.

    It is about 0 if they are no nearer in time than any others. Time is measured in articles
    published, so that busy weeks and gaps in the corpus do not mislead. With no date, it is 1.
    """
    published = np.sort(days[~np.isnan(days)])
    if not len(published):
        return np.ones(len(neighbours))
    own = days[len(days) - len(neighbours) :, None]
    gaps = np.nan_to_num(np.abs(days[neighbours] - own) - _SAME_TIME).clip(0)
    nearer = np.searchsorted(published, own + gaps) - np.searchsorted(
        published, own - gaps, "right"
    )
    weights = np.where(neighbours >= 0, cosines, 0) ** 2
    apart = (weights * nearer.clip(0)).sum(axis=1) / np.maximum(weights.sum(axis=1), 1e-9)
    trust = min(float(np.ptp(published)) / _LONG_ENOUGH, 1)
    return np.asarray(1 - trust * 2 * apart / len(published))


def figure_shares(texts: Iterable[str]) -> Floats:
    """The share of digits in each text's opening.

    It counts bytes, since a Chinese or Japanese character says as much as three Latin letters.
    """
    openings = [
        text[:_OPENING].encode(errors="replace").translate(None, b" \n.,") for text in texts
    ]
    words = np.array([len(own.translate(None, b"0123456789")) for own in openings])
    return np.asarray(1 - (words + 1) / (np.array([len(own) for own in openings]) + 1))


def judged(articles: pd.DataFrame, stories: pd.Series) -> pd.DataFrame:
    """Each story's `weight`, for `newsworthiness`, and whether it is `routine`.

    An article has its `day`, `timely`, `figures`, `templated`, `subject`, and `typical`: its mean
    cosine with the rest of its story, which is low in a loose subject.
    """
    place = articles["day"].rank(pct=True)
    away = (place - place.groupby(stories).transform("median")).abs()
    means = articles[["timely", "figures", "templated", "typical"]].assign(spread=4 * away)
    means = means[stories >= 0].astype(float).groupby(stories).mean()
    prose = (1 - means["templated"]) / (1 + (means["figures"] / TABLE_SHARE) ** 4)
    eventful = prose * means["timely"].clip(0) ** 2
    recurring = (eventful < _RECURRING) & (means["spread"] > _SPREAD)
    # Many companies that all do one thing at one time are an event.
    notices = means.index.isin(kinds_of_notice(articles["subject"], stories))
    recurring |= notices & ~(means["spread"] <= _SPREAD)
    weight = eventful * np.sqrt(means["typical"])
    return pd.DataFrame({"weight": weight, "routine": recurring | (prose < _FORMULAIC)})


def newsworthiness(articles: pd.Series, weight: pd.Series, tone: pd.Series) -> pd.Series:
    """Very good and very bad news count for more than neutral news."""
    return (articles - 0.5) ** _SIZE_POWER * weight * (1 + tone.abs())

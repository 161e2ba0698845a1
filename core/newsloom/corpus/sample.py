"""The built-in sample: a year of synthetic market news about invented companies.

Most articles are everyday items about one company. The rest belong to stories that break and fade.
The wording is in `assets/sample`, whose `phrases.toml` explains the notation.
"""

import random
import re
import tomllib
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from functools import cache
from typing import Any

from newsloom.corpus.articles import POLARITIES
from newsloom.resources import ASSETS

SAMPLE_NOTE = "This sample is synthetic: its articles, companies and figures are all invented."

_YEAR = 2025
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")
_TONE_WEIGHTS = (37, 35, 28)
_LABELLED_SHARE = 0.15
_STORYLINE_VOLUME = 3  # A sector's articles a day during its storyline, relative to normal.
_STORYLINE_PULL = 0.7  # The chance that the storyline sets an article's tone.
_STORY_SHARE = 0.15  # Enough for ten stories to stand out, while each sector keeps its own words.
_FADING = (16, 9, 5, 3, 2, 1, 1)  # An act's articles on its first weekday, its second, and so on.

_ALTERNATIVES = re.compile(r"\{([^{}]*)\}")
_SLOT = re.compile(r"<(\*?)(\w+)(?:-(\d+))?>")
_A_BEFORE_VOWEL_SOUND = re.compile(r"\b([Aa]) (?=[aeioAEIO]|u(?!ni|s|t)|8|1[18]\b)")


def sample_records(
    n: int = 2000, seed: int = 0, *, stories: bool = True
) -> list[dict[str, str | None]]:
    """Write `n` articles in date order. The same seed always gives the same articles.

    A record has the keys id, title, text, label, date (ISO), company, sector and event. The label
    is "positive", "negative" or "neutral" on about 15% of the records and None on the rest. Without
    `stories`, every article is its sector's everyday news.
    """
    rng = random.Random(seed)
    year = (date(_YEAR, 1, 1) + timedelta(offset) for offset in range(365))
    days = [day for day in year if day.weekday() < 5]
    beats = [(day, sector) for day in days for sector in _wording("sectors")]
    volumes = [_STORYLINE_VOLUME if _storyline(day, sector) else 1 for day, sector in beats]
    scenes = [
        (act["weight"] * volume, day, story, act)
        for story in _wording("stories")["story"]
        for act in story["act"]
        for day, volume in zip(days[days.index(act["day"]) :], _FADING, strict=False)
    ]
    told = rng.choices(scenes, [scene[0] for scene in scenes], k=int(n * _STORY_SHARE) * stories)
    articles = [_story_article(rng, day, story, act) for _, day, story, act in told]
    articles += [
        _everyday_article(rng, *beat) for beat in rng.choices(beats, volumes, k=n - len(told))
    ]
    rng.shuffle(articles)
    articles.sort(key=lambda article: str(article["date"]))
    return [{"id": f"sample-{number:04d}", **own} for number, own in enumerate(articles, start=1)]


@cache
def _wording(name: str) -> dict[str, Any]:
    return tomllib.loads((ASSETS / "sample" / f"{name}.toml").read_text(encoding="utf-8"))


def _storyline(day: date, sector: str) -> dict[str, Any] | None:
    storyline = _wording("storylines").get(sector)
    return storyline if storyline and storyline["start"] <= day <= storyline["end"] else None


def _everyday_article(rng: random.Random, day: date, sector: str) -> dict[str, str | None]:
    lists = _wording("phrases") | _wording("sectors")[sector]
    company, _ = rng.choice(lists["companies"])
    event = rng.choice(list(_wording("events")))

    storyline = _storyline(day, sector)
    if storyline and rng.random() < _STORYLINE_PULL:
        tone = storyline["tone"]
        context = rng.choice(storyline["sentences"])
    else:
        [tone] = rng.choices(POLARITIES, _TONE_WEIGHTS)
        context = None if tone == "neutral" else rng.choice(lists[tone])

    item = rng.choice(_wording("events")[event][tone])
    sentences = [
        item["lead"],
        item["detail"],
        *([context] if context else []),
        *rng.sample(lists["background"], rng.choice((1, 2, 2)) if context else rng.choice((2, 3))),
        rng.choice(lists[f"closing_{tone}"]),
    ]
    return _record(rng, day, sector, company, event, tone, item["headline"], sentences)


def _story_article(
    rng: random.Random, day: date, story: Mapping[str, Any], act: Mapping[str, Any]
) -> dict[str, str | None]:
    sector, tone = story["sector"], act["tone"]
    sentences = [
        act["lead"],
        *rng.sample(story["facts"], 2),
        *rng.sample(_wording("sectors")[sector]["background"], 2),
        rng.choice(_wording("phrases")[f"closing_{tone}"]),
    ]
    return _record(
        rng, day, sector, story["company"], act["event"], tone, act["headline"], sentences
    )


def _record(
    rng: random.Random,
    day: date,
    sector: str,
    company: str,
    event: str,
    tone: str,
    headline: str,
    sentences: Sequence[str],
) -> dict[str, str | None]:
    lists = _wording("phrases") | _wording("sectors")[sector]
    name = company.split()[0]
    facts = {
        "company": [company],
        "name": [name],
        "trade": [dict(lists["companies"])[company]],
        "ticker": [(name[0] + re.sub("[aeiou]", "", name[1:]))[:5].upper()],
        "weekday": [_WEEKDAYS[day.weekday()]],
    }
    writer = _Writer(rng, lists | facts)
    return {
        "title": writer.write(headline),
        "text": " ".join(writer.write(sentence) for sentence in sentences),
        "label": tone if rng.random() < _LABELLED_SHARE else None,
        "date": day.isoformat(),
        "company": company,
        "sector": sector,
        "event": event,
    }


class _Writer:
    """Fills in the templates of one article, and remembers the choices that must agree."""

    def __init__(self, rng: random.Random, lists: Mapping[str, Sequence[str]]) -> None:
        self._rng = rng
        self._lists = lists
        self._held: dict[str, str] = {}

    def write(self, template: str) -> str:
        return _A_BEFORE_VOWEL_SOUND.sub(r"\1n ", self._expand(template))

    def _expand(self, text: str) -> str:
        while "{" in text:
            text = _ALTERNATIVES.sub(lambda match: self._rng.choice(match[1].split("|")), text)
        return _SLOT.sub(self._fill, text)

    def _fill(self, slot: re.Match[str]) -> str:
        hold, name, upper_bound = slot.groups()
        if upper_bound:
            rng = random.Random(self._lists["company"][0] + slot[0]) if hold else self._rng
            return str(rng.randint(int(name), int(upper_bound)))
        key = name.lower()
        words = self._expand(self._rng.choice(self._lists[key]))
        if hold:
            words = self._held.setdefault(key, words)
        return words[0].upper() + words[1:] if name[0].isupper() else words

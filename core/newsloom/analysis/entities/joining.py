"""Which keys stand for one entity.

A country's names are one, and so are a ticker and the company before it. A short form ("Warren",
"SEC") joins the full name that its article, or else the corpus, gives for it.
"""

from collections import defaultdict
from difflib import SequenceMatcher

import numpy as np
import pandas as pd

from newsloom.analysis.entities.tallies import blocks
from newsloom.arrays import Ints
from newsloom.text.entities import clues
from newsloom.text.entities.capitals import CONNECTORS
from newsloom.text.entities.clues import Clue
from newsloom.text.entities.proper_nouns import UNSPACED
from newsloom.text.entities.reading import (
    countries,
    key_of,
)
from newsloom.text.tokenize.stream import occurrences

_DISTRICTS = frozenset(clues.DISTRICTS)
_LISTABLE = "股份有限公司"  # the legal form of a Chinese company that has shares
_INVERTED = ("department", "ministry")
_RARE = 0.05  # A use of a word that has less than this share of them is taken for an accident.
_TICKER_REACH = 8  # characters from a name's end to its ticker
# A short form always means one full name if that has this share of the short form's full names,
_DOMINANCE = 0.7
# and stands in this share of the short form's articles.
_SUPPORT = 0.25
_HEADLINE_MENTIONS = 4  # Articles with fewer on average never give a name in both its forms.
_ALIKE = 0.9  # Qasem and Qassem are, and Paul and Paula are not.
_SHORTEST_RESPELT = (
    8  # letters of a surname, as in Zelensky. Shorter ones are often other families.
)
_SHORTEST_CUT = 4  # letters, as in "HCL Tech" for "HCL Technologies"


def equal_keys(keys: pd.DataFrame, mentions: pd.DataFrame, spellings: pd.DataFrame) -> Ints:
    """For each mention, the key that its spelling always stands for, which is mostly its own."""
    number = {text: at for at, text in enumerate(keys["text"].tolist())}
    counts, leader = keys["count"].tolist(), np.arange(len(keys))
    firsts: dict[object, int] = {}
    people: dict[tuple[int, str], dict[str, int]] = defaultdict(dict)
    words_of, texts, names, kinds, listed = (
        keys[own].tolist() for own in ("words", "text", "name", "kind", "listed")
    )
    for at in np.argsort(-keys["count"].to_numpy(), kind="stable").tolist():
        words = words_of[at]
        if kinds[at] == "country":
            leader[at] = firsts.setdefault(countries()[texts[at]], at)
        elif texts[at][-1:] in _DISTRICTS and kinds[at] == "place":
            plain = number.get(texts[at][:-1])
            if plain is not None and kinds[plain] == "place":
                leader[at] = plain
        elif texts[at].endswith(_LISTABLE):
            leader[at] = _short_name(texts[at].removesuffix(_LISTABLE), number, listed, at)
        elif len(words) > 2 and words[0] == "us" and kinds[at] == "organisation":
            leader[at] = number.get(key_of(names[at].partition(" ")[2]), at)
        elif len(words) == 2 and kinds[at] == "person":
            leader[at] = _same_person(words, at, people)
        elif len(words) > 2 and kinds[at] != "organisation" and words[-1] != "jr":
            # Donald J. Trump, and Democrat Joe Biden.
            for shorter in (words[0] + words[-1], words[-2] + words[-1], words[0] + words[1]):
                other = number.get(key_of(shorter))
                if other is not None and kinds[other] == "person" and counts[other] > counts[at]:
                    leader[at] = other
                    break
        elif len(words) > 1 and len(words[-1]) >= _SHORTEST_CUT and kinds[at] != "person":
            other = firsts.setdefault((*words[:-1], words[-1][:_SHORTEST_CUT]), at)
            cut, full = sorted((texts[at], texts[other]), key=len)
            leader[at] = other if full.startswith(cut) else at
    for same in clues.SAME:
        present = [number[key] for key in map(key_of, same.split("|")) if key in number]
        leader[present] = present[:1]
    leader = leader[leader[leader]]
    # Only the bare capitals are the ticker: BA is Boeing, and B.A. is not.
    tickers = _tickers(mentions, spellings, keys["count"].to_numpy())
    meant = [
        tickers[key]
        if key in tickers and text == texts[key].upper() and _can_join(kinds, key, tickers[key])
        else key
        for key, text in zip(spellings["key"].tolist(), spellings["text"].tolist(), strict=True)
    ]
    return np.asarray(
        leader[np.array(meant, int)].astype(np.int32)[mentions["spelling"].to_numpy()]
    )


def _short_name(registered: str, number: dict[str, int], listed: list[bool], key: int) -> int:
    """The key of a company whose short name is part of a registered name, or else `key`."""
    parts = (registered[at : at + size] for size in (4, 3) for at in range(len(registered)))
    return next((own for own in map(number.get, parts) if own is not None and listed[own]), key)


def _can_join(kinds: list[str], ticker: int, company: int) -> bool:
    return kinds[ticker] != "country" and kinds[company] not in ("country", "place")


def _same_person(words: list[str], key: int, people: dict[tuple[int, str], dict[str, int]]) -> int:
    """The key of someone in `people` who differs only by a nickname or a letter, or else `key`.

    `people` holds each person under their surname, and under their given name with the surname's
    first two letters. It gains this one.
    """
    given, surname = clues.NICKNAMES.get(words[0], words[0]), words[1]
    for other, known in people[1, surname].items():
        if other[:2] == given[:2]:
            short, full = sorted((given, other), key=len)
            if (len(short) > 2 and full.startswith(short) and full[-1] != "a") or _alike(
                short, full
            ):
                return known
    for other, known in people[0, given + " " + surname[:2]].items():
        if len(surname) >= _SHORTEST_RESPELT and _alike(surname, other):
            return known
    people[1, surname][given] = people[0, given + " " + surname[:2]][surname] = key
    return key


def _alike(first: str, second: str) -> bool:
    # A letter that only one of them has is a difference, and that is quicker to see.
    if len(set(first) ^ set(second)) > (1 - _ALIKE) * (len(first) + len(second)) + 0.5:
        return False
    return SequenceMatcher(None, first, second).ratio() >= _ALIKE


def _tickers(mentions: pd.DataFrame, spellings: pd.DataFrame, uses: Ints) -> dict[int, int]:
    """The key that each ticker mostly follows. A ticker that is mostly a word is left alone."""
    at = np.flatnonzero(mentions["clue"].to_numpy()[1:] == Clue.TICKER) + 1
    ticker, before = (mentions.iloc[own].reset_index(drop=True) for own in (at, at - 1))
    ticker["key"], before["key"] = (
        spellings["key"].to_numpy()[own["spelling"]] for own in (ticker, before)
    )
    ends = before["start"] + spellings["text"].str.len().to_numpy()[before["spelling"]]
    close = (ticker["row"] == before["row"]) & (ticker["start"] - ends <= _TICKER_REACH)
    pairs = pd.DataFrame({"ticker": ticker["key"], "company": before["key"]})
    pairs = pairs[close & (before["clue"] != Clue.TICKER) & (ticker["key"] != before["key"])]
    best = pairs.value_counts().reset_index().drop_duplicates("ticker")
    best = best[best["count"] >= _RARE * uses[best["ticker"]]]
    best = best[~best["company"].isin(best["ticker"])]
    return dict(zip(best["ticker"].tolist(), best["company"].tolist(), strict=True))


def _short_forms(keys: pd.DataFrame, headlines: bool) -> pd.DataFrame:
    """Each `full` key with the `short` ones that could stand for it."""
    number = {text: at for at, text in enumerate(keys["text"])}
    names, kinds, pairs = keys["name"].tolist(), keys["kind"].tolist(), []
    capitals = {text for text, at in number.items() if names[at].isupper()}
    for at, (words, listed) in enumerate(zip(keys["words"], keys["listed"], strict=True)):
        if len(words) == 1:
            surname = kinds[at] == "person" and UNSPACED.match(words[0]) and len(words[0]) > 2
            shorts = [words[0][:2]] if surname else []
        elif kinds[at] == "person":
            shorts = [words[-1], words[-1] + "s"] + words[:1] * (not headlines)
        else:
            shorts = [own for own in _initials(words) & capitals if len(own) > 1 + headlines]
            if listed:
                shorts.append(words[0])
            elif kinds[at] == "organisation" or (headlines and kinds[at] != "country"):
                # Headlines give too few titles and legal forms to tell a company from a person.
                ends = [own for own in (words[0], words[-1])[: 1 + headlines] if own in number]
                ends = [own for own in ends if not names[number[own]].isupper()]  # HDFC, HDFC Bank
                shorts += [own for own in ends if kinds[number[own]] == "other"]
        for short in map(number.get, map(key_of, shorts)):
            # Jordan may be Jim Jordan, but the White House is never Senator Whitehouse.
            barred = "organisation" if kinds[at] == "person" else "country"
            if short is not None and kinds[short] != barred:
                pairs.append((short, at))
    return pd.DataFrame(pairs, columns=["short", "full"], dtype=int).drop_duplicates()


def _initials(words: list[str]) -> set[str]:
    """With and without the "of", as in BOJ and DHS, and without what follows "and", as in CDC."""
    if CONNECTORS.isdisjoint(words) and words[-1] not in _INVERTED:
        return {"".join([word[0] for word in words])}
    parts = [words, words[: words.index("and")]] if "and" in words else [words]
    if words[-1] in _INVERTED:
        parts.append([words[-1], "of", *words[:-1]])
    return {
        "".join([word[0] for word in part if word not in left_out])
        for part in parts
        for left_out in (CONNECTORS, {"the"})
    }


def with_short_forms(keys: pd.DataFrame, rows: Ints, key: Ints) -> Ints:
    """Each mention's key, with a short form replaced by the full name that it stands for."""
    headlines = len(rows) < _HEADLINE_MENTIONS * (1 + int(np.sum(rows[1:] != rows[:-1])))
    pairs = _short_forms(keys, headlines)
    place, held, local = _places(rows, key, pairs)
    articles = occurrences(held.astype(np.int32, copy=False), len(keys))
    local["weight"] = local.groupby(["short", "full"])["place"].transform("size")
    weighed = pairs.assign(weight=articles[pairs["full"]]) if headlines else local
    weighed = weighed.drop_duplicates(["short", "full"]).sort_values("weight", kind="stable")
    totals = weighed.groupby("short")["weight"].transform("sum")
    needed = np.maximum(_DOMINANCE * totals, _SUPPORT * articles[weighed["short"]])
    usual = weighed[weighed["weight"] >= np.maximum(needed, 1 + headlines)]
    meaning = np.arange(len(keys), dtype=np.int32)
    meaning[usual["short"]] = usual["full"]
    meant = meaning[held]
    local = local.sort_values("weight", kind="stable").drop_duplicates("place", keep="last")
    # In an article on Ivanka Trump alone, "Trump" is still more likely her father.
    local = local[local["weight"] >= _RARE * _best_weight(usual, local["short"])]
    meant[local["place"]] = local["full"]
    return np.asarray(meant[place])


def _places(rows: Ints, key: Ints, pairs: pd.DataFrame) -> tuple[Ints, Ints, pd.DataFrame]:
    """Each mention's place, which is an article and a key in it, and each place's key.

    The table has each `place` of a `short` form, with each `full` name of it in the same article.
    """
    place, keys, local, taken = np.empty(len(rows), np.int32), [], [], 0
    for block in blocks(rows):
        own, places = pd.factorize(rows[block].astype(np.int64) << 32 | key[block])
        row, full = np.divmod(places, 2**32)
        both = pd.DataFrame({"row": row, "full": full}).merge(pairs, on="full")
        short = pd.Index(places).get_indexer(both.pop("row") * 2**32 + both["short"])
        local.append(both.assign(place=taken + short)[short >= 0])
        keys.append(full.astype(np.int32))
        place[block] = taken + own
        taken += len(places)
    return place, np.concatenate(keys), pd.concat(local, ignore_index=True)


def _best_weight(usual: pd.DataFrame, shorts: pd.Series) -> pd.Series:
    return shorts.map(usual.set_index("short")["weight"]).fillna(0)

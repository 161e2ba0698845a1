"""From the possible names in all texts to entities, with the spellings of each joined.

Spellings that differ in case, stops or a legal form share a key. Keys are then joined: a country's
names, a ticker with the company before it, and a short form ("Warren", "SEC") with the full name
that its article, or else the corpus, gives for it.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from newsloom.arrays import Ints
from newsloom.text.entities import clues
from newsloom.text.entities.capitals import CONNECTORS, bare
from newsloom.text.entities.clues import Clue
from newsloom.text.entities.proper_nouns import UNSPACED
from newsloom.text.entities.reading import (
    NameReader,
    countries,
    key_of,
    small_words,
    without_legal_form,
)

KINDS = ("person", "organisation", "country", "place", "other")
_CLUES = list(Clue)
_SURE = (Clue.PERSON, Clue.COMPANY, Clue.TICKER)
_CLUE_SHARE = 0.05  # of a name's mentions, that make it a person or a company
_PLACE_SHARE = 0.15  # of its mentions follow "in"
_TICKER_REACH = 8  # characters from a name's end to its ticker
# A short form always means one full name if that has this share of the short form's full names,
_DOMINANCE = 0.7
# and stands in this share of the short form's articles.
_SUPPORT = 0.25
_HEADLINE_MENTIONS = 4  # Articles with fewer on average never give a name in both its forms.
_SHORTEST_CUT = 4  # letters, as in "HCL Tech" for "HCL Technologies"


@dataclass(frozen=True)
class FoundEntities:
    mentions: pd.DataFrame  # `row`, `start` and `entity`
    entities: pd.DataFrame  # `name`, `kind` and `spellings`, indexed by entity
    by_key: dict[str, int]


def find_entities(possible: pd.DataFrame, sample: Sequence[str], scale: float) -> FoundEntities:
    """`possible` has a `row`, `start`, `spelling` and `clue` for each possible name, in order.

    `sample` is some of the texts, and the corpus is `scale` times as long.
    """
    small = {word: count * scale for word, count in small_words(sample).items()}
    mentions, spellings = _read(possible, small)
    keys = _keys(mentions, spellings)
    entity = _equal_keys(keys, mentions, spellings)[mentions["key"]]
    mentions["entity"] = _with_short_forms(keys, mentions["row"].to_numpy(), entity)
    return _collected(mentions, spellings, keys)


def _read(possible: pd.DataFrame, small: dict[str, float]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The mentions of names, and their distinct spellings. Each distinct one is read once."""
    codes, written = pd.factorize(possible["spelling"])
    form, forms = pd.factorize(codes * len(_CLUES) + possible["clue"].to_numpy())
    texts = written.tolist()
    seen = [(texts[own // len(_CLUES)], _CLUES[own % len(_CLUES)]) for own in forms.tolist()]
    reader = NameReader(dict(zip(seen, np.bincount(form).tolist(), strict=True)), small)
    read = [reader.names(*own) for own in seen]
    names = pd.DataFrame([name for own in read for name in own], columns=["spelling", "clue"])
    sizes = np.array([len(own) for own in read], int)
    source = np.repeat(np.arange(len(form)), sizes[form])
    name = (np.cumsum(sizes) - sizes)[form[source]] + np.arange(len(source))
    name -= (np.cumsum(sizes[form]) - sizes[form])[source]
    spelling, distinct = pd.factorize(names["spelling"].astype(object))
    key, keys = pd.factorize(np.array([key_of(own) for own in distinct], object))
    mentions = possible[["row", "start"]].iloc[source].reset_index(drop=True)
    mentions = mentions.assign(
        spelling=spelling[name], clue=names["clue"].to_numpy(np.int8)[name], key=key[spelling[name]]
    )
    return mentions, pd.DataFrame({"text": distinct, "key": key, "key_text": keys[key]})


def _keys(mentions: pd.DataFrame, spellings: pd.DataFrame) -> pd.DataFrame:
    """A row a key: its `text`, usual `name`, that name's `words`, its `count` and its `kind`."""
    weights = np.where(mentions["clue"] == Clue.HEADLINE, 1e-3, 1)
    usual = spellings.assign(count=np.bincount(mentions["spelling"], weights, len(spellings)))
    usual = usual.sort_values("count", ascending=False, kind="stable").drop_duplicates("key")
    usual = usual.set_index("key").sort_index()
    votes = np.bincount(
        mentions["key"] * len(_CLUES) + mentions["clue"], minlength=len(usual) * len(_CLUES)
    ).reshape(len(usual), len(_CLUES))
    names = [_shown(own) for own in usual["text"].tolist()]
    words = [[bare(word) for word in name.split()] for name in names]
    said = votes >= np.maximum(_CLUE_SHARE * votes.sum(axis=1, keepdims=True), 1)
    said[:, Clue.PLACE] = votes[:, Clue.PLACE] >= _PLACE_SHARE * votes.sum(axis=1)
    titled = [own for own, is_so in zip(words, said[:, Clue.PERSON], strict=True) if is_so]
    given = Counter(own[0] for own in titled if len(own) > 1 and own[0] not in countries())
    texts = usual["key_text"].tolist()
    kinds = [_kind(*own, given) for own in zip(texts, words, said.tolist(), strict=True)]
    listed = said[:, Clue.COMPANY]
    table = {"text": texts, "name": names, "words": words, "kind": kinds, "listed": listed}
    return pd.DataFrame(table, dtype=object).assign(count=votes.sum(axis=1))


def _shown(spelling: str) -> str:
    short = without_legal_form(spelling)
    return spelling if key_of(short) in countries() else short


def _kind(key: str, words: list[str], said: list[bool], given_names: Counter[str]) -> str:
    if key in countries():
        return "country"
    head = words[words.index("of") - 1] if "of" in words else words[-1]
    if said[Clue.COMPANY] or said[Clue.TICKER] or head in clues.ORGANISATIONS:
        return "organisation"
    if not said[Clue.PERSON] and (said[Clue.PLACE] or head in clues.PLACES):
        return "place"
    plain = 1 < len(words) < 4 and CONNECTORS.isdisjoint(words)
    return "person" if said[Clue.PERSON] or (plain and given_names[words[0]]) else "other"


def _equal_keys(keys: pd.DataFrame, mentions: pd.DataFrame, spellings: pd.DataFrame) -> Ints:
    """For each key, the key that it always stands for, which is mostly itself."""
    number = {text: at for at, text in enumerate(keys["text"])}
    counts, leader = keys["count"].tolist(), np.arange(len(keys))
    firsts: dict[object, int] = {}
    words_of, texts, names, kinds = (
        keys[own].tolist() for own in ("words", "text", "name", "kind")
    )
    for at in np.argsort(-keys["count"].to_numpy(), kind="stable").tolist():
        words = words_of[at]
        if kinds[at] == "country":
            leader[at] = firsts.setdefault(countries()[texts[at]], at)
        elif len(words) > 2 and words[0] == "us" and kinds[at] == "organisation":
            leader[at] = number.get(key_of(names[at].partition(" ")[2]), at)
        elif len(words) > 2 and kinds[at] != "organisation":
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
    for ticker, company in _tickers(mentions, spellings).items():
        if kinds[ticker] != "country" and kinds[company] != "country":
            leader[ticker] = company
    return np.asarray(leader[leader[leader]])


def _tickers(mentions: pd.DataFrame, spellings: pd.DataFrame) -> dict[int, int]:
    """The key that each ticker mostly follows. A ticker that is mostly a word is left alone."""
    at = np.flatnonzero(mentions["clue"].to_numpy()[1:] == Clue.TICKER) + 1
    ticker, before = (mentions.iloc[own].reset_index(drop=True) for own in (at, at - 1))
    ends = before["start"] + spellings["text"].str.len().to_numpy()[before["spelling"]]
    close = (ticker["row"] == before["row"]) & (ticker["start"] - ends <= _TICKER_REACH)
    pairs = pd.DataFrame({"ticker": ticker["key"], "company": before["key"]})
    pairs = pairs[close & (before["clue"] != Clue.TICKER) & (ticker["key"] != before["key"])]
    best = pairs.value_counts().reset_index().drop_duplicates("ticker")
    best = best[best["count"] >= _CLUE_SHARE * np.bincount(mentions["key"])[best["ticker"]]]
    best = best[~best["company"].isin(best["ticker"])]
    return dict(zip(best["ticker"].tolist(), best["company"].tolist(), strict=True))


def _short_forms(keys: pd.DataFrame, headlines: bool) -> pd.DataFrame:
    """Each `full` key with the `short` ones that could stand for it."""
    number = {text: at for at, text in enumerate(keys["text"])}
    names, kinds, pairs = keys["name"].tolist(), keys["kind"].tolist(), []
    for at, (words, listed) in enumerate(zip(keys["words"], keys["listed"], strict=True)):
        if len(words) == 1:
            surname = kinds[at] == "person" and UNSPACED.match(words[0]) and len(words[0]) > 2
            shorts = [words[0][:2]] if surname else []
        elif kinds[at] == "person":
            shorts = [words[-1]]
        else:
            shorts = [
                own
                for own in _initials(words)
                if own in number and names[number[own]].isupper() and len(own) > 1 + headlines
            ]
            if (listed or headlines) and kinds[at] != "country":
                shorts.append(words[0])
        for short in (number.get(key_of(own)) for own in shorts):
            if short is not None and (kinds[short] != "country" or kinds[at] == "person"):
                pairs.append((short, at))
    return pd.DataFrame(pairs, columns=["short", "full"], dtype=int).drop_duplicates()


def _initials(words: list[str]) -> set[str]:
    """With and without the "of", as in BOJ and DHS, and without what follows "and", as in CDC."""
    return {
        "".join(word[0] for word in part if word not in left_out)
        for part in (words, words[: words.index("and")] if "and" in words else words)
        for left_out in (CONNECTORS, {"the"})
    }


def _with_short_forms(keys: pd.DataFrame, rows: Ints, key: Ints) -> Ints:
    """Each mention's key, with a short form replaced by the full name that it stands for."""
    headlines = len(rows) < _HEADLINE_MENTIONS * len(np.unique(rows))
    place, places = pd.factorize(rows.astype(np.int64) * len(keys) + key)
    held = pd.DataFrame({"row": places // len(keys), "full": places % len(keys)})
    articles = np.bincount(held["full"], minlength=len(keys))
    pairs = _short_forms(keys, headlines)
    local = held.merge(pairs, on="full")
    local["place"] = pd.Index(places).get_indexer(local["row"] * len(keys) + local["short"])
    local = local[local["place"] >= 0]
    local["weight"] = local.groupby(["short", "full"])["row"].transform("size")
    weighed = pairs.assign(weight=articles[pairs["full"]]) if headlines else local
    weighed = weighed.drop_duplicates(["short", "full"]).sort_values("weight", kind="stable")
    totals = weighed.groupby("short")["weight"].transform("sum")
    needed = np.maximum(_DOMINANCE * totals, _SUPPORT * articles[weighed["short"]])
    usual = weighed[weighed["weight"] >= np.maximum(needed, 1 + headlines)]
    meaning = np.arange(len(keys))
    meaning[usual["short"]] = usual["full"]
    meant = meaning[held["full"]]
    local = local.sort_values("weight", kind="stable").drop_duplicates("place", keep="last")
    # In an article on Ivanka Trump alone, "Trump" is still more likely her father.
    local = local[local["weight"] >= _CLUE_SHARE * _best_weight(usual, local["short"])]
    meant[local["place"]] = local["full"]
    return np.asarray(meant[place])


def _best_weight(usual: pd.DataFrame, shorts: pd.Series) -> pd.Series:
    return shorts.map(usual.set_index("short")["weight"]).fillna(0)


def _collected(
    mentions: pd.DataFrame, spellings: pd.DataFrame, keys: pd.DataFrame
) -> FoundEntities:
    """Number the entities. A name in one article, with nothing to vouch for it, is dropped."""
    articles = mentions.drop_duplicates(["row", "entity"])["entity"].value_counts()
    vouched = mentions["entity"][mentions["clue"].isin(_SURE)].unique()
    kept = articles.index[(articles > 1) | articles.index.isin(vouched)]
    kept = kept.union(articles.index[keys["kind"].to_numpy()[articles.index] == "country"])
    mentions = mentions.assign(entity=kept.get_indexer(pd.Index(mentions["entity"]))).query(
        "entity >= 0"
    )
    used = mentions[["entity", "spelling", "key"]].value_counts().reset_index()
    listed: list[list[str]] = [[] for _ in kept]
    for entity, text in zip(used["entity"], spellings["text"][used["spelling"]], strict=True):
        listed[entity].append(text)
    entities = keys.iloc[kept].reset_index(drop=True)
    companies = used["entity"][keys["listed"].to_numpy(bool)[used["key"]]]
    entities.loc[entities.index.isin(companies) & (entities["kind"] == "other"), "kind"] = KINDS[1]
    names = [
        countries()[text] if kind == "country" and name.isascii() else name
        for text, name, kind in zip(
            *(entities[own] for own in ("text", "name", "kind")), strict=True
        )
    ]
    meant = used.drop_duplicates("key")
    by_key = dict(zip(keys["text"][meant["key"]], meant["entity"].tolist(), strict=True))
    return FoundEntities(
        mentions[["row", "start", "entity"]].reset_index(drop=True),
        pd.DataFrame({"name": names, "kind": entities["kind"], "spellings": listed}),
        by_key | {key_of(name): at for at, name in enumerate(names)},
    )

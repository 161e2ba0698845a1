"""Finding the entities of a corpus: read each possible name, key it, and join the keys.

Spellings that differ only in case, stops or a legal form share a key.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from newsloom.analysis.entities.joining import equal_keys, with_short_forms
from newsloom.text.entities import clues
from newsloom.text.entities.capitals import CONNECTORS, bare
from newsloom.text.entities.clues import Clue
from newsloom.text.entities.reading import (
    NameReader,
    countries,
    key_of,
    small_words,
    without_legal_form,
)

_CLUES = list(Clue)
_SURE = (Clue.PERSON, Clue.COMPANY, Clue.TICKER)
_CLUE_SHARE = 0.05  # of a name's mentions, that make it a person or a company
_STRAY = 0.005  # A spelling with less than this share of the commonest one's uses is not shown.
_PLACE_SHARE = 0.15  # of its mentions follow "in"


@dataclass(frozen=True)
class FoundEntities:
    mentions: pd.DataFrame  # `row`, `start` and `entity`
    entities: pd.DataFrame  # `name`, `kind` and `spellings`, indexed by entity
    by_key: dict[str, int]


def find_entities(
    possible: pd.DataFrame,
    sample: Sequence[str],
    scale: float,
    earlier: FoundEntities | None = None,
) -> FoundEntities:
    """`possible` has a `row`, `start`, `spelling` and `clue` for each possible name, in order.

    `sample` is some of the texts, and these are `scale` times as long. With the entities of
    `earlier` articles, the result covers both.
    """
    small = {word: count * scale for word, count in small_words(sample).items()}
    known: dict[str, bool] = {}
    if earlier is not None:
        companies = (earlier.entities["kind"] == "organisation").tolist()
        known = {key: companies[entity] for key, entity in earlier.by_key.items()}
    mentions, spellings = _read(possible, small, known)
    keys = _keys(mentions, spellings)
    entity = equal_keys(keys, mentions, spellings)
    mentions["entity"] = with_short_forms(keys, mentions["row"].to_numpy(), entity)
    found = _collected(
        mentions, spellings, keys.assign(known=[own in known for own in keys["text"]])
    )
    return found if earlier is None else _after(earlier, found)


def _after(earlier: FoundEntities, later: FoundEntities) -> FoundEntities:
    """Later entities join the earlier ones that have their names, and the rest are added."""
    number = np.array([earlier.by_key.get(key_of(own), -1) for own in later.entities["name"]], int)
    new = number < 0
    number[new] = len(earlier.entities) + np.arange(new.sum())
    entities = pd.concat([earlier.entities, later.entities[new]], ignore_index=True)
    spellings = entities["spellings"].tolist()
    for entity, more in zip(number.tolist(), later.entities["spellings"], strict=True):
        spellings[entity] = list(dict.fromkeys([*spellings[entity], *more]))
    mentions = later.mentions.assign(entity=number[later.mentions["entity"]])
    return FoundEntities(
        pd.concat([earlier.mentions, mentions], ignore_index=True),
        entities.assign(spellings=pd.Series(spellings, dtype=object)),
        {key: int(number[entity]) for key, entity in later.by_key.items()} | earlier.by_key,
    )


def _read(
    possible: pd.DataFrame, small: dict[str, float], known: dict[str, bool]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The mentions of names, and their distinct spellings. Each distinct one is read once."""
    codes, written = pd.factorize(possible["spelling"])
    form, forms = pd.factorize(codes * len(_CLUES) + possible["clue"].to_numpy())
    texts = written.tolist()
    seen = [(texts[own // len(_CLUES)], _CLUES[own % len(_CLUES)]) for own in forms.tolist()]
    reader = NameReader(dict(zip(seen, np.bincount(form).tolist(), strict=True)), small, known)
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
    given.update(clues.GIVEN_NAMES)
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
    if key in clues.STATES:
        return "place"
    head = next((word for word, after in pairwise(words) if after in ("of", "for")), words[-1])
    if said[Clue.COMPANY] or said[Clue.TICKER] or head in clues.ORGANISATIONS:
        return "organisation"
    if not said[Clue.PERSON] and (said[Clue.PLACE] or head in clues.PLACES):
        return "place"
    plain = 1 < len(words) < 4 and CONNECTORS.isdisjoint(words)
    return "person" if said[Clue.PERSON] or (plain and given_names[words[0]]) else "other"


def _collected(
    mentions: pd.DataFrame, spellings: pd.DataFrame, keys: pd.DataFrame
) -> FoundEntities:
    """Number the entities. A name in one article, with nothing to vouch for it, is dropped."""
    articles = mentions.drop_duplicates(["row", "entity"])["entity"].value_counts()
    vouched = mentions["entity"][mentions["clue"].isin(_SURE)].unique()
    kept = articles.index[(articles > 1) | articles.index.isin(vouched)]
    kept = kept.union(articles.index.intersection(keys.query("known or kind == 'country'").index))
    mentions = mentions.assign(entity=kept.get_indexer(pd.Index(mentions["entity"]))).query(
        "entity >= 0"
    )
    used = mentions[["entity", "spelling", "key"]].value_counts().reset_index()
    listed: list[list[str]] = [[] for _ in kept]
    usual = used[used["count"] >= _STRAY * used.groupby("entity")["count"].transform("max")]
    for entity, text in zip(usual["entity"], spellings["text"][usual["spelling"]], strict=True):
        listed[entity].append(text)
    entities = keys.iloc[kept].reset_index(drop=True)
    companies = used["entity"][keys["listed"].to_numpy(bool)[used["key"]]]
    entities.loc[entities.index.isin(companies) & (entities["kind"] == "other"), "kind"] = (
        "organisation"
    )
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

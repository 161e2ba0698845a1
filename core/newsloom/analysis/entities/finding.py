"""Finding the entities of a corpus: read each possible name, key it, and join the keys.

Spellings that differ only in case, stops or a legal form share a key.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, starmap

import numpy as np
import pandas as pd

from newsloom.analysis.entities.joining import equal_keys, with_short_forms
from newsloom.analysis.entities.tallies import blocks, pair_counts
from newsloom.text.entities import clues
from newsloom.text.entities.capitals import CONNECTORS, bare, expanded
from newsloom.text.entities.clues import Clue
from newsloom.text.entities.reading import (
    NameReader,
    countries,
    key_of,
    small_words,
    without_legal_form,
)
from newsloom.text.tokenize.stream import occurrences

_SURE = (Clue.PERSON, Clue.COMPANY, Clue.TICKER)
_TELLING = [Clue.COMPANY, Clue.TICKER, Clue.PERSON, Clue.PLACE]  # as `_kind` takes them
_CLUE_SHARE = 0.05  # of a name's mentions, that make it a person or a company
_STRAY = 0.005  # A spelling with less than this share of the commonest one's uses is not shown.
_PLACE_SHARE = 0.15  # of its mentions follow "in"


@dataclass(frozen=True)
class FoundEntities:
    entities: pd.DataFrame  # `name`, `kind`, `spellings` and `boilerplate`, indexed by entity
    by_key: dict[str, int]


def find_entities(
    possible: pd.DataFrame,
    sample: Sequence[str],
    scale: float,
    earlier: FoundEntities | None = None,
) -> tuple[FoundEntities, pd.DataFrame]:
    """The entities, and the `row`, `start` and `entity` of each mention.

    `possible` has a `row`, `start`, `spelling` and `clue` for each possible name, in order.
    `sample` is some of the texts, and these are `scale` times as long. The entities of `earlier`
    articles keep their numbers.
    """
    small = {word: count * scale for word, count in small_words(sample).items()}
    known: dict[str, bool] = {}
    if earlier is not None:
        companies = (earlier.entities["kind"] == "organisation").tolist()
        known = {key: companies[entity] for key, entity in earlier.by_key.items()}
    mentions, spellings = _read(possible, small, known)
    del possible
    keys = _keys(mentions, spellings)
    entity = equal_keys(keys, mentions, spellings)
    mentions["entity"] = with_short_forms(keys, mentions["row"].to_numpy(), entity)
    keys["known"] = [own in known for own in keys["text"].tolist()]
    found = _collected(mentions, spellings, keys)
    key_of.cache_clear()
    return found if earlier is None else _after(earlier, *found)


def _after(
    earlier: FoundEntities, later: FoundEntities, mentions: pd.DataFrame
) -> tuple[FoundEntities, pd.DataFrame]:
    """Later entities join the earlier ones that have their names, and the rest are added."""
    names = later.entities["name"].tolist()
    number = np.array([earlier.by_key.get(key_of(own), -1) for own in names], np.int32)
    new = number < 0
    number[new] = len(earlier.entities) + np.arange(new.sum())
    entities = pd.concat([earlier.entities, later.entities[new]], ignore_index=True)
    spellings = entities["spellings"].tolist()
    for entity, more in zip(number.tolist(), later.entities["spellings"], strict=True):
        spellings[entity] = list(dict.fromkeys([*spellings[entity], *more]))
    both = FoundEntities(
        entities.assign(spellings=pd.Series(spellings, dtype=object)),
        {key: int(number[entity]) for key, entity in later.by_key.items()} | earlier.by_key,
    )
    return both, mentions.assign(entity=number[mentions["entity"]])


def _read(
    possible: pd.DataFrame, small: dict[str, float], known: dict[str, bool]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The mentions of names, and their distinct spellings. Each distinct one is read once."""
    written = possible["spelling"].astype("category").cat
    form = written.codes.to_numpy(np.int32) * len(Clue) + possible["clue"].to_numpy()
    forms = pd.unique(form)
    numbers = np.zeros(len(written.categories) * len(Clue), np.int32)
    numbers[forms] = np.arange(len(forms))
    form, texts = numbers[form], written.categories.tolist()
    seen = [(texts[own // len(Clue)], clues.NUMBERED[own % len(Clue)]) for own in forms.tolist()]
    uses = dict(zip(seen, occurrences(form, len(forms)).tolist(), strict=True))
    read = list(starmap(NameReader(uses, small, known).names, seen))
    sizes = np.fromiter(map(len, read), int, len(read))
    spelling, distinct = pd.factorize(np.array([name for own in read for name, _ in own], object))
    clue = np.array([clue for own in read for _, clue in own], np.int8)
    key, keys = pd.factorize(np.array([key_of(own) for own in distinct], object))
    parts = []
    for block in blocks(possible["row"].to_numpy()):
        source, name = expanded(form[block], sizes)
        places = possible[["row", "start"]].iloc[block].iloc[source]
        parts.append(places.assign(spelling=spelling[name].astype(np.int32), clue=clue[name]))
    spellings = pd.DataFrame({"text": distinct, "key_text": keys[key]}, dtype=object)
    return pd.concat(parts, ignore_index=True), spellings.assign(key=key.astype(np.int32))


def _keys(mentions: pd.DataFrame, spellings: pd.DataFrame) -> pd.DataFrame:
    """A row a key: its `text`, usual `name`, that name's `words`, its `count` and its `kind`."""
    cells = mentions["spelling"].to_numpy() * len(Clue) + mentions["clue"].to_numpy()
    uses = occurrences(cells, len(spellings) * len(Clue)).reshape(len(spellings), len(Clue))
    usual = spellings.assign(count=uses @ np.where(np.arange(len(Clue)) == Clue.HEADLINE, 1e-3, 1))
    usual = usual.sort_values("count", ascending=False, kind="stable").drop_duplicates("key")
    usual = usual.set_index("key").sort_index()
    votes = pd.DataFrame(uses).groupby(spellings["key"]).sum().to_numpy()
    names = [_shown(own) for own in usual["text"].tolist()]
    words = [list(map(bare, name.split())) for name in names]
    said = votes >= np.maximum(_CLUE_SHARE * votes.sum(axis=1, keepdims=True), 1)
    said[:, Clue.PLACE] = votes[:, Clue.PLACE] >= _PLACE_SHARE * votes.sum(axis=1)
    titled = [own for own, is_so in zip(words, said[:, Clue.PERSON], strict=True) if is_so]
    given = Counter(own[0] for own in titled if len(own) > 1 and own[0] not in countries())
    given.update(clues.GIVEN_NAMES)
    texts = usual["key_text"].tolist()
    kinds = [
        _kind(*own, given) for own in zip(texts, words, said[:, _TELLING].tolist(), strict=True)
    ]
    listed = said[:, Clue.COMPANY]
    table = {"text": texts, "name": names, "words": words, "kind": kinds, "listed": listed}
    return pd.DataFrame(table, dtype=object).assign(count=votes.sum(axis=1))


def _shown(spelling: str) -> str:
    short = without_legal_form(spelling)
    return spelling if short != spelling and key_of(short) in countries() else short


def _kind(key: str, words: list[str], said: list[bool], given_names: Counter[str]) -> str:
    if key in countries():
        return "country"
    if key in clues.STATES:
        return "place"
    head, unbroken = words[-1], CONNECTORS.isdisjoint(words)
    if not unbroken:
        head = next((word for word, after in pairwise(words) if after in ("of", "for")), head)
    company, ticker, person, place = said
    if company or ticker or head in clues.ORGANISATIONS:
        return "organisation"
    if not person and (place or head in clues.PLACES):
        return "place"
    plain = 1 < len(words) < 4 and unbroken
    return "person" if person or (plain and given_names[words[0]]) else "other"


def _collected(
    mentions: pd.DataFrame, spellings: pd.DataFrame, keys: pd.DataFrame
) -> tuple[FoundEntities, pd.DataFrame]:
    """Number the entities. A name in one article, with nothing to vouch for it, is dropped."""
    rows, entity = mentions["row"].to_numpy(), mentions["entity"].to_numpy()
    articles = np.diff(pair_counts(entity, rows, (len(keys), rows.max(initial=0) + 1)).indptr)
    vouched = (keys["known"] | (keys["kind"] == "country")).to_numpy(bool, copy=True)
    vouched[entity[np.isin(mentions["clue"], _SURE, kind="table")]] = True
    kept = np.flatnonzero(articles + vouched > 1)
    uses = pair_counts(entity, mentions["spelling"].to_numpy(), (len(keys), len(spellings)))
    cells = uses[kept].tocoo()
    used = pd.DataFrame({"entity": cells.row, "spelling": cells.col, "count": cells.data})
    used["key"] = spellings["key"].to_numpy()[cells.col]
    used = used.sort_values("count", ascending=False, kind="stable")
    number = np.full(len(keys), -1, np.int32)
    number[kept] = np.arange(len(kept))
    mentions = mentions[["row", "start"]].assign(entity=number[entity])
    listed: list[list[str]] = [[] for _ in kept]
    usual = used[used["count"] >= _STRAY * used.groupby("entity")["count"].transform("max")]
    texts = spellings["text"].to_numpy()[usual["spelling"]].tolist()
    for at, text in zip(usual["entity"].tolist(), texts, strict=True):
        listed[at].append(text)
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
    found = FoundEntities(
        pd.DataFrame(
            {"name": names, "kind": entities["kind"], "spellings": listed}, dtype=object
        ).assign(boilerplate=False),
        by_key | {key_of(name): at for at, name in enumerate(names)},
    )
    return found, mentions[mentions["entity"] >= 0].reset_index(drop=True)

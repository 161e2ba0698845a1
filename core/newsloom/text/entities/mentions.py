"""The possible names in each text, found from that text alone."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from newsloom.corpus.articles import full_texts
from newsloom.memory import uncollected
from newsloom.text.entities import capitals
from newsloom.text.entities.proper_nouns import ProperNouns
from newsloom.text.tokenize.languages import ANALYSED, analyser_for, language_of
from newsloom.text.tokenize.stream import offsets_of

_TYPES = {"row": np.int32, "start": np.int32, "spelling": object, "clue": np.int8}
_OPENING = 4  # words of a passage by which the texts that may hold it are picked out


@uncollected()
def mentions_in(
    texts: Sequence[str], han_language: str = "zh", boilerplate: Sequence[str] = ()
) -> pd.DataFrame:
    """The `row`, `start`, `spelling` and `clue` of each possible name, in order.

    Names in the passages of `boilerplate`, such as a publisher's footer, are passed over.
    """
    proper_nouns, texts, analysed = ProperNouns(), _without(texts, boilerplate), []
    for row, text in enumerate(texts):
        language = language_of(text, analyser_for(text, han_language), "en")
        if language in ANALYSED:
            analysed += [(row, *own) for own in proper_nouns.mentions(text, language)]
            texts[row] = ""
    parts = [capitals.mentions(texts), pd.DataFrame(analysed, columns=list(_TYPES))]
    found = pd.concat([own.astype(_TYPES) for own in parts])
    return found.sort_values("row", kind="stable", ignore_index=True)


def mentions_by_article(
    han_language: str, boilerplate: Sequence[str], articles: pd.DataFrame
) -> pa.Table:
    """The same with a row for each article, and lists in the other columns."""
    found = mentions_in(full_texts(articles), han_language, boilerplate)
    ends = pa.array(offsets_of(np.bincount(found["row"], minlength=len(articles))), pa.int32())
    types = {"start": pa.int32(), "spelling": pa.string(), "clue": pa.int8()}
    return pa.table(
        {
            name: pa.ListArray.from_arrays(ends, pa.array(found[name], kind))
            for name, kind in types.items()
        }
    )


def _without(texts: Sequence[str], passages: Sequence[str]) -> list[str]:
    """Passages become spaces, with any punctuation and figures, as a footer's year changes."""
    texts = list(texts)
    if not (words := [found for own in passages if (found := re.findall(r"[^\W\d_]+", own))]):
        return texts
    patterns = [re.compile(r"[\W\d_]+".join(own)) for own in words]
    openings = "|".join("[^A-Za-z]+".join(own[:_OPENING]) for own in words)
    suspects = pc.match_substring_regex(pa.array(texts, pa.large_string()), openings)
    for row in np.flatnonzero(suspects.to_numpy(zero_copy_only=False)).tolist():
        for start, end in [found.span() for own in patterns for found in own.finditer(texts[row])]:
            texts[row] = texts[row][:start] + " " * (end - start) + texts[row][end:]
    return texts

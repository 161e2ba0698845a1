"""The library's own words for articles and counts, for pages and commands to use as it does."""

from newsloom.corpus.articles import (
    POLARITIES,
    extra_columns,
    full_texts,
    headlines,
    to_choose_from,
)
from newsloom.corpus.report import counted, some
from newsloom.corpus.sample import SAMPLE_NOTE
from newsloom.text.tokenize.languages import LANGUAGES

__all__ = [
    "LANGUAGES",
    "POLARITIES",
    "SAMPLE_NOTE",
    "counted",
    "extra_columns",
    "full_texts",
    "headlines",
    "some",
    "to_choose_from",
]

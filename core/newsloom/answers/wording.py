"""The library's own words for articles and counts, for pages and commands to use as it does."""

from newsloom.corpus.articles import POLARITIES, extra_columns, full_texts, headlines
from newsloom.corpus.report import counted, some
from newsloom.text.tokenize.languages import LANGUAGES

__all__ = ["LANGUAGES", "POLARITIES", "counted", "extra_columns", "full_texts", "headlines", "some"]

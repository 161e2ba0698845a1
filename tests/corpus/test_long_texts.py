"""A column of long texts behaves as a plain one, without copying them all."""

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsloom.corpus.long_texts import as_column, sizes

TEXTS = [None if n % 9 == 4 else f"{n} é " * (9000 * (n % 3) + 1) for n in range(40)]
PLAIN = pd.Series(TEXTS, dtype="str")
CHUNKED = as_column(pa.chunked_array([TEXTS[:7], [], TEXTS[7:30], TEXTS[30:]], pa.large_string()))
RUNS = st.lists(st.tuples(st.integers(-40, 39), st.integers(1, 25)), max_size=6)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(RUNS)
def test_taking_rows_gives_what_a_plain_column_gives(runs):
    rows = [row for start, size in runs for row in range(start, min(start + size, 40))]
    pd.testing.assert_series_equal(CHUNKED.iloc[rows], PLAIN.iloc[rows])
    pd.testing.assert_series_equal(CHUNKED.reindex(rows), PLAIN.reindex(rows))


def test_a_row_past_the_end_is_an_error():
    with pytest.raises(IndexError):
        CHUNKED.take([3, 40])


def test_leaving_out_a_row_copies_no_text():
    before = pa.total_allocated_bytes()
    rest = CHUNKED.drop(12)
    assert pa.total_allocated_bytes() - before < sizes(rest).sum() / 100


def test_sizes_are_bytes():
    assert sizes(CHUNKED).tolist() == [len((text or "").encode()) for text in TEXTS]


def test_taking_no_text_copies_none(monkeypatch):
    column = as_column(pa.chunked_array([["a"], ["b"]], pa.large_string()))
    monkeypatch.setattr(pd.arrays.ArrowStringArray, "take", None)  # It would join the chunks.
    assert column.take([]).tolist() == []

"""A table that is written in parts is the same as one written at once."""

import io

import pandas as pd
import pytest

from newsloom.export import spreadsheets

TABLE = pd.DataFrame(
    {
        "text": ["plain", None, None, None, "=SUM(A1)", "-3", "two\nlines"],
        "date": pd.to_datetime(["2024-01-02"] * 6 + ["2024-01-03 09:30"], format="ISO8601"),
        "tone": [0.5, None, -1, 0, 1, 0.25, 0],
    }
)


@pytest.mark.parametrize("rows", [0, 6, 7])
def test_parts_change_nothing(monkeypatch, rows):
    table = TABLE.head(rows)
    whole = spreadsheets.table_bytes(table, "csv")
    monkeypatch.setattr(spreadsheets, "_PART_ROWS", 2)
    assert spreadsheets.table_bytes(table, "csv") == whole
    assert (b"'=SUM" in whole) == bool(rows)
    back = pd.read_parquet(io.BytesIO(spreadsheets.table_bytes(table, "parquet")))
    pd.testing.assert_frame_equal(back, table)

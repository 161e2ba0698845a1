"""Articles as JSON Lines, the form in which `newsloom read` gives them."""

import json
from collections.abc import Iterator

import pandas as pd

_COLUMNS = ["id", "title", "text", "label", "date"]
_BATCH_ROWS = 10_000


def json_lines(articles: pd.DataFrame) -> Iterator[str]:
    """One JSON object a line, in batches, so that the corpus is never copied whole."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    for start in range(0, len(articles), _BATCH_ROWS):
        batch = articles[_COLUMNS].iloc[start : start + _BATCH_ROWS]
        dates = batch["date"].astype("str").str.removesuffix(" 00:00:00").str.replace(" ", "T")
        cells = batch.assign(date=dates).astype(object)
        rows = cells.where(cells.notna(), None).to_numpy().tolist()
        lines = "".join(encode(dict(zip(_COLUMNS, row, strict=True))) + "\n" for row in rows)
        # Some readers take these for line ends.
        yield lines.replace("\u2028", r"\u2028").replace("\u2029", r"\u2029")

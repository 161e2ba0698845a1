"""Which article each row of an import is: one that is here, one that was here, or a new one.

Only the rows that could match are looked up, so the work does not grow with the project.
"""

import numpy as np
import pandas as pd

from newsloom.corpus.merging import NO_TIME, repeated_rows, unique_ids
from newsloom.storage.database import AMONG, Session, listed

ROW_COLUMNS = ["key", "id", "own_id", "stem", "fingerprint", "time", "place", "mark", "label"]
_NO_KEY = 0


def rows_of_import(session: Session, number: int) -> pd.DataFrame:
    columns = ", ".join(ROW_COLUMNS)
    return session.frame(f"SELECT {columns} FROM rows WHERE number = ? ORDER BY position", number)


def store_rows(session: Session, number: int, rows: pd.DataFrame) -> None:
    session.insert("rows", rows[ROW_COLUMNS].assign(number=number, position=np.arange(len(rows))))


def admit(session: Session, number: int, rows: pd.DataFrame, former: pd.DataFrame) -> pd.DataFrame:
    """Give an import's rows their `key` and `id`, and store them.

    `former` are the rows of an earlier reading of the same files, whose articles these carry on.
    The result also says which rows were `known`, which `replaced` a text, and the `former_key`.
    """
    [replaces] = session.column("SELECT replaces FROM imports WHERE number = ?", number)
    alike = session.frame(
        f"SELECT rows.*, removed FROM rows JOIN imports USING (number) WHERE stem {AMONG} "
        "AND kind = 'articles' ORDER BY number, position",
        listed(rows["stem"].unique().tolist()),
    )
    held = alike[alike["removed"] == 0]
    match = _matches(held, rows)
    known = match["key"] != _NO_KEY
    if replaces:
        match = match.where(known, _looked_up(held, rows["own_id"], "id"))
    matched = match["key"] != _NO_KEY

    before = _looked_up(former, rows["place"], "place")
    others = pd.concat([former[~former["key"].isin(before["key"])], alike[alike["removed"] == 1]])
    before = before.where(before["key"] != _NO_KEY, _matches(others, rows))
    keys = before["key"].mask(matched, _NO_KEY)
    lost = (keys == _NO_KEY) | keys.duplicated() | keys.isin(_in_use(session, keys))
    fresh = np.random.default_rng().integers(1, 2**53, len(rows))  # exact in JSON and in floats
    keys = keys.mask(lost, fresh).mask(matched, match["key"])

    wanted = before["id"].where(before["own_id"] == rows["own_id"], rows["own_id"])[~matched]
    taken = held["id"].unique().tolist()
    ids = match["id"].copy()
    ids[~matched] = unique_ids(taken + wanted.tolist())[len(taken) :]
    rows = rows.assign(key=keys, id=ids)
    store_rows(session, number, rows)
    relabelled = matched & rows["label"].notna() & (rows["label"] != match["label"])
    return rows.assign(
        known=known, replaced=matched & ~known, relabelled=relabelled, former_key=before["key"]
    )


def admit_again(
    session: Session, number: int, rows: pd.DataFrame, former: pd.DataFrame
) -> pd.DataFrame:
    """Put new rows in place of an earlier import's. Later imports are matched with them anew."""
    later = session.column(
        "SELECT number FROM imports WHERE number > ? AND kind = 'articles' AND NOT removed "
        "ORDER BY number",
        number,
    )
    earlier = {own: rows_of_import(session, own) for own in later}
    session.execute(f"DELETE FROM rows WHERE number {AMONG}", (listed([number, *later]),))
    result = admit(session, number, rows, former)
    every = pd.concat([result, *(admit(session, own, old, old) for own, old in earlier.items())])

    # Where two articles have turned out to be one, the edits of both go to it.
    joined = every[(every["former_key"] != _NO_KEY) & (every["former_key"] != every["key"])]
    joined = joined[~joined["former_key"].isin(_in_use(session, joined["former_key"]))]
    moves = dict(zip(joined["former_key"].tolist(), joined["key"].tolist(), strict=True))
    session.define("moved", moves.get)
    for table in ("labels", "removals", "rows") if moves else ():
        session.execute(f"UPDATE OR REPLACE {table} SET key = moved(key) WHERE moved(key) NOT NULL")
    return result


def _in_use(session: Session, keys: pd.Series) -> list[int]:
    wanted = keys[keys != _NO_KEY].tolist()
    holding = f"SELECT key FROM live_rows WHERE kind = 'articles' AND key {AMONG}"
    return session.column(holding, listed(wanted)) if wanted else []


def _taken(found: pd.DataFrame, positions: np.ndarray) -> pd.DataFrame:
    """These rows of `found`; for -1, a row with `_NO_KEY`."""
    rows = found[["key", "id", "own_id", "label"]].reset_index(drop=True).reindex(positions)
    return rows.reset_index(drop=True).fillna({"key": _NO_KEY}).astype({"key": "int64"})


def _looked_up(found: pd.DataFrame, values: pd.Series, column: str) -> pd.DataFrame:
    found = found.drop_duplicates(column, keep="last")
    return _taken(found, pd.Index(found[column]).get_indexer(pd.Index(values)))


def _matches(found: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    """For each row, the one of `found` that it repeats. An article's first date counts."""
    if found.empty:
        return _taken(found, np.full(len(rows), -1))
    merged = {"time": "first", "id": "first", "own_id": "first", "stem": "first", "label": "last"}
    found = found.assign(time=found["time"].astype("Int64").mask(found["time"] == NO_TIME))
    found = found.groupby(["key", "fingerprint"], sort=False, as_index=False).agg(merged)
    found["time"] = found["time"].fillna(NO_TIME).astype("int64")
    both = pd.concat([own[["stem", "fingerprint", "time"]] for own in (found, rows)])
    home = repeated_rows(both, [len(found), len(rows)])[len(found) :]
    return _taken(found, np.where(home < len(found), home, -1))

"""What did I load, what do its marks mean, and what have I removed?"""

import numpy as np
import pandas as pd

from newsloom.corpus.cells.columns import is_number
from newsloom.corpus.cells.labels import are_scores
from newsloom.corpus.report import counted, some
from newsloom.corpus.sample import SAMPLE_NOTE
from newsloom.storage.imports import Import
from newsloom.storage.store import Store
from newsloom.storage.table import INVENTED, present_rows


def imports_table(store: Store, removed: bool = False) -> pd.DataFrame:
    """A row an import, oldest first. `articles` counts those that it was the first to bring."""
    with store.database.reading() as session:
        rows = present_rows(session).query("row >= 0 and kind == 'articles'")
    brought = rows.drop_duplicates("row")["number"].value_counts()
    found = [
        (
            own.number,
            own.files,
            brought.get(own.number, 0),
            own.kind,
            own.added,
            _summary(own, brought),
        )
        for own in store.import_log.all()
        if own.removed == removed
    ]
    return pd.DataFrame(found, columns=["import", "files", "articles", "kind", "added", "summary"])


def _summary(entry: Import, brought: pd.Series) -> str:
    names = some(entry.files[:2], entry.report.file_count)
    if entry.kind == "correction":
        return names
    if entry.kind == "labels" or entry.removed:
        noun = "label" if entry.kind == "labels" else "row"
        return f"{names}: {counted(entry.report.rows, noun)}"
    count = int(brought.get(entry.number, 0))
    none = "Its texts replace earlier ones" if entry.replaces else "None added"
    return f"{names}: {counted(count, 'article') if count else none}"


def removed_articles(store: Store) -> pd.DataFrame:
    """The `key`, `id` and `start` of each article that was removed by itself, and can return."""
    with store.database.reading() as session:
        rows = session.frame(
            "SELECT key, id, fingerprint FROM live_rows WHERE kind = 'articles' "
            "AND key IN (SELECT key FROM removals) ORDER BY number, position"
        ).drop_duplicates("key")
    texts = store.import_log.texts_of(rows["fingerprint"].to_numpy(), removed=True)
    starts = [" ".join(texts[own][:300].split())[:120] for own in rows.pop("fingerprint")]
    return rows.assign(start=pd.Series(starts, rows.index, dtype="str")).reset_index(drop=True)


def marks_table(store: Store) -> pd.DataFrame:
    """Each `mark` in the files' labels, commonest first, with its `articles` and `meaning`.

    The meaning is empty for "no label". Where files were told different things, a mark counts as
    having no meaning yet, so that giving it one settles them all.
    """
    marks = store.article_table.labelling.marks.drop_duplicates(["row", "mark"], keep="last")
    meanings = marks["label"].fillna("").groupby(marks["mark"], sort=False)
    table = meanings.agg(articles="size", meaning="first", kinds="nunique").reset_index()
    table["meaning"] = table["meaning"].where(table.pop("kinds") == 1, table["mark"])
    return table.sort_values("articles", ascending=False, kind="stable", ignore_index=True)


def marks_to_ask(marks: list[str], most: int) -> tuple[list[str], bool, bool]:
    """Of marks, commonest first: those to ask about one by one, whether there are more of those,
    and whether the numbers are scores, which two limits settle instead.
    """
    has_scores = are_scores(list(filter(is_number, marks)))
    single = [mark for mark in marks if not (has_scores and is_number(mark))]
    asked = sorted(single[:most], key=lambda mark: (not is_number(mark), mark))
    return asked, len(single) > most, has_scores


def invented_note(store: Store) -> str:
    """What to tell a reader about invented articles. Empty if there are none."""
    if not store.synthetic:
        return ""
    invented = store.stored_articles[INVENTED].notna().to_numpy()
    if invented.all():
        return SAMPLE_NOTE
    return (
        f"{np.count_nonzero(invented):,} of these {len(invented):,} articles come from the "
        'built-in sample and are invented. Each is marked "invented".'
    )

"""Labels: polarity where it is plain or the user has mapped it, and categories otherwise."""

import operator
import re
from collections.abc import Collection, Mapping
from dataclasses import replace

import pandas as pd

from newsloom.corpus.articles import ORIGINAL_LABEL
from newsloom.corpus.cells.clean import is_placeholder
from newsloom.corpus.cells.columns import find_column, guess_columns, is_number
from newsloom.corpus.cells.label_spellings import label_key, to_polarity
from newsloom.corpus.load import load_tables
from newsloom.corpus.options import NO_COLUMN, ReadOptions
from newsloom.corpus.report import MAX_LISTED, Question, some
from newsloom.corpus.sources import Source
from newsloom.corpus.table import Table
from newsloom.errors import NewsloomError

_SIGNS = {
    **{"1": "positive", "+1": "positive", "+": "positive"},
    **{"0": "neutral", "-1": "negative", "-": "negative"},
}
COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_COMPARISON = re.compile(r"([<>]=?) *([-+]?\d*\.?\d+)")


def parse_label_map(text: str) -> dict[str, str]:
    """Read a mapping typed as "0=negative,1=neutral,2=positive"."""
    pairs = [item.rpartition("=") for item in re.split("[,、，]", text) if item.strip()]
    if not pairs or not all(key.strip() for key, _, _ in pairs):
        raise NewsloomError(
            f'"{text}" is not a label mapping. Write it like "0=negative,1=neutral,2=positive".'
        )
    return {key.strip(): value.strip() for key, _, value in pairs}


def normalise_labels(
    cells: pd.Series, label_map: Mapping[str, str], source: str
) -> tuple[pd.Series, Question | None]:
    """A column's labels, missing where empty, and the question to ask if their sense is unclear."""
    counts = {str(cell): int(count) for cell, count in cells.value_counts().items()}
    keys = {cell: label_key(cell) for cell in counts}
    has_plus = "+" in keys.values()
    keys = {c: key for c, key in keys.items() if not is_placeholder(c) or (key == "-" and has_plus)}
    rules = _rules(label_map)
    marks = {key for key in keys.values() if not _is_word(key)}
    signed = marks <= _SIGNS.keys() and bool(marks & {"-1", "+1", "+"})
    # Among subjects, "Bear" is an animal; among scores, -1 is only a score.
    polar = sum(counts[cell] for cell, key in keys.items() if _is_word(key) and to_polarity(key))
    mostly_polar = 2 * polar >= sum(counts[cell] for cell in keys)

    labels: dict[str, str] = {}
    spellings: dict[str, str] = {}
    unclear: dict[str, int] = {}
    for cell, key in keys.items():
        if (mapped := _mapped(key, rules)) is not None:
            labels[cell] = mapped
        elif _is_word(key):
            polarity = to_polarity(key)
            plain = spellings.setdefault(key, cell)
            labels[cell] = polarity if polarity and (mostly_polar or polarity == key) else plain
        elif signed:
            labels[cell] = _SIGNS[key]
        else:
            labels[cell] = key if is_number(key) else cell
            unclear[labels[cell]] = unclear.get(labels[cell], 0) + counts[cell]
    result = cells.map({cell: label for cell, label in labels.items() if label}).astype("str")
    return result, _question(unclear, source, str(cells.name)) if unclear else None


def written_labels(articles: pd.DataFrame) -> pd.Series:
    """The articles' labels as they were before any mapping."""
    labels = articles["label"]
    return articles[ORIGINAL_LABEL].fillna(labels) if ORIGINAL_LABEL in articles else labels


def meanings_of(marks: Collection[str], label_map: Mapping[str, str]) -> dict[str, str]:
    """The meaning of each mark that some rule fits. An empty one means no label."""
    rules = _rules(label_map)
    found = {mark: _mapped(label_key(mark), rules) for mark in marks}
    return {mark: meaning for mark, meaning in found.items() if meaning is not None}


def map_labels(articles: pd.DataFrame, label_map: Mapping[str, str]) -> pd.DataFrame:
    """The articles with their `written_labels` mapped. Those that no rule fits stay."""
    written = written_labels(articles)
    mapped = written.map(meanings_of(written.dropna().unique().tolist(), label_map)).astype("str")
    labels = mapped.fillna(articles["label"]).mask(mapped == "")
    return articles.assign(label=labels, **{ORIGINAL_LABEL: written})


def are_scores(labels: Collection[str]) -> bool:
    """Whether distinct labels are numbers, and too many to map one by one."""
    return len(labels) > 11 and all(map(is_number, labels))


def load_labels(source: Source, options: ReadOptions) -> tuple[pd.Series, Question | None]:
    """A file's labels, indexed by id, and the question to ask if their sense is unclear."""
    loaded = load_tables(source, replace(options, txt_mode="table"))
    if not loaded.tables:
        reasons = " ".join(f"{name}: {reason}" for name, reason in loaded.skipped)
        raise NewsloomError(f"No labels could be read. {reasons}".strip())
    cells = pd.concat([_labels_by_id(table, options) for table in loaded.tables])
    name = loaded.tables[0].name
    labels, question = normalise_labels(cells[cells.index != ""], options.label_map, name)
    pairs = labels.dropna().rename("label").rename_axis("id").reset_index().drop_duplicates()
    if torn := pairs["id"][pairs["id"].duplicated()].unique().tolist():
        raise NewsloomError(
            f"{name} gives more than one label to these ids: {some(torn)}. Keep one for each."
        )
    return pairs.set_index("id")["label"], question


def _labels_by_id(table: Table, options: ReadOptions) -> pd.Series:
    # The id column that the user named may be the articles' and not this file's.
    id_column = find_column(table, options.id_column) if options.id_column else None
    chosen = ReadOptions(
        text_column=NO_COLUMN,
        title_column=NO_COLUMN,
        date_column=NO_COLUMN,
        id_column=id_column,
        label_column=options.label_column,
    )
    guess = guess_columns(table, chosen)
    ids, labels = guess.id, guess.label
    if len(table.columns) == 2:
        ids = ids or next(name for name in table.columns if name != labels)
        labels = labels or next(name for name in table.columns if name != ids)
    if ids is None or labels is None:
        raise NewsloomError(
            f"{table.name} needs a column of ids and a column of labels, and has: "
            f'{some(table.columns)}. Call them "id" and "label".'
        )
    return table.cells[labels].set_axis(pd.Index(table.ids(ids)))


def _is_word(key: str) -> bool:
    return not is_number(key) and any(
        character.isalnum() and character != "〇" for character in key
    )


def _rules(label_map: Mapping[str, str]) -> dict[str, str]:
    return {label_key(key): to_polarity(value) or value for key, value in label_map.items()}


def _mapped(key: str, rules: Mapping[str, str]) -> str | None:
    if key in rules:
        return rules[key]
    if re.fullmatch(r"[-+]?\d*[.,]?\d+(e[-+]?\d+)?", key):
        for rule, label in rules.items():
            match = _COMPARISON.fullmatch(rule)
            if match and COMPARISONS[match[1]](float(key.replace(",", ".")), float(match[2])):
                return label
    return rules.get("*")


def _question(unclear: dict[str, int], source: str, column: str) -> Question:
    values = dict(sorted(list(unclear.items())[:MAX_LISTED]))
    is_score = are_scores(unclear)
    example = ">0.1=positive,<-0.1=negative,*=neutral" if is_score else "VALUE=positive,..."
    message = (
        f'The labels in "{column}" ({some(list(values), len(unclear))}) are kept as plain '
        "categories. If they stand for polarity, say which is which."
    )
    return Question("labels", source, column, values, message, f'--label-map "{example}"')

"""JSON and JSON Lines, and finding the list of articles in what an API replied."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any, NamedTuple

from newsloom.corpus import limits
from newsloom.corpus.cells.column_names import is_about_others, is_named
from newsloom.corpus.cells.columns import count_words
from newsloom.corpus.encodings import Decoded
from newsloom.corpus.formats.document import Found
from newsloom.corpus.formats.grid import find_table
from newsloom.corpus.formats.records import records_table
from newsloom.corpus.report import some
from newsloom.corpus.table import Table, cell_text
from newsloom.errors import NewsloomError

_MAX_WRAPPING = 6
# A file holds replies, not records, if one of this many first values is a reply.
_OPENING_VALUES = 5
_USUAL_LISTS = re.compile(r"(?i)(?:^|\.)(?:articles|items|results|entries|docs|hits|data)$")
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff\x1e]*")
# Numbers stay as they were written, so that a long id keeps every digit.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)


class _List(NamedTuple):
    """Records inside a value, under the keys in `path`."""

    path: str
    records: list[Any]


def read_json(name: str, decoded: Decoded, header: bool | None) -> Table | Found:
    """The articles in one JSON value, in several one after another, or in one a line."""
    if _is_a_value_a_line(next(decoded.parts())):
        return _rows(name, _lines(name, decoded))
    text = decoded.text
    start = len(text[:1000]) - len(text[:1000].lstrip())
    try:
        value, end = _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        if not text.startswith("[", start) and '\n{"' in text:
            return _rows(name, _lines(name, decoded))
        raise _not_json(error) from None
    if not text[end : end + 1000].strip():
        return read_value(name, value, header)
    if _fills_a_line(text, start, end):
        return _rows(name, _lines(name, decoded))
    return _rows(name, enumerate(_values(text), 1))


def _is_a_value_a_line(opening: str) -> bool:
    """Whether a text's opening shows it to be JSON Lines, so that it need never be held whole."""
    try:
        end = _DECODER.raw_decode(opening)[1]
    except json.JSONDecodeError:
        return False
    return _fills_a_line(opening, 0, end) and not opening[end : end + 1000].isspace()


def _fills_a_line(text: str, start: int, end: int) -> bool:
    return "\n" not in text[start:end] and text[end : end + 1000].lstrip(" \t,").startswith("\n")


def read_value(name: str, value: Any, header: bool | None = None) -> Table | Found:
    """The table in a file's one value, or the article that it is."""
    if isinstance(value, dict) and "columns" in value and _is_list_of(value.get("data"), list):
        value, header = [value["columns"], *value["data"]], True
    if isinstance(value, dict):
        lists = _lists(value)
        if not lists:
            while len(value) == 1 and isinstance(inner := next(iter(value.values())), dict):
                value = inner
            return Found([value], has_own_names=True)
        taken, others = _choose(lists)
        records = chain.from_iterable(own.records for own in taken)
        table = records_table(name, enumerate(records, 1))
        table.notes += _list_notes({own.path for own in taken}, {own.path for own in others})
        return table
    if not isinstance(value, list):
        raise NewsloomError("It holds a single value, where a list of articles was expected.")
    if _is_list_of(value, list) and not any(_is_list_of(row, dict) for row in value):
        return find_table(name, [[cell_text(cell) for cell in row] for row in value], header)
    return _rows(name, enumerate(value, 1))


def _rows(name: str, values: Iterator[tuple[int, Any]]) -> Table:
    """The table of numbered values, each of which is a record or else a reply with many."""
    opening = list(islice(values, _OPENING_VALUES))
    values = chain(opening, values)
    if not any(_is_reply(value) for _, value in opening):
        return records_table(name, values)
    taken: set[str] = set()
    others: set[str] = set()
    empty: list[str] = []

    def records() -> Iterator[Any]:
        for number, value in values:
            if not _is_reply(value):
                empty.extend([str(number)] if str(value) != "blank" else [])
                continue
            chosen, rest = _choose([_List("", value)] if isinstance(value, list) else _lists(value))
            taken.update(own.path for own in chosen)
            others.update(own.path for own in rest)
            yield from chain.from_iterable(own.records for own in chosen)

    table = records_table(name, enumerate(records(), 1))
    table.unit = "article"
    table.notes += _list_notes(taken, others - taken)
    table.notes += [f"These of its replies hold no articles: {some(empty)}."] if empty else []
    return table


def _choose(lists: list[_List]) -> tuple[list[_List], list[_List]]:
    """The best list and those just like it, as in a list for each company; and the others."""

    def is_like_best(found: _List) -> bool:
        fields = [dict(_texts(own.records[0], 1)).keys() for own in (found, lists[0])]
        return found is lists[0] or (fields[0] == fields[1] and all(_merit(found)[:2]))

    return [*filter(is_like_best, lists)], [own for own in lists if not is_like_best(own)]


def _list_notes(taken: set[str], others: set[str]) -> list[str]:
    if not others:
        return []
    return [f"The articles are in {some(sorted(taken))}. Left out: {some(sorted(others))}."]


def _not_json(error: json.JSONDecodeError) -> NewsloomError:
    return NewsloomError(
        f"It is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}."
    )


def _values(text: str) -> Iterator[Any]:
    """Values that follow one another, as replies appended to one file do."""
    end = 0
    while (gap := _BETWEEN_VALUES.match(text, end)) and gap.end() < len(text):
        try:
            value, end = _DECODER.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            raise _not_json(error) from None
        yield value


def _lines(name: str, text: Decoded) -> Iterator[tuple[int, Any]]:
    """Each line's value, or as an exception what is wrong with it."""
    limits.check(text.line_ends, limits.MAX_ROWS, "rows", name)
    for row, written in enumerate(text.lines(), 1):
        line = written.strip("\ufeff \t,")
        try:
            record, length = _DECODER.raw_decode(line)
        except json.JSONDecodeError:
            length = -1
        if length != len(line):
            record = ValueError("not valid JSON" if line else "blank")
        yield row, record


def _is_list_of(value: object, kind: type) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, kind) for v in value)


def _has_text(fields: Iterable[str]) -> bool:
    return any(is_named(field, "text", "summary", "title") for field in fields)


def _texts(record: Any, depth: int = 2) -> Iterator[tuple[str, str]]:
    """The names and values of a record's strings, down to `depth` levels."""
    for key, value in record.items() if isinstance(record, dict) and depth else ():
        if isinstance(value, str):
            yield key, value
        else:
            yield from ((f"{key}.{inner}", text) for inner, text in _texts(value, depth - 1))


def _is_reply(value: Any) -> bool:
    """Whether a value has no text of its own, and holds a list of records that have."""
    if not isinstance(value, dict):
        return _is_list_of(value, dict)
    lists = _lists(value)
    if not lists or not lists[0].path or not all(_merit(lists[0])[:2]):
        return False
    # A feed has a title of its own too, but lists its articles under one of the usual names.
    own = any(count_words(text) > 2 and _has_text([key]) for key, text in _texts(value))
    return not own or _USUAL_LISTS.search(lists[0].path) is not None


def _merit(found: _List) -> tuple[bool, bool, bool, int]:
    names = {key for record in found.records[:5] for key, _ in _texts(record)}
    is_titled = any(is_named(name, "text", "title") for name in names)
    return _has_text(names), not is_about_others(f"{found.path}."), is_titled, len(found.records)


def _lists(value: Mapping[str, Any], path: str = "") -> list[_List]:
    """The lists of records in a value, the likeliest articles first. One article has none."""
    parts = list(value.values())
    own = [key for key in value if isinstance(value[key], str)]
    if any(is_named(key, "text", exactly=True) for key in own):
        return []
    if _is_list_of(parts, dict) and all(part.keys() == parts[0].keys() for part in parts):
        is_numbered = bool(parts[0]) and all(key.isdecimal() for key in parts[0])
        by_column = is_numbered or (not _has_text(parts[0]) and _has_text(value) and len(parts) > 1)
        if by_column or (_has_text(parts[0]) and (len(parts) > 1 or (not path and _is_key(value)))):
            return [_List(path, _keyed_records(value, by_column))]
    is_columns = _is_list_of(parts, list) and len(set(map(len, parts))) == 1
    if is_columns and not any(_is_list_of(part, dict) for part in parts):
        rows = zip(*parts, strict=True)
        return [_List(path, [dict(zip(value, row, strict=True)) for row in rows])]

    lists = []
    for key, part in value.items():
        inside = f"{path}.{key}" if path else key
        if isinstance(part, list) and dict in map(type, part[:5]):
            lists.append(_List(inside, part))
        elif isinstance(part, dict) and inside.count(".") < _MAX_WRAPPING:
            lists += _lists(part, inside)
    lists.sort(key=_merit, reverse=True)
    is_article = _has_text(key for key, _ in _texts(value))
    return [] if lists and is_article and not all(_merit(lists[0])[:2]) else lists


def _is_key(value: Mapping[str, Any]) -> bool:
    """Whether a lone key is an id or a row number, and not a wrapper such as "article"."""
    return any(character.isdigit() for character in next(iter(value)))


def _keyed_records(value: Mapping[str, Any], by_column: bool) -> list[Any]:
    """Records from a mapping of mappings. Keys that are more than row numbers are their ids."""
    if by_column:
        keys = next(iter(value.values()))
        value = {key: {name: column[key] for name, column in value.items()} for key in keys}
    if all(key.isdecimal() and len(key) < 8 for key in value):
        return list(value.values())
    return [{"id": key, **record} for key, record in value.items()]

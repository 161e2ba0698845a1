"""Which column is the text, the title, the label, the date and the id."""

import re
from dataclasses import asdict, dataclass
from statistics import fmean

from newsloom.corpus.cells.clean import is_placeholder
from newsloom.corpus.cells.column_names import Part, is_about_others, is_named, name_rank
from newsloom.corpus.cells.date_spellings import is_date
from newsloom.corpus.cells.label_spellings import label_key, to_polarity
from newsloom.corpus.options import NO_COLUMN, Columns, ReadOptions
from newsloom.corpus.report import some
from newsloom.corpus.table import Table
from newsloom.errors import NewsloomError

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uff66-\uff9f"
_WORD = re.compile(rf"[{_CJK}]{{1,2}}|[^\W\d_{_CJK}]{{2,}}[!-~]*")
_NOT_PROSE = re.compile(r"""(?:https?://|www\.)\S*$|\{\s*["']|\[\s*[{"']""")
_NUMBER = re.compile(r"[-+−]?[\d.,]*\d(?:[eE][-+]?\d+)?%?")
_PROSE_WORDS = 2.5
# Tables of figures are news too, so only some cells of a text column need to read as sentences.
_PROSE_SHARE = 0.3
_PLAIN_WORD = re.compile(rf"\W*[^\W\d_]+(?:[-'’.&][^\W\d_]+)*\W*|.*[{_CJK}].*")
_MAX_CATEGORIES = 50


def count_words(cell: str) -> int:
    """Roughly how many words of prose a cell opens with. Two CJK characters count as one."""
    return 0 if _NOT_PROSE.match(cell) else len(_WORD.findall(cell[:1000]))


def _is_prose(cell: str) -> bool:
    """Whether a cell is mostly plain words, and not codes or a list of keywords."""
    cell = re.sub(r"<[^<>]*>", " ", cell[:1000])
    items = re.split(r"[;|]|,(?!\d)", cell)
    is_list = len(items) > (1 if re.search(r"[;|]\S", cell) else 2)
    if is_list and max(map(count_words, items)) <= 3 and not cell.rstrip().endswith("."):
        return False
    words = cell.split()
    return 2 * sum(_PLAIN_WORD.fullmatch(word) is not None for word in words) >= len(words)


def is_number(cell: str) -> bool:
    """Whether a cell is a number, with either decimal mark."""
    return len(cell) < 40 and _NUMBER.fullmatch(cell) is not None


@dataclass(frozen=True)
class _Profile:
    """What a sample of one column looks like."""

    name: str
    cells: list[str]
    words: float
    distinct: float
    filled: float

    @property
    def prose(self) -> float:
        """How much different prose the column holds for each row."""
        return self.words * self.distinct * self.filled


def find_column(table: Table, wanted: str) -> str | None:
    """The column that the user means by a name in any letter case, or by a number."""
    names = table.columns
    by_number = {str(number): name for number, name in enumerate(names, 1)}
    by_key = {label_key(name): name for name in names}
    return by_key.get(label_key(wanted)) or by_number.get(wanted)


def guess_columns(table: Table, options: ReadOptions | None = None) -> Columns:
    """Take the columns that `options` names, and guess the rest from names and contents."""
    chosen = _chosen(table, options or ReadOptions())
    if table.parts:
        known = {
            part: own for part, own in asdict(table.parts).items() if own not in chosen.values()
        }
        return Columns(**known | chosen)
    profiles = [profile for name in table.columns if (profile := _profile(table, name))]

    def free() -> list[_Profile]:
        own = [profile for profile in profiles if not is_about_others(profile.name)]
        return [profile for profile in own if profile.name not in chosen.values()]

    if "text" not in chosen:
        chosen["text"] = _text(free()) or chosen.pop("title", None)
    if "title" not in chosen:
        chosen["title"] = _title(free(), table.has_header)
    if "date" not in chosen:
        chosen["date"] = _date(free())
    if "id" not in chosen:
        chosen["id"] = _id(free())
    if "label" not in chosen:
        chosen["label"] = _label(free(), table.has_header)
    return Columns(**chosen)


def prose_size(table: Table) -> float:
    """Roughly how many words the table's wordiest column holds."""
    profiles = (_profile(table, name) for name in table.columns)
    return len(table.cells) * max((profile.prose for profile in profiles if profile), default=0)


def _chosen(table: Table, options: ReadOptions) -> dict[str, str | None]:
    chosen: dict[str, str | None] = {}
    for part in asdict(Columns()):
        wanted = getattr(options, f"{part}_column")
        if wanted == NO_COLUMN:
            chosen[part] = None
        elif wanted is not None:
            chosen[part] = find_column(table, wanted)
            if chosen[part] is None:
                raise NewsloomError(
                    f'{table.name} has no column "{wanted}" to take the {part} from. '
                    f"Its columns are: {some(table.columns)}."
                )
    return chosen


def _profile(table: Table, name: str) -> _Profile | None:
    cells = [cell for cell in table.sample(name) if not is_placeholder(cell)]
    if not cells:
        return None
    words = fmean(count_words(cell) for cell in cells)
    filled = float((table.cells[name] != "").mean())
    return _Profile(name, cells, words, len(set(cells)) / len(cells), filled)


def _named(profiles: list[_Profile], part: Part) -> list[_Profile]:
    """The columns whose names fit a part, the best first."""
    fitting = [profile for profile in profiles if is_named(profile.name, part)]
    return sorted(fitting, key=lambda profile: name_rank(profile.name, part) or 0)


def _text(profiles: list[_Profile]) -> str | None:
    def score(profile: _Profile) -> float:
        name = profile.name
        if name_rank(name, "text") == 0 and not all(map(is_number, profile.cells)):
            return float("inf")
        if is_named(name, "other", exactly=True):
            return 0
        if is_named(name, "text", "summary", "title", exactly=True):
            # A "news" or "subject" column may just as well hold a few categories.
            enough = profile.words >= (0.5 if profile.distinct > 0.5 else _PROSE_WORDS)
        else:
            enough = profile.words >= _PROSE_WORDS and not all(map(is_date, profile.cells[:20]))
            is_expected = is_named(name, "text", "summary", "title")
            enough = enough and (is_expected or fmean(map(_is_prose, profile.cells)) > _PROSE_SHARE)
        if not enough:
            return 0
        if is_named(name, "title"):
            return profile.prose * 1.5
        if is_named(name, "text", exactly=True):
            return profile.prose * (20 if profile.words >= 2 else 2)
        return profile.prose * (4 if is_named(name, "text", "summary") else 1)

    best = max(profiles, key=score, default=None)
    if best is None or not score(best):
        return None
    if is_named(best.name, "title"):
        # Where most rows are bare headlines, the few texts are still the texts.
        for profile in profiles:
            if is_named(profile.name, "text", "summary", exactly=True) and score(profile):
                return profile.name
    return best.name


def _title(profiles: list[_Profile], has_header: bool) -> str | None:
    if has_header:
        fitting = [
            profile
            for profile in _named(profiles, "title")
            if name_rank(profile.name, "title") == 0
            or (profile.words > 0 and (profile.distinct > 0.5 or profile.words >= _PROSE_WORDS))
        ]
    else:
        fitting = [p for p in profiles if p.words >= _PROSE_WORDS and p.distinct > 0.5]
    return fitting[0].name if fitting else None


def _date(profiles: list[_Profile]) -> str | None:
    for profile in _named(profiles, "date"):
        if fmean(map(is_date, profile.cells)) >= 0.5:
            return profile.name
    for profile in profiles:
        # Without a name to go by, 45000 and 2019 are only numbers.
        dates = (
            (not is_number(cell) or cell.count(".") == 2) and is_date(cell)
            for cell in profile.cells[:30]
        )
        if not is_named(profile.name, "id") and fmean(dates) >= 0.9:
            return profile.name
    return None


def _id(profiles: list[_Profile]) -> str | None:
    for profile in _named(profiles, "id"):
        if is_named(profile.name, "id", exactly=True):
            if profile.distinct >= 0.5:
                return profile.name
        elif profile.distinct == 1 and is_named(profile.name, "text") and profile.words < 3:
            return profile.name
    return None


def _label(profiles: list[_Profile], has_header: bool) -> str | None:
    def categorical(profile: _Profile) -> bool:
        return len(set(profile.cells)) <= _MAX_CATEGORIES and profile.distinct <= 0.5

    def polar(profile: _Profile) -> bool:
        if all(map(is_number, profile.cells)):
            signs = {label_key(cell) for cell in profile.cells}
            return profile in named and "-1" in signs and signs <= {"-1", "0", "1", "+1"}
        return fmean(to_polarity(cell[:40]) is not None for cell in profile.cells) >= 0.5

    def are_names(profile: _Profile) -> bool:
        return profile.distinct == 1 and profile.words > 0 and "." in profile.name

    # A model's output is never taken for a label.
    profiles = [p for p in profiles if not re.search(r"(?i)guess|predict|^pred\b", p.name)]
    named = [
        profile
        for profile in _named(profiles, "label")
        if is_named(profile.name, "label", exactly=True)
        or categorical(profile)
        or (len(profile.cells) < 20 and profile.words < 4 and not are_names(profile))
    ]
    own = [
        profile
        for profile in named
        if name_rank(profile.name, "label") == 0 and not all(map(is_number, profile.cells))
    ]
    unnamed = [] if has_header else [p for p in profiles if categorical(p) and p.words < 4]
    ranked = own + [profile for profile in named + profiles if polar(profile)] + named + unnamed
    return ranked[0].name if ranked else None

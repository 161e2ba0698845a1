"""The manual's tables of figures. Each stands under a marker, such as `<!-- speed topics -->`.

`python -m benchmarks.manual` makes the README's tables from those of docs/benchmarks.md.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from newsloom import NewsloomError

Table = list[list[str]]  # the headings, and then the rows

FIGURES = Path(__file__).parents[1] / "docs" / "benchmarks.md"
README = Path(__file__).parents[1] / "README.md"


def line(cells: Sequence[str]) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def markdown(table: Table) -> str:
    return "\n".join(map(line, [table[0], ["---"] * len(table[0]), *table[1:]]))


def _under(marker: str) -> re.Pattern[str]:
    return re.compile(rf"(?<=<!-- {re.escape(marker)} -->\n)(?:\|.*\n)+")


def read(page: Path, marker: str) -> list[Table]:
    tables = []
    for text in _under(marker).findall(page.read_text(encoding="utf-8")):
        heads, _, *rows = (re.split(r"(?<!\\)\|", own)[1:-1] for own in text.splitlines())
        tables.append([[own.strip().replace(r"\|", "|") for own in row] for row in (heads, *rows)])
    return tables


def write(page: Path, marker: str, tables: Sequence[Table]) -> None:
    """Replace the tables under a marker, which is repeated for each of them."""
    if (places := len(read(page, marker))) != len(tables):
        raise NewsloomError(f"{page} has {places} tables under {marker!r}, not {len(tables)}.")
    texts = (markdown(table) + "\n" for table in tables)
    text = _under(marker).sub(lambda _: next(texts), page.read_text(encoding="utf-8"))
    page.write_text(text, encoding="utf-8")


def _column(marker: str, heading: str, place: int = 0) -> dict[str, str]:
    """One column's figures, without their spread, by the first cell of their row."""
    heads, *rows = read(FIGURES, marker)[place]
    cells = {row[0]: row[heads.index(heading)].partition(" ±")[0] for row in rows}
    return {name: cell for name, cell in cells.items() if cell}


def _compared(question: str, scores: dict[str, str], form: str) -> list[str]:
    """Newsloom's score, and the best of BERTopic's and of the other rivals'."""
    ranked = sorted(((float(score), name) for name, score in scores.items()), reverse=True)
    cells = ["", "", ""]
    for score, name in ranked:
        side = 0 if name == "Newsloom" else 1 if name.startswith("BERTopic") else 2
        cells[side] = cells[side] or f"{score:{form}}" + f" ({name})" * (side == 2)
    return [question, *cells]


def _comparison() -> Table:
    rows = [["", "Newsloom", "BERTopic", "The best other rival"]]
    corpora = {"full-length news": ("speed file-to-map", 1), "posts": ("speed posts", 0)}
    for corpus, (marker, place) in corpora.items():
        found = _column(marker, "P@10", place).items()
        scores = {name.removesuffix(" and K-means"): score for name, score in found}
        rows.append(_compared(f"Top ten on the same subject, {corpus}", scores, ".0%"))
    for corpus, (marker, place) in corpora.items():
        scores = _column(marker, "NMI", place)
        rows.append(_compared(f"Topics against the subjects (NMI), {corpus}", scores, ".2f"))
    headings = {"Newsloom": "All", "Our grouping on LSA": "All, with LSA in place of the code"}
    scores = {side: _column("stories grouping", own)["gnews"] for side, own in headings.items()}
    rows.append(_compared("Stories among headlines (B-cubed)", scores, ".2f"))
    for corpus, name in (("financial headlines", "sentfin"), ("economic news", "economy")):
        scores = _column("tone no-labels", name)
        rows.append(_compared(f"Tone (balanced accuracy in %), {corpus}", scores, ".0f"))
    for question, heading, form in (
        ("Seconds from the file to a map, full-length news", "Seconds", ".0f"),
        ("Peak memory for that (GB)", "Peak memory (GB)", ".1f"),
    ):
        rows.append(_compared(question, _column("speed file-to-map", heading), form))
    return rows


def _costs() -> Table:
    heads = ["Seconds", "Peak memory (GB)"]
    seconds, peaks = (_column("scale training", heading) for heading in heads)
    first = _column("first_training sample", "Seconds")["First"]
    return [
        ["From the file to the map, stories and tone", *heads],
        ["The sample, in a new installation, which compiles", first, ""],
        *([f"{size} full-length articles", seconds[size], peaks[size]] for size in seconds),
    ]


def headlines() -> list[Table]:
    """The README's tables."""
    return [_comparison(), _costs()]


def write_headlines() -> None:
    write(README, "headlines", headlines())


if __name__ == "__main__":
    write_headlines()

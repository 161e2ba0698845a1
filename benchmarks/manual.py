"""The manual's tables of figures. Each stands under a marker, such as `<!-- speed topics -->`.

`python -m benchmarks.manual` makes the README's table from those of docs/benchmarks.md.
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
    """Newsloom's score, and the best of LSA's and of BERTopic's."""

    def best(side: str) -> str:
        own = [float(score) for name, score in scores.items() if side in name]
        return format(max(own), form) if own else ""

    return [question, *map(best, ("Newsloom", "LSA", "BERTopic"))]


def headlines() -> Table:
    """The README's table."""
    rows = [["", "Newsloom", "LSA and K-means", "BERTopic"]]
    corpora = {"full-length news": ("speed file-to-map", 1), "newsgroup posts": ("speed posts", 0)}
    for question, heading, form in (
        ("Top ten on the same subject", "P@10", ".0%"),
        ("Topics against the subjects (NMI)", "NMI", ".2f"),
    ):
        for corpus, (marker, place) in corpora.items():
            rows.append(_compared(f"{question}, {corpus}", _column(marker, heading, place), form))
    stories = {
        side: _column("stories grouping", heading)["gnews"]
        for side, heading in (("Newsloom", "All"), ("LSA", "All, with LSA in place of the code"))
    }
    rows.append(_compared("Stories among headlines (B-cubed)", stories, ".2f"))
    for question, heading, form in (
        ("Seconds from the file of full-length news to a map", "Seconds", ".0f"),
        ("Peak memory for that (GB)", "Peak memory (GB)", ".1f"),
    ):
        rows.append(_compared(question, _column("speed file-to-map", heading), form))
    return rows


def write_headlines() -> None:
    write(README, "headlines", [headlines()])


if __name__ == "__main__":
    write_headlines()

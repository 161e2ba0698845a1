"""The stack's layers as grids of cells, and the articles as points at a stage of training."""

from collections.abc import Sequence

import numpy as np
from plotly.graph_objects import Figure

from newsloom.arrays import Floats, Ints
from newsloom.charts.network import PHONE_WIDTH, fitted, label, svg
from newsloom.charts.style import ACCENT, SECOND, framed, literal, topic_colour

_WIDTH, _TOWER, _WORDS_A_TOWER = 980, 300, 15
_BOLD = "font-weight: 600"
_MOST_CELLS = 1000


def stack(
    tuned: Sequence[Floats],
    up: Sequence[Floats],
    down: Sequence[Floats],
    words_in: Sequence[str],
    words_out: Sequence[str],
    narrow: bool = False,
) -> str:
    """Three towers of layers, lowest first. Words that went in and came out are highlighted."""
    towers = {
        "↑ Up the finished network, to the code": tuned,
        "↑ Up the RBMs, as CD-1 left them": up,
        "↓ Down the same RBMs": down,
    }
    # On a phone a layer's name goes above its cells, and the words take fewer columns.
    width, margin, gap, top = (PHONE_WIDTH, 0, 12, 50) if narrow else (_WIDTH, 92, 22, 26)
    block, pitch = (width - margin - 2 * gap) / 3, _TOWER / len(up)
    lefts = [margin + index * (block + gap) for index in range(3)]
    parts, above = [], 18 * narrow
    for left, (title, layers) in zip(lefts, towers.items(), strict=True):
        parts.append(fitted(left, top / 2 - 3, title, block, "start", _BOLD, 3))
        for row, values in enumerate(reversed(layers)):
            y = top + row * pitch + above
            parts.append(_cells(values[:_MOST_CELLS], left, y, block, pitch - 12 - above))
    for row, (depth, values) in enumerate(reversed(list(enumerate(up, 1)))):
        y = top + row * pitch + (7 if narrow else pitch / 2 - 14)
        parts.append(label(0, y, f"Layer {depth}", "start", _BOLD))
        size = f"{len(values):,} units"
        parts.append(label(62 * narrow, y + 18 - above, size, "start", "font-size: 13px"))
    top += _TOWER + 10
    both, across = set(words_in) & set(words_out), 1 if narrow else 3
    rows, step = _WORDS_A_TOWER // across, (block + gap) / across
    for title, words, left, columns in (
        ("↑ Words in", words_in, lefts[0], 2 * across),
        ("↓ Words out", words_out, lefts[2], across),
    ):
        parts.append(label(left, top, title, "start", _BOLD))
        for index, word in enumerate(words[: rows * columns]):
            style = f"fill: {ACCENT}; font-weight: 700" if word in both else ""
            x, y = left + step * (index % columns), top + 20 * (1 + index // columns)
            parts.append(fitted(x, y, word, step - gap, "start", style, 1))
    height = top + 20 * rows + 12
    return svg(parts, width, height, "An article's way up the layers and down again")


def _cells(values: Floats, left: float, top: float, width: float, height: float) -> str:
    """A cell a unit: blue above zero and orange below, the stronger the further."""
    rows = max(1, round((len(values) * height / width) ** 0.5))
    across = -(-len(values) // rows)
    wide, tall = width / across, height / rows
    cells = [
        f'<rect x="{left + wide * (index % across):.1f}" y="{top + tall * (index // across):.1f}" '
        f'width="{wide * 0.88:.1f}" height="{tall * 0.88:.1f}" '
        f'opacity="{0.08 + 0.92 * abs(v):.2f}" fill="{ACCENT if v >= 0 else SECOND}"/>'
        for index, v in enumerate(values / max(float(np.abs(values).max()), 1))
    ]
    return "".join(cells)


def points(places: Floats, topics: Ints, headlines: Sequence[str]) -> Figure:
    trace = {
        "type": "scatter",
        "mode": "markers",
        "x": places[:, 0],
        "y": places[:, 1],
        "marker": {"color": [topic_colour(topic) for topic in topics], "size": 7, "opacity": 0.8},
        "hovertext": [literal(each) for each in headlines],
        "hoverinfo": "text",
    }
    return framed([trace], 390, xaxis={"visible": False}, yaxis={"visible": False})

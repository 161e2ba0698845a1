"""The stack's layers as grids of cells, and the articles as points at a stage of training."""

from collections.abc import Sequence

import numpy as np
from plotly.graph_objects import Figure

from newsloom.arrays import Floats, Ints
from newsloom.charts.network import fitted, label, svg
from newsloom.charts.style import ACCENT, SECOND, framed, literal, topic_colour

_WIDTH, _HEIGHT, _BLOCK, _WORDS_HEIGHT = 980, 448, 280, 122
_MOST_CELLS = 1000


def stack(
    tuned: Sequence[Floats],
    up: Sequence[Floats],
    down: Sequence[Floats],
    words_in: Sequence[str],
    words_out: Sequence[str],
) -> str:
    """Three towers of layers, lowest first. Words that went in and came out are highlighted."""
    towers = {
        "↑ Up the finished network, to the code": tuned,
        "↑ Up the RBMs, as CD-1 left them": up,
        "↓ Down the same RBMs": down,
    }
    pitch = (_HEIGHT - _WORDS_HEIGHT - 26) / len(up)
    lefts = [92 + index * (_BLOCK + 22) for index in range(3)]
    parts = []
    for left, (title, layers) in zip(lefts, towers.items(), strict=True):
        parts.append(label(left, 10, title, "start", "font-weight: 600"))
        for row, values in enumerate(reversed(layers)):
            parts.append(_cells(values[:_MOST_CELLS], left, 26 + row * pitch, pitch - 12))
    for row, (depth, values) in enumerate(reversed(list(enumerate(up, 1)))):
        y = 26 + row * pitch + pitch / 2 - 14
        parts.append(label(0, y, f"Layer {depth}", "start", "font-weight: 600"))
        parts.append(label(0, y + 18, f"{len(values):,} units", "start", "font-size: 13px"))
    top = _HEIGHT - _WORDS_HEIGHT + 10
    both = set(words_in) & set(words_out)
    for title, words, left, across in (
        ("↑ Words in", words_in, lefts[0], 6),
        ("↓ Words out", words_out, lefts[2], 3),
    ):
        parts.append(label(left, top, title, "start", "font-weight: 600"))
        for index, word in enumerate(words[: 5 * across]):
            style = f"fill: {ACCENT}; font-weight: 700" if word in both else ""
            x, y = left + 97 * (index % across), top + 20 * (1 + index // across)
            parts.append(label(x, y, fitted(word, 90), "start", style))
    return svg(parts, _WIDTH, _HEIGHT, "An article's way up the layers and down again")


def _cells(values: Floats, left: float, top: float, height: float) -> str:
    """A cell a unit: blue above zero and orange below, the stronger the further."""
    rows = max(1, round((len(values) * height / _BLOCK) ** 0.5))
    across = -(-len(values) // rows)
    wide, tall = _BLOCK / across, height / rows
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

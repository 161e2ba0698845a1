"""Network diagrams as SVG. Text takes the colour of the page around it, so it suits both themes."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from itertools import pairwise
from unicodedata import east_asian_width

import numpy as np

from newsloom.arrays import Floats
from newsloom.charts.style import ACCENT, GREY, SECOND

_TOP, _FOOT = 28, 24
_WORD_WIDTH, _NAMED_WIDTH, _RADIUS = 140, 270, 21


@dataclass(frozen=True)
class Node:
    name: str
    level: float = 0.0  # how brightly it is lit, from 0 to 1
    value: str = ""
    mark: str = ""  # the letter that stands for it in the equation
    key: int | None = None  # what a click on it reports


@dataclass(frozen=True)
class Column:
    title: str
    nodes: Sequence[Node]
    shape: str = "words"  # "words" and the wider "named" are boxes; "units" are circles
    active: bool = True

    @property
    def reach(self) -> float:
        return {"words": _WORD_WIDTH / 2, "named": _NAMED_WIDTH / 2, "units": _RADIUS}[self.shape]


@dataclass(frozen=True)
class Links:
    weights: Floats  # (nodes on the left, nodes on the right)
    active: bool = True


@dataclass(frozen=True)
class Diagram:
    columns: Sequence[Column]
    links: Sequence[Links | None]  # between each column and the next
    legend: tuple[str, str] = ("positive weight", "negative weight")


def svg(parts: Sequence[str], width: int, height: int, about: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" role="img" '
        f'aria-label="{escape(about)}" fill="currentColor" font-size="15" '
        f'style="display: block; width: 100%; max-height: 62vh">{"".join(parts)}</svg>'
    )


def label(x: float, y: float, text: str, anchor: str = "middle", style: str = "") -> str:
    place = f'x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" dominant-baseline="central"'
    return f'<text {place} style="{style}">{escape(text)}</text>'


def fitted(text: str, room: float) -> str:
    """Cut a text to about `room` pixels. Chinese, Japanese and Korean letters are twice as wide."""
    ends = np.cumsum([15 if east_asian_width(letter) in "WF" else 7.3 for letter in text])
    return text if not text or ends[-1] <= room else text[: int((ends <= room - 9).sum())] + "…"


def network(diagram: Diagram, width: int = 660, height: int = 370) -> str:
    columns = diagram.columns
    margins = [max(column.reach, 40) + 14 for column in (columns[0], columns[-1])]
    spans = np.array([left.reach + right.reach for left, right in pairwise(columns)])
    gap = (width - sum(margins) - spans.sum()) / len(spans)
    xs = margins[0] + np.append(0, np.cumsum(spans + gap))
    room = height - _TOP - _FOOT
    pitches = [min(room / max(len(column.nodes), 1), 64) for column in columns]
    ys = [
        _TOP + room / 2 + pitch * (np.arange(len(column.nodes)) - (len(column.nodes) - 1) / 2)
        for column, pitch in zip(columns, pitches, strict=True)
    ]
    parts = []
    for left, links in enumerate(diagram.links):
        if links is not None and links.weights.size:
            ends = xs[left] + columns[left].reach, xs[left + 1] - columns[left + 1].reach
            parts.append(_links(links, ends, ys[left], ys[left + 1]))
    for column, x, places, pitch in zip(columns, xs, ys, pitches, strict=True):
        parts.append(f'<g opacity="{1 if column.active else 0.6}">')
        parts.append(label(x, 11, column.title, style="font-weight: 600"))
        for node, y in zip(column.nodes, places, strict=True):
            parts.append(_node(node, column, x, y, pitch))
        parts.append("</g>")
    for index, meaning in enumerate(diagram.legend):
        x, y = width / 2 - 160 + 170 * index, height - 9
        parts.append(_line((x, y), (x + 24, y), 1 - 2 * index))
        parts.append(label(x + 30, y, meaning, "start", "font-size: 13px"))
    return svg(parts, width, height, "Network: " + ", ".join(column.title for column in columns))


def _line(start: tuple[float, float], end: tuple[float, float], strength: float) -> str:
    stroke = f'stroke="{ACCENT}"' if strength > 0 else f'stroke="{SECOND}" stroke-dasharray="5 3"'
    return (
        f'<path d="M{start[0]:.0f} {start[1]:.0f}L{end[0]:.0f} {end[1]:.0f}" {stroke} '
        f'stroke-width="{0.6 + 2.2 * abs(strength):.1f}" opacity="{0.1 + 0.8 * strength**2:.2f}"/>'
    )


def _links(links: Links, ends: tuple[float, float], left: Floats, right: Floats) -> str:
    strengths = links.weights / (np.abs(links.weights).max() or 1)
    lines = [
        _line((ends[0], left[a]), (ends[1], right[b]), strengths[a, b])
        for a, b in zip(*np.nonzero(strengths), strict=True)
    ]
    return f'<g opacity="{1 if links.active else 0.16}">{"".join(lines)}</g>'


def _node(node: Node, column: Column, x: float, y: float, pitch: float) -> str:
    reach = column.reach
    paint = (
        f'fill="{ACCENT}" fill-opacity="{0.55 * min(max(node.level, 0), 1):.2f}" '
        f'stroke="{"currentColor" if node.mark else GREY}" stroke-width="{2.5 if node.mark else 1}"'
    )
    if column.shape == "units":
        radius = min(reach, pitch / 2 - 1)
        size = f"font-size: {min(15, radius * 0.85):.0f}px; font-weight: 600"
        parts = [
            f'<circle cx="{x:.0f}" cy="{y:.0f}" r="{radius:.0f}" {paint}/>',
            label(x, y, node.value, style=size),
            label(x + radius + 1, y - radius * 0.6, node.name, "start", "font-size: 12px"),
        ]
    else:
        tall = min(pitch - 4, 30)
        parts = [
            f'<rect x="{x - reach:.0f}" y="{y - tall / 2:.0f}" width="{2 * reach:.0f}" '
            f'height="{tall:.0f}" rx="6" {paint}/>',
            label(
                x - reach + 7, y, fitted(node.name, 2 * reach - 14 - 8 * len(node.value)), "start"
            ),
            label(x + reach - 6, y, node.value, "end", "font-weight: 600"),
        ]
    if node.mark:
        above = 14 * (column.shape == "units")  # clear of the links
        parts.append(
            label(x - reach - 7, y - above, node.mark, style="font: italic bold 18px serif")
        )
    click = "" if node.key is None else f' data-key="{node.key}" style="cursor: pointer"'
    return f"<g{click}>{''.join(parts)}</g>"

"""Network diagrams as SVG. Text takes the colour of the page around it, so it suits both themes."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from unicodedata import east_asian_width

import numpy as np

from newsloom.arrays import Floats
from newsloom.charts.style import ACCENT, GREY, SECOND

_TOP, _FOOT = 28, 24
PHONE_WIDTH = 370
# Half the width of each shape of node: on a wide screen, and on a phone.
_REACH = {"words": (70, 50), "named": (150, 100), "units": (21, 18)}
_SIZES = (15, 14, 13, 12)  # of a text that must fit its place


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
    tallest = "62vh" if width > PHONE_WIDTH else f"{1.2 * height:.0f}px"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" role="img" '
        f'aria-label="{escape(about)}" fill="currentColor" font-size="15" '
        f'style="display: block; width: 100%; max-height: {tallest}">{"".join(parts)}</svg>'
    )


def label(x: float, y: float, text: str, anchor: str = "middle", style: str = "") -> str:
    place = f'x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" dominant-baseline="central"'
    return f'<text {place} style="{style}">{escape(text)}</text>'


def _ems(letter: str) -> float:
    if east_asian_width(letter) in "WF":
        return 1
    return 0.62 if letter.isupper() else 0.28 if letter in " ,.·'il" else 0.53


def _lines(text: str, room: float) -> list[str]:
    """A text broken into lines of about `room` ems, between words if it can be."""
    ends = np.cumsum([_ems(letter) for letter in text])
    if len(text) < 2 or ends[-1] <= room:
        return [text]
    most = max(int((ends <= room).sum()), 1)
    cut = space if (space := text.rfind(" ", 0, most + 1)) > most / 2 else most
    return [text[:cut], *_lines(text[cut:].lstrip(), room)]


def fitted(
    x: float, y: float, text: str, room: float, anchor: str, style: str = "", lines: int = 2
) -> str:
    """A text in `room` pixels. It is made smaller, then wrapped, and only then cut."""
    size = next((own for own in _SIZES if len(_lines(text, room / own)) == 1), _SIZES[-1])
    broken = _lines(text, room / size)
    if len(broken) > lines:
        broken[lines - 1 :] = [broken[lines - 1][:-1] + "…"]
    style += f"; font-size: {size}px"
    return "".join(
        label(x, y + size * (index - (len(broken) - 1) / 2), line, anchor, style)
        for index, line in enumerate(broken)
    )


def network(diagram: Diagram, width: int = 660, height: int = 370, narrow: bool = False) -> str:
    """A `narrow` one is for a phone: taller, with each box's value under its name."""
    columns, top = diagram.columns, _TOP + 12 * narrow
    if narrow:
        rows = max(len(column.nodes) for column in columns)
        width, height = PHONE_WIDTH, max(height, top + _FOOT + 38 * rows)
    reaches = np.array([_REACH[column.shape][narrow] for column in columns])
    margins = np.maximum(reaches[[0, -1]], 20 if narrow else 40) + 14
    spans = reaches[:-1] + reaches[1:]
    gap = (width - margins.sum() - spans.sum()) / len(spans)
    xs = margins[0] + np.append(0, np.cumsum(spans + gap))
    room = height - top - _FOOT
    pitches = [min(room / max(len(column.nodes), 1), 64) for column in columns]
    ys = [
        top + room / 2 + pitch * (np.arange(len(column.nodes)) - (len(column.nodes) - 1) / 2)
        for column, pitch in zip(columns, pitches, strict=True)
    ]
    parts = []
    for left, links in enumerate(diagram.links):
        if links is not None and links.weights.size:
            ends = xs[left] + reaches[left], xs[left + 1] - reaches[left + 1]
            parts.append(_links(links, ends, ys[left], ys[left + 1]))
    for column, x, reach, places, pitch in zip(columns, xs, reaches, ys, pitches, strict=True):
        parts.append(f'<g opacity="{1 if column.active else 0.6}">')
        across = 2 * min(reach + gap / 2, x, width - x) if narrow else width
        parts.append(fitted(x, top / 2 - 3, column.title, across, "middle", "font-weight: 600"))
        for node, y in zip(column.nodes, places, strict=True):
            parts.append(_node(node, column.shape, (x, y), reach, pitch, narrow))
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


def _node(
    node: Node, shape: str, at: tuple[float, float], reach: float, pitch: float, narrow: bool
) -> str:
    x, y = at
    paint = (
        f'fill="{ACCENT}" fill-opacity="{0.55 * min(max(node.level, 0), 1):.2f}" '
        f'stroke="{"currentColor" if node.mark else GREY}" stroke-width="{2.5 if node.mark else 1}"'
    )
    if shape == "units":
        radius = min(reach, pitch / 2 - 1)
        size = f"font-size: {min(15, radius * 0.85):.0f}px; font-weight: 600"
        parts = [
            f'<circle cx="{x:.0f}" cy="{y:.0f}" r="{radius:.0f}" {paint}/>',
            label(x, y, node.value, style=size),
            label(x + radius + 1, y - radius * 0.6, node.name, "start", "font-size: 12px"),
        ]
    else:
        tall = min(pitch - 3, 36 if narrow else 30)
        below = 7.5 * (narrow and shape == "words" and bool(node.value))
        room = 2 * reach - 12 - (0 if below else 8 * len(node.value))
        lines = 1 if below else max(int(tall // _SIZES[-1]), 1)
        parts = [
            f'<rect x="{x - reach:.0f}" y="{y - tall / 2:.0f}" width="{2 * reach:.0f}" '
            f'height="{tall:.0f}" rx="6" {paint}/>',
            fitted(x - reach + 6, y - below, node.name, room, "start", lines=lines),
            label(x + reach - 5, y + below, node.value, "end", "font-weight: 600"),
        ]
    if node.mark:
        above = 14 * (shape == "units")  # clear of the links
        parts.append(
            label(x - reach - 7, y - above, node.mark, style="font: italic bold 18px serif")
        )
    click = "" if node.key is None else f' data-key="{node.key}" style="cursor: pointer"'
    return f"<g{click}>{''.join(parts)}</g>"

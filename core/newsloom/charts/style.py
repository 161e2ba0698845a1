"""One palette and one frame for every figure. Colours suit both themes and colour-blind eyes."""

import html
from collections.abc import Iterable
from typing import Any

from plotly.graph_objects import Figure

ACCENT = "#5b6ee1"
SECOND = "#e0912f"
GREY = "#8d93a1"
FAINT = "rgba(141,147,161,0.35)"
POLARITY = {"positive": "#1f8fdb", "negative": "#e5601b", "neutral": "#9a9c94"}
# Paul Tol's and Okabe and Ito's sets come first. There is one for each of 40 topics.
CATEGORIES = (
    "#4477aa", "#ee6677", "#228833", "#ccbb44", "#66ccee", "#aa3377", "#ee7733", "#009988",
    "#9467bd", "#a6761d", "#ffaabb", "#99cc66", "#cc3311", "#7788ff", "#dd77cc", "#667722",
    "#44ddbb", "#996666", "#f0b030", "#8899aa",
    "#2f9fd0", "#c2477e", "#55b04f", "#d9a066", "#7a55d6", "#1f7f7a", "#e8559f", "#a3a300",
    "#b79cf0", "#b5541c", "#5fb3a1", "#ff8f70", "#3d5fe0", "#8f4fa0", "#7fa8d9", "#bb4444",
    "#4f8f5f", "#c98fa8", "#8a7a4a", "#c040d0",
)  # fmt: skip
SCALE = [[0, "#c9cfdd"], [0.5, "#7f8fe6"], [0.8, "#a63aa0"], [1, "#e5401b"]]


def literal(text: object) -> str:
    """Plotly reads HTML in titles, ticks, legends and hovers, `$x$` as TeX, and `%{x}`."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def shortened(text: object, length: int = 40) -> str:
    """A name that is a list loses its last phrases whole, before any letters."""
    text = str(text)
    if len(text) > length and ", " in text[: length + 2]:
        text = text[: length + 2].rpartition(", ")[0]
    return literal(text if len(text) <= length else text[: length - 1] + "…")


def in_order(labels: Iterable[str]) -> list[str]:
    """Polarities first, then the alphabet, so that a label has one colour in every figure."""
    found = set(labels)
    return [name for name in POLARITY if name in found] + sorted(found - set(POLARITY))


def colours_of(names: Iterable[str]) -> dict[str, str]:
    """Polarities keep their colours, and anything else takes the next of the categories'."""
    return {
        name: POLARITY.get(name) or CATEGORIES[index % len(CATEGORIES)]
        for index, name in enumerate(names)
    }


def topic_colour(topic: int) -> str:
    return GREY if topic < 0 else CATEGORIES[topic % len(CATEGORIES)]


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def framed(traces: list[dict[str, Any]], height: int, **layout: Any) -> Figure:
    """A figure with tight margins, a clear background and its legend along the top."""
    usual = {
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1,
            "yanchor": "bottom",
            "itemsizing": "constant",
        },
    }
    return Figure(traces, usual | layout)

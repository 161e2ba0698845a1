"""The map of articles. Each point carries its row in `customdata`."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from newsloom.arrays import Floats
from newsloom.charts.style import (
    CATEGORIES,
    GREY,
    LIT,
    SCALE,
    colours_of,
    framed,
    in_order,
    shortened,
)

Trace = dict[str, Any]
HEIGHT = 620


@dataclass(frozen=True)
class Colouring:
    """A value for every article, by row: categories, numbers or dates."""

    values: pd.Series
    guesses: pd.Series | None = None  # drawn as rings where there is no value
    missing: str = "no value"


def map_figure(
    points: pd.DataFrame, colouring: Colouring, regions: pd.DataFrame | None, ring: Floats | None
) -> Figure:
    """`points` has `x`, `y`, `headline`, perhaps `lit`. `ring` is an article and its neighbours."""
    hover = points["headline"]
    for mark, safe in (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("%{", "%&#123;")):
        hover = hover.str.replace(mark, safe, regex=False)
    points = points.assign(headline=hover, value=colouring.values.iloc[points.index])
    size = float(np.clip(16 - 3 * np.log10(len(points) + 1), 3.5, 11))
    traces = []
    style: dict[str, Any]
    if "lit" in points:
        traces.append(_points(points[~points["lit"]], "the rest", color=GREY, size=3, opacity=0.2))
        points = points[points["lit"]]
        size += 2
    blank, valued = points[points["value"].isna()], points[points["value"].notna()]
    colours = _colours(colouring)
    if colouring.guesses is not None:
        for name, group in blank.groupby(colouring.guesses.iloc[blank.index]):
            style = {"color": colours.get(str(name), GREY), "size": size, "opacity": 0.35}
            traces.append(_points(group, f"guessed {name}", symbol="circle-open", **style))
    else:
        # Grey among grey would not light up.
        style = (
            {"color": LIT, "opacity": 0.7} if "lit" in points else {"color": GREY, "opacity": 0.4}
        )
        traces.append(_points(blank, colouring.missing, size=0.8 * size, **style))
    style = {"size": size, "opacity": 0.75}
    if len(valued) < len(blank):  # A few labels must stand out from thousands of points.
        style = {"size": max(size + 1, 8), "opacity": 1, "line": {"color": "white", "width": 0.7}}
    traces += _categories(valued, colours, style) if colours else [_scale(valued, size)]
    traces = [trace for trace in traces if len(trace["x"])] + ([] if ring is None else _ring(ring))
    hidden = {"visible": False}
    crowded = len(traces) > 9
    legend: dict[str, Any] = {"font": {"size": 11}, "itemsizing": "constant"}
    legend |= {
        "orientation": "h",
        "x": 0,
        "y": 0,
        "yanchor": "top",
        "maxheight": 0.22 if crowded else 0.1,
    }
    return framed(
        traces,
        HEIGHT,
        xaxis=hidden,
        yaxis=hidden,
        legend=legend,
        showlegend=bool(colours),
        dragmode="pan",
        hovermode="closest",
        annotations=[] if regions is None else _names(regions),
    )


def _colours(colouring: Colouring) -> dict[str, str]:
    """The colour of each category that gets one, or nothing for numbers and dates."""
    values = colouring.values
    if isinstance(values.dtype, pd.CategoricalDtype):
        return colours_of(values.cat.categories)
    if values.dtype.kind in "fiM":
        return {}
    common = values.value_counts().index[: len(CATEGORIES)]
    return colours_of(in_order(common)) or {"": GREY}


def _points(points: pd.DataFrame, name: str, **marker: Any) -> Trace:
    return {
        "type": "scattergl",
        "mode": "markers",
        "name": shortened(name, 32),
        "x": points["x"].to_numpy(),
        "y": points["y"].to_numpy(),
        "customdata": points.index.to_numpy(np.int32),
        "hovertext": points["headline"].to_numpy(object),
        "hovertemplate": f"%{{hovertext}}<br><i>{shortened(name)}</i><extra></extra>",
        "marker": marker,
        "unselected": {"marker": {"opacity": marker["opacity"]}},
    }


def _categories(points: pd.DataFrame, colours: dict[str, str], style: Trace) -> list[Trace]:
    others = points[~points["value"].isin(list(colours))]
    groups = dict(list(points.groupby("value", observed=True)))
    traces: list[Trace] = [
        {**_points(groups[name], name, color=colour, **style), "legendrank": 1001 + rank}
        for rank, (name, colour) in enumerate(colours.items())
        if name in groups
    ]
    traces.sort(key=lambda trace: -len(trace["x"]))  # The largest must not cover the others.
    return [_points(others, "other values", color=GREY, **style), *traces]


def _scale(points: pd.DataFrame, size: float) -> Trace:
    values, bar = points["value"], {"thickness": 10, "len": 0.6, "outlinewidth": 0}
    marker: dict[str, Any] = {"colorscale": SCALE, "colorbar": bar}
    if values.dtype.kind == "M" and len(values):
        ticks = pd.date_range(values.min(), values.max(), periods=5)
        named = {"tickvals": ticks.to_julian_date(), "ticktext": ticks.strftime("%Y-%m-%d")}
        marker = {"colorscale": "Viridis", "colorbar": bar | named}
        points = points.assign(value=pd.DatetimeIndex(values).to_julian_date())
    else:
        points = points.sort_values("value")  # the strongest on top
    return _points(points, "", color=points["value"].to_numpy(), size=size, opacity=0.85, **marker)


def _ring(places: Floats) -> list[Trace]:
    quiet = {"type": "scattergl", "showlegend": False, "hoverinfo": "skip"}
    spokes = np.vstack([np.empty((0, 2)), *([places[0], end, [np.nan] * 2] for end in places[1:])])
    ring = {"symbol": "circle-open", "color": "#d6249f", "line": {"width": 2.5}}
    return [
        quiet
        | {
            "mode": "lines",
            "x": spokes[:, 0],
            "y": spokes[:, 1],
            "line": {"color": "#d6249f", "width": 1},
        },
        quiet
        | {
            "mode": "markers",
            "x": places[:, 0],
            "y": places[:, 1],
            "marker": ring | {"size": [20] + [9] * (len(places) - 1)},
            "unselected": {"marker": {"opacity": 1}},
        },
    ]


def _names(regions: pd.DataFrame) -> list[dict[str, Any]]:
    """Larger topics first. A name that would cover another is left to the legend."""
    places = regions[["x", "y"]].to_numpy()
    room = np.ptp(places, axis=0) * [0.24, 0.06]
    kept: list[int] = []
    for index, place in enumerate(places):
        if not (np.abs(places[kept] - place) <= room).all(axis=1).any():
            kept.append(index)
    style = {"showarrow": False, "yshift": 14, "bgcolor": "rgba(30,34,48,0.72)", "borderpad": 2}
    return [
        {
            "x": x,
            "y": y,
            "text": shortened(name, 28),
            "font": {"size": 11, "color": "white"},
            **style,
        }
        for x, y, name in regions[["x", "y", "name"]].iloc[kept].itertuples(index=False)
    ]

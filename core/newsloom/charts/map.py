"""The map as a plain Plotly figure, for a notebook or the report. A point carries its row."""

from typing import Any

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from newsloom.charts.colouring import Class, Colouring
from newsloom.charts.style import framed, literal, shortened

HEIGHT = 620
# The share of the figure's width and height that a name takes, on a phone too.
_NAME_ROOM = (0.5, 0.05)


def map_figure(points: pd.DataFrame, colouring: Colouring, regions: pd.DataFrame) -> Figure:
    """`points` has `x`, `y` and `headline`, by row. `regions` has `x`, `y` and `name`."""
    size = float(np.clip(16 - 3 * np.log10(len(points) + 1), 2.5, 11))
    codes = colouring.codes[points.index]
    traces = [
        _points(points[codes == code], colouring.classes[code], size) | {"legendrank": 1001 + code}
        for code in np.unique(codes)
    ]
    if not colouring.ordered:
        traces.sort(key=lambda trace: -len(trace["x"]))  # The largest must not cover the others.
    hidden = {"visible": False}
    legend = {"orientation": "h", "x": 0, "y": 0, "yanchor": "top", "maxheight": 0.22}
    return framed(
        traces,
        HEIGHT,
        xaxis=hidden,
        yaxis=hidden,
        legend=legend | {"font": {"size": 11}, "itemsizing": "constant"},
        showlegend=True,
        dragmode="pan",
        hovermode="closest",
        annotations=_names(regions),
    )


def _points(points: pd.DataFrame, kind: Class, size: float) -> dict[str, Any]:
    return {
        "type": "scattergl",
        "mode": "markers",
        "name": shortened(kind.name, 32),
        "x": points["x"].to_numpy(),
        "y": points["y"].to_numpy(),
        "customdata": points.index.to_numpy(np.int32),
        "hovertext": points["headline"].map(literal).to_numpy(object),
        "hovertemplate": f"%{{hovertext}}<br><i>{shortened(kind.name)}</i><extra></extra>",
        "marker": {
            "color": kind.colour,
            "size": size,
            "opacity": 0.75,
            "symbol": "circle-open" if kind.guessed else "circle",
        },
    }


def _names(regions: pd.DataFrame) -> list[dict[str, Any]]:
    """In the order given. A name that would cover another is left to the legend."""
    places = regions[["x", "y"]].to_numpy()
    kept: list[int] = []
    for index, place in enumerate(places):
        if not (np.abs(places[kept] - place) <= _NAME_ROOM).all(axis=1).any():
            kept.append(index)
    style = {"showarrow": False, "bgcolor": "rgba(30,34,48,0.72)", "borderpad": 2}
    return [
        {"x": x, "y": y, "text": shortened(name, 28), "font": {"size": 11, "color": "white"}}
        | style
        for x, y, name in regions[["x", "y", "name"]].iloc[kept].itertuples(index=False)
    ]

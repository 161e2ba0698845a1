"""Curves, bars and intervals."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from newsloom.arrays import Floats
from newsloom.charts import style
from newsloom.charts.style import ACCENT, FAINT, GREY, SECOND, framed, literal, shortened

Trace = dict[str, Any]
_EACH_SIDE = 10  # rows in a chart of leanings


def curves(points: pd.DataFrame, unit: str, height: int = 190) -> Figure:
    """One stage's `measure`s, as `value` against `step`, out to its last step."""
    traces = [
        {
            "type": "scatter",
            "mode": "lines" if len(own) > 1 else "markers",
            "name": literal(name),
            "cliponaxis": False,
            "x": own["step"],
            "y": own["value"],
            "line": {"color": SECOND, "dash": "dot"} if index else {"color": ACCENT},
            "hovertemplate": "%{y:.4g} at update %{x}<extra></extra>",
        }
        for index, (name, own) in enumerate(points.groupby("measure", sort=False))
    ]
    small = {"font": {"size": 11}, "standoff": 4}
    last = points["steps"].max() if len(points) else 1
    return framed(
        traces,
        height,
        showlegend=len(traces) > 1,
        margin={"l": 58, "r": 8, "t": 8, "b": 46},
        legend={
            "x": 1,
            "xanchor": "right",
            "y": 1,
            "font": {"size": 11},
            "bgcolor": "rgba(0,0,0,0)",
        },
        xaxis={
            "title": {"text": "update", **small, "standoff": 12},
            "range": [0, last],
            "visible": bool(traces),
        },
        yaxis={"title": {"text": unit, **small}, "visible": bool(traces)},
    )


def _rows_axis(names: Sequence[object], length: int = 34) -> dict[str, Any]:
    """Rows by position, so that equal names stay apart and a word such as 1987 stays a word."""
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [shortened(name, length) for name in names],
        "range": [len(names) - 0.5, -0.5],
        "showgrid": False,
        "zeroline": False,
        "automargin": True,
    }


def _bars(values: pd.Series, name: str, **more: Any) -> Trace:
    rows = {"y": list(range(len(values))), "x": values.to_numpy(), "orientation": "h"}
    return {"type": "bar", "name": literal(name), "hovertemplate": "%{x:.3g}", **rows, **more}


def word_bars(words: pd.DataFrame, name: str, baseline: str) -> Figure:
    """Each `word`'s `probability`, with a thin bar for its `baseline`."""
    traces = [
        _bars(words["probability"], name, marker={"color": ACCENT}),
        _bars(words["baseline"], baseline, marker={"color": SECOND}, width=0.25),
    ]
    xaxis = {"tickformat": ".2~%", "showgrid": True}
    yaxis = _rows_axis(words["word"].tolist())
    return framed(traces, 70 + 22 * len(words), barmode="overlay", xaxis=xaxis, yaxis=yaxis)


def ranked_bars(names: Sequence[object], values: pd.Series, name: str) -> Figure:
    traces = [_bars(values, name, marker={"color": ACCENT})]
    yaxis = _rows_axis(names, 44)
    return framed(
        traces, 70 + 22 * len(names), showlegend=True, xaxis={"showgrid": True}, yaxis=yaxis
    )


def label_bars(mix: pd.DataFrame, palette: Mapping[str, str]) -> Figure:
    """Counts of each `label`: `labelled` solid, and `guessed` hatched."""
    mix = mix.nlargest(len(style.CATEGORIES), "labelled").set_index("label")
    mix = mix.loc[[name for name in palette if name in mix.index]].reset_index()
    if not mix["label"].isin(style.POLARITY).all():  # Polarities keep their usual order.
        mix = mix.sort_values("labelled", ascending=False, kind="stable")
    colours = [palette[name] for name in mix["label"]]
    # Not Plotly's "overlay" mode, which cannot take a list of colours.
    hatched = {"pattern": {"shape": "/", "solidity": 0.35, "fillmode": "replace"}}
    counted = {"textposition": "outside", "cliponaxis": False, "hoverinfo": "skip"}
    traces = [
        _bars(mix[kind], kind, marker={"color": colours, **fill}, **counted)
        | {"texttemplate": f"%{{x:,}} {kind}"}
        for kind, fill in (("labelled", {}), ("guessed", hatched))
        if kind in mix and mix[kind].any()
    ]
    yaxis = _rows_axis(mix["label"].tolist())
    return framed(
        traces,
        16 + len(traces) * (14 + 20 * len(mix)),
        yaxis=yaxis,
        xaxis={"visible": False},
        showlegend=False,
        margin={"l": 8, "r": 90, "t": 8, "b": 8},
    )


def histogram(values: Floats, title: str) -> Figure:
    counts, edges = np.histogram(values[np.isfinite(values)], bins=40)
    bars = {"x": (edges[1:] + edges[:-1]) / 2, "y": counts, "marker": {"color": ACCENT}}
    return framed(
        [{"type": "bar", "hovertemplate": "%{y:,} articles<extra></extra>", **bars}],
        220,
        bargap=0.05,
        xaxis={"title": {"text": title, "font": {"size": 12}}},
        yaxis={"title": {"text": "articles", "font": {"size": 12}}},
    )


def intervals(
    names: Sequence[object],
    table: pd.DataFrame,
    value: str,
    colours: Sequence[str],
    xaxis: dict[str, Any],
) -> Figure:
    """A dot for each row's `value`, on a line from its `low` to its `high`."""
    reach = {"array": table["high"] - table[value], "arrayminus": table[value] - table["low"]}
    trace = {
        "type": "scatter",
        "mode": "markers",
        "x": table[value],
        "y": list(range(len(names))),
        "marker": {"color": list(colours), "size": 10},
        "error_x": {"type": "data", "color": FAINT, "thickness": 3, "width": 0, **reach},
        "hovertemplate": "%{x}<extra></extra>",
    }
    xaxis = {"showgrid": True, "hoverformat": xaxis.get("tickformat", ".2f")} | xaxis
    return framed([trace], 70 + 24 * len(names), xaxis=xaxis, yaxis=_rows_axis(names))


def accuracy(table: pd.DataFrame) -> Figure:
    colours = [ACCENT] + [GREY] * (len(table) - 1)
    xaxis = {"tickformat": ".0%", "range": [0, 1.02]}
    return intervals(table["method"].tolist(), table, "accuracy", colours, xaxis)


def leanings(
    table: pd.DataFrame,
    name: str,
    sides: tuple[str, str],
    palette: Mapping[str, str],
) -> Figure:
    """The rows that lean most surely each way. Those whose interval reaches zero are grey."""
    table = pd.concat(
        [table[table["z"] > 0].head(_EACH_SIDE), table[table["z"] < 0].tail(_EACH_SIDE)]
    )
    first, second = palette.get(sides[0], ACCENT), palette.get(sides[1], SECOND)
    colours = np.where(table["clear"], np.where(table["lean"] > 0, first, second), GREY)
    title = {"text": f"← {shortened(sides[1])}  ·  {shortened(sides[0])} →", "font": {"size": 12}}
    xaxis = {"title": title, "zeroline": True, "zerolinecolor": GREY}
    return intervals(table[name].tolist(), table, "lean", colours.tolist(), xaxis)


def shares_over_time(
    table: pd.DataFrame,
    shown: Sequence[str] | None = None,
    height: int = 360,
    *,
    colours: Mapping[str, str],
) -> Figure:
    """Each `kind`'s `share` with its band, above the count of `articles`. Gaps stay open."""
    kinds = table["kind"].unique().tolist()
    counts = table[table["kind"] == kinds[0]]
    traces: list[Trace] = [
        {
            "type": "bar", "x": counts["period"], "y": counts["articles"], "yaxis": "y2",
            "name": "articles", "marker": {"color": FAINT}, "showlegend": False,
        }
    ]  # fmt: skip
    for kind in kinds if shown is None else [own for own in shown if own in kinds]:
        own = table[table["kind"] == kind]
        shared = {"type": "scatter", "legendgroup": str(kinds.index(kind))}
        band = {
            "fill": "toself",
            "fillcolor": style.translucent(colours[kind], 0.15),
            "mode": "none",
        }
        for _, part in own.dropna().groupby(own["share"].isna().cumsum()):
            x, y = (
                np.r_[part["period"], part["period"][::-1]],
                np.r_[part["low"], part["high"][::-1]],
            )
            traces.append(
                shared | band | {"x": x, "y": y, "showlegend": False, "hoverinfo": "skip"}
            )
        line = {"x": own["period"], "y": own["share"], "line": {"color": colours[kind]}}
        hover = {
            "customdata": own[["low", "high"]].to_numpy(),
            "hovertemplate": "%{y:.0%} (%{customdata[0]:.0%} to %{customdata[1]:.0%})",
        }
        traces.append(
            shared | line | hover | {"mode": "lines+markers", "name": shortened(kind, 44)}
        )
    return framed(
        traces,
        height,
        hovermode="x unified",
        showlegend=True,
        xaxis={"anchor": "y2"},
        yaxis={
            "domain": [0.24, 1],
            "tickformat": ".0%",
            "rangemode": "tozero",
            "title": {"text": "share of articles", "font": {"size": 11}},
        },
        yaxis2={
            "domain": [0, 0.16],
            "nticks": 2,
            "title": {"text": "articles", "font": {"size": 11}},
        },
    )

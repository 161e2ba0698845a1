"""The figures of an evaluation."""

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from newsloom.charts import plots
from newsloom.charts.style import ACCENT, GREY, SECOND, framed, shortened, translucent

# Ours first, then its rivals; chance is last and grey.
_COLOURS = (ACCENT, SECOND, "#009988", "#33bbee", "#aa3377", "#a6761d", GREY)
_MOST_CELLS = 24  # along each side of a confusion matrix


def _titled(text: str) -> dict[str, object]:
    return {"title": {"text": text, "font": {"size": 12}}, "automargin": True}


def precision(table: pd.DataFrame) -> Figure:
    """Each `method`'s `precision` at ten, with its interval."""
    names = [f"{name}  {value:.1%}" for name, value in table[["method", "precision"]].to_numpy()]
    xaxis = {"tickformat": ".0%", "hoverformat": ".1%", **_titled("same label in the top ten")}
    return plots.intervals(names, table, "precision", _COLOURS, xaxis).update_layout(height=300)


def precision_recall(table: pd.DataFrame) -> Figure:
    """A line a `method`. Only the first has its band drawn; the others show theirs on hover."""
    methods = list(table.groupby("method", sort=False))
    ours = methods[0][1]
    traces = [
        {
            "type": "scatter", "x": np.r_[ours["recall"], ours["recall"][::-1]],
            "y": np.r_[ours["low"], ours["high"][::-1]], "fill": "toself", "mode": "none",
            "fillcolor": translucent(ACCENT, 0.15), "showlegend": False, "hoverinfo": "skip",
        }
    ]  # fmt: skip
    for (name, own), colour in zip(methods, _COLOURS, strict=True):
        line = {"color": colour, "width": 3 if colour == ACCENT else 1.5}
        traces.append(
            {
                "type": "scatter", "mode": "lines", "name": name,
                "x": own["recall"], "y": own["precision"],
                "line": line | {"dash": "dot" if colour == GREY else "solid"},
                "customdata": own[["low", "high"]].to_numpy(),
                "hovertemplate": "%{y:.1%} (%{customdata[0]:.1%} to %{customdata[1]:.1%})",
            }
        )  # fmt: skip
    xaxis, yaxis = ({"tickformat": ".0%", **_titled(name)} for name in ("recall", "precision"))
    legend = {"font": {"size": 11}}
    return framed(traces, 300, xaxis=xaxis, yaxis=yaxis, legend=legend, hovermode="x unified")


def confusion(table: pd.DataFrame) -> Figure:
    """The commonest labels across and the largest topics down, shaded by share of the label."""
    table = table.head(_MOST_CELLS)
    largest = np.sort(np.argsort(-table.to_numpy().sum(axis=0), kind="stable")[:_MOST_CELLS])
    counts = table.to_numpy().T[largest]
    shares = counts / table.to_numpy().sum(axis=1)
    order = np.argsort(shares.argmax(axis=1), kind="stable")  # Good matches make a diagonal.
    trace = {
        "type": "heatmap",
        "z": shares[order],
        "text": np.where(counts[order] > 0, counts[order].astype(str), ""),
        "texttemplate": "%{text}",
        "textfont": {"size": 10, "color": "#1e2230"},
        "hovertemplate": "%{z:.0%} of the label<extra></extra>",
        "colorscale": [[0, "#eef0f8"], [1, "#7486f0"]],
        "zmin": 0,
        "showscale": False,
        "xgap": 1,
        "ygap": 1,
    }

    def axis(names: pd.Index, length: int) -> dict[str, object]:
        ticks = {"tickvals": list(range(len(names))), "tickfont": {"size": 11}}
        quiet = {"showgrid": False, "zeroline": False, "automargin": True}
        return ticks | quiet | {"ticktext": [shortened(name, length) for name in names]}

    yaxis = axis(table.columns[largest[order]], 28) | {"autorange": "reversed"}
    # Many headings stand upright: on a slant, the last would run off the chart's right edge.
    many = len(table) > 4
    xaxis = axis(table.index, 24) | {"side": "top", "tickangle": -90 if many else 0}
    return framed([trace], 22 * len(order) + (170 if many else 60), xaxis=xaxis, yaxis=yaxis)


def sweep(table: pd.DataFrame) -> Figure:
    """`separation`, `coherence` and `diversity` against the number of `topics`."""
    traces = [
        {
            "type": "scatter", "mode": "lines+markers", "name": name, "x": table["topics"],
            "y": table[name], "line": {"color": colour}, "hovertemplate": "%{y:.2f}",
        }
        for name, colour in zip(("separation", "coherence", "diversity"), _COLOURS, strict=False)
    ]  # fmt: skip
    xaxis = {"tickvals": table["topics"], **_titled("topics")}
    figure = framed(traces, 300, xaxis=xaxis, hovermode="x unified")
    suggested = int(table["topics"][table["suggested"]].iloc[0])
    return figure.add_vline(suggested, line={"color": GREY, "dash": "dot"})

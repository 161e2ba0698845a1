"""Volume above tone, over time. Dragging across either picks a period."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

import pandas as pd
from plotly.graph_objects import Figure

from newsloom.charts.style import ACCENT, FAINT, GREY, POLARITY, framed, shortened

_DAY = 86_400_000  # milliseconds
_WHEN = {"day": "%d %b %Y", "week": "Week of %d %b %Y", "month": "%b %Y", "year": "%Y"}
_SMALL = {"size": 11}
_LEAST_TONE = 0.1  # The axis reaches at least this far, or noise around zero would look like news.
_HEIGHT, _LEGEND = 240, 60  # pixels


def volume_and_tone(table: pd.DataFrame, colours: Mapping[Any, str], legend: bool = True) -> Figure:
    """From `Selected.timeline`. `colours` go by key. The rest is grey, and has no line of tone."""
    traces: list[dict[str, Any]] = []
    broken_down = "name" in table
    groups = table.groupby("key", sort=False, dropna=False) if broken_down else [("", table)]
    for index, (key, own) in enumerate(groups):
        name = own["name"].iloc[0] if broken_down else "articles"
        colour = colours.get(key, FAINT) if broken_down else ACCENT
        days = (own["last"] - own["first"]).dt.days + 1
        shared = {
            "x": _middles(own),
            "name": shortened(name, 36),
            "legendgroup": str(index),
            "text": own["first"].dt.strftime(_WHEN[table.attrs["period"]]),
        }
        bar = {"type": "bar", "width": days * _DAY * 0.88, "textposition": "none"}
        hover = "%{text}: %{y:,} articles" + "<extra></extra>" * (not broken_down)
        volume = {"y": own["articles"], "marker": {"color": colour}, "hovertemplate": hover}
        traces.append(shared | bar | volume)
        tone = {"y": own["tone"], "yaxis": "y2", "showlegend": False}
        tone["hovertemplate"] = hover.replace("%{y:,} articles", "tone %{y:+.2f}")
        if not broken_down:
            sides = [POLARITY["negative" if value < 0 else "positive"] for value in own["tone"]]
            # The tone of a few articles is mostly chance, so it is drawn faintly.
            sure = (0.3 + 0.7 * (own["articles"] / 10).clip(upper=1)).tolist()
            traces.append(shared | bar | tone | {"marker": {"color": sides, "opacity": sure}})
        elif key in colours:
            line = {"line": {"color": colour, "width": 1.3}, "marker": {"size": 3}}
            traces.append(shared | tone | line | {"type": "scatter", "mode": "lines+markers"})
    return framed(
        traces,
        _HEIGHT + _LEGEND * (broken_down and legend),
        barmode="relative",
        dragmode="select",
        selectdirection="h",
        showlegend=broken_down and legend,
        legend={"orientation": "h", "y": 1, "yanchor": "bottom", "font": _SMALL},
        hoverlabel={"namelength": -1},
        xaxis={"type": "date", "anchor": "y2", "tickfont": _SMALL},
        yaxis={"domain": [0.42, 1], "title": {"text": "articles", "font": _SMALL}, "nticks": 4},
        yaxis2={
            "domain": [0, 0.34],
            "title": {"text": "tone", "font": _SMALL},
            "nticks": 4,
            "autorangeoptions": {"include": [-_LEAST_TONE, _LEAST_TONE]},
            "zeroline": True,
            "zerolinecolor": GREY,
        },
    )


def brushed_days(table: pd.DataFrame, ends: Sequence[str]) -> tuple[date, date]:
    """The first and last day of the periods that a brush covers, from its ends on the time axis."""
    moments = pd.to_datetime(list(ends), format="ISO8601")
    middles = _middles(table)
    covered = table[middles.between(moments.min(), moments.max())]
    if covered.empty:
        covered = table.iloc[[int((middles - moments.min()).abs().argmin())]]
    return covered["first"].min().date(), covered["last"].max().date()


def _middles(table: pd.DataFrame) -> pd.Series:
    return table["first"] + (table["last"] - table["first"]) / 2

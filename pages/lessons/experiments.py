"""Experiments: one click each, computed on the spot."""

import streamlit as st

from newsloom.charts import plots
from newsloom.lessons.experiments import EXPERIMENTS
from newsloom.lessons.finding import Finding
from newsloom.lessons.material import Material
from pages.lessons import parts, source
from pages.parts import outputs


# The material is returned too, and so kept alive: no other can take its id.
@st.cache_resource(max_entries=24, show_spinner="Running the experiment", hash_funcs={Material: id})
def _finding(name: str, material: Material, seed: int) -> tuple[Finding, Material]:
    return EXPERIMENTS[name][1](material, seed), material


def show() -> None:
    with parts.bar():
        titles = {name: title for name, (title, _) in EXPERIMENTS.items()}
        name, seed = parts.switch("experiment", "Experiment", titles), parts.seed()
    finding, _ = _finding(name, source.material(), seed)
    left, right = st.columns(2, gap="medium", vertical_alignment="center")
    with left:
        parts.explanation(finding.text, f"{titles[name]}.", "1.25rem")
    with right:
        if finding.curves is not None:
            figure = plots.curves(finding.curves, finding.measure, 270)
            above = {"orientation": "h", "yanchor": "bottom", "font": {"size": 14}}
            outputs.chart(figure.update_layout(legend=above), "curves")
        if finding.bars is not None:
            names = finding.bars.index.tolist()
            outputs.chart(plots.ranked_bars(names, finding.bars, finding.measure), "bars")
    panels = finding.panels.items()
    for column, (title, units) in zip(st.columns(len(panels)), panels, strict=True):
        with column:
            parts.unit_words(title, units)

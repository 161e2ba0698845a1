"""What an experiment hands to the page."""

from dataclasses import dataclass, field

import pandas as pd

from newsloom.lessons.stepper import curve_table

STEPS = 150  # updates that each small model gets


@dataclass(frozen=True)
class Finding:
    text: str  # holds none of the articles' words
    panels: dict[str, list[list[str]]] = field(default_factory=dict)  # each model's units' words
    curves: pd.DataFrame | None = None
    bars: pd.Series | None = None
    measure: str = ""


def named_curves(named: dict[str, dict[int, float]]) -> pd.DataFrame:
    """Several models' measures by update, as one table."""
    steps = next(iter(named.values()))
    return curve_table(
        {s: {name: own[s] for name, own in named.items()} for s in steps}, max(steps)
    )

"""Checks on a run that need no labels."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from newsloom.analysis.clusters import diversity
from newsloom.analysis.retrieval import neighbours_kept
from newsloom.analysis.words import coherence
from newsloom.answers.unit_layer import SAMPLE
from newsloom.runs.run import Run

if TYPE_CHECKING:
    from newsloom.answers.answers import Answers
_TWIN_CORRELATION = 0.95
_MAP_QUERIES = 300
_MAP_ARTICLES = 20_000

Check = tuple[str, float, str]


def health(answers: "Answers") -> pd.DataFrame:
    """A row a `measure`, with its `value` and its `meaning`."""
    checks = [
        *_reconstruction(answers),
        *_topic_words(answers),
        *_units(answers),
        *_map(answers.run),
    ]
    return pd.DataFrame(checks, columns=["measure", "value", "meaning"])


def shown(value: object) -> str:
    """A figure as a table shows it: counts whole, and the rest to three places."""
    if not isinstance(value, float):
        return str(value)
    return "" if np.isnan(value) else f"{value:,.0f}" if value.is_integer() else f"{value:.3f}"


def _reconstruction(answers: "Answers") -> list[Check]:
    curves = answers.job.status().curve_table()
    curves = curves[curves["stage"] == "rbm-1"]
    held_out, trained = (
        curves["value"][curves["measure"] == name].to_numpy() for name in ("held out", "training")
    )
    meaning = "There were too few articles to hold any out."
    if len(held_out):
        meaning = (
            f"The first RBM's, on articles that it did not learn from. It began at "
            f"{held_out[0]:.3f}, and is {trained[-1]:.3f} on those that it did. Lower is better."
        )
    return [("Held-out reconstruction error", held_out[-1] if len(held_out) else np.nan, meaning)]


def _topic_words(answers: "Answers") -> list[Check]:
    topics, counts = answers.units.layer(), answers.run.model_counts[answers.run.sample(SAMPLE)]
    first, raw = topics.top_words()[0], topics.top_words(1.0)[0]
    return [
        (
            "Topic coherence",
            coherence(counts, first).mean(),
            "How much a topic's top ten words occur together (NPMI), from -1 to 1. Short texts "
            "score low.",
        ),
        (
            "Topic coherence, raw",
            coherence(counts, raw).mean(),
            "The same with words ranked by P(w|z) itself.",
        ),
        ("Topic diversity", diversity(first), "The share of those words that are different."),
    ]


def _units(answers: "Answers") -> list[Check]:
    dead, twins, sizes = {}, {}, 0
    for key, title in answers.units.titles.items():
        layer = answers.units.layer(key)
        alike = np.triu(layer.correlations(), 1)
        # The two sides of a hidden unit say the same, but opposite topics do not.
        alike = alike if key == "topics" else np.abs(alike)
        dead[title] = int(layer.dead().sum())
        twins[title] = int((alike > _TWIN_CORRELATION).any(axis=0).sum())
        sizes += layer.size

    def check(name: str, found: dict[str, int], what: str) -> Check:
        where = ", ".join(f"{title}: {count}" for title, count in found.items() if count)
        return name, sum(found.values()), f"Of {sizes:,} units, {what}. {where}".strip()

    return [
        check("Dead units", dead, "those that hardly move, or topics with no article"),
        check("Twin units", twins, f"those correlated above {_TWIN_CORRELATION} with another"),
    ]


def _map(run: Run) -> list[Check]:
    rows = run.sample(_MAP_ARTICLES)
    queries = np.random.default_rng(0).permutation(len(rows))[:_MAP_QUERIES]
    near, wide = (
        neighbours_kept(run.unit_codes[rows], run.places[rows], queries, reach)
        for reach in (10, 50)
    )
    among = f" among a random {len(rows):,}" if len(rows) < len(run.distinct) else ""
    meaning = (
        f"Of an article's ten nearest by code, the share that are among its ten nearest on the "
        f"{'map' if run.job.has_map else 'quick layout'}; {wide:.0%} are among its fifty. "
        f"Measured on {len(queries)} articles{among}."
    )
    return [("Neighbours kept by the map", near, meaning)]

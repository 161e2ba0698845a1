"""One-click experiments. Every claim in a finding is worked out from what was just measured."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from newsloom.analysis.words import coherence
from newsloom.arrays import top_indices, unit_rows
from newsloom.lessons import contrastive, topic_experiments
from newsloom.lessons.finding import STEPS, Finding, named_curves
from newsloom.lessons.material import Material
from newsloom.lessons.stepper import UNIT_WORDS
from newsloom.lessons.trained import Trained
from newsloom.models.rbm.estimator import RBMEncoder

_UNITS, _LISTED = 24, 8  # enough for narrow subjects, and as many as fit the screen


def high_rate(material: Material, seed: int) -> Finding:
    errors, panels = {}, {}
    for rate in (contrastive.RATE, 100 * contrastive.RATE):
        lesson = contrastive.ContrastiveLesson(material, rate=rate, seed=seed)
        for _ in range(STEPS // 5):
            lesson.play(5)
        own = lesson.curve[lesson.curve["measure"] == "training"]
        errors[f"Rate {rate:g}"] = dict(zip(own["step"], own["value"], strict=True))
        panels[f"Rate {rate:g}"] = lesson.unit_words
    (start, calm), (_, wild) = ((own[0], own[STEPS]) for own in errors.values())
    if wild > start:
        moral = "worse than before it learned anything: its steps are too long to settle"
    elif wild > calm:
        moral = "so the larger steps learned less"
    else:
        moral = "so on these articles the larger steps did no harm"
    text = (
        f"Two RBMs start from the same weights, with an error of {start:.3f}. After {STEPS} "
        f"updates, the usual rate has taken it to {calm:.3f}. A hundred times that rate ends at "
        f"{wild:.3f}, {moral}."
    )
    return Finding(text, panels, named_curves(errors), measure="reconstruction error")


def sparsity(material: Material, seed: int) -> Finding:
    """The app's first RBM beside the same without sparsity, and beside its own start."""
    kinds: dict[str, dict[str, int]] = {
        "Dense": {"sparsity": 0},
        "Sparse, before CD-1": {"epochs": 0},
        "Sparse": {},
    }
    measures, panels = {}, {}
    for name, changes in kinds.items():
        encoder = RBMEncoder((_UNITS,), fine_tune=False, random_state=seed).set_params(**changes)
        model = encoder.fit(material.counts).model_
        words = np.array([top_indices(own, UNIT_WORDS) for own in model.rbms[0].weights.T])
        measures[name] = {
            "on": (model.rbm_means(material.counts, 0) > 0.5).sum(axis=1).mean(),
            "coherence": coherence(material.counts, words).mean(),
            "error": encoder.history_[-1].measures["training"],
        }
        panels[name] = [material.spelt(own) for own in words[:_LISTED]]
    dense, start, sparse = measures.values()
    theirs = "better" if dense["error"] < sparse["error"] else "no better"
    text = (
        f"An article switches on {dense['on']:.1f} of {_UNITS} dense units, and {sparse['on']:.1f} "
        "sparse ones. Those start as small groups of like articles, and are kept rare and their "
        f"weights positive. CD-1 takes their reconstruction error from {start['error']:.2f} to "
        f"{sparse['error']:.2f}. The dense units reconstruct {theirs}, at {dense['error']:.2f}. "
        f"Try to name each one's first {_LISTED} units."
    )
    bars = pd.Series({name: own["coherence"] for name, own in measures.items()})
    return Finding(text, panels, None, bars, "how much a unit's words occur together (NPMI)")


_SENTENCES = {
    "The sentence": "The airline's profit rose as the bank's profit fell.",
    "Roles swapped": "The bank's profit rose as the airline's profit fell.",
    "Both fell": "The airline's profit fell as the bank's profit fell.",
    "Another subject": "The producer is drilling for offshore oil and gas.",
}


def bag_of_words(material: Material, seed: int) -> Finding:
    """Its sentences are in the sample's vocabulary, so it runs on the sample whatever is open."""
    sample = Material.sample()
    counts = sample.vectorizer.transform(list(_SENTENCES.values()))
    codes = unit_rows(Trained.on_the_spot(sample, seed).encoder.encode(counts))
    cosines = pd.Series(codes[1:] @ codes[0], list(_SENTENCES)[1:])
    swapped, fell, other = cosines
    text = (
        "Both models see counts of words, and nothing of their order. With the sample's small "
        f"model, swapping who won and who lost leaves a cosine of {swapped:.2f} between the codes. "
        f"Turning the good news to bad gives {fell:.2f}, and changing the subject {other:.2f}."
    )
    panels = {
        f"{name}: {sentence}": [sample.spelt(np.repeat(row.indices, row.data.astype(int)))]
        for (name, sentence), row in zip(_SENTENCES.items(), counts.sorted_indices(), strict=True)
    }
    return Finding(text, panels, None, cosines, "cosine with the first sentence's code")


EXPERIMENTS: dict[str, tuple[str, Callable[[Material, int], Finding]]] = {
    "rate": ("Too high a rate", high_rate),
    "sparsity": ("Sparsity", sparsity),
    "units": ("Too few, too many units", topic_experiments.unit_counts),
    "binary": ("Counts or binary", topic_experiments.counts_or_binary),
    "optimum": ("A poor optimum", topic_experiments.local_optimum),
    "reweighting": ("Reweighting", topic_experiments.reweighting),
    "spare": ("A spare unit", topic_experiments.spare_unit),
    "bag": ("A bag of words", bag_of_words),
}

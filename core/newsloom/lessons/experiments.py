"""One-click experiments. Every claim in a finding is worked out from what was just measured."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from newsloom.arrays import top_indices, unit_rows
from newsloom.lessons import contrastive
from newsloom.lessons.material import SECTORS, Material
from newsloom.lessons.stepper import UNIT_WORDS, curve_table
from newsloom.lessons.trained import Trained
from newsloom.lessons.wake_sleep import free_energy, small_machine
from newsloom.models.helmholtz.estimator import HelmholtzMachine
from newsloom.models.progress import Progress

_STEPS = 150
_TOPICS = len(SECTORS)
_STARTS = 6
_FREE_ENERGY = "free energy a word"


@dataclass(frozen=True)
class Finding:
    text: str  # holds none of the articles' words
    panels: dict[str, list[list[str]]] = field(default_factory=dict)  # each model's units' words
    curves: pd.DataFrame | None = None
    bars: pd.Series | None = None
    measure: str = ""


@dataclass(frozen=True)
class _Fit:
    machine: HelmholtzMachine
    curve: dict[int, float]
    words: list[list[str]]

    @property
    def energy(self) -> float:
        return round(self.curve[_STEPS], 2)


def _fit(material: Material, units: int, seed: int, **more: Any) -> _Fit:
    machine, curve = small_machine(units, seed, steps=_STEPS, **more), {}

    def follow(progress: Progress) -> None:
        if progress.measures:
            curve[progress.step] = free_energy(machine.model_, material)

    machine.fit(material.counts, callback=follow)
    return _Fit(
        machine, curve, [material.spelt(own) for own in machine.model_.top_words(UNIT_WORDS)]
    )


def _curves(named: dict[str, dict[int, float]]) -> pd.DataFrame:
    steps = next(iter(named.values()))
    return curve_table(
        {s: {name: own[s] for name, own in named.items()} for s in steps}, max(steps)
    )


def high_rate(material: Material, seed: int) -> Finding:
    errors, panels = {}, {}
    for rate in (contrastive.RATE, 100 * contrastive.RATE):
        lesson = contrastive.ContrastiveLesson(material, rate=rate, seed=seed)
        for _ in range(_STEPS // 5):
            lesson.play(5)
        own = lesson.curve[lesson.curve["measure"] == "training"]
        errors[f"Rate {rate:g}"] = dict(zip(own["step"], own["value"], strict=True))
        panels[f"Rate {rate:g}"] = lesson.unit_words
    (start, calm), (_, wild) = ((own[0], own[_STEPS]) for own in errors.values())
    if wild > start:
        moral = "worse than before it learned anything: its steps are too long to settle"
    elif wild > calm:
        moral = "so the larger steps learned less"
    else:
        moral = "so on these articles the larger steps did no harm"
    text = (
        f"Two RBMs start from the same weights, with an error of {start:.3f}. After {_STEPS} "
        f"updates, the usual rate has taken it to {calm:.3f}. A hundred times that rate ends at "
        f"{wild:.3f}, {moral}."
    )
    return Finding(text, panels, _curves(errors), measure="reconstruction error")


def unit_counts(material: Material, seed: int) -> Finding:
    fits = {units: _fit(material, units, seed) for units in (2, _TOPICS, 12)}
    few, some, many = fits.values()
    words = [set(own) for own in many.words]
    twins = sum(any(len(a & b) >= 2 for b in words if b is not a) for a in words)
    gains = (few.energy - some.energy) / (_TOPICS - 2), (some.energy - many.energy) / (12 - _TOPICS)
    text = (
        f"With 2, {_TOPICS} and 12 units, the free energy ends at {few.energy:.2f}, "
        f"{some.energy:.2f} and {many.energy:.2f} nats a word; lower is better. A unit gains "
        f"{gains[0]:.3f} on the way to {_TOPICS}, and {gains[1]:.3f} after that. Look for subjects "
        f"that must share one of the two units, and for twins among the twelve: {twins} of them "
        "share two leading words with another."
    )
    named = {f"{units} units": fit for units, fit in fits.items()}
    bars = pd.Series({name: fit.energy for name, fit in named.items()})
    return Finding(text, {n: fit.words for n, fit in named.items()}, None, bars, _FREE_ENERGY)


def counts_or_binary(material: Material, seed: int) -> Finding:
    fits = {kind: _fit(material, _TOPICS, seed, inputs=kind) for kind in ("counts", "binary")}
    counts = material.counts
    repeats = 1 - counts.nnz / counts.sum()
    agreement = adjusted_rand_score(*(fit.machine.labels_ for fit in fits.values()))
    if agreement >= 0.8:
        moral = "Here, which words occur is enough to find much the same topics."
    else:
        moral = "They differ, but so can two random starts: try other seeds before you judge."
    text = (
        f"Binary inputs forget how often a word was used, which throws away {repeats:.0%} of "
        f"these articles' words as repeats. The two machines' groupings agree by {agreement:.2f}, "
        f"where 1 is the same and 0 is chance (the adjusted Rand index). {moral}"
    )
    bars = pd.Series({"Counts": counts.sum(), "Binary": counts.nnz}) / counts.shape[0]
    panels = {kind.title(): fit.words for kind, fit in fits.items()}
    return Finding(text, panels, None, bars, "words seen in an article")


def local_optimum(material: Material, seed: int) -> Finding:
    tries = [_fit(material, _TOPICS, seed * _STARTS + offset) for offset in range(_STARTS)]
    best, *_, worst = sorted(tries, key=lambda fit: fit.curve[_STEPS])
    informed = _fit(material, _TOPICS, seed, init="lsa")
    agreement = adjusted_rand_score(best.machine.labels_, worst.machine.labels_)
    if agreement < 0.8:
        moral = "they settled on different topics, so compare their words"
    else:
        moral = "this time even the worst found much the same topics, so try another seed"
    text = (
        f"Where wake-sleep settles depends on where it starts. {_STARTS} random starts end between "
        f"{best.energy:.2f} and {worst.energy:.2f} nats a word, and the informed start at "
        f"{informed.energy:.2f}. The best and the worst agree by {agreement:.2f}, where 1 is the "
        f"same grouping: {moral}."
    )
    panels = {
        "Best start": best.words,
        "Worst start": worst.words,
        "Informed start": informed.words,
    }
    curves = _curves({"Best start": best.curve, "Worst start": worst.curve})
    return Finding(text, panels, curves, measure=_FREE_ENERGY)


def spare_unit(material: Material, seed: int) -> Finding:
    model, units = _fit(material, _TOPICS + 1, seed).machine.model_, np.arange(_TOPICS + 1)
    on = model.networks.recognise(model.inputs(material.counts))
    spreads = []
    for unit in units:  # How often it is on in each of the topics that the other units make.
        topics = replace(model, units=np.delete(units, unit)).assign(material.counts)
        spreads.append(pd.Series(on[:, unit], dtype=float).groupby(topics).mean().round(2))
    evenness = [own.min() / max(own.max(), 0.01) * (len(own) > 1) for own in spreads]
    spare = int(np.argmax(evenness))
    shares, odds = spreads[spare], model.networks.odds
    if evenness[spare] >= 1 / 3:
        moral = "It cuts across the subjects, so look for words that any of them might use."
    else:
        moral = "That is uneven: this time every unit leans to a subject, and none is spare."
    text = (
        f"Several units can be on at once, so one can take the words that belong to no subject. Of "
        f"these {len(units)}, the most evenly spread is on in {shares.min():.0%} to "
        f"{shares.max():.0%} of the articles in each of the others' topics. {moral}"
    )
    panels = {
        "The topics, by P(w|z)": [
            material.spelt(top_indices(own, 8)) for own in odds[np.delete(units, spare)]
        ],
        "The most evenly spread unit": [material.spelt(top_indices(odds[spare], 16))],
    }
    bars = shares.rename(lambda topic: f"Topic {topic}")
    return Finding(text, panels, None, bars, "share of articles in which that unit is on")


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
    "units": ("Too few, too many units", unit_counts),
    "binary": ("Counts or binary", counts_or_binary),
    "optimum": ("A poor optimum", local_optimum),
    "spare": ("A spare unit", spare_unit),
    "bag": ("A bag of words", bag_of_words),
}

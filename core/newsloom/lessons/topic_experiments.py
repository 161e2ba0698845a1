"""The experiments on wake-sleep. Each claim is worked out from what was just measured."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from newsloom.arrays import top_indices
from newsloom.lessons.finding import STEPS, Finding, named_curves
from newsloom.lessons.material import SECTORS, Material
from newsloom.lessons.stepper import UNIT_WORDS
from newsloom.lessons.wake_sleep import RATE, free_energy, small_machine
from newsloom.models.helmholtz.estimator import HelmholtzMachine
from newsloom.models.helmholtz.reweighting import DRAWS
from newsloom.models.progress import Progress

_TOPICS = len(SECTORS)
_STARTS, _MANY_TOPICS = 6, 8
_AGREED = 0.9  # the adjusted Rand index from which two groupings count as the same
_EVEN = 0.6  # A spare unit is on in its rarest topic this often, against its commonest.
_FREE_ENERGY = "free energy a word"
# The two rules are raced from this many starts, and measured at these intervals.
_RACES, _RACE_STEPS, _RACE_INTERVAL = 4, 60, 5
_EARLY = 10  # the update at which their words are shown


@dataclass(frozen=True)
class _Fit:
    machine: HelmholtzMachine
    curve: dict[int, float]
    words: list[list[str]]

    @property
    def energy(self) -> float:
        return round(self.curve[STEPS], 2)


def _fit(material: Material, units: int, seed: int, **more: Any) -> _Fit:
    machine, curve = small_machine(units, seed, steps=STEPS, **more), {}

    def follow(progress: Progress) -> None:
        if progress.measures:
            curve[progress.step] = free_energy(machine.model_, material)

    machine.fit(material.counts, callback=follow)
    return _Fit(
        machine, curve, [material.spelt(own) for own in machine.model_.top_words(UNIT_WORDS)]
    )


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
    if agreement >= _AGREED:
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
    """Four of the sample's industries are too easy to go wrong on, so this takes all eight."""
    material = Material.sample(every_sector=True) if material.built_in else material
    tries = [_fit(material, _MANY_TOPICS, seed * _STARTS + offset) for offset in range(_STARTS)]
    best, *_, worst = sorted(tries, key=lambda fit: fit.curve[STEPS])
    informed = _fit(material, _MANY_TOPICS, seed, init="lsa")
    agreement = adjusted_rand_score(best.machine.labels_, worst.machine.labels_)
    if agreement < _AGREED:
        moral = "they settled on different topics, so compare their words"
    else:
        moral = "this time even the worst found much the same topics, so try another seed"
    text = (
        f"Where wake-sleep settles depends on where it starts. {_STARTS} random starts of "
        f"{_MANY_TOPICS} units end "
        f"between {best.energy:.2f} and {worst.energy:.2f} nats a word, and the informed start at "
        f"{informed.energy:.2f}. The best and the worst agree by {agreement:.2f}, where 1 is the "
        f"same grouping: {moral}."
    )
    panels = {
        "Best start": best.words,
        "Worst start": worst.words,
        "Informed start": informed.words,
    }
    curves = named_curves({"Best start": best.curve, "Worst start": worst.curve})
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
    if evenness[spare] >= _EVEN:
        moral = "It cuts across the subjects, so look for words that any of them might use."
    else:
        moral = "That is uneven: this time every unit leans to a subject. Try another seed."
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


def reweighting(material: Material, seed: int) -> Finding:
    """Only the wake phase differs: each pair has the same start, rates and number of updates."""
    energies, panels = {}, {}
    for name, rule in (("The paper's rule", "plain"), ("Reweighted", "reweighted")):
        races = [_race(material, rule, seed * _RACES + race) for race in range(_RACES)]
        energies[name] = pd.DataFrame([curve for curve, _ in races])
        panels[f"{name}, at update {_EARLY} of the first start"] = races[0][1]
    plain, reweighted = energies.values()
    wins = int((reweighted[_RACE_STEPS] < plain[_RACE_STEPS]).sum())
    goal, end = plain[_RACE_STEPS].mean(), reweighted[_RACE_STEPS].mean()
    reached = min(reweighted.columns[reweighted.mean() <= goal], default=_RACE_STEPS)
    if reached < _RACE_STEPS:
        moral = f"and on average passes the paper's final figure by update {reached}"
    else:
        moral = "and on these articles it is no quicker"
    text = (
        "The paper's wake phase believes recognition's one guess. The reweighted one, which the "
        f"app uses, takes {DRAWS} guesses and learns from one that explains the article well. "
        f"After {_RACE_STEPS} updates from the same {_RACES} random starts, the mean free energy "
        f"is {goal:.2f} by the paper's rule and {end:.2f} reweighted. Reweighting ends lower from "
        f"{wins} of them, {moral}."
    )
    curves = named_curves({name: dict(own.mean()) for name, own in energies.items()})
    return Finding(text, panels, curves, measure=_FREE_ENERGY)


def _race(material: Material, rule: str, seed: int) -> tuple[dict[int, float], list[list[str]]]:
    """The free energy by update, and the units' words early on."""
    machine = small_machine(_TOPICS, seed, rule=rule, learning_rate=RATE)
    trainer, curve, words = machine.start(material.counts), {}, {}
    for step in range(0, _RACE_STEPS + 1, _RACE_INTERVAL):
        while trainer.done < step:
            trainer.step()
        curve[step] = free_energy(machine.model_, material)
        words[step] = machine.model_.top_words(UNIT_WORDS)
    return curve, [material.spelt(own) for own in words[_EARLY]]

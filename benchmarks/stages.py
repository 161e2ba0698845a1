"""What each stage of training adds to the code, and how readable the RBMs' units are."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from benchmarks.corpora import Corpus
from benchmarks.output import mean, row, table
from newsloom import RBMEncoder
from newsloom.analysis.words import coherence
from newsloom.arrays import Floats, top_indices, unit_rows
from newsloom.models.helmholtz.topic_model import relevance
from newsloom.models.rbm.network import StackedNetwork
from newsloom.models.rbm.unrolling import unroll

_STRONGEST, _WORDS = 20, 10
_DEFAULT = "Seeds and CD-1 (default)"
_STARTS: dict[str, dict[str, object]] = {
    _DEFAULT: {},
    "Seeds, no CD-1": {"epochs": 0},
    "Random weights and CD-1 (dense)": {"sparsity": 0},
    "Random weights, no CD-1": {"epochs": 0, "sparsity": 0},
}
Fit = Callable[..., RBMEncoder]  # `fit(corpus, seed, **changes)` gives a trained encoder.


def _precisions(corpus: Corpus, encoder: RBMEncoder) -> list[float]:
    def centred(codes: Floats) -> float:
        return corpus.precision(unit_rows(codes - codes.mean(axis=0)))

    model, counts = encoder.model_, corpus.counts
    tuned = replace(model, blend=None)
    unrolled = replace(tuned, shortcut=None)
    unroll(unrolled, counts[encoder.rows_])
    return [
        centred(model.rbm_means(counts, len(model.rbms) - 1)),
        centred(unrolled.encode(counts)),
        *(corpus.precision(unit_rows(own.encode(counts))) for own in (tuned, model)),
    ]


def _readability(corpus: Corpus, model: StackedNetwork, depth: int) -> list[float]:
    """The NPMI of the units' words as the Units page ranks them, and the units' purity."""
    means = model.rbm_means(corpus.counts, depth)
    resting, units = means.mean(axis=0), np.arange(means.shape[1])
    on, off = (
        model.generate_alone(units, np.full_like(resting, state), resting, depth)
        for state in (1, 0)
    )
    words = np.array([top_indices(own, _WORDS) for own in relevance(on, off)])
    scored = corpus.labels >= 0
    strongest = [corpus.labels[scored][top_indices(own, _STRONGEST)] for own in means[scored].T]
    purity = np.mean([np.bincount(own).max() / len(own) for own in strongest])
    return [float(coherence(corpus.counts, words).mean()), float(purity)]


def by_stage(corpora: Mapping[str, Corpus], seeds: int, fit: Fit) -> None:
    """Every start on the newsgroups, and the default on the other corpora."""
    stages = ("RBMs alone", "Unrolled", "Fine-tuned", "Blended")
    table("P@10 after each stage", "Corpus", "Start", *stages)
    for name, corpus in corpora.items():
        for start in _STARTS if name == "newsgroups" else [_DEFAULT]:
            found = [_precisions(corpus, fit(corpus, s, **_STARTS[start])) for s in range(seeds)]
            row(name, start, *map(mean, np.transpose(found).tolist()))


def readable_units(corpus: Corpus, seeds: int, fit: Fit) -> None:
    measures = (f"{name}, RBM {layer}" for layer in (1, 2) for name in ("NPMI", "Purity"))
    table("The units' words and articles, on the newsgroups", "Start", *measures)
    for start, changes in _STARTS.items():
        models = [fit(corpus, seed, **changes).model_ for seed in range(seeds)]
        found = [_readability(corpus, own, 0) + _readability(corpus, own, 1) for own in models]
        row(start, *map(mean, np.transpose(found).tolist()))

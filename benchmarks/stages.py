"""What each stage of training adds to the code, and how readable the RBMs' units are."""

from collections.abc import Callable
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
_TRAININGS: dict[str, dict[str, object]] = {
    "Seeds, no CD-1": {"epochs": 0},
    "Seeds and CD-1 (default)": {},
}
_ON_NEWSGROUPS: dict[str, dict[str, object]] = {
    "Random weights, no CD-1": {"epochs": 0, "sparsity": 0},
    "Random weights and CD-1 (dense)": {"sparsity": 0},
}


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


def report(name: str, corpus: Corpus, seeds: int, fit: Callable[..., RBMEncoder]) -> None:
    """`fit(corpus, seed, **changes)` gives a trained encoder."""
    table(
        f"P@10 after each stage, and the units' words and articles, on {name}",
        "Start", "RBMs alone", "Unrolled", "Fine-tuned", "Blended",
        "NPMI, RBM 1", "Purity, RBM 1", "NPMI, RBM 2", "Purity, RBM 2",
    )  # fmt: skip
    for start, changes in (_TRAININGS | (_ON_NEWSGROUPS if name == "newsgroups" else {})).items():
        figures = []
        for seed in range(seeds):
            encoder = fit(corpus, seed, **changes)
            first, second = (_readability(corpus, encoder.model_, depth) for depth in (0, 1))
            figures.append([*_precisions(corpus, encoder), *first, *second])
        row(start, *map(mean, np.transpose(figures).tolist()))

"""Check that the pieces of a stranger's run fit together: compiled code takes them on trust."""

from typing import Any

import numpy as np

from newsloom.errors import NewsloomError
from newsloom.runs.results import Results
from newsloom.runs.run import Run
from newsloom.runs.word_counter import PAIR_COLUMNS
from newsloom.training.job import Job


def verify_run(run: Run) -> None:
    def expect(sound: object, part: str) -> None:
        if not sound:
            raise NewsloomError(f"In run {run.number}, {part} not fit the rest.")

    def numbers(array: Any, *shape: int) -> bool:
        return bool(array.shape == shape and array.dtype == np.float32 and np.isfinite(array).all())

    def indices(array: Any, low: int, high: int) -> bool:
        return bool(array.dtype.kind == "i" and ((low <= array) & (array < high)).all())

    words, sizes = run.models.counter.model_words, run.settings.layer_sizes
    expect(0 < words <= len(run.models.counter.vocabulary), "the vocabulary does")

    encoder = run.encoder
    expect(numbers(encoder.word_weights, words), "the word weights do")
    expect(indices(encoder.rbm_words, 0, words), "the RBM's words do")
    seen = len(encoder.rbm_words), words
    for size, rbm, layer in zip(sizes, encoder.rbms, encoder.layers, strict=True):
        seen, below = (size, size), seen
        expect(
            numbers(rbm.weights, below[0], size) and numbers(rbm.hidden_bias, size), "an RBM does"
        )
        visible = (rbm.visible_bias, rbm.visible_centre)
        expect(
            all(numbers(each, below[0]) for each in visible) and 0 <= rbm.length <= 1000,
            "an RBM does",
        )
        expect(numbers(layer.weights, below[1], size), "the encoder does")
        expect(numbers(layer.bias, size) and numbers(layer.centre, size), "the encoder does")
        expect(0 < rbm.share <= 0.5, "an RBM does")
    code = sizes[-1]
    expect(0 < encoder.emphasis < 10, "the word weights do")
    if encoder.shortcut is not None:
        expect(numbers(encoder.shortcut, sizes[0], code), "the encoder does")
    if blend := encoder.blend:
        sound = numbers(blend.from_network, code, code) and numbers(blend.from_words, words, code)
        expect(sound and numbers(blend.centre, code), "the code does")
        expect(numbers(blend.word_weights, words) and 0 < blend.emphasis < 10, "the code does")

    model = run.topic_model
    networks, units = model.networks, len(model.networks.prior)
    expect(
        numbers(networks.odds, units + 1, words) and numbers(model.corpus, words), "the topics do"
    )
    expect(
        numbers(networks.weights, words, units) and numbers(networks.bias, units), "the topics do"
    )
    expect(indices(model.units, 0, units) and 0 < networks.replicas <= 1000, "the topics do")
    expect(len(model.inputs.word_weights) in (0, words), "the topics do")

    stored = Results.stored(run.job.folder)
    expect(numbers(stored.codes(), len(stored), sizes[-1]), "the codes do")
    expect(stored.matrix("pairs", PAIR_COLUMNS).shape[0] == len(stored), "the counts do")
    expect(run.counts.shape[0] == len(run), "the counts do")
    expect(indices(run.topics, -1, len(model.units)), "the articles' topics do")
    expect(indices(run.snapshots["rows"], 0, len(run)), "the snapshots do")
    expect(np.isfinite(run.places[run.known]).all(), "the map does")
    counts = [run.record[name] for name in ("articles", "distinct", "learned_from", "seconds")]
    expect(all(isinstance(each, int | float) for each in counts), "the record does")
    expect(
        isinstance(run.settings.seed, int) and Job(run.job.folder).status().curves,
        "the record does",
    )

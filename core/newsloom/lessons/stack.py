"""One article's way through the layers, and the replay of a training from its snapshots."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import orthogonal_procrustes

from newsloom.analysis.layout import quick_layout
from newsloom.arrays import Floats, Ints, Sparse, top_indices, unit_rows
from newsloom.lessons.material import strongest
from newsloom.lessons.trained import Trained
from newsloom.models.helmholtz.topic_model import relevance
from newsloom.models.neighbours import dense_neighbours, sparse_neighbours

_WORDS_IN, _WORDS_OUT = 30, 15
_NEIGHBOURS = 10
_TOPIC_FRAMES = 5


@dataclass(frozen=True)
class Journey:
    """Each list holds a layer's activations, lowest first."""

    tuned: list[Floats]  # ends in the code
    up: list[Floats]
    down: list[Floats]
    words_in: list[str]
    words_out: list[str]
    returned: int  # how many of `words_out` the article holds


def journey(trained: Trained, row: int) -> Journey:
    """Fine-tuning changes only the way up, so the way down starts from the top RBM."""
    encoder, counts = trained.encoder, trained.counts[[row]]
    signals: list[Sparse | Floats] = [encoder.inputs(counts)]
    for layer in encoder.layers:
        signals.append(layer(signals[-1]))
    tuned = [own[0] + layer.centre for own, layer in zip(signals[1:], encoder.layers, strict=True)]
    tuned[-1] = signals[-1][0]
    up = [encoder.rbm_means(counts, depth) for depth in range(len(encoder.rbms))]
    down = [up[-1]]
    for rbm in encoder.rbms[:0:-1]:
        down.insert(0, rbm.visible_probabilities(down[0]))
    words = encoder.generate(down[0], 0)[0]
    usual = np.asarray(trained.counts[trained.rows].mean(axis=0)).ravel()
    usual = (usual + usual.mean()) / (2 * usual.sum())
    out = top_indices(relevance(words, usual), _WORDS_OUT)
    held = trained.vectors[[row]].toarray()[0]
    returned = out[held[out] > 0]
    rest = [column for column in strongest(held, _WORDS_IN) if column not in returned]
    shown = np.array([*returned, *rest][:_WORDS_IN], int)
    return Journey(
        tuned,
        [own[0] for own in up],
        [own[0] for own in down],
        trained.spelt(shown),
        trained.spelt(out),
        len(returned),
    )


@dataclass(frozen=True)
class Frame:
    name: str
    caption: str
    places: Floats
    topics: Ints
    words: list[list[str]]  # each topic's
    score: float  # a share, which the caption explains


def code_frames(trained: Trained) -> list[Frame]:
    """The snapshot articles at each stage, coloured by the topics that they ended in."""
    count = min(_NEIGHBOURS, len(trained.rows) - 1)
    by_words = sparse_neighbours(trained.vectors[trained.rows], count)[0]
    topics, words = trained.topics[max(trained.topics)]
    last, frames = _places(trained.codes["code"]), list[Frame]()
    for stage, codes in trained.codes.items():
        near = dense_neighbours(codes, count)[0]
        kept = float(((near[:, :, None] == by_words[:, None]).any(axis=2) & (near >= 0)).mean())
        name, what = _code_stage(stage, trained.fine_tuned)
        change = f", against {frames[-1].score:.0%} a stage before" if frames else ""
        caption = (
            f"{what} Of an article's {count} nearest neighbours here, {kept:.0%} are also nearest "
            f"by their words{change}."
        )
        places = _places(codes)
        turned = places @ orthogonal_procrustes(places, last)[0]  # so that frames do not spin
        frames.append(Frame(name, caption, turned, topics, list(map(trained.spelt, words)), kept))
    return frames


def _places(codes: Floats) -> Floats:
    return quick_layout(unit_rows(codes))


def _code_stage(stage: str, fine_tuned: bool) -> tuple[str, str]:
    number = stage.rpartition("-")[2]
    if stage.startswith("rbm"):
        source = "the words" if number == "1" else "the layer below"
        return f"RBM {number}", f"CD-1 has taught this layer to reconstruct {source}."
    if stage.startswith("fine-tune"):
        return f"Fine-tuning {number}", (
            f"For {number} updates, the whole stack has been pulling together articles that "
            "share words."
        )
    ending = "Fine-tuning is over" if fine_tuned else "This run was not fine-tuned"
    return "Code", f"{ending}, and this is the code that the other pages use."


def topic_frames(trained: Trained) -> list[Frame]:
    """The articles stay where their codes put them, and change colour as their topics do."""
    steps, places = list(trained.topics), _places(trained.codes["code"])
    chosen = np.unique(np.linspace(0, 1, _TOPIC_FRAMES) ** 2 * (len(steps) - 1) // 1).astype(int)
    (last_topics, last_words), frames = trained.topics[steps[-1]], []
    for step in (steps[index] for index in chosen):
        topics, words = trained.topics[step]
        settled = float(np.mean(topics == last_topics))
        name, what = f"Wake-sleep {step}", f"Wake-sleep has made {step} updates."
        if not step and trained.informed:
            name, what = "Informed start", "Each topic begins as a cluster of similar articles."
        elif not step:
            name, what = "Random start", "Each topic begins as the corpus's words, shaken a little."
        lasting = np.mean([np.isin(*pair) for pair in zip(words, last_words, strict=True)])
        caption = (
            f"{what} {settled:.0%} of the articles are in the topic that they end in, and "
            f"{lasting:.0%} of the topics' leading words will still lead at the end."
        )
        if step == steps[-1]:
            caption = f"{what} These are the topics that training ended with."
        frames.append(
            Frame(name, caption, places, topics, list(map(trained.spelt, words)), settled)
        )
    return frames

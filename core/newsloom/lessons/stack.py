"""One article's way through the layers, and the replay of a training from its snapshots."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import orthogonal_procrustes

from newsloom.analysis.layout import quick_layout
from newsloom.arrays import Floats, Ints, top_indices, top_positive, unit_rows
from newsloom.lessons.trained import Trained
from newsloom.models.helmholtz.topic_model import relevance
from newsloom.models.neighbours import dense_neighbours, sparse_neighbours
from newsloom.models.rbm.network import forward

_WORDS_IN, _WORDS_OUT = 30, 15
_NEIGHBOURS = 10
_EARLY_SNAPSHOTS = 4  # Most happens early.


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
    signals = forward(encoder.layers, encoder.shortcut, encoder.inputs(counts))
    tuned = [own[0] + layer.centre for own, layer in zip(signals, encoder.layers, strict=True)]
    tuned[-1] = encoder.encode(counts)[0]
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
    rest = [column for column in top_positive(held, _WORDS_IN) if column not in returned]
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
        name, what = _code_stage(stage, trained)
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


def _code_stage(stage: str, trained: Trained) -> tuple[str, str]:
    number = stage.rpartition("-")[2]
    if stage.startswith("rbm"):
        source = "the words" if number == "1" else "the layer below"
        return f"RBM {number}", f"CD-1 has taught this layer to reconstruct {source}."
    if stage.startswith("fine-tune"):
        return f"Fine-tuning {number}", (
            f"For {number} updates, the whole stack has been pulling together articles that "
            "share words."
        )
    ending = "Fine-tuning is over" if trained.fine_tuned else "This run was not fine-tuned"
    if trained.answers is None:
        return "Code", f"{ending}, and this is the small model's code. A project's is made so too."
    return "Code", f"{ending}, and this is the code that the other pages use."


def topic_frames(trained: Trained) -> list[Frame]:
    """The articles stay where their codes put them, and change colour as their topics do.

    An informed start is so near to the end that its training shows little. So the replay first
    follows a second machine, which learns the same articles from a random start.
    """
    places, last = _places(trained.codes["code"]), max(trained.topics)
    ended, frames = trained.topics[last][0], list[Frame]()

    def add(name: str, what: str, topics: Ints, words: Ints) -> None:
        same = float(np.mean(topics == ended))
        caption = f"{what} {same:.0%} of the articles are in the topic that training gave them."
        frames.append(Frame(name, caption, places, topics, list(map(trained.spelt, words)), same))

    own = {step: trained.topics[step] for step in list(trained.topics)[:-1][:_EARLY_SNAPSHOTS]}
    for step, (topics, words) in (trained.from_random if trained.informed else own).items():
        if not step:
            which = "In a second machine, each" if trained.informed else "Each"
            add("Random start", f"{which} topic begins as the corpus's words.", topics, words)
        elif not np.array_equal(topics, frames[-1].topics):
            add(f"Update {step}", f"Wake-sleep has made {step} updates.", topics, words)
    if trained.informed:
        what = "The app's own machine begins from clusters of similar articles instead."
        if np.array_equal(trained.topics[0][0], ended):
            what += f" Its {last} updates then moved none of these articles."
        add("Informed start", what, *trained.topics[0])
        if frames[-1].score == 1:
            return frames
    add("Trained", f"After {last} updates, these are the trained topics.", *trained.topics[last])
    return frames

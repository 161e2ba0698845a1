"""Finished models to dream with and look back on: a run's, or small ones trained on the spot."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from newsloom.analysis.trends import tally
from newsloom.answers.answers import Answers
from newsloom.arrays import Floats, Ints, Sparse
from newsloom.lessons.material import SECTORS, Material
from newsloom.models.helmholtz.estimator import HelmholtzMachine
from newsloom.models.helmholtz.topic_model import TopicModel
from newsloom.models.progress import Progress
from newsloom.models.rbm.estimator import RBMEncoder
from newsloom.models.rbm.network import StackedNetwork
from newsloom.models.weighting import has_words, inverse_frequencies, tfidf

_LAYERS = (96, 48, 24)
_REPLAY_WORDS, _REPLAY_STEPS = 2000, (0, 2, 5, 20, 100)


@dataclass(frozen=True, eq=False)
class Trained:
    encoder: StackedNetwork
    topic_model: TopicModel
    articles: pd.DataFrame
    counts: Sparse
    words: list[str]
    rows: Ints  # the articles that the snapshots are of
    codes: dict[str, Floats]  # by stage, in the order of training
    topics: dict[int, tuple[Ints, Ints]]  # by update: each article's topic, and each topic's words
    informed: bool  # whether wake-sleep began from the informed start
    fine_tuned: bool
    answers: Answers | None = None

    @classmethod
    def of_run(cls, answers: Answers) -> "Trained":
        run = answers.run
        kept = run.snapshots
        stages = [name.removeprefix("codes.") for name in kept if name.startswith("codes.")]
        steps = [int(name.removeprefix("topics.")) for name in kept if name.startswith("topics.")]
        return cls(
            run.encoder,
            answers.units.topics.model,
            run.stored_articles,
            run.model_counts,
            run.words,
            kept["rows"],
            {stage: kept[f"codes.{stage}"].astype(np.float32) for stage in stages},
            {step: (kept[f"topics.{step}"], kept[f"words.{step}"]) for step in sorted(steps)},
            run.settings.init != "random",
            run.settings.fine_tune,
            answers,
        )

    @classmethod
    def on_the_spot(cls, material: Material, seed: int) -> "Trained":
        """The app's own recipe, with fewer units."""
        encoder = RBMEncoder(_LAYERS, learning_rate=0.02, random_state=seed).fit(material.counts)
        machine = HelmholtzMachine(len(SECTORS), init="codes", random_state=seed)
        shown, steps = material.counts[encoder.snapshot_rows_], {}

        def follow(progress: Progress) -> None:
            if progress.top_words is not None:
                steps[progress.step] = (machine.model_.assign(shown), progress.top_words)

        codes = encoder.transform(material.counts)
        units = machine.fit(material.counts, callback=follow, codes=codes).model_.units
        return cls(
            encoder.model_,
            machine.model_,
            material.articles,
            material.counts,
            material.words,
            encoder.snapshot_rows_,
            encoder.snapshots_,
            {step: (np.argsort(units)[own], words[units]) for step, (own, words) in steps.items()},
            informed=True,
            fine_tuned=True,
        )

    @cached_property
    def from_random(self) -> dict[int, tuple[Ints, Ints]]:
        """As `topics`, for a machine that learns `rows` from a random start, numbered alike."""
        counts, (ended, words) = (
            self.counts[self.rows][:, :_REPLAY_WORDS],
            self.topics[max(self.topics)],
        )
        machine = HelmholtzMachine(min(len(words), int(has_words(counts).sum())), init="random")
        trainer, model, steps = machine.start(counts), machine.model_, {}
        for step in _REPLAY_STEPS:
            while trainer.done < step:
                trainer.step()
            steps[step] = (model.assign(counts), model.top_words())
        size, found = len(model.units), steps[trainer.done][0]
        both = (found >= 0) & (ended < size)
        units = linear_sum_assignment(tally(ended[both], found[both], (size, size)), True)[1]
        numbers = np.append(np.argsort(units), -1)
        return {step: (numbers[own], words[units]) for step, (own, words) in steps.items()}

    @cached_property
    def idf(self) -> Floats:
        return inverse_frequencies(self.counts)

    @cached_property
    def vectors(self) -> Sparse:
        return tfidf(self.counts, self.idf)

    def spelt(self, columns: Ints) -> list[str]:
        return [self.words[column] for column in columns]

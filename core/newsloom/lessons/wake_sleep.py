"""Wake-sleep on one article and one dream, with the machine as Chang and Zhang describe it."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any

import numpy as np

from newsloom.arrays import Floats, Ints, top_indices, top_positive
from newsloom.charts.network import Column, Diagram, Links
from newsloom.lessons.material import Material
from newsloom.lessons.stepper import SHOWN_WORDS, UNIT_WORDS, Scene, Stepper, signed, unit_column
from newsloom.models.helmholtz.estimator import HelmholtzMachine
from newsloom.models.helmholtz.topic_model import TopicModel
from newsloom.models.helmholtz.wake_sleep import Networks, Phase

RATE = 0.2
_PROBE = 256
_WATCH = {
    "both": "Wake teaches the generative weights, from real articles. Sleep teaches the "
    "recognition weights, from dreams. Each needs the other's work.",
    "wake": "Without sleep, recognition never changes. From a random start it makes the same guess "
    "for every article, so no unit has a reason to specialise.",
    "sleep": "Without wake, no real article is ever seen. Recognition learns to read the dreams, "
    "but the units' words never change.",
}


def small_machine(units: int, seed: int, init: str = "random", **more: Any) -> HelmholtzMachine:
    """The paper's machine: raw counts, the plain rule, and no background unit."""
    paper: dict[str, Any] = {"rule": "plain", "weighting": "none", "background": False}
    return HelmholtzMachine(units, init=init, random_state=seed, **(paper | more))


def free_energy(model: TopicModel, material: Material) -> float:
    """The bound that wake-sleep lowers, in nats a word, always on the same articles and draws."""
    probe = model.inputs(material.counts[:: material.counts.shape[0] // _PROBE + 1])
    return float(model.networks.free_energy(probe, np.random.default_rng(0)).sum() / probe.sum())


class WakeSleepLesson(Stepper):
    """`phases` is "both", "wake" or "sleep", and may be changed at any time."""

    error_unit = "free energy a word"

    def __init__(
        self,
        material: Material,
        units: int = 5,
        rate: float = RATE,
        inputs: str = "counts",
        init: str = "random",
        seed: int = 0,
    ) -> None:
        machine = small_machine(units, seed, init, inputs=inputs, learning_rate=rate)
        self.trainer = machine.start(material.counts)
        self.trainer.steps = None
        self._model, self._units, self.phases = machine.model_, units, "both"
        super().__init__(material, machine.rows_)

    def use(self, phases: str) -> None:
        self.phases = phases
        self.follow(self.article)

    def _update(self) -> None:
        if self.phases == "both":
            self.trainer.step()
        elif self.phases == "wake":
            self.trainer.wake()
        else:
            self.trainer.sleep()

    def _measure(self) -> dict[str, float]:
        return {"free energy": free_energy(self._model, self.material)}

    def _top_words(self) -> Sequence[Ints]:
        return [top_indices(own, UNIT_WORDS) for own in self._model.word_probabilities]

    def _article(self, marked: int | None = None) -> tuple[Floats, Ints, Column]:
        n = self.trainer.inputs[self._row].toarray()[0]
        shown = top_positive(n, len(n))[:SHOWN_WORDS]
        return n, shown, self._word_column("Article n", shown, n, marked=marked)

    def _glance(self) -> Scene:
        networks, (_, shown, article) = self.trainer.networks, self._article()
        recognised = networks.recognise(self.trainer.inputs[self._row])
        expected = networks.expected_counts(recognised)[0]
        likely = top_indices(expected, SHOWN_WORDS)
        columns = [
            article,
            unit_column("Recognised q", recognised[0], self._units),
            self._word_column("Expected words", likely, expected, 2),
        ]
        return Scene(
            "Training",
            _WATCH[self.phases],
            r"F = \big\langle \log q(z \mid n) - \log p(n, z) \big\rangle_{z \sim q} "
            r"\;\ge\; -\log p(n)",
            Diagram(columns, [Links(networks.weights[shown]), Links(networks.odds[:-1, likely])]),
        )

    def _walk(self) -> Iterator[Scene]:
        if self.phases != "sleep":
            yield from self._wake()
        if self.phases != "wake":
            yield from self._sleep()

    def _wake(self) -> Iterator[Scene]:
        units, (n, shown, article) = self._units, self._article()
        predicted = Column("Expected words", [], active=False)
        up = self.trainer.networks.weights[shown]
        yield Scene(
            "Wake 1 of 4 · The article",
            "Awake, the machine sees a real article. Each word has R replicas, and as many are "
            "on as the word was used, up to R.",
            rf"0 \le n_i \le R = {self.trainer.networks.replicas}, \qquad "
            rf"\textstyle\sum_i n_i = {n.sum():.0f}",
            Diagram(
                [article, unit_column("Recognised q", None, units), predicted],
                [Links(up, False), None],
            ),
        )

        before = deepcopy(self.trainer.networks)
        seen = self.trainer.wake(self._row)
        self.updates += 1
        q, z = seen.recognised[0], seen.states[0]
        j = int((q + z).argmax())
        yield Scene(
            "Wake 2 of 4 · Recognise",
            "The recognition weights V guess which units caused the article. Then each unit is "
            "switched on or off at random, with that probability.",
            rf"{_recognise(before, seen, 0, j)} \quad\to\quad z_j = {z[j]:.0f}",
            Diagram(
                [article, unit_column("Recognised q", q, units, marked=j), predicted],
                [Links(up), None],
            ),
        )

        expected = before.expected_counts(seen.states)[0]
        i = int(shown[(n - expected)[shown].argmax()])
        others = top_indices(expected, SHOWN_WORDS)
        likely = np.append(others[others != i][: SHOWN_WORDS - 1], i)
        total, replicas = float(np.append(z, 1) @ before.odds[:, i]), before.replicas
        columns = [
            self._article(i)[2],
            unit_column("States z", z, units, 0, j),
            self._word_column(predicted.title, likely, expected, 2, i),
        ]
        yield Scene(
            "Wake 3 of 4 · Predict",
            "The units that are on add up their odds for each word. Word i is the one shown that "
            "they most fail to expect."
            if z.any()
            else "No unit came on this time, so only a faint leak ε explains the words.",
            r"S_i = \varepsilon_i + \textstyle\sum_j z_j\,e^{w_{ji}} = "
            rf"{_short(total)}, \qquad \mathrm{{E}}[n_i] = R\,\frac{{S_i}}{{1 + S_i}} = "
            rf"{_short(expected[i])}, \qquad n_i = {n[i]:.0f}",
            Diagram(columns, [Links(up, False), Links(z[:, None] * before.odds[:-1, likely])]),
        )

        self._record()
        odds = self.trainer.networks.odds
        gradient = before.generative_gradient(seen.counts, seen.states)[j, i]
        yield Scene(
            "Wake 4 of 4 · Learn to generate",
            "The units that are on raise their odds for words that they expected too little, and "
            "lower the rest. Recognition is left alone."
            if z.any()
            else "With no unit on, no odds change. Only each unit's chance of being on falls.",
            rf"g = z_j\Big(\frac{{n_i}}{{S_i}} - \frac{{R}}{{1 + S_i}}\Big) = {_short(gradient)}"
            rf"\qquad e^{{w_{{ji}}}} \leftarrow e^{{w_{{ji}}}}\Big(1 + "
            rf"\frac{{{self.trainer.rate:g}}}{{{replicas}}}\,g\Big)\colon "
            rf"{_short(before.odds[j, i])} \to {_short(odds[j, i])}",
            Diagram(
                columns,
                [None, Links(np.cbrt(np.log(odds / before.odds))[:-1, likely])],
                ("odds rose", "odds fell"),
            ),
        )

    def _sleep(self) -> Iterator[Scene]:
        units, prior = self._units, self.trainer.networks.prior
        dream, guess = Column("Dream n", [], active=False), unit_column("Guess q", None, units)
        yield Scene(
            "Sleep 1 of 4 · Close the eyes",
            "Asleep, the machine sees no article. Each unit has its own chance of coming on.",
            r"P(z_j = 1) = \pi_j, \qquad \pi = (" + ", ".join(f"{p:.2f}" for p in prior) + ")",
            Diagram([unit_column("Chance π", prior, units), dream, guess], [None, None]),
        )

        before = deepcopy(self.trainer.networks)
        dreamt = self.trainer.sleep()
        self.updates += 1
        caused = dreamt.states.any(axis=1) & (np.diff(dreamt.counts.indptr) > 0)
        errors = np.abs(dreamt.states - dreamt.recognised)
        row = int(np.where(caused, errors.max(axis=1), -1).argmax())
        n, q, z = dreamt.counts[row].toarray()[0], dreamt.recognised[row], dreamt.states[row]
        shown, j = top_positive(n, SHOWN_WORDS), int(errors[row].argmax())
        mean = before.recognition_gradient(dreamt)[0].dense()[:, j]
        i = int(max(shown, key=lambda word: mean[word] * (z[j] - q[j]), default=0))
        expected = before.expected_counts(z[None])[0]
        cause, dream = (
            unit_column("Cause z", z, units, 0, j),
            self._word_column(dream.title, shown, n, marked=i),
        )
        down = z[:, None] * before.odds[:-1, shown]
        yield Scene(
            "Sleep 2 of 4 · Dream",
            f"The generative weights make up {len(dreamt.states)} articles from random causes. "
            f"This one has {n.sum():.0f} words, and is one that recognition will find hard.",
            rf"n_i \sim \mathrm{{Binomial}}\Big(R = {before.replicas},\ \frac{{S_i}}{{1 + S_i}} = "
            rf"{_short(expected[i] / before.replicas)}\Big) \quad\to\quad n_i = {n[i]:.0f}",
            Diagram([cause, dream, guess], [Links(down), None]),
        )

        columns = [cause, dream, unit_column(guess.title, q, units, marked=j)]
        yield Scene(
            "Sleep 3 of 4 · Guess the cause",
            "The recognition weights read the dream as if it were real. Compare their guess, on "
            "the right, with the true cause, on the left.",
            rf"{_recognise(before, dreamt, row, j)}, \qquad z_j = {z[j]:.0f}",
            Diagram(columns, [Links(down, False), Links(before.weights[shown])]),
        )

        self._record()
        weights = self.trainer.networks.weights
        yield Scene(
            "Sleep 4 of 4 · Learn to recognise",
            "Each recognition weight moves to shrink the error, averaged over all the dreams. The "
            "optimiser scales each word's step. Generation is left alone.",
            rf"n_i\,(z_j - q_j) = {n[i]:.0f}\,({z[j]:.0f} - {q[j]:.2f}) = "
            rf"{n[i] * (z[j] - round(float(q[j]), 2)):.2f}, \quad "
            rf"\text{{mean}} = {_short(mean[i])} \qquad "
            rf"V_{{ij}}\colon {{{before.weights[i, j]:.3f}}} \to {weights[i, j]:.3f}",
            Diagram(
                columns,
                [None, Links((weights - before.weights)[shown] * (np.arange(units) == j))],
                ("j's weight rose", "j's weight fell"),
            ),
        )


def _short(value: float) -> str:
    """Three significant figures, in LaTeX."""
    digits, _, power = f"{value + 0:.3g}".partition("e")
    return rf"{digits} \cdot 10^{{{int(power)}}}" if power else digits


def _recognise(networks: Networks, phase: Phase, row: int, j: int) -> str:
    total = float((phase.counts[row] @ networks.weights[:, j])[0])
    return (
        r"q_j = \sigma\big(a_j + \textstyle\sum_i n_i V_{ij}\big) = "
        rf"\sigma({networks.bias[j]:.2f} {signed(total)}) = {phase.recognised[row, j]:.2f}"
    )

"""CD-1 on one article, a line of Yanagimoto's Figure 3 at a time."""

from collections.abc import Iterator
from copy import deepcopy

import numpy as np
from scipy import sparse

from newsloom.arrays import Floats, Ints, Sparse, top_indices, top_positive
from newsloom.charts.network import Column, Diagram, Links
from newsloom.lessons.material import Material
from newsloom.lessons.stepper import SHOWN_WORDS, UNIT_WORDS, Scene, Stepper, signed, unit_column
from newsloom.models.rbm.estimator import RBMEncoder
from newsloom.models.rbm.rbm import RBM, Chain

RATE = 0.03
_BATCH = 32
_PROBE = 128


def small_rbm(units: int, rate: float, inputs: str, seed: int) -> RBMEncoder:
    return RBMEncoder(
        (units,),
        batch_size=_BATCH,
        fine_tune=False,
        units="binary" if inputs == "binary" else "softmax",
        sparsity=0,
        learning_rate=rate,
        random_state=seed,
    )


class ContrastiveLesson(Stepper):
    def __init__(
        self,
        material: Material,
        units: int = 6,
        rate: float = RATE,
        gibbs_steps: int = 1,
        inputs: str = "binary",
        seed: int = 0,
    ) -> None:
        encoder = small_rbm(units, rate, inputs, seed)
        self.trainer = encoder.start(material.counts)
        self.trainer.steps = None
        self._units, self._gibbs_steps, self._binary = units, gibbs_steps, inputs == "binary"
        self._held_out = encoder.model_.rbm_inputs(material.counts[encoder.held_out_rows_])
        self.error_unit = "reconstruction error"
        super().__init__(material, encoder.rows_[len(encoder.held_out_rows_) :])

    def _update(self) -> None:
        self.trainer.step(gibbs_steps=self._gibbs_steps)

    def _measure(self) -> dict[str, float]:
        error = self.trainer.rbm.reconstruction_error
        return {"training": error(self.trainer.data[:_PROBE]), "held out": error(self._held_out)}

    def _top_words(self) -> list[Ints]:
        return [top_indices(weights, UNIT_WORDS) for weights in self.trainer.rbm.weights.T]

    def _article(self, marked: int | None = None) -> tuple[Floats, Ints, Column]:
        x = _flat(self.trainer.data[self._row])
        shown = top_positive(x, len(x))[:SHOWN_WORDS]
        return x, shown, self._word_column("Article x", shown, x, int(not self._binary), marked)

    def _glance(self) -> Scene:
        rbm, (_, shown, article) = self.trainer.rbm, self._article()
        hidden = rbm.hidden_means(self.trainer.data[self._row])
        expected = rbm.visible_probabilities(hidden)[0]
        likely = top_indices(expected, SHOWN_WORDS)
        columns = [
            article,
            unit_column("Hidden μ", hidden[0], self._units),
            self._word_column("Likeliest words", likely, expected, 2),
        ]
        return Scene(
            "Training",
            f"Each update averages the rule over a batch of up to {_BATCH} articles. Watch the "
            "likeliest words come to resemble this article's.",
            r"\Delta W \propto \big\langle x\,\mu^\top \big\rangle_{\text{articles}} - "
            r"\big\langle x'\mu'^\top \big\rangle_{\text{reconstructions}}",
            Diagram(columns, [Links(rbm.weights[shown]), Links(rbm.weights[likely].T)]),
        )

    def _walk(self) -> Iterator[Scene]:
        units, (x, shown, article) = self._units, self._article()
        hidden, again = unit_column("Hidden μ", None, units), unit_column("Again μ′", None, units)
        rebuilt = Column("Reconstruction x′", [], active=False)
        values = r"x_i \in \{0, 1\}" if self._binary else rf"\textstyle\sum_i x_i = {x.sum():.0f}"
        yield Scene(
            "1 of 6 · The article",
            f"The RBM sees only which words are there{'' if self._binary else ', and how much'}. "
            f"Here are {len(shown)} of this article's {np.count_nonzero(x)}.",
            rf"{values}, \qquad x_i > 0 \text{{ for {np.count_nonzero(x)} of {len(x)} words}}",
            Diagram(
                [article, hidden, rebuilt, again],
                [Links(self.trainer.rbm.weights[shown], active=False), None, None],
            ),
        )

        rbm = deepcopy(self.trainer.rbm)
        chain = self.trainer.step(self._row, self._gibbs_steps)
        self.updates += 1
        drawn, gradient = _flat(chain.reconstruction), rbm.gradient(chain)[0].dense()
        j = int(chain.hidden[0].argmax())
        i = int(shown[gradient[shown, j].argmax()])
        likeliest, half = drawn * (1 + chain.expected[0] / 100), SHOWN_WORDS // 2
        own = top_positive(likeliest * (x > 0), half)
        others = np.append(own, top_positive(likeliest * (x == 0), SHOWN_WORDS))  # and the invented
        returned = np.append(others[others != i][: SHOWN_WORDS - 1], i)
        up, down = rbm.weights[shown], rbm.weights[returned]

        hidden = unit_column("Hidden μ", chain.hidden[0], units, marked=j)
        yield Scene(
            "2 of 6 · Up",
            "Each hidden unit j adds up the weights of the words, and turns the sum into its "
            f"probability of being on.{' m is the mean article.' * self._binary}",
            _up(rbm, x, chain.hidden[0], j, ""),
            Diagram([article, hidden, rebuilt, again], [Links(up), None, None]),
        )

        states = unit_column("States h", chain.states[0], units, 0, j)
        yield Scene(
            "3 of 6 · Toss the coins",
            "Each unit is switched on or off at random, with its own probability."
            if self._gibbs_steps == 1
            else f"The chain goes down and up {self._gibbs_steps} times. These are the states "
            "drawn in its last round.",
            _toss(chain, j, self._gibbs_steps),
            Diagram([article, states, rebuilt, again], [Links(up, False), None, None]),
        )

        rebuilt = self._word_column(rebuilt.title, returned, drawn, marked=i)
        kept = np.count_nonzero(x * drawn)
        yield Scene(
            "4 of 6 · Down",
            f"The same weights, run backwards, draw a new article. It has {kept} of the real one's "
            f"{np.count_nonzero(x)} words, and {np.count_nonzero(drawn) - kept} others.",
            _down(rbm, chain, i, drawn[i]),
            Diagram([article, states, rebuilt, again], [Links(up, False), Links(down.T), None]),
        )

        again = unit_column(again.title, chain.hidden_again[0], units, marked=j)
        yield Scene(
            "5 of 6 · Up again",
            "The hidden units read the reconstruction just as they read the article.",
            _up(rbm, drawn, chain.hidden_again[0], j, "'"),
            Diagram(
                [article, hidden, rebuilt, again],
                [Links(up, False), Links(down.T, False), Links(down)],
            ),
        )

        self._record()
        after = self.trainer.rbm.weights
        change = (after - rbm.weights) * (np.arange(units) == j)  # all of them would be a thicket
        yield Scene(
            "6 of 6 · Learn",
            "Strengthen what went together in the article, and weaken what went together in the "
            "reconstruction. The optimiser scales each word's step, and adds a little decay.",
            _learn(rbm, chain, i, j, after[i, j]),
            Diagram(
                [self._article(i)[2], hidden, rebuilt, again],
                [Links(change[shown]), None, Links(change[returned])],
                ("j's weight rose", "j's weight fell"),
            ),
        )


def _flat(row: Sparse | Floats) -> Floats:
    return np.asarray(sparse.csr_matrix(row).toarray()[0])


def _up(rbm: RBM, x: Floats, means: Floats, j: int, prime: str) -> str:
    word = f"x{prime}_i" if rbm.length else f"(x{prime}_i - m_i)"
    total = float((x - rbm.visible_centre) @ rbm.weights[:, j])
    return (
        rf"\mu{prime}_j = \sigma\big(c_j + \textstyle\sum_i {word}\,W_{{ij}}\big) = "
        rf"\sigma({rbm.hidden_bias[j]:.2f} {signed(total)}) = {means[j]:.2f}"
    )


def _toss(chain: Chain, j: int, gibbs_steps: int) -> str:
    states = r"h = (" + ", ".join(f"{state:.0f}" for state in chain.states[0]) + ")"
    if gibbs_steps > 1:
        return rf"h \sim p(h \mid x^{{({gibbs_steps - 1})}}) \quad\to\quad {states}"
    return rf"P(h_j = 1) = \mu_j = {chain.hidden[0, j]:.2f} \quad\to\quad {states}"


def _down(rbm: RBM, chain: Chain, i: int, drawn: float) -> str:
    total = float((chain.states[0] - rbm.hidden_centre) @ rbm.weights[i])
    drive = r"b_i + \textstyle\sum_j (h_j - \tfrac12)\,W_{ij}"
    numbers, chance = f"{rbm.visible_bias[i]:.2f} {signed(total)}", chain.expected[0, i]
    if rbm.length:
        return (
            rf"p_i = \tfrac1Z \exp\big({drive}\big) = \tfrac1Z \exp({numbers}) = {chance:.3f} "
            rf"\quad\to\quad x'_i = {drawn:.0f} \text{{ of {rbm.length} draws}}"
        )
    return (
        rf"P(x'_i = 1) = \sigma\big({drive}\big) = \sigma({numbers}) = {chance:.2f} "
        rf"\quad\to\quad x'_i = {drawn:.0f}"
    )


def _learn(rbm: RBM, chain: Chain, i: int, j: int, after: float) -> str:
    """The gradient is worked out from the numbers as they are shown, so that the sum is right."""
    terms, numbers, products = [], [], []
    for prime, visible, hidden in (
        ("", chain.data, chain.hidden),
        ("'", chain.reconstruction, chain.hidden_again),
    ):
        word = f"x{prime}_i" if rbm.length else f"(x{prime}_i - m_i)"
        terms.append(rf"{word}(\mu{prime}_j - \tfrac12)")
        x, mu = _flat(visible)[i] - rbm.visible_centre[i], hidden[0, j] - rbm.hidden_centre
        numbers.append(f"({x:.2f})({mu:.3f})")
        products.append(round(float(x), 2) * round(float(mu), 3))
    return (
        rf"g_{{ij}} = {' - '.join(terms)} \\ = {' - '.join(numbers)} = "
        rf"{products[0] - products[1]:.3f} \qquad "
        rf"W_{{ij}}\colon {{{rbm.weights[i, j]:.3f}}} \to {after:.3f}"
    )

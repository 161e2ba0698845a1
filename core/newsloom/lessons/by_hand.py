"""An RBM of three words and two hidden units, whose 32 states can be summed on paper."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from newsloom.arrays import Floats
from newsloom.charts.network import Column, Diagram, Links, Node
from newsloom.lessons.stepper import unit_column
from newsloom.models.rbm.rbm import RBM

WORDS = ("oil", "gas", "bank")
VISIBLE = np.array(list(product((0, 1), repeat=len(WORDS))), np.float32)
HIDDEN = np.array(list(product((0, 1), repeat=2)), np.float32)
CHAINS = 20_000


def bits(state: Floats) -> str:
    return "".join(f"{each:.0f}" for each in state)


@dataclass(frozen=True)
class TinyRBM:
    """With the paper's energy, E(x, h) = -b.x - c.h - x W h."""

    weights: Floats
    visible_bias: Floats
    hidden_bias: Floats

    @classmethod
    def of_seed(cls, seed: int) -> "TinyRBM":
        """Whole numbers, so that every energy is one too."""
        rng = np.random.default_rng(seed)
        weights = rng.choice([-2, -1, 1, 2], (len(WORDS), 2))
        biases = rng.integers(-1, 2, len(WORDS)), rng.integers(-1, 2, 2)
        return cls(*(each.astype(np.float32) for each in (weights, *biases)))

    @property
    def rbm(self) -> RBM:
        """The same model as the library holds it, with the hidden units centred."""
        centred = self.visible_bias + self.weights.sum(axis=1) / 2
        return RBM(self.weights, centred, self.hidden_bias, np.zeros_like(centred))

    @property
    def energies(self) -> Floats:
        """(visible states, hidden states)."""
        biases = (VISIBLE @ self.visible_bias)[:, None] + HIDDEN @ self.hidden_bias
        return np.asarray(0 - biases - VISIBLE @ self.weights @ HIDDEN.T)

    @property
    def partition(self) -> float:
        return float(np.exp(-self.energies).sum())

    @property
    def probabilities(self) -> Floats:
        return np.asarray(np.exp(-self.energies) / self.partition)

    def states(self) -> pd.DataFrame:
        """A row for each `x`: its energy and probability with each h, and `P(x)`."""
        table: dict[str, object] = {"x": [bits(each) for each in VISIBLE]}
        for name, values in (("E", self.energies), ("P", self.probabilities)):
            table |= {f"{name} {bits(h)}": own for h, own in zip(HIDDEN, values.T, strict=True)}
        return pd.DataFrame(table | {"P(x)": self.probabilities.sum(axis=1)})

    def gradients(self, x: Floats, gibbs_steps: int, seed: int) -> pd.DataFrame:
        """A row a weight: d log P(x) / dW exactly, and from the library's own chains."""
        chain = self.rbm.chain(np.tile(x, (CHAINS, 1)), np.random.default_rng(seed), gibbs_steps)
        data = np.outer(x, chain.hidden[0])
        estimates = data - chain.reconstruction[:, :, None] * chain.hidden_again[:, None, :]
        return pd.DataFrame(
            {
                "weight": [f"{word}–{unit}" for word in WORDS for unit in range(2)],
                "exact": (data - VISIBLE.T @ self.probabilities @ HIDDEN).ravel(),
                "mean": estimates.mean(axis=0, dtype=np.float64).ravel(),
                "one": estimates[0].ravel(),
            }
        )

    def diagram(self, x: Floats) -> Diagram:
        words = [Node(word, float(on), f"{on:.0f}") for word, on in zip(WORDS, x, strict=True)]
        hidden = unit_column("Hidden μ", self.rbm.hidden_means(x[None])[0], 2)
        return Diagram([Column("Article x", words), hidden], [Links(self.weights)])

    def equation(self) -> str:
        parts = {"W": self.weights, "b": self.visible_bias[:, None], "c": self.hidden_bias[:, None]}
        matrices = r"\;\; ".join(f"{name} = {_matrix(own)}" for name, own in parts.items())
        return (
            rf"\begin{{gathered}} {matrices} \\[4pt] E = -b^\top x - c^\top h - x^\top W h \\ "
            rf"P = e^{{-E}} / Z, \quad Z = \textstyle\sum e^{{-E}} = "
            rf"{self.partition:.2f} \end{{gathered}}"
        )


def _matrix(values: Floats) -> str:
    rows = r" \\ ".join(" & ".join(f"{each:.0f}" for each in row) for row in values)
    return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"


def verdict(gradients: pd.DataFrame) -> str:
    exact, mean = gradients["exact"], gradients["mean"]
    return (
        f"The mean of {CHAINS:,} chains has the exact gradient's sign for "
        f"{int((exact * mean > 0).sum())} of the {len(exact)} weights, and is out by at most "
        f"{(exact - mean).abs().max():.3f}. One chain is out by up to "
        f"{(exact - gradients['one']).abs().max():.3f}."
    )

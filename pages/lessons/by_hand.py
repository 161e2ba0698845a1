"""By hand: every state of a tiny RBM, and the exact gradient beside the estimate."""

from functools import partial

import streamlit as st

from newsloom.charts.network import network
from newsloom.lessons.by_hand import VISIBLE, WORDS, TinyRBM, bits, verdict
from pages.lessons import parts
from pages.parts import outputs

_ROW = 25


def show() -> None:
    articles = {
        bits(
            x
        ): f"{bits(x)}: {', '.join(w for w, on in zip(WORDS, x, strict=True) if on) or 'no words'}"
        for x in VISIBLE
    }
    settings, picture, equation = st.columns([20, 38, 42], vertical_alignment="center")
    with settings, parts.bar():
        chosen = parts.setting("hand_x", "Article x", articles, "110", width=180)
        steps = parts.setting("hand_gibbs", "Gibbs steps", (1, 2, 5, 20), width=90)
        seed = parts.seed()
    model, x = TinyRBM.of_seed(seed), VISIBLE[int(chosen, 2)]
    with picture:
        parts.diagram(partial(network, model.diagram(x), 380, 180), "tiny")
    equation.latex(model.equation())

    states, gradients = model.states(), model.gradients(x, steps, seed)
    number = st.column_config.NumberColumn
    left, right = st.columns([3, 2])
    with left, st.container(gap="xxsmall"):
        st.markdown("**Energy E and probability P** of each x, with h = 00, 01, 10 and 11")
        formats = {
            name: number(
                format="%d" if name[0] == "E" else "%.4f", width=48 if name[0] == "E" else 62
            )
            for name in states.columns[1:]
        }
        outputs.table(states, "states", row_height=_ROW, height="content", column_config=formats)
    with right, st.container(gap="xxsmall"):
        st.markdown(r"**Gradient** of $\log P(x)$: $\;x_i \mu_j - \sum P\, x_i h_j$")
        titles = {"exact": "exact", "mean": f"CD-{steps}, mean", "one": "one chain"}
        formats = {name: number(title, format="%+.3f") for name, title in titles.items()}
        outputs.table(
            gradients, "gradient", row_height=_ROW, height="content", column_config=formats
        )
    parts.explanation(
        f"The exact gradient sums over all 32 states, and each further unit doubles them. "
        f"Contrastive divergence samples instead. {verdict(gradients)}"
    )

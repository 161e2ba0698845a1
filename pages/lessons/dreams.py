"""Dreams: switch units on, and read what the model makes up."""

from functools import partial
from html import escape

import streamlit as st

from newsloom.charts.network import network
from newsloom.lessons.dreams import Dream, dream_layers, dreamer
from pages.lessons import parts, source
from pages.parts import address, text

_EXCERPT = 240


def _light(units: list[int]) -> None:
    address.put(lit="-".join(map(str, sorted(units))) or "none")


def show() -> None:
    with parts.bar():
        trained = source.trained()
        model = dreamer(
            trained, parts.setting("dream_layer", "Layer", dream_layers(trained), width=110)
        )
        given = (address.get("lit") or "0").split("-")
        on = [unit for unit in range(len(model.titles)) if str(unit) in given]
        _light(on)
        key = f"lit {hash(tuple(model.titles))}"
        st.session_state[key] = on
        st.multiselect(
            "Units that are on",
            range(len(model.titles)),
            format_func=model.titles.__getitem__,
            key=key,
            on_change=lambda: _light(st.session_state[key]),
            placeholder="None",
        )
        draw = address.number("dream") or 0
        st.button(
            "Dream again",
            on_click=lambda: address.put(dream=draw + 1),
            type="primary",
            icon=":material/bedtime:",
        )
    dream = model.dream(on, draw)
    parts.explanation(model.note)
    left, right = st.container(key="answer-first").columns([4, 3], gap="medium")
    with left:
        picture = partial(network, dream.diagram, 560, 420)
        parts.diagram(picture, "switches", lambda unit: _light(list({*on} ^ {unit})))
    with right, st.container(gap="xsmall"):
        _words(dream)
        text.heading(f"The real article nearest to {model.nearest_to}", "1rem")
        if dream.nearest is None:
            text.quiet("There are no words to go by. Switch a unit on.")
        else:
            article = trained.articles.iloc[dream.nearest]
            if isinstance(article["title"], str):
                text.plain(text.opening(article["title"], _EXCERPT))
            text.plain(text.opening(article["text"], _EXCERPT))
            text.quiet(f"TF-IDF cosine {dream.cosine:.2f}")


def _words(dream: Dream) -> None:
    text.heading(f"A dreamt article of {dream.length} words, in no order", "1rem")
    words = [
        f"<b>{escape(word)}×{count}</b>" if count > 1 else escape(word)
        for word, count in dream.words.items()
    ]
    more = " …" * (sum(dream.words.values()) < dream.length)
    st.html(f'<div class="nl-text nl-dream">{" · ".join(words)}{more}</div>')

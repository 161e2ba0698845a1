"""What the lessons share: controls that live in the address, diagrams and lists of words."""

from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Any, TypeVar

import streamlit as st

from newsloom.charts.style import GREY, topic_colour
from newsloom.lessons.material import CLASS_SEED
from pages.parts import address

T = TypeVar("T")

# `st.html` strips SVG, and an image would not take the theme's colours or answer a click.
_DRAW = """
export default function ({ data, parentElement, setTriggerValue }) {
  const frame = parentElement.querySelector(".nl-diagram");
  const phone = (frame.phone ??= matchMedia("(max-width: 640px)"));
  phone.onchange = () => (frame.innerHTML = phone.matches ? data.narrow : data.wide);
  phone.onchange();
  frame.onclick = (event) => {
    const node = event.target.closest("[data-key]");
    if (node) setTriggerValue("clicked", node.dataset.key);
  };
}
"""


def diagram(
    svg: Callable[..., str], key: str, on_click: Callable[[int], None] | None = None
) -> None:
    """`svg(narrow=...)` comes from `newsloom.charts`, which escapes every text in it."""

    def clicked() -> None:
        if on_click and (node := st.session_state[key].get("clicked")):
            on_click(int(node))

    draw = st.components.v2.component(
        "diagram", html='<div class="nl-diagram"></div>', js=_DRAW, isolate_styles=False
    )
    data = {"wide": svg(narrow=False), "narrow": svg(narrow=True)}
    draw(data=data, key=key, on_clicked_change=clicked)


def setting(
    name: str,
    label: str,
    choices: Mapping[T, str] | Sequence[T],
    default: T | None = None,
    **options: Any,
) -> T:
    """A select box that is always in the address, so that a link holds the whole lesson."""
    titles = choices if isinstance(choices, Mapping) else {each: str(each) for each in choices}
    options.setdefault("width", 100)
    chosen = address.choose(name, label, titles, default, **options)
    address.put(**{name: chosen})
    return chosen


def article(name: str, headlines: Mapping[int, str]) -> int:
    titles = {row: f"Article: {headline}" for row, headline in headlines.items()}
    return setting(name, "Article", titles, width="stretch", label_visibility="collapsed")


def seed() -> int:
    return setting("lesson_seed", "Seed", range(100), CLASS_SEED, width=80)


def switch(name: str, label: str, choices: Mapping[str, str]) -> str:
    """A row of buttons, of which one is down. The titles are Markdown."""
    return address.switch(name, label, choices, label_visibility="collapsed", wrap=True)


def bar(key: str | None = None) -> Any:
    return st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", key=key)


def unit_words(title: str, units: Sequence[Sequence[str]], coloured: bool = False) -> None:
    """A line of words for each unit. A single list has no number, and may wrap."""
    lines = [
        f'<div class="nl-unit"><b style="--c: {topic_colour(unit) if coloured else GREY}">{unit}'
        f"</b> {escape(', '.join(words))}</div>"
        for unit, words in enumerate(units)
    ]
    if len(units) == 1:
        lines = [f'<div class="nl-text">{escape(", ".join(units[0]))}</div>']
    size = "0.86rem" if len(units) > 8 else "1rem"
    st.html(
        f'<div class="nl-head">{escape(title)}</div>'
        f'<div class="nl-units" style="font-size: {size}">{"".join(lines)}</div>'
    )


def explanation(text: str, title: str = "", size: str = "1.07rem") -> None:
    words = f"<b>{escape(title)}</b> {escape(text)}"
    st.html(f'<div class="nl-lesson" role="status" style="font-size: {size}">{words}</div>')

"""Lists of hidden units, in which a click on a name opens that unit."""

from itertools import accumulate
from typing import Any
from unicodedata import east_asian_width

import pandas as pd
import streamlit as st

from newsloom.answers.unit_layer import SAMPLE, UnitLayer
from pages.parts import address, cards, outputs, text

WORDS, CONNECTIONS, OF_ARTICLE = "Words", "Connections", "An article's units"
OF_A_UNIT = ("low", "page")  # the parameters that go when another unit opens
_ROW, _HEADER, _WIDEST_NAME = 28, 38, 400  # pixels
_LETTERS = 61  # that the column of words holds


def _table(
    shown: pd.DataFrame, layer: str, key: str, tab: str, columns: dict[str, Any], most_rows: int
) -> None:
    """`shown` has each row's `unit` and `name`, and what `columns` describes."""
    units, key = shown["unit"].tolist(), f"open {key}"

    def open_unit() -> None:
        unit = units[st.session_state[key].row]
        address.put(layer=layer, unit=unit, tab=tab, **dict.fromkeys(OF_A_UNIT))

    names = shown["unit"].astype(str) + " · " + shown["name"]
    width = min(24 + 6 * max(map(_places, names)), _WIDEST_NAME)
    button = st.column_config.ButtonColumn(
        "Unit", width=width, alignment="left", type="tertiary", on_click=open_unit, key=key
    )
    st.dataframe(
        shown.assign(name=names)[["name", *columns]],
        hide_index=True,
        placeholder="",
        row_height=_ROW,
        height=min(len(shown), most_rows) * _ROW + _HEADER,
        column_config={"name": button, **columns},
    )


def linked(units: pd.DataFrame, measure: str, key: str, tab: str = WORDS) -> None:
    """Some units of one layer, each with its `value`. A click opens the unit at `tab`."""
    value = st.column_config.NumberColumn(measure, format="%.2f", width=60)
    _table(units, units["layer"].iloc[0], key, tab, {"value": value}, most_rows=6)


def overview(layer: UnitLayer) -> None:
    table, sides = layer.overview(), layer.answers.guessing.contrast()
    with st.container(horizontal=True, vertical_alignment="center"):
        search = address.text_input(
            "word", "Find units by word", placeholder="Find units by word", width=240,
            label_visibility="collapsed",
        )  # fmt: skip
        sampled = f" Measured on {SAMPLE:,} articles." * (len(layer.run.distinct) > SAMPLE)
        st.caption(f"Click a name to open its unit, or a heading to sort.{sampled}")
        table = table.iloc[layer.with_word(search)] if search else table
        outputs.download(lambda: table, f"{layer.key} units")
    if table.empty:
        st.info("No unit of this layer has that among its leading words.")
        return
    column = st.column_config
    columns = {
        "words": column.TextColumn("Words", width=390),
        "use": column.NumberColumn(
            "Use", format="%.1f%%", width=60, help="The share of articles in which it is on"
        ),
        "coherence": column.NumberColumn(
            "Coherence",
            format="%.2f",
            width=80,
            help="How often its words occur together (NPMI, -1 to 1)",
        ),
    }
    if sides is not None:
        columns["lean"] = column.NumberColumn(
            f"More in {sides.names[0]}",
            format="%+.2f",
            help="How much more it is on under this label than under the others, in standard "
            "deviations",
        )
    shown = table.assign(
        name=table["name"].mask(table["dead"], "dead"),
        words=table["words"].map(_fitting),
        use=100 * table["use"],
    )
    _table(shown, layer.key, "overview", WORDS, columns, most_rows=12)


def _places(word: str) -> int:
    """A wide letter takes two."""
    return sum(1 + (east_asian_width(own) in "WF") for own in word)


def _fitting(words: list[str]) -> str:
    """As many whole words as the column has room for."""
    ends = accumulate(2 + _places(word) for word in words)
    return ", ".join(word for word, end in zip(words, ends, strict=True) if end <= _LETTERS)


def switched_on(layer: UnitLayer, unit: int, low_end: bool) -> None:
    """The units that a typed text switches on; or else the open article, or the strongest."""
    answers, (left, right) = layer.answers, st.columns(2, gap="large")
    marked = cards.marks(layer.words(unit, count=50, low_end=low_end).index)
    with left:
        article = st.container()
        typed = address.text_area("text", "Or try a text of your own", height=90)
    with article:
        if typed:
            if doubt := answers.similar.of_text(typed).doubt():
                text.notice(doubt, "warning")
                return
            asked = {"text": typed}
            st.html(
                f'<div class="nl-text nl-long">{cards.highlighted(answers, typed, marked)}</div>'
            )
        else:
            row = cards.open_row(answers)
            row = int(layer.ranked(unit, low_end)[0]) if row is None else row
            asked = {"id": answers.run.ids[row]}
            cards.card(answers, row, marked, length=420)
            cards.links(answers, row, ("similar", "map"))
        value, beyond = layer.standing(unit, answers.units.counts_of(**asked), low_end)
        beyond = int(100 * beyond)  # rounded down: no article is beyond itself
        side = "lower" if low_end else "higher"
        st.caption(f"{layer.noun} {unit} gives it {value:.2f}, {side} than {beyond}% of articles.")
    with right, st.container(gap="xsmall"):
        units = answers.units.switched_on(**asked)
        if units.empty:
            st.info("It switches on none of the RBMs' units.")
        for key, own in units.groupby("layer", sort=False):
            size = answers.units.layer(str(key)).size
            st.markdown(f"**{answers.units.titles[str(key)]}**: {len(own):,} of {size:,} are on")
            linked(own, "Strength", str(key))

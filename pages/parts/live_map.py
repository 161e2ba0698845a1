"""The map that stays alive in the browser. Its script is in `assets/map`."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import streamlit as st

from newsloom.answers.map import ArticleMap
from newsloom.arrays import Bools
from newsloom.charts.colouring import Colouring
from pages.parts import address, map_files

_HTML, _CSS = ((map_files.FOLDER / name).read_text("utf-8") for name in ("map.html", "map.css"))
_START = """
export default async (component) =>
  (await import(new URL("map-files/map.js", location.href))).default(component);
"""


def show(
    atlas: ArticleMap,
    guided: bool,
    colouring: Colouring,
    chosen: Bools,
    ring: Sequence[int],
    on_action: Callable[[dict[str, Any]], None],
) -> None:
    """`chosen` articles are lit, within the address's dates. `ring` is one and its neighbours.

    An action is one of `{"open": row}`, `{"lasso": outline}`, `{"hide": names}` and
    `{"period": [since, until]}`.
    """
    (calendar, days), places = atlas.calendar, atlas.places(guided)
    arrays = {
        "xs": places[:, 0].astype("<f4"),
        "ys": places[:, 1].astype("<f4"),
        "days": days.astype("<i4"),
        "topics": atlas.topics.astype("<i4"),
        "stories": atlas.stories.astype("<i4"),
        "codes": colouring.codes.astype("<i4"),
        "chosen": chosen.astype(np.uint8),
    }
    pieces = {name: array.tobytes() for name, array in arrays.items()} | {
        "calendar": json.dumps(calendar).encode(),
        "names": json.dumps(atlas.names()).encode(),
        "headlines": atlas.headlines_json,
    }
    data = {
        "plotly": map_files.PLOTLY,
        "parts": {name: map_files.offer(piece) for name, piece in pieces.items()},
        "colouring": {
            "classes": [asdict(own) for own in colouring.classes],
            "ordered": colouring.ordered,
            "note": colouring.note,
        },
        "hidden": address.many("hide"),
        "period": [(day := address.day(end)) and day.isoformat() for end in ("since", "until")],
        "ring": [int(row) for row in ring],
    }

    def acted() -> None:
        if action := st.session_state["map"].get("action"):
            on_action(action)

    mount = st.components.v2.component("map", html=_HTML, css=_CSS, js=_START, isolate_styles=False)
    mount(data=data, key="map", on_action_change=acted)

"""What an analyst does with a trained project, timed. `scale` runs these at every size."""

import os
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from newsloom import Project


def _first_and_again(action: Callable[[int], object], repeats: int = 3) -> str:
    """`action` gets a new number each time, so that it can ask something new."""
    seconds = []
    for turn in range(repeats + 1):
        began = time.perf_counter()
        action(turn)
        seconds.append(time.perf_counter() - began)
    return f"{seconds[0]:.2f} / {sorted(seconds[1:])[repeats // 2]:.3f}"


def in_python(folder: Path) -> dict[str, str]:
    project = Project(folder)
    ids, texts = project.ids, project.articles["text"]
    actions: dict[str, Callable[[int], object]] = {
        "`similar(id)`": lambda turn: project.similar(ids[turn]),
        "`similar(text=...)`": lambda turn: project.similar(text=texts[turn]),
        '`similar(id, meaning="story")`': lambda turn: project.similar(ids[turn], meaning="story"),
        "`units()`": lambda turn: project.units(),
        "`table()`": lambda turn: project.table(),
        "`map()`": lambda turn: project.map(),
        "`evaluate()`": lambda turn: project.evaluate().to_dict(),
    }
    return {name: _first_and_again(action) for name, action in actions.items()}


def _script(name: str) -> None:
    from importlib import import_module

    from pages.parts import sidebar

    sidebar.show()
    import_module(f"pages.{name}").show()


def on_pages(folder: Path) -> dict[str, str]:
    """The time to run a page's script and build its messages, without the browser's drawing."""
    from streamlit.testing.v1 import AppTest

    os.environ["NEWSLOOM_HOME"] = os.fspath(folder.parent)
    project = Project(folder)
    ids, word = project.ids, project.run().words[:8]

    def show(name: str, state: dict[str, str] | None = None, **address: object) -> None:
        page = AppTest.from_function(_script, args=(name,), default_timeout=600)
        page.query_params.update({key: str(value) for key, value in address.items()})
        for key, value in (state or {}).items():
            page.session_state[key] = value
        if page.run().exception:
            raise RuntimeError(f"The {name} page failed: {page.exception[0].message}")

    def label(turn: int) -> None:
        """Until the next article is chosen. The page shows it without waiting for the refit."""
        project.set_labels({ids[turn]: "negative"}, "random")
        project.answers().label_queue.next()

    ranked = partial(show, "units", {"unit view": "Articles"})
    actions: dict[str, Callable[[int], object]] = {
        "Overview": lambda turn: show("overview"),
        "Articles": lambda turn: show("articles"),
        "Train": lambda turn: show("train"),
        "Map": lambda turn: show("map"),
        "Map: click": lambda turn: show("map", article=ids[turn]),
        "Map: search": lambda turn: show("map", q=word[turn]),
        "Similar": lambda turn: show("similar", article=ids[turn]),
        "Units: a topic": lambda turn: show("units", unit=turn),
        "Units: a code unit's articles": lambda turn: ranked(layer="code", unit=turn),
        "Units: an RBM 2 unit's articles": lambda turn: ranked(layer="rbm-2", unit=turn),
        "Polarity: over time": lambda turn: show("polarity", tab="Over time"),
        "Evaluate": lambda turn: show("evaluate"),
        "Polarity: a label": label,
    }
    return {name: _first_and_again(action) for name, action in actions.items()}

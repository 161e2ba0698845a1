"""UMAP, imported so that Numba compiles only what a map runs, and only for one core.

UMAP and PyNNDescent give Numba the types of many functions in advance, so the first import of an
installation compiles them all. Without the types, Numba compiles a function when it is first
called. Their parallel loops take several times as long to compile as plain ones, and would gain
nothing, because the other cores are busy while a map is drawn.
"""

import inspect
from collections.abc import Callable
from typing import Any
from unittest.mock import patch

import numba

_njit: Any = numba.njit


def _plain_njit(*function_or_types: Any, **options: Any) -> Any:
    def compiled(function: Callable[..., Any]) -> Any:
        if options.get("parallel"):
            # Numba's cache goes by name, and other users of UMAP must not get these loops.
            function.__qualname__ += "_on_one_core"
        return _njit(function, **options | {"parallel": False})

    function = next(filter(inspect.isfunction, function_or_types), None)
    return compiled(function) if function else compiled


with patch.object(numba, "njit", _plain_njit):
    from umap import UMAP

__all__ = ["UMAP"]

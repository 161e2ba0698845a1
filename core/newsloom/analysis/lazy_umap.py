"""UMAP, imported without compiling the parts of it that a map never runs.

UMAP and PyNNDescent give Numba the types of many functions in advance, so the first import of an
installation compiles them all, for about 40 seconds. Without the types, Numba compiles a function
when it is first called.
"""

import inspect
from typing import Any
from unittest.mock import patch

import numba

_njit: Any = numba.njit


def _njit_when_called(*function_or_types: Any, **options: Any) -> Any:
    return _njit(*filter(inspect.isfunction, function_or_types), **options)


with patch.object(numba, "njit", _njit_when_called):
    from umap import UMAP

__all__ = ["UMAP"]

"""Newsloom: see what is in a pile of news articles."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from newsloom.answers.selection import Selection
    from newsloom.errors import NewsloomError
    from newsloom.models.helmholtz.estimator import HelmholtzMachine
    from newsloom.models.rbm.estimator import RBMEncoder
    from newsloom.project import Project
    from newsloom.runs.settings import Settings
    from newsloom.text.vectorizer import Vectorizer

__all__ = [
    "HelmholtzMachine",
    "NewsloomError",
    "Project",
    "RBMEncoder",
    "Selection",
    "Settings",
    "Vectorizer",
]

# Imported on first use, so that the command line starts at once.
_MODULES = {
    "HelmholtzMachine": "models.helmholtz.estimator",
    "NewsloomError": "errors",
    "Project": "project",
    "RBMEncoder": "models.rbm.estimator",
    "Selection": "answers.selection",
    "Settings": "runs.settings",
    "Vectorizer": "text.vectorizer",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'newsloom' has no attribute {name!r}")
    return getattr(import_module(f"newsloom.{_MODULES[name]}"), name)

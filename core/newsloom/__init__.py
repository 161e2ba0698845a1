"""Newsloom: see what is in a pile of news articles."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from newsloom.errors import NewsloomError
    from newsloom.models.helmholtz import HelmholtzMachine
    from newsloom.models.stack import RBMEncoder
    from newsloom.project.project import Project
    from newsloom.project.settings import Settings
    from newsloom.text.vectorizer import Vectorizer

__all__ = ["HelmholtzMachine", "NewsloomError", "Project", "RBMEncoder", "Settings", "Vectorizer"]

# Imported on first use, so that the command line starts at once.
_MODULES = {
    "HelmholtzMachine": "models.helmholtz",
    "NewsloomError": "errors",
    "Project": "project.project",
    "RBMEncoder": "models.stack",
    "Settings": "project.settings",
    "Vectorizer": "text.vectorizer",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'newsloom' has no attribute {name!r}")
    return getattr(import_module(f"newsloom.{_MODULES[name]}"), name)

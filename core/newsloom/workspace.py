"""The app's home as pages and commands use it: its projects, and what is kept beside them."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from newsloom.corpus.public import PUBLIC_CORPORA, fetch_corpus
from newsloom.errors import NewsloomError
from newsloom.export.spreadsheets import table_bytes
from newsloom.project import PathLike, Project
from newsloom.storage import kept
from newsloom.storage.edits import LONGEST_NAME
from newsloom.storage.files import discard
from newsloom.storage.home import file_stem, new_folder, private_folder, project_folders
from newsloom.storage.imports import Outcome
from newsloom.storage.originals import Request

__all__ = [
    "LONGEST_NAME",
    "PUBLIC_CORPORA",
    "fetch",
    "file_stem",
    "kept",
    "new_project_folder",
    "project_folders",
    "sample_project",
    "table_bytes",
]


@contextmanager
def new_project_folder(name: str) -> Iterator[Path]:
    """A folder in the app's home to make a project in. If that fails, nothing is left."""
    folder = new_folder(name)
    try:
        yield folder
    except BaseException:
        discard(folder)
        raise


def sample_project() -> Project:
    """The app's project of the built-in sample alone. It is made only if there is none yet."""
    with FileLock(private_folder("work") / "sample.lock"):  # A double click asks twice at once.
        for folder in project_folders("sample*"):
            with suppress(NewsloomError):
                if [
                    own.invented for own in Project(folder).import_log.all() if not own.removed
                ] == [True]:
                    return Project(folder)
        with new_project_folder("sample") as folder:
            return Project.sample(folder)


def fetch(name: str, folder: PathLike | None = None) -> tuple[Project, Outcome]:
    """Download a public corpus into a project: by default, a new one in the app's home."""
    reading = fetch_corpus(name, private_folder("downloads"))
    title = PUBLIC_CORPORA[name.lower()].title

    def fill(target: PathLike) -> tuple[Project, Outcome]:
        project = Project.create(target, title)
        return project, project.add_reading(Request(), reading)

    if folder is not None:
        return fill(folder)
    with new_project_folder(title) as new:
        return fill(new)

"""Articles on their way into a project that may not exist yet. A mistake leaves nothing behind."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from newsloom.corpus.articles import empty_articles
from newsloom.corpus.cells.labels import parse_label_map
from newsloom.corpus.merging import merge_articles
from newsloom.corpus.options import ReadOptions
from newsloom.corpus.read import Reading, add_labels
from newsloom.corpus.sources import Source, Upload
from newsloom.errors import NewsloomError
from newsloom.export.json_lines import json_lines
from newsloom.project import PathLike, Project
from newsloom.runs.settings import Settings
from newsloom.storage.files import whole
from newsloom.storage.imports import Outcome
from newsloom.storage.originals import Request

__all__ = ["Intake", "Upload", "typed_options"]

# Beside a file of labels, these options are about that file.
_OF_LABELS = ("label_column", "label_map")


@dataclass(frozen=True)
class Intake:
    """Files that have been read, and perhaps a file of labels for them."""

    request: Request
    reading: Reading
    labels: Source | None
    label_options: dict[str, Any]
    labelled: Reading  # with the labels of that file

    @classmethod
    def of(cls, files: Sequence[Source], labels: Source | None = None, **options: Any) -> "Intake":
        theirs = {name: options[name] for name in (*_OF_LABELS, "id_column") if name in options}
        own = {
            name: value for name, value in options.items() if not (labels and name in _OF_LABELS)
        }
        request = Request.of(files, **own)
        reading = request.read()
        labelled = add_labels(reading, labels, ReadOptions(**theirs)) if labels else reading
        return cls(request, reading, labels, theirs, labelled)

    def json_lines(self) -> Iterator[str]:
        """The articles as JSON Lines, some thousands of lines at a time."""
        return json_lines(self.labelled.articles)

    def save(self, path: PathLike) -> None:
        """Write `json_lines` to a file, in UTF-8. A file that was read is never replaced."""
        target = Path(path)
        given = [*self.request.files, *([self.labels] if self.labels else [])]
        for source in (Path(own).resolve() for own in given if not isinstance(own, Upload)):
            if target.exists() and (target.samefile(source) or source in target.resolve().parents):
                raise NewsloomError(f"{path} is one of the files that were read. Choose another.")
        with whole(target) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(self.json_lines())

    def check_training(self, folder: PathLike, preset: str, **changes: Any) -> None:
        """Refuse now a training that would be refused once these articles were added."""
        from newsloom.training.checks import check_training

        known = Project(folder) if Project.is_project(Path(folder)) else None
        settings = (known.settings if known else Settings.of)(preset, **changes)
        held = known.articles if known else empty_articles()
        check_training(settings, merge_articles(held, self.reading.articles).articles)

    def add_to(
        self, folder: PathLike, replace: bool = False, trains: bool = False
    ) -> list[Outcome]:
        """If the caller `trains` next, the search index is left to a first training."""
        project = Project.create(folder)
        now = not trains or bool(project.run_numbers())
        outcomes = [project.add_reading(self.request, self.reading, replace=replace, catch_up=now)]
        if self.labels:
            outcomes += [project.add_labels(self.labels, outcomes[0].rows_in, **self.label_options)]
        return outcomes


def typed_options(typed: Mapping[str, Any]) -> dict[str, Any]:
    """The reading options that are given among a command's arguments."""
    given = {option.name: typed[option.name] for option in fields(ReadOptions)}
    given["label_map"] = parse_label_map(typed["label_map"]) if typed["label_map"] else None
    return {name: value for name, value in given.items() if value is not None}

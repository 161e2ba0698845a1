"""A run's folder: what was asked for, and which of its parts are there yet."""

from pathlib import Path
from typing import Self

from newsloom.runs.settings import Settings
from newsloom.storage.files import loading, read_json
from newsloom.storage.layout import run_folders
from newsloom.storage.store import Store


class RunFolder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.derived = folder / "derived"
        """A folder for what can be made again from the run and the articles. It may not exist."""
        self.caught_up = self.derived / "caught-up.json"
        """Written when all that is derived has been stored. It says for how many texts."""

    @classmethod
    def all_in(cls, store: Store) -> list[Self]:
        """Newest first."""
        return list(map(cls, run_folders(store.folder)))

    @property
    def number(self) -> int:
        return int(self.folder.name)

    @property
    def settings(self) -> Settings:
        with loading(self.folder / "request.json"):
            stored = read_json(self.folder / "request.json")["settings"]
            unsaid = {"rule": "plain", "sparsity": 0.0}  # by a run of format 1
            return Settings(**(unsaid | stored))

    @property
    def created(self) -> str:
        with loading(self.folder / "request.json"):
            return str(read_json(self.folder / "request.json")["created"])

    @property
    def has_models(self) -> bool:
        return (self.folder / "models").is_dir()

    @property
    def has_map(self) -> bool:
        return (self.folder / "map.parquet").is_file()

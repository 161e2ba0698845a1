"""The entry point of background processes: `python -m newsloom.background TASK FOLDER`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from newsloom.collector import collect_seldom

if TYPE_CHECKING:
    from newsloom.training import worker


def _catch_up(run: Path) -> None:
    from newsloom.project import Project

    Project(run.parents[1]).catch_up(int(run.name))


def _read_texts() -> "worker.ReadTexts":
    from newsloom.catching_up import with_texts

    return with_texts


if __name__ == "__main__":
    collect_seldom()
    from newsloom.training import worker

    worker.main(sys.argv[1:], _catch_up, _read_texts)

"""The entry point of background processes: `python -m newsloom.background TASK FOLDER`."""

import sys
from pathlib import Path

from newsloom.training import worker


def _catch_up(run: Path) -> None:
    from newsloom.project import Project

    Project(run.parents[1]).catch_up(int(run.name))


if __name__ == "__main__":
    worker.main(sys.argv[1], Path(sys.argv[2]), _catch_up)

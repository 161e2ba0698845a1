"""The folder that holds the app's projects."""

import os
import re
from itertools import count
from pathlib import Path

from platformdirs import user_data_path

from newsloom.storage.files import make_private_folder, writing


def home() -> Path:
    """`NEWSLOOM_HOME`, or the user's data folder."""
    given = os.environ.get("NEWSLOOM_HOME")
    return Path(given).expanduser().absolute() if given else user_data_path("newsloom", False)


def private_folder(name: str) -> Path:
    """A folder of the app's own in the home, which no project can be named after."""
    return make_private_folder(make_private_folder(home()) / f".{name}")


def project_folders(pattern: str = "*") -> list[Path]:
    """The projects in the home, newest first."""
    marks = [mark for mark in home().glob(f"{pattern}/project.json") if mark.parent.name[0] != "."]
    return [mark.parent for mark in sorted(marks, key=lambda mark: -mark.stat().st_mtime_ns)]


def file_stem(name: str) -> str:
    """A name made safe for a file on any system."""
    stem = re.sub(r"\W+", "-", name.lower())[:40].strip("-") or "project"
    return f"{stem}-project" if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem) else stem


def new_folder(name: str) -> Path:
    """Make an empty folder in the home, named after a project."""
    stem = file_stem(name)
    with writing(make_private_folder(home())):
        for number in count(1):
            folder = home() / (stem if number == 1 else f"{stem}-{number}")
            try:
                folder.mkdir(0o700)
            except FileExistsError:
                continue
            break
    return folder

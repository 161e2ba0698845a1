"""Values too long for a page's address, such as a lasso or a pasted text, kept under short keys.

They lie in the app's home, in a folder for each project that only its owner can open.
"""

import hashlib
import re
import shutil
from contextlib import suppress
from pathlib import Path

from newsloom.storage.files import whole, writing
from newsloom.storage.home import file_stem, private_folder, project_folders

# For each project. It holds dozens of the largest lassos, and many thousands of usual ones.
_MOST_BYTES = 100_000_000
_KEY = re.compile(r"[0-9a-f]{16}")


def _folder(project: str) -> Path:
    return private_folder("kept") / file_stem(project)


def keep(project: str, value: str) -> str:
    """Store a value for the project whose folder has this name, and return its key."""
    content = value.encode(errors="replace")
    path = _folder(project) / hashlib.sha256(content).hexdigest()[:16]
    if not path.exists():
        with writing(path.parent):
            path.parent.mkdir(mode=0o700, exist_ok=True)
        _make_room(path.parent)
        with whole(path) as draft:
            draft.write_bytes(content)
    return path.name


def recall(project: str, key: str) -> str | None:
    """The value under a key, or None if there is none."""
    if _KEY.fullmatch(key):
        with suppress(FileNotFoundError):
            return (_folder(project) / key).read_bytes().decode(errors="replace")
    return None


def forget_deleted_projects() -> None:
    """What was pasted into a project goes when the project does."""
    in_use = {_folder(each.name) for each in project_folders()}
    for folder in set(private_folder("kept").iterdir()) - in_use:
        shutil.rmtree(folder, ignore_errors=True)


def _make_room(folder: Path) -> None:
    """Remove the oldest values of a folder that is full."""
    total = 0
    with suppress(FileNotFoundError):  # Another tab is doing the same.
        for path in sorted(folder.iterdir(), key=lambda path: -path.stat().st_mtime_ns):
            total += path.stat().st_size
            if total > _MOST_BYTES:
                path.unlink()

"""A removal, a re-reading and a digest that are cut short leave things as before, or as after."""

import errno
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import contextmanager
from itertools import count

import pytest

from newsloom import Project
from newsloom.cli import main
from tests.answers.test_stories import EVENT, eruption
from tests.storage.test_faults import contents

SINCE = "2026-01-01"
COMMANDS = {
    "remove an article": lambda project: ["remove", project.folder, "--id", project.ids[0]],
    "remove an import": lambda project: ["remove", project.folder, "--import", "2"],
    "read again": lambda project: ["reread", project.folder, "--import", "2", "--date-column", ""],
    "digest": lambda project: ["digest", project.folder, "--since", SINCE, "--out", out(project)],
}


def out(project):
    return project.folder.parent / "digest.html"


def state(home):
    """All that the analyst would miss."""
    project = Project(home / "news")
    table = project.table(codes=False)[["id", "text", "date", "label", "topic_name", "story"]]
    found = project.search("volcano")["id"].tolist()
    return table.to_csv(), found, out(project).read_text(encoding="utf-8")


def finished(home, name):
    """Whether the command succeeds. If it does not, it says why and raises nothing."""
    return main(list(map(str, COMMANDS[name](Project(home / "news"))))) == 0


@pytest.fixture(scope="module")
def before(trained, tmp_path_factory):
    """A folder with a project that has been worked on, and with yesterday's digest."""
    home = tmp_path_factory.mktemp("before")
    project = Project(shutil.copytree(trained.folder, home / "news"))
    project.add(eruption("2026-01-05", EVENT))
    project.set_labels({project.ids[1]: "neutral", project.ids[-1]: "negative"})
    project.name_unit(0, "Kept")
    out(project).write_text("yesterday's", encoding="utf-8")
    return home, state(home)


@pytest.fixture(scope="module", params=list(COMMANDS))
def change(request, before, tmp_path_factory):
    """A command's name, the folder before it, and the states before and after it."""
    home = shutil.copytree(before[0], tmp_path_factory.mktemp("after") / "home")
    assert finished(home, request.param)
    after = state(home)
    assert after != before[1]
    return request.param, *before, after


def test_a_kill_at_any_write(change, tmp_path, monkeypatch):
    """A copy of the folder at each moment is what a kill at that moment would leave."""
    name, original, *states = change
    home, moments = shutil.copytree(original, tmp_path / "home"), []

    def watched(function):
        def call(*arguments, **options):
            if not moments or contents(moments[-1]) != contents(home):
                moments.append(shutil.copytree(home, tmp_path / str(len(moments))))
            return function(*arguments, **options)

        return call

    with monkeypatch.context() as patch:
        for module, function in ((os, "replace"), (os, "unlink"), (sqlite3, "connect")):
            patch.setattr(module, function, watched(getattr(module, function)))
        assert finished(home, name)
    assert len(moments) > 1
    for moment in moments:
        assert state(moment) in states


@contextmanager
def no_file_beyond(size):
    """The system itself refuses the writes, so SQLite and Arrow meet the refusal too."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize("size", [0, 3000, 30_000])
def test_a_disk_that_fills_in_the_middle_of_a_file(change, size, tmp_path, capsys):
    name, original, earlier, later = change
    home = shutil.copytree(original, tmp_path / "home")
    with no_file_beyond(size):
        done = finished(home, name)
    assert done or "Could not write" in capsys.readouterr().err
    assert size or not done
    assert state(home) == (later if done else earlier)
    assert not list(home.rglob(".draft-*"))
    assert done or (finished(home, name) and state(home) == later)


def test_a_disk_that_fills_after_any_number_of_files(change, tmp_path, monkeypatch, capsys):
    name, original, earlier, later = change
    for allowed in count():
        home, writes = shutil.copytree(original, tmp_path / str(allowed)), count(1)

        def fsync(file, allowed=allowed, writes=writes):
            if next(writes) > allowed:
                raise OSError(errno.ENOSPC, "No space left on device")

        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", fsync)
            done = finished(home, name)
        assert done or "No space left" in capsys.readouterr().err
        assert state(home) == (later if done else earlier)
        if next(writes) <= allowed + 1:  # Nothing was refused.
            break


def test_a_digest_changes_no_file_of_the_project_and_needs_no_room(before, tmp_path, capsys):
    folder = shutil.copytree(before[0] / "news", tmp_path / "news")
    command = ["digest", str(folder), "--since", SINCE, "--html"]
    assert main(command) == 0
    expected = capsys.readouterr().out
    for derived in (folder / ".derived", folder / "runs/1/derived"):
        shutil.rmtree(derived)
    files = contents(folder)
    with no_file_beyond(0):
        assert main(command) == 0
    assert capsys.readouterr().out == expected
    assert main(command) == 0 and contents(folder) == files


def test_output_that_does_not_fit_on_the_disk_gets_a_message(before, tmp_path):
    command = [sys.executable, "-m", "newsloom", "digest", before[0] / "news", "--since", SINCE]
    with (tmp_path / "digest.txt").open("w") as file, no_file_beyond(10):
        ended = subprocess.run(command, stdout=file, stderr=subprocess.PIPE, text=True, check=False)
    assert ended.returncode == 1 and ended.stderr.startswith("newsloom: Could not write")
    assert len(ended.stderr.splitlines()) == 1

"""Killed processes, full disks, rival writers and damaged files."""

import errno
import os
import shutil
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import pandas as pd
import psutil
import pytest
from filelock import FileLock

from newsloom import NewsloomError, Project
from newsloom.storage import files
from newsloom.storage.home import private_folder

SMALL = {"layer_sizes": (32, 16)}
ENDLESS = {"layer_sizes": (32, 16), "epochs": 10**6}


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def worker_of(job):
    task = ["train", os.fspath(job.folder)]
    children = [each for each in psutil.Process().children() if not gone(each)]
    return next(each for each in children if each.cmdline()[-2:] == task)


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def contents(folder):
    own = (each for each in folder.rglob("*") if each.is_file() and each.name != ".lock")
    return {each.relative_to(folder): each.read_bytes() for each in own}


@pytest.fixture
def worked_on(project):
    """A project with a label and a name, and a check that a folder still holds all its work."""
    project.set_labels({project.ids[0]: "neutral"})
    project.name_unit(0, "Kept")
    before = project.table()[["id", "label", "topic_name", "x", "code_0"]]

    def check(folder):
        opened = Project(folder)
        pd.testing.assert_frame_equal(opened.table(run=1)[before.columns][:500], before)
        for number in opened.run_numbers():
            assert len(opened.similar(opened.ids[0], run=number)) == 10
        assert len(opened.ids) == 500 + 3 * (len(opened.imports()) - 1)

    return project, check


def test_a_crash_before_or_after_any_write_loses_nothing(worked_on, news, tmp_path, monkeypatch):
    """A copy of the folder at each moment is what a kill at that moment would leave."""
    project, check = worked_on
    rename, moments = files._rename, []

    def watched(source, target):
        if target.name != "status.json":
            ignore = shutil.ignore_patterns("map.*")
            moments.append(
                shutil.copytree(project.folder, tmp_path / str(len(moments)), ignore=ignore)
            )
            shutil.copy(project.folder / "runs/1/map.parquet", moments[-1] / "runs/1")
        rename(source, target)

    monkeypatch.setattr(files, "_rename", watched)
    project.add(news[:3].assign(id=["x", "y", "z"]))
    project.rename("Renamed")
    project.export(tmp_path / "out.csv")
    project.train(**SMALL)
    monkeypatch.undo()
    assert len(moments) > 10
    for folder in [*moments, project.folder]:
        check(folder)


@pytest.mark.parametrize("action", ["add", "reread", "rename", "export", "pack", "start"])
def test_a_full_disk_at_any_write_gives_a_message_and_loses_nothing(
    worked_on, news, tmp_path, monkeypatch, action
):
    project, check = worked_on
    (out := tmp_path / "out.csv").write_text("earlier", encoding="utf-8")
    act = {
        "add": lambda: project.add(news[:3].assign(id=["x", "y", "z"])),
        "reread": lambda: project.read_again(1, text_column="title"),
        "rename": lambda: project.rename("Renamed"),
        "export": lambda: project.export(out),
        "pack": lambda: project.pack(out),
        "start": lambda: project.train(**SMALL),
    }[action]
    for allowed in range(0, 9 if action == "start" else 1, 2):
        writes = count()

        def fsync(file, allowed=allowed, writes=writes):
            if next(writes) >= allowed:
                raise OSError(errno.ENOSPC, "No space left on device")

        with monkeypatch.context() as patch, pytest.raises(NewsloomError, match="No space left"):
            patch.setattr(os, "fsync", fsync)
            act()
        check(project.folder)
        assert not any(job.status().active for job in project.jobs())
    assert out.read_text(encoding="utf-8") == "earlier" and project.name == "News"
    assert not list(tmp_path.rglob(".draft-*"))


def test_a_killed_process_s_drafts_are_cleared_but_not_one_being_written(project, news, tmp_path):
    with subprocess.Popen([sys.executable, "-c", ""]) as dead:
        pass
    for folder, act in (
        (project.folder / "imports", lambda: project.add(news[:1])),
        (tmp_path, lambda: project.export(tmp_path / "out.xlsx")),
    ):
        left, fresh = (folder / f".draft-{pid}-0123456789ab" for pid in (dead.pid, os.getpid()))
        left.touch(), fresh.touch()
        act()
        assert list(folder.glob(".draft-*")) == [fresh]


KILLED_AT_COMMIT = """
import os, sys
from contextlib import contextmanager
from newsloom import Project
from newsloom.storage.database import Database

changing = Database.changing

@contextmanager
def dying(self, *parts):
    with changing(self, *parts) as session:
        session.execute("PRAGMA cache_size = 1")  # so that half of the change reaches the file
        yield session
        os._exit(9)

Database.changing = dying
exec(sys.argv[2], {"project": Project(sys.argv[1])})
"""


@pytest.mark.parametrize(
    "change",
    ["read_again(1, text_column='title')", "remove(import_number=1)", "remove(project.ids[:400])"],
)
def test_a_kill_during_a_correction_leaves_the_project_as_it_was(worked_on, news, change):
    project, check = worked_on
    command = [sys.executable, "-c", KILLED_AT_COMMIT, project.folder, f"project.{change}"]
    assert subprocess.run(command, check=False).returncode == 9
    check(project.folder)
    project.add(news[:3].assign(id=["x", "y", "z"]))
    assert len(list(project.folder.glob("imports/*"))) == 2


def test_a_label_on_a_full_disk_is_refused_whole(worked_on, monkeypatch):
    project, check = worked_on
    connect = sqlite3.connect

    def cramped(*arguments, **options):
        database = connect(*arguments, **options)
        database.execute("PRAGMA max_page_count = 1")  # No page beyond those that it has.
        return database

    with monkeypatch.context() as patch, pytest.raises(NewsloomError, match="disk is full"):
        patch.setattr(sqlite3, "connect", cramped)
        project.set_labels(dict.fromkeys(project.ids, "positive"))
    check(project.folder)


LABELLER = """
import sys
from newsloom import Project
project = Project(sys.argv[1])
for article in project.ids[int(sys.argv[2]) : 500 : 4]:
    project.set_labels({article: "given"})
    print(article, flush=True)
"""


def labeller(project, first):
    command = [sys.executable, "-c", LABELLER, project.folder, str(first)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def test_a_process_killed_while_labelling_keeps_every_label_that_it_confirmed(project):
    with labeller(project, 0) as process:
        confirmed = [process.stdout.readline().strip() for _ in range(20)]
        process.kill()
    assert set(Project(project.folder).articles.set_index("id")["label"][confirmed]) == {"given"}


def test_rival_writers_lose_no_edit(project, news):
    def tab(number):
        own = Project(project.folder)
        for step in range(4):
            own.add(news[:1].assign(id=f"tab{number}-{step}"))
            own.name_unit(4 * number + step, "named")

    with (
        labeller(project, 0) as first,
        labeller(project, 1) as second,
        ThreadPoolExecutor() as tabs,
    ):
        list(tabs.map(tab, range(2)))
        first.communicate(), second.communicate()
    assert (project.articles["label"] == "given").sum() == 250
    assert len(project.table()) == 508 and set(project.units()["name"]) == {"named"}


def test_a_killed_worker_shows_as_failed_and_can_be_started_again(worked_on):
    project, check = worked_on
    job = project.start_training(project.settings(**ENDLESS))
    wait_for(lambda: job.status().curves)
    worker = worker_of(job)
    children = worker.children(recursive=True)
    worker.kill()
    wait_for(lambda: job.status().state == "failed" and all(map(gone, children)))
    assert "ended without finishing" in job.status().reason
    check(project.folder)

    again = project.start_training(project.settings(**SMALL))
    wait_for(lambda: again.has_models)
    again.stop()
    assert project.table()["x"].notna().all()  # by the quick layout, if UMAP's is not there yet
    again.start()
    wait_for(lambda: not again.status().active)
    assert again.status().state == "done" and again.has_map


def test_trainings_queue_and_stop_ends_the_worker(project):
    with FileLock(private_folder("work") / "training.lock"):
        job = project.start_training(project.settings(**ENDLESS))
        wait_for(lambda: "another training" in job.status().stage)
        assert job.status().state == "queued" and not job.status().curves
    wait_for(lambda: job.status().curves)
    worker = worker_of(job)
    job.stop()
    wait_for(lambda: gone(worker))
    assert job.status().state == "stopped" and project.run_numbers() == [1]


def test_no_worker_outlives_the_app(project):
    script = f"""
import sys
from newsloom import Project
project = Project(sys.argv[1])
project.start_training(project.settings(**{ENDLESS}))
input()
"""
    with subprocess.Popen(
        [sys.executable, "-c", script, project.folder], stdin=subprocess.PIPE
    ) as app:
        wait_for(lambda: project.jobs()[0].number == 2 and project.jobs()[0].status().curves)
        workers = psutil.Process(app.pid).children(recursive=True)
        app.kill()
    assert len(workers) >= 2
    wait_for(lambda: all(map(gone, workers)))


@pytest.mark.parametrize("damage", ["cut", "garbled", "missing"])
@pytest.mark.parametrize(
    "name",
    [
        "imports/*/articles.parquet", "project.sqlite", "runs/1/request.json", "runs/1/map.parquet",
        "runs/1/models/encoder.npz", "runs/1/models/topics.npz", "runs/1/models/reader.json",
        "runs/1/results-0/codes.npz", "runs/1/results-0/counts.npz",
        "runs/1/results-0/rows.parquet",
    ],
)  # fmt: skip
def test_a_damaged_project_gets_a_message_and_is_left_untouched(project, name, damage):
    [path] = project.folder.glob(name)
    data = path.read_bytes()
    if damage == "missing" and path.name != "map.parquet":  # A missing map is only a quick layout.
        path.unlink()
    else:
        path.write_bytes(data[: len(data) // 7] if damage == "cut" else data[::-1])
    before = contents(project.folder)
    with pytest.raises(NewsloomError, match=rf"{path.name} is damaged"):
        opened = Project(project.folder)
        opened.table(), opened.similar(text="oil prices")
    assert contents(project.folder) == before


def test_a_newer_format_is_refused_and_left_untouched(project):
    (project.folder / "project.json").write_text('{"format": 3}', encoding="utf-8")
    before = contents(project.folder)
    for open_it in (Project, Project.create):
        with pytest.raises(NewsloomError, match="newer Newsloom"):
            open_it(project.folder)
    assert contents(project.folder) == before


def test_a_project_that_lost_its_mark_is_not_made_anew(project):
    (project.folder / "project.json").unlink()
    before = contents(project.folder)
    with pytest.raises(NewsloomError, match=r"project\.json is missing"):
        Project.create(Path(project.folder))
    assert contents(project.folder) == before

import io
import os
import sys
import threading

import pytest

from newsloom import NewsloomError, Project
from newsloom.cli import main
from newsloom.commands import progress, searching
from newsloom.commands.output import say, show
from newsloom.commands.progress import status_line


class Terminal(io.StringIO):
    def __init__(self):
        super().__init__()
        self._written = threading.Condition()

    def isatty(self):
        return True

    def fileno(self):
        return 2

    def write(self, text):
        with self._written:
            self._written.notify_all()
            return super().write(text)

    def screen(self):
        """The lines that a person sees. A carriage return writes over its line."""
        lines = []
        for written in self.getvalue().split("\n"):
            line = ""
            for part in written.split("\r"):
                line = part + line[len(part) :]
            lines.append(line.rstrip())
        return lines

    def wait_for(self, text):
        with self._written:
            assert self._written.wait_for(lambda: text in self.screen()[-1], 120), self.getvalue()


@pytest.fixture
def terminal(monkeypatch):
    """Call it to put both streams on one screen, where every command counts as slow."""

    def attach():
        screen = Terminal()
        monkeypatch.setattr(sys, "stdout", screen)
        monkeypatch.setattr(sys, "stderr", screen)
        monkeypatch.setattr(os, "tcgetpgrp", lambda _: os.getpgrp(), raising=False)
        monkeypatch.setattr(progress, "PATIENCE", 0)
        return screen

    return attach


def test_the_line_moves_gives_way_to_messages_and_leaves_nothing(terminal):
    screen = terminal()
    with status_line.showing("Reading the {files}"):
        screen.wait_for("| Reading the {files}")
        screen.wait_for("/ Reading the {files}")
        say("Read.")
        status_line.tell("Training", 0.5, 12.2)
        screen.wait_for("about 12 s left")
        assert "Training" in screen.screen()[-1] and "50%" in screen.screen()[-1]
    assert screen.screen() == ["Read.", ""]


def test_a_quick_command_shows_nothing(terminal, monkeypatch):
    screen = terminal()
    monkeypatch.setattr(progress, "PATIENCE", 3600)
    with status_line.showing("Searching"):
        show("found")
    assert screen.getvalue() == "found\n"


def test_a_log_gets_nothing(terminal, monkeypatch):
    screen = terminal()
    monkeypatch.setattr(Terminal, "isatty", lambda _: False)
    threads = set(threading.enumerate())
    with status_line.showing("Searching"):
        assert set(threading.enumerate()) <= threads
    assert screen.getvalue() == ""


@pytest.mark.skipif(os.name != "posix", reason="Windows has no background jobs")
def test_a_command_in_the_background_leaves_the_prompt_alone(terminal, monkeypatch):
    screen, looks = terminal(), threading.Semaphore(0)
    with status_line.showing("Searching"):
        screen.wait_for("Searching")
        monkeypatch.setattr(os, "tcgetpgrp", lambda _: looks.release() or -1)
        looks.acquire()
        before = screen.getvalue()
        looks.acquire()
        looks.acquire()
    assert screen.getvalue() == before


def test_the_line_is_gone_before_a_pager_gets_the_results(terminal, monkeypatch):
    screen, (out, into) = terminal(), os.pipe()
    with os.fdopen(out, "rb") as pager, os.fdopen(into, "w", encoding="utf-8") as pipe:
        monkeypatch.setattr(sys, "stdout", pipe)
        with status_line.showing("Searching"):
            screen.wait_for("Searching")
            show("found")
            assert screen.screen() == [""]
        pipe.close()
        assert pager.read().splitlines() == [b"found"]


@pytest.mark.parametrize(
    ("error", "left"), [(NewsloomError("No."), ["newsloom: No.", ""]), (KeyboardInterrupt(), [""])]
)
def test_a_failure_takes_the_line_away(terminal, monkeypatch, error, left):
    def fail(args):
        screen.wait_for("Searching")
        raise error

    screen = terminal()
    monkeypatch.setattr(searching, "run_search", fail)
    assert main(["search", "desk", "oil"]) and screen.screen() == left


@pytest.mark.parametrize(
    "command",
    [
        "stories",
        "search oil",
        "entities",
        "similar --text oil",
        "units --json",
        "digest --since 2025-06-01",
        "evaluate",
        "imports",
    ],
)
def test_a_slow_command_ends_with_the_screen_of_a_quick_one(
    terminal, monkeypatch, project, command
):
    name, *options = command.split()
    quick, arguments = terminal(), [name, str(project.folder), *options]
    monkeypatch.setattr(progress, "PATIENCE", 3600)
    assert main(arguments) == 0

    def open_slowly(self, folder, really=Project.__init__):
        slow.wait_for(":")
        really(self, folder)

    slow = terminal()
    monkeypatch.setattr(Project, "__init__", open_slowly)
    assert main(arguments) == 0
    assert "\r" in slow.getvalue() and slow.screen() == quick.screen()

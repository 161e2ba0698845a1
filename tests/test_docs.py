"""The manual has every public name, its examples run, and its links lead somewhere."""

import argparse
import ast
import dataclasses
import inspect
import re
import shlex
from pathlib import Path

import pytest

import newsloom
from newsloom import Project, Selection, Settings
from newsloom.cli import _parser, main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


@pytest.mark.parametrize(
    "page", [own for own in PAGES if blocks(own, "python")], ids=lambda own: own.name
)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in blocks(page, "python"):
        exec(block, names)
    assert len(names) > 1


def test_command_line_examples_run(news, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    numbered = news.assign(id=range(len(news)))
    numbered[:150].to_csv("news.csv", index=False)
    numbered[150:160].to_csv("today.csv", index=False)
    lines = "".join(blocks(ROOT / "docs" / "command-line.md", "sh")).splitlines()
    assert lines
    for line in lines:
        assert main(shlex.split(line, comments=True)[1:]) == 0, line


@pytest.mark.parametrize("page", PAGES, ids=lambda own: own.name)
def test_links_lead_somewhere(page):
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose(page, "|`.*?`")):
        target = page.parent / file if file else page
        assert target.exists()
        if heading:
            titles = re.findall(r"^#+ (.*)", prose(target).lower(), re.M)
            assert heading in [re.sub(r"[^\w -]", "", own).replace(" ", "-") for own in titles]


def prose(page, also_without=""):
    return re.sub(f"```.*?```{also_without}", "", page.read_text(encoding="utf-8"), flags=re.S)


def code_in(page):
    return re.findall("`(.*?)`", prose(ROOT / "docs" / page))


def test_every_public_call_is_described_with_its_parameters():
    described = [re.findall(r"\w+", own.removeprefix("Project.")) for own in code_in("python.md")]
    public = {name: getattr(Project, name) for name in dir(Project) if not name.startswith("_")}
    public |= {name: getattr(newsloom, name) for name in newsloom.__all__}
    missing = []
    for name, thing in public.items():
        has_own = callable(thing) and thing not in (Settings, Selection, newsloom.NewsloomError)
        wanted = set(inspect.signature(thing).parameters if has_own else ()) - {"self", "run"}
        if not any(words[:1] == [name] and wanted <= set(words) for words in described):
            missing.append((name, wanted))
    assert missing == []
    assert {field.name for field in dataclasses.fields(Selection)} <= set(code_in("search.md"))


def test_every_setting_is_described_with_its_default():
    section = prose(ROOT / "docs" / "python.md").split("## Settings")[1].split("##")[0]
    rows = re.findall(r"^\| `(\w+)` \| `(.*?)` \|", section, re.M)
    assert {name: ast.literal_eval(value) for name, value in rows} == vars(Settings())


def test_every_command_is_described_with_its_options():
    def options(parser):
        return {own.option_strings[0] for own in parser._actions if own.option_strings}

    def named(text):
        return set(re.findall(r"--[a-z-]+", text))

    [commands] = [own for own in _parser()._actions if isinstance(own, argparse._SubParsersAction)]
    page = prose(ROOT / "docs" / "command-line.md")
    reading = (ROOT / "docs" / "input-formats.md").read_text(encoding="utf-8")
    assert options(_parser()) - named(page) == {"-h"}
    missing = {}
    for name, parser in commands.choices.items():
        [row] = re.findall(rf"^\| (?:`[^`]*`, )?`{name} .*", page, re.M)
        described = named(row + reading * ("reading options" in row)) | {"-h", "--run"}
        missing[name] = options(parser) - described
    assert not any(missing.values()), missing

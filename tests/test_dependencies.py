"""Each system is offered only versions that work on it."""

import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

LINUX = {"sys_platform": "linux", "platform_machine": "x86_64"}
WINDOWS = {"sys_platform": "win32", "platform_machine": "AMD64"}
INTEL_MAC = {"sys_platform": "darwin", "platform_machine": "x86_64"}
APPLE_MAC = {"sys_platform": "darwin", "platform_machine": "arm64"}


@pytest.mark.parametrize(
    ("system", "name", "version", "allowed"),
    [
        (INTEL_MAC, "numba", "0.62.1", True),
        (INTEL_MAC, "numba", "0.63.0", False),
        (APPLE_MAC, "numba", "0.63.0", True),
        (WINDOWS, "mecab-ko", "1.0.2", True),
        (WINDOWS, "mecab-ko", "1.0.3", False),
        (LINUX, "mecab-ko", "1.0.3", True),
        (LINUX, "sudachipy", "0.6.10", False),
    ],
)
def test_versions_allowed(system, name, version, allowed):
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
    rules = [
        rule.specifier
        for rule in map(Requirement, project["project"]["dependencies"])
        if rule.name == name and (rule.marker is None or rule.marker.evaluate(system))
    ]
    assert all(version in rule for rule in rules) == allowed

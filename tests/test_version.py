"""The version tells a colleague what to install."""

import re
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def test_the_version_has_the_changelog_s_first_section_and_no_other(cli):
    version = PROJECT["version"]
    newest, *earlier = re.findall(r"^## (.*)", (ROOT / "CHANGELOG.md").read_text(), re.M)
    assert newest == version and version not in earlier
    assert f"version: {version}" in (ROOT / "CITATION.cff").read_text().splitlines()
    assert cli("--version")[:2] == (0, f"shufflelab {version}\n")


@pytest.mark.parametrize(
    ("python", "takes_2_5"), [("3.11", False), ("3.14", False), ("3.15", True)]
)
def test_only_a_later_python_gets_a_later_numpy(python, takes_2_5):
    lines = [*PROJECT["dependencies"], *(ROOT / "constraints.txt").read_text().splitlines()]
    environment = {"python_version": python, "python_full_version": f"{python}.0"}
    numpy = [Requirement(line) for line in lines if re.match(r"numpy\b", line)]
    pinned = [each for each in numpy if each.marker.evaluate(environment)]
    (pin,) = (
        each.version for needed in pinned for each in needed.specifier if each.operator == "=="
    )
    assert all(needed.specifier.contains(pin) for needed in pinned)
    assert (tuple(map(int, pin.split("."))) >= (2, 5)) == takes_2_5

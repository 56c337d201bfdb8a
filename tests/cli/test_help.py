"""Every command's help ends with one example, and that example works as typed."""

import importlib
import shlex
import shutil
from pathlib import Path

import pytest

from shufflelab.cli import COMMANDS
from shufflelab.coded.plan.cluster import Cluster

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
NEED_A_BUILD = ["build", "verify", "diff"]


@pytest.fixture
def example(cli, monkeypatch):
    """Return the arguments on the last line of a command's help, in a narrow terminal."""
    monkeypatch.setenv("COLUMNS", "40")

    def example(command):
        status, out, _ = cli(command, "--help")
        assert status == 0
        comment, typed = out.split("\nexample:\n")[1].splitlines()
        assert comment.startswith("  # ")
        program, *arguments = shlex.split(typed)
        assert [program, arguments[0]] == ["shufflelab", command]
        return arguments

    return example


def test_with_no_arguments_the_commands_are_listed(cli):
    status, out, error = cli()
    assert (status, out, error) == (2, cli("--help")[1], "")
    assert set(COMMANDS) <= {line.split()[0] for line in out.splitlines() if line}


def test_the_version_needs_no_command(cli):
    status, out, _ = cli("--version")
    assert (status, out.split()[0]) == (0, "shufflelab")


@pytest.mark.parametrize("command", [name for name in COMMANDS if name not in NEED_A_BUILD])
def test_an_example_runs(cli, example, command, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(EXAMPLES, tmp_path / "examples"))
    if command == "generate":
        cli("init")
    status, _, error = cli(*example(command))
    assert status == 0, error


@pytest.mark.parametrize("command", NEED_A_BUILD)
def test_an_example_that_needs_a_build_parses(cli, example, command, monkeypatch):
    monkeypatch.setattr(importlib.import_module(f"shufflelab.cli.{command}"), "run", lambda _: 0)
    assert cli(*example(command)) == (0, "", "")


@pytest.mark.parametrize("key", ["coding_speed", "unicast_speed", "multicast_speed"])
def test_the_help_of_plan_gives_the_real_default_speeds(cli, key):
    text = " ".join(cli("plan", "--help")[1].split())
    entry = text.split(f" --{key.replace('_', '-')} SPEED ")[1].split(" --")[0]
    assert entry.endswith(f"(default: {Cluster.model_fields[key].default})")

"""`help()` on any public name shows an example, and names every parameter and config key."""

import doctest
import inspect
import json
import re
from pathlib import Path

import pytest

import shufflelab

SCHEMA = json.loads(
    (Path(__file__).parents[2] / "workflow/config.schema.json").read_text(encoding="utf-8")
)
ONLY_IN_A_BUILD = {"url", "sha256"}

LAW = {"law": "constant", "mean": 2}
WORKLOADS = {
    "stream": shufflelab.stream(keys=10, frequency=LAW),
    "graph": shufflelab.graph(nodes=10, in_degree=LAW, out_degree="same"),
    "job": shufflelab.job(servers=3, keys=3, subfiles=6, assigned=2),
}
PUBLIC = {name: getattr(shufflelab, name) for name in shufflelab.__all__} | {
    f"{kind}.{name}": member
    for kind, workload in WORKLOADS.items()
    for name, member in inspect.getmembers(type(workload))
    if not name.startswith("_") and (inspect.isfunction(member) or isinstance(member, property))
}


def parameters(member):
    if isinstance(member, property) or member is shufflelab.InputError:  # neither has a signature
        return set()
    return set(inspect.signature(member).parameters) - {"self"}


def names_in(member):
    """Return the names that head an entry of a numpy-style docstring, or stand in backticks.

    Plain prose does not count, since `name`, `keys` and `where` are also ordinary words.
    """
    docstring = inspect.getdoc(member) or ""
    entries = re.findall(r"^\**(\w+(?:, \w+)*)(?: : .*)?$", docstring, re.MULTILINE)
    return {*re.findall(r"\w+", " ".join(entries)), *re.findall(r"`(\w+)[`=(]", docstring)}


def config_keys(section):
    reference = SCHEMA["properties"][section]["additionalProperties"]["$ref"]
    return set(SCHEMA["$defs"][reference.removeprefix("#/$defs/")]["properties"])


@pytest.mark.parametrize("name", PUBLIC)
def test_a_docstring_has_an_example(name):
    assert doctest.DocTestParser().get_examples(inspect.getdoc(PUBLIC[name]) or "")


@pytest.mark.parametrize("name", PUBLIC)
def test_a_docstring_names_every_parameter(name):
    assert parameters(PUBLIC[name]) - names_in(PUBLIC[name]) == set()


@pytest.mark.parametrize("kind", WORKLOADS)
def test_a_workload_s_docstring_names_every_config_key(kind):
    assert config_keys(f"{kind}s") - ONLY_IN_A_BUILD - names_in(PUBLIC[kind]) == set()

"""Read a config file's YAML, or refuse it with the line and the cause."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, MappingNode, Node, ScalarNode, YAMLError
from ruamel.yaml.constructor import DuplicateKeyError, SafeConstructor

from shufflelab.base.errors import InputError
from shufflelab.config import typos

MOST_LEVELS = 20
MOST_REPEATED = 1_000_000
"""The values that aliases may add to those written out."""
SHORT_COUNT = re.compile(r"([0-9][0-9_]*(?:\.[0-9]+)?) ?([kKMGT])")


class Bare(str):
    """Text that a config has without quotes, and so may mean a number or a truth value."""


class _TypoError(Exception):
    """Carries a `Typo` out of the YAML loader."""


class _AsTyped(SafeConstructor):
    """Keeps every value as text, so that `007` and `no` stay names. The model converts them."""

    def construct_document(self, node: Node) -> Any:
        sizes: dict[int, int] = {}
        if _expanded_size(node, sizes, 0) - len(sizes) > MOST_REPEATED:
            raise OverflowError
        if typo := next(typos.in_valid_yaml(node), None):
            raise _TypoError(typo)
        return super().construct_document(node)


def _text(_constructor: SafeConstructor, node: ScalarNode) -> str:
    # JSON has no way to write 10k but in double quotes.
    is_bare = node.style is None or (node.style == '"' and SHORT_COUNT.fullmatch(node.value))
    return Bare(node.value) if is_bare else node.value


def _null(constructor: SafeConstructor, node: ScalarNode) -> str | None:
    return None if node.value in ("", "~") else _text(constructor, node)


for _tag in ("str", "int", "float", "bool", "timestamp", "value"):
    _AsTyped.add_constructor(f"tag:yaml.org,2002:{_tag}", _text)
_AsTyped.add_constructor("tag:yaml.org,2002:null", _null)


def parse(path: Path) -> dict[str, Any]:
    """Return a config's keys and values, as text."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such file; `shufflelab init` writes a config.yaml")
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _AsTyped
    try:
        document = yaml.load(path)
    except RecursionError:
        raise InputError(
            f"{path}: it is nested more than {MOST_LEVELS} levels deep; check the brackets and "
            "aliases"
        ) from None
    except OverflowError:
        raise InputError(
            f"{path}: its aliases (*name) stand for more than {MOST_REPEATED:,} values; use fewer"
        ) from None
    except _TypoError as error:
        raise _refusal(path, *error.args) from None
    except DuplicateKeyError as error:
        line = error.problem_mark.line + 1
        key = str(error.problem).split(" with value")[0].removeprefix("found duplicate key ")
        raise InputError(
            f"{path}, line {line}: {key} is used twice; merge the two, or rename or remove one"
        ) from None
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f"{path}, line {mark.line + 1}" if mark else path
        cause = getattr(error, "problem", None) or str(error).splitlines()[0]
        text = path.read_text("utf-8-sig", errors="replace")
        if mark and (typo := typos.in_invalid_yaml(text, mark.line + 1, cause)):
            raise _refusal(path, typo) from None
        raise InputError(
            f"{where}: this is not valid YAML ({cause}); check the brackets, indent with "
            "spaces, and save as UTF-8"
        ) from None
    if isinstance(document, str) and (message := typos.colon_without_space(document)):
        raise InputError(f"{path}: {message}")
    if not isinstance(document, dict):
        raise InputError(
            f"{path}: a config must have keys such as streams:; `shufflelab init` writes an example"
        )
    return document


def _refusal(path: Path, typo: typos.Typo) -> InputError:
    return InputError(f"{path}, line {typo.line}: {typo.message}")


def with_texts_changed(value: Any, change: Callable[[str], Any]) -> Any:
    """Change each text among a config's values, at any depth. Other objects stay as they are.

    >>> with_texts_changed({"a": ["b", 1]}, str.upper)
    {'a': ['B', 1]}
    """
    if type(value) is dict:
        return {key: with_texts_changed(inner, change) for key, inner in value.items()}
    if type(value) is list:
        return [with_texts_changed(inner, change) for inner in value]
    return change(value) if isinstance(value, str) else value


def _expanded_size(node: Node, sizes: dict[int, int], level: int) -> int:
    """Count the values under a node, were every alias written out."""
    if level > MOST_LEVELS:
        raise RecursionError
    if id(node) not in sizes:
        inner = [] if isinstance(node, ScalarNode) else node.value
        if isinstance(node, MappingNode):
            inner = [part for pair in inner for part in pair]
        sizes[id(node)] = 1 + sum(_expanded_size(part, sizes, level + 1) for part in inner)
    return sizes[id(node)]

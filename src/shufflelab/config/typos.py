"""Explain the slips that YAML reports obscurely, or reads as something else.

These are a comma inside a number, a colon with no space after it, and a wrong indent.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ruamel.yaml import MappingNode, Node, ScalarNode, SequenceNode

from shufflelab.base.units import counted

_WITH_COMMAS = re.compile(r"[0-9]+(?:, ?[0-9]+)+(?:\.[0-9]+)?(?: ?[A-Za-z%/]+)?")
_THOUSANDS = re.compile(r"(?<![\w.])[1-9][0-9]*(?:, ?[0-9]{3})+(?![0-9])[\w.%/]*")
_LEADING_ZERO = re.compile(r", ?0[0-9]")
_NO_SPACE = re.compile(r"([A-Za-z0-9_][\w.=-]*)(?<!\.py):(?!//|\\)(?=\S)")
_KEYS_OF_TEXT = {"where", "fill", "start", "column", "names", "comparisons"}
"""Their lists contain names, so [100,007] is no number there."""
_INDENT_ERRORS = ("<block mapping start>", "<block sequence start>", "mapping values are not")
_LINE_IT_UP = "line it up with the other entries of its level"


class Typo(NamedTuple):
    """A line's number, counted from 1, and what to tell the user about it."""

    line: int
    message: str


class _Line(NamedTuple):
    number: int
    indent: int
    text: str


def comma_in_number(text: str) -> str:
    """Say how to write a number that has a comma. Return "" for any other text.

    >>> comma_in_number("10,000")
    "'10,000' has a comma, which a number cannot have; write 10000"
    """
    if not _WITH_COMMAS.fullmatch(text):
        return ""
    parts = re.split(", ?", text)
    fixes = []
    if _THOUSANDS.match(text) and all(re.match(r"[0-9]{3}(?![0-9])", p) for p in parts[1:]):
        fixes.append("".join(parts))
    elif len(parts) == 2 and "." not in text:
        fixes.append(".".join(parts))
    if not fixes or not _LEADING_ZERO.search(text):
        fixes.append(f"[{', '.join(parts)}] for a list")
    return f"{text!r} has a comma, which a number cannot have; write {', or '.join(fixes)}"


def colon_without_space(text: str) -> str:
    """Say where a space is missing, if the text starts with `key:value`. Otherwise return "".

    >>> colon_without_space("keys:20000")
    "a space is missing after the colon; write 'keys: 20000'"
    """
    if not (key := _NO_SPACE.match(text)):
        return ""
    value = text[key.end() :].split()[0].rstrip(",}")
    # Any other value may be long, or an address with a password.
    shown = value if re.fullmatch(r"[\w.%-]{1,30}", value) else "…"
    return f"a space is missing after the colon; write '{key[1]}: {shown}'"


def in_valid_yaml(node: Node, is_text: bool = False) -> Iterator[Typo]:
    """Find the slips that YAML accepts. It reads {keys: 10,000} as two keys, `keys` and `000`."""
    if isinstance(node, MappingNode):
        if node.flow_style:
            yield from _in_braces(node.value)
        for key, value in node.value:
            if _plain(key) == "args" and isinstance(value, MappingNode):
                yield from _in_args(value.value)
            yield from in_valid_yaml(value, is_text or _plain(key).split(".")[0] in _KEYS_OF_TEXT)
    elif isinstance(node, SequenceNode):
        if node.flow_style and not is_text:
            yield from _in_brackets(node.value)
        for item in node.value:
            if " - " in _plain(item) and item.end_mark.line > item.start_mark.line:
                message = f"this line's indent differs from the lines around it; {_LINE_IT_UP}"
                yield Typo(item.start_mark.line + 2, message)
            yield from in_valid_yaml(item, is_text)


def in_invalid_yaml(text: str, number: int, problem: str) -> Typo | None:
    """Find the slip behind the `problem` that YAML reports at the line with this `number`."""
    if "'\\t'" in problem:
        return Typo(number, "this line has a tab, but YAML indents with spaces only; replace it")
    if "undefined alias" in problem:
        return Typo(number, "YAML takes * for an alias; put a pattern in quotes, as in '*.log'")
    uncommented = (re.sub(r"(^|\s)#.*", "", line) for line in text.split("\n"))
    lines = [
        _Line(place, len(line) - len(line.lstrip(" ")), line.strip())
        for place, line in enumerate(uncommented, start=1)
        if line.strip()
    ]
    before = [line for line in lines if line.number < number]
    rest = lines[len(before) :]
    # YAML often notices a missing space only on the next line.
    for line in [*before[-1:], *(line for line in rest[:1] if line.number == number)]:
        in_braces = re.findall(r"[{,] *([\w.=]+:[{\[])", line.text)
        for entry in [line.text, *in_braces]:
            if message := colon_without_space(entry):
                return Typo(line.number, message)
    if before and rest and any(error in problem for error in _INDENT_ERRORS):
        return _wrong_indent(before, rest[0], rest[1:])
    return None


def _plain(node: Node) -> str:
    """Return the text of a value that has no quotes, or "" for any other node."""
    return node.value if isinstance(node, ScalarNode) and node.style is None else ""


def _in_braces(entries: Sequence[tuple[Node, Node]]) -> Iterator[Typo]:
    """Look at the keys that have no value: the rest of a number, or a whole `key:value`."""
    values: list[tuple[Node, str]] = []
    for key, value in entries:
        if not isinstance(value, ScalarNode) or value.value or value.style:
            values.append((value, _plain(value)))
        elif message := colon_without_space(_plain(key)):
            yield Typo(key.start_mark.line + 1, message)
        elif values and _plain(key)[:1].isdigit():
            first, text = values.pop()
            values.append((first, text + _comma_before(key, first, text) + _plain(key)))
    for first, text in values:
        if message := comma_in_number(text):
            yield Typo(first.start_mark.line + 1, message)


def _comma_before(node: Node, first: Node, text: str) -> str:
    """Return the comma, as typed, between a node and the `text` that starts at `first`."""
    return "," if node.start_mark.index == first.start_mark.index + len(text) + 1 else ", "


def _in_args(entries: Sequence[tuple[Node, Node]]) -> Iterator[Typo]:
    """A function's args may be any text, so no later check would refuse `n: 10,000`."""
    for _, value in entries:
        if _LEADING_ZERO.search(text := _plain(value)) and (message := comma_in_number(text)):
            yield Typo(value.start_mark.line + 1, f"{message}, or put it in quotes if it is text")


def _in_brackets(items: Sequence[Node]) -> Iterator[Typo]:
    """Find thousands in a list: [1,000] or [100, 2,500], but not [100,200]."""
    runs = [(item, _plain(item)) for item in items[:1]]
    for previous, item in pairwise(items):
        if item.start_mark.index == previous.end_mark.index + 1:
            first, text = runs.pop()
            runs.append((first, f"{text},{_plain(item)}"))
        else:
            runs.append((item, _plain(item)))
    for first, text in runs:
        # Among commas with a space after them, one without is likely to be inside a number.
        stands_out = len(runs) > 1 and re.fullmatch(r"[1-9][0-9]?(,[0-9]{3})+", text)
        for number in _THOUSANDS.findall(text):
            if (has_zeros := _LEADING_ZERO.search(number)) or stands_out:
                apart = f"or {', '.join(re.split(', ?', number))} if you meant several"
                cure = "and put a space after each comma between items" if has_zeros else apart
                yield Typo(
                    first.start_mark.line + 1,
                    f"{number!r} would be read as several items of the list; write "
                    f"{number.replace(',', '')}, {cure}",
                )


def _wrong_indent(before: Sequence[_Line], line: _Line, after: Sequence[_Line]) -> Typo | None:
    """Blame the line at which YAML stopped, or else the first line of the level that it misses."""
    if len(before) > 1 and _lacks_its_indent(before[-2], before[-1], line):
        message = f"this line needs an indent of {line.indent}, like the line after it"
        return Typo(before[-1].number, message)
    levels: list[_Line] = []
    for earlier in before:
        levels = [*(level for level in levels if level.indent < earlier.indent), earlier]
    starts_a_level = line.indent > levels[-1].indent and before[-1].text.endswith(":")
    if starts_a_level or any(level.indent == line.indent for level in levels):
        return None
    outer = [level for level in levels if level.indent < line.indent][-1:]
    around = [*outer, *[level for level in levels if level.indent > line.indent][:1]]
    if _is_the_odd_one(around[-1], line, before, after):
        line, around = around[-1], [line]
    others = ", and ".join(f"line {other.number} has {other.indent}" for other in around)
    spaces = counted(line.indent, "space")
    return Typo(
        line.number,
        f"this line's indent of {spaces} differs from the lines around it ({others}); "
        f"{_LINE_IT_UP}",
    )


def _lacks_its_indent(heading: _Line, entry: _Line, following: _Line) -> bool:
    """Tell whether the first entry under a `key:` is as far left as that key, unlike the next."""
    is_level = entry.indent <= heading.indent < following.indent
    return heading.text.endswith(":") and is_level and not entry.text.startswith("-")


def _is_the_odd_one(
    earlier: _Line, line: _Line, before: Sequence[_Line], after: Sequence[_Line]
) -> bool:
    """Tell whether an earlier line is alone at its indent, while later ones agree with `line`."""
    above = (other.indent for other in reversed(before[: before.index(earlier)]))
    if next((indent for indent in above if indent <= earlier.indent), None) == earlier.indent:
        return False
    if earlier.indent % 2 != line.indent % 2:
        return earlier.indent % 2 == 1
    deepest = max(earlier.indent, line.indent)
    following = next((other.indent for other in after if other.indent < deepest), None)
    return line.indent < earlier.indent and following == line.indent

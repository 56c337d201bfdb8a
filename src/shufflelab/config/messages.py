"""Turn pydantic's findings into sentences about the user's config."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any, get_args, get_origin

from pydantic import ValidationError

from shufflelab.config.fields import Section
from shufflelab.config.laws import Law
from shufflelab.config.typos import colon_without_space, comma_in_number
from shufflelab.config.workload import WorkloadConfig

_LAWS: dict[str, type[Section]] = {
    name: law
    for law in get_args(get_args(Law)[0])
    for name in get_args(law.model_fields["law"].annotation)
}
_NOT_A_MAPPING = ("model_type", "dict_type", "model_attributes_type")
_MOST_SHOWN = 5
_LONGEST_LINE = 1000


def explain(error: ValidationError, model: type[Section]) -> str:
    """Describe the first few problems. A misspelt key comes first, since it causes others."""
    problems = sorted(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
    lines = [
        ": ".join(filter(None, (_key(problem["loc"]), _cause(problem, model))))
        for problem in problems[:_MOST_SHOWN]
    ]
    return "\n  ".join(dict.fromkeys(map(_shortened, lines)))


def _shortened(line: str) -> str:
    """Cut the middle out of a line that quotes a long value. Its key and its cure stay."""
    return line if len(line) <= _LONGEST_LINE else f"{line[:150]} … {line[-150:]}"


def _key(location: tuple[Any, ...]) -> str:
    """Format a location, without the steps that pydantic adds for the members of a union."""
    added = {*_LAWS, "<law>", "<word>", "[key]"}
    return ".".join(map(str, [*location[:2], *(s for s in location[2:] if s not in added)]))


def _cause(problem: Any, model: type[Section]) -> str:
    context, value = problem.get("ctx", {}), problem["input"]
    if typo := _typo(problem["type"], value):
        return typo
    match problem["type"]:
        case "extra_forbidden" | "tuple_type" if place := _misplaced(problem, model):
            return place
        case "tuple_type":
            return f"must be a list, as in [a, b], not {value!r}"
        case "extra_forbidden":
            keys = _section_at(problem["loc"][:-1], model).model_fields
            return f"unknown key; {suggest(problem['loc'][-1], list(keys))}"
        case "union_tag_invalid":
            return (
                f"unknown distribution {context['tag']!r}; {suggest(context['tag'], list(_LAWS))}"
            )
        case "union_tag_not_found":
            return (
                "needs the key law to name a distribution, as in {law: zipf, …}; "
                f"the choices are {', '.join(_LAWS)}"
            )
        case "literal_error":
            choices = context["expected"].replace(" or ", ", ").replace("'", "").split(", ")
            return f"{value!r} is not a choice; {suggest(value, choices)}"
        case "missing":
            return "is missing"
        case "value_error":
            return str(context["error"])
        case kind if kind in _NOT_A_MAPPING:
            shown = repr(value) if value else "nothing"
            return f"must contain keys and values, as in {{key: value}}, not {shown}"
    return f"{problem['msg'].replace('Input should', 'must')}, not {value!r}"


def _misplaced(problem: Any, model: type[Section]) -> str:
    """Say where a workload belongs, if it is in the wrong section of the config or in none."""
    location, value = problem["loc"], problem["input"]
    is_key_of_workload = len(location) == 3 and problem["type"] == "extra_forbidden"
    if is_key_of_workload:
        keys = {location[-1]}
    elif len(location) <= 2 and isinstance(value, dict) and value:
        keys = set(value)
    else:
        return ""
    sections = (name for name in model.model_fields if name != location[0])
    homes = [
        f"{name}:"
        for name in sections
        if issubclass(entry := _section_at((name,), model), WorkloadConfig)
        and keys <= entry.model_fields.keys()
    ]
    if not homes:
        return ""
    if is_key_of_workload:
        return f"unknown key here; only workloads under {' or '.join(homes)} have it"
    return f"this looks like a workload; put it under {' or '.join(homes)} and indent it"


def _typo(kind: str, value: object) -> str:
    """Explain a value that YAML kept as text because of a slip: `10,000` or `keys:5`."""
    if not isinstance(value, str):
        return ""
    if kind in (*_NOT_A_MAPPING, "union_tag_not_found", "literal_error"):
        return colon_without_space(value)
    return comma_in_number(value) if kind in ("value_error", "float_parsing") else ""


def _section_at(location: tuple[Any, ...], section: type[Section]) -> type[Section]:
    """Follow a location through the models. A step that is no key is a name or a distribution."""
    named = False
    for step in location:
        if named:
            named = False
        elif field := section.model_fields.get(step):
            section = next(_sections_in(field.annotation), section)
            named = get_origin(field.annotation) is dict
        else:
            section = _LAWS.get(step, section)
    return section


def _sections_in(annotation: Any) -> Iterator[type[Section]]:
    for inner in get_args(annotation):
        yield from _sections_in(inner)
    if isinstance(annotation, type) and issubclass(annotation, Section):
        yield annotation


def suggest(typed: object, choices: list[str]) -> str:
    """Name the choice that was likely meant, or else all of them."""
    nearest = get_close_matches(str(typed).lower(), choices, n=1)
    return f"did you mean {nearest[0]!r}?" if nearest else f"the choices are {', '.join(choices)}"

"""Turn a config's sweeps and comparisons into studies, or refuse them by name."""

from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from itertools import product
from pathlib import Path, PurePath
from typing import Any

from shufflelab.base.errors import InputError
from shufflelab.base.named_files import published, texts_in
from shufflelab.base.secrets import is_secret
from shufflelab.config.functions import as_typed
from shufflelab.config.sweeps import Sweep, paths_in
from shufflelab.results.labels import label
from shufflelab.workloads.settings import Settings
from shufflelab.workloads.study import Study, SurveyStudy
from shufflelab.workloads.workload import Workload

_PRIVATE = ("where", "fill", "start")
"""The keys whose values quote a file's contents."""
Check = Callable[[dict[str, Any]], Settings]
"""Checks a config, given as its keys and values, or raises an InputError."""


def expand(settings: Settings, check: Check) -> dict[str, Study]:
    """Return every study, by name. A point passes all the checks of any other workload."""
    _check_names(settings)
    studies = {}
    try:
        for name, sweep in settings.sweeps.items():
            where = f"sweeps.{name}"
            studies[name] = _sweep(sweep, settings, check)
        for name, members in settings.comparisons.items():
            where = f"comparisons.{name}"
            studies[name] = _comparison(members, settings)
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
    return studies


def surveys(settings: Settings) -> dict[str, Study]:
    """Return each subject's survey, by name, if the config has a workload for it."""
    candidates = dict(settings.workloads)
    for sweep in settings.sweeps:
        points = settings.studies[sweep].members.items()
        candidates |= {f"{sweep} ({point})": workload for point, workload in points}
    members: dict[str, dict[str, Workload[Any]]] = {}
    for name, workload in candidates.items():
        if (survey := workload.subject.survey) and survey.includes(workload.config):
            included = members.setdefault(survey.name, {})
            # A sweep's point may be the same workload that it varies.
            simulated = workload.without_formulas
            if simulated.to_json() not in (other.to_json() for other in included.values()):
                included[name] = simulated
    return {name: SurveyStudy("survey", included) for name, included in members.items()}


def _check_names(settings: Settings) -> None:
    """Report, all at once, the workloads that are named but that the config does not have."""
    workloads = list(settings.workloads)
    uses = [
        (f"sweeps.{name}", sweep.of, "remove this sweep too")
        for name, sweep in settings.sweeps.items()
    ]
    for name, members in settings.comparisons.items():
        can_stay = len(set(members) & set(workloads)) >= 2
        remedy = "remove it from this comparison too" if can_stay else "remove this comparison too"
        uses += [(f"comparisons.{name}", member, remedy) for member in members]
    lines, has_no_guess = [], False
    for where, name, remedy in uses:
        if name not in workloads:
            nearest = get_close_matches(name, workloads, n=1)
            guess = f"; did you mean {nearest[0]!r}?" if nearest else "."
            has_no_guess = has_no_guess or not nearest
            lines.append(
                f"{where}: this config has no workload named {name!r}{guess} "
                f"If you removed it, {remedy}."
            )
    if has_no_guess and workloads:
        lines.append(f"The config's workloads are {', '.join(workloads)}.")
    if lines:
        raise InputError("\n  ".join(lines))


def _comparison(names: Sequence[str], settings: Settings) -> Study:
    members = {name: settings.workloads[name] for name in names}
    kind = members[names[0]].subject.kind
    for name, member in members.items():
        if (other := member.subject.kind) != kind:
            raise InputError(
                f"{names[0]!r} is a {kind} and {name!r} a {other}; compare workloads of one kind"
            )
    return Study("comparison", members)


def _sweep(sweep: Sweep, settings: Settings, check: Check) -> Study:
    swept, varied = settings.workloads[sweep.of], tuple(sweep.vary)
    if any("url" in paths_in(key) for key in varied):
        raise InputError(
            "url cannot be swept, because each url needs its own sha256; make a workload for each, "
            "and list them in a comparison"
        )
    base = swept.config.model_dump(mode="json", exclude_unset=True)
    names = [_names(key, sweep, swept.folder) for key in varied]
    points, workloads = {}, {}
    for places in product(*(range(len(values)) for values in sweep.vary.values())):
        point_settings = base
        typed = [sweep.vary[key][at] for key, at in zip(varied, places, strict=True)]
        changes = {path: v for key, v in zip(varied, typed, strict=True) for path in paths_in(key)}
        try:
            for path in sorted(changes, key=len):  # a whole mapping goes in before a key inside it
                point_settings = _with(point_settings, path.split("."), changes[path])
            config = {"seed": settings.seed, "trials": settings.trials}
            config[swept.subject.section] = {sweep.of: point_settings}
            workload = check(config).workloads[sweep.of]
        except InputError as error:
            raise InputError(f"at {label(varied, list(map(yaml_text, typed)))}: {error}") from None
        understood = workload.config.model_dump(mode="json")
        values = tuple(
            labels[at] if labels else _value(paths_in(key)[0], value, understood, swept.folder)
            for key, value, labels, at in zip(varied, typed, names, places, strict=True)
        )
        if (name := label(varied, values)) in points:
            raise InputError(f"the point {name} appears twice; give each value once")
        points[name], workloads[name] = values, workload
    return Study("sweep", workloads, sweep.of, varied, points, sweep.label)


def _names(key: str, sweep: Sweep, folder: Path) -> Sequence[str]:
    """Name a key's values; or number them, if they are private or only folders differ."""
    values, paths = sweep.vary[key], paths_in(key)
    typed, public = set(map(yaml_text, values)), {_public(paths[0], v, folder) for v in values}
    is_private = any(_is_private(path, value) for path in paths for value in values)
    is_numbered = is_private or len(public) < len(typed)
    if len(typed) < len(values) and (is_numbered or key in sweep.names_by_key):
        raise InputError(f"a value of {key} appears twice; give each value once")
    numbers = [str(number + 1) for number in range(len(values))]
    return sweep.names_by_key.get(key) or (numbers if is_numbered else ())


def _is_private(path: str, value: Any) -> bool:
    return path.split(".")[0] in _PRIVATE or is_secret(path, as_typed(value))


def _public(key: str, value: Any, folder: Path) -> str:
    """Spell a value without any secret, or the folders of any file in it."""
    if key == "path":  # a rule may have yet to make it
        return " + ".join(PurePath(file).name for file in texts_in(value))
    return yaml_text(published(value, folder))


def _with(settings: Any, path: Sequence[str], value: Any, within: str = "") -> Any:
    if not path:
        return value
    if isinstance(settings, list) and path[0] in map(str, range(len(settings))):
        place = int(path[0])
        entry = settings[place]
        if isinstance(entry, str) and list(path[1:2]) == ["args"]:  # a function with none so far
            entry = {"function": entry}
        changed = _with(entry, path[1:], value, path[0])
        return [*settings[:place], changed, *settings[place + 1 :]]
    if isinstance(settings, list):
        raise InputError(
            f"{within} is a list of {len(settings)}, so it has no entry {path[0]!r}; entries are "
            f"counted from 0, as in {within}.0"
        )
    if "[" in path[0]:
        raise InputError(f"write {path[0].replace('[', '.').replace(']', '')} for {path[0]}")
    if not isinstance(settings, Mapping | None):
        raise InputError(
            f"{within} is {yaml_text(settings)}, which has no key {path[0]!r} inside it"
        )
    settings = dict(settings or {})
    if path[0] == "path":  # a histogram's file has been read into its counts
        settings.pop("counts", None)
    return {**settings, path[0]: _with(settings.get(path[0]), path[1:], value, path[0])}


def _value(path: str, typed: Any, understood: Any, folder: Path) -> str:
    """Spell a value: a number as it was understood, so that 10k is 10000; all else as typed."""
    for key in path.split("."):
        if isinstance(understood, list):
            understood = {str(place): entry for place, entry in enumerate(understood)}
        understood = understood.get(key) if isinstance(understood, dict) else None
    if isinstance(understood, int | float):
        return yaml_text(understood)
    return _public(path, typed, folder)


def yaml_text(value: Any) -> str:
    """Spell a value as a config would have it."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key}: {yaml_text(inner)}" for key, inner in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(yaml_text, value))}]"
    if isinstance(value, bool | None):
        return str(value).lower()
    return f"{value:.15g}" if isinstance(value, float) else str(value)

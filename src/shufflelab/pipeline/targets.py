"""What a config asks of a build: simulations, and folders of figures."""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote

from shufflelab.base.needs import Needs
from shufflelab.config.workload import FileConfig, WorkloadConfig
from shufflelab.pipeline import code, manifest, ownership
from shufflelab.pipeline.actions.tabulate import make_study
from shufflelab.pipeline.code import Code
from shufflelab.pipeline.layout import DOWNLOADS, safe_name, wildcard
from shufflelab.pipeline.own_files import OwnFiles
from shufflelab.readers.options import files_in
from shufflelab.subject import Subject
from shufflelab.workloads.expand import surveys
from shufflelab.workloads.settings import Settings
from shufflelab.workloads.study import Study
from shufflelab.workloads.subjects import SUBJECTS
from shufflelab.workloads.workload import Workload


def _as_a_param(workload: Workload[Any]) -> Workload[Any]:
    """The config's folder is a param only where it matters, and the same after a move."""
    config = workload.config
    has_a_path = isinstance(config, FileConfig) and config.path
    matters = has_a_path or config.runs_own_code or config.models
    folder = Path(os.path.relpath(workload.folder.resolve()) if matters else ".")
    return replace(workload, folder=folder)


class Simulation:
    """A workload to measure. `settings` is all that its job is told, so it holds no address."""

    def __init__(self, workload: Workload[Any]) -> None:
        self.workload, self.key = _as_a_param(workload.without_formulas), wildcard(workload.name)
        config, folder = self.workload.config, self.workload.folder
        self.label = workload.name
        """What a message calls it."""
        self.settings = self.workload.to_json()
        self.paths, self.own_files = config.local_paths(folder), OwnFiles(config.functions, folder)
        self.files = config.local_files(folder)
        self._recorded: list[dict[str, Any]] | None = None
        self._download: dict[str, Any] = {}
        if isinstance(config, FileConfig) and config.url and config.sha256:
            self._plan_download(config.url, config.sha256, config.file_label)

    @cached_property
    def code(self) -> Code:
        """The code that its measurements depend on."""
        config, subject = self.workload.config, self.workload.subject
        measure = subject.measure_file if config.is_file else subject.measure
        return code.of_calls("simulate", subject, config.functions, measure)

    def _plan_download(self, url: str, sha256: str, file: str) -> None:
        self._download = {"name": file, "sha256": sha256}
        self.settings["settings"]["url"] = f"https://withheld/{quote(file)}"
        name = safe_name(file) if file.strip(".") else "download"
        self.files = [DOWNLOADS / sha256.lower() / name]
        os.environ[f"SHUFFLELAB_URL_{sha256.lower()}"] = url  # params get logged

    @property
    def needs(self) -> Needs:
        """Its threads and memory. A file's size is read now, since a rule may just have made it."""
        workload = self.workload
        side_by_side = 1 if workload.config.runs_own_code else workload.trials
        return workload.subject.needs(workload.config, side_by_side, self.files)

    def data(self, made: Mapping[str, Path]) -> list[dict[str, Any]]:
        """Name the user's data as it is now, without its folders, which may be private.

        Of the paths that a rule will have `made`, nothing is known yet.
        """
        entries = [self._download] if self._download else []
        for typed, path in self.paths:
            if typed in made:
                entries.append({"made": str(made[typed])})
            else:
                entries += (_named(file.name, ownership.checksum(file)) for file in files_in(path))
        self._recorded = entries
        return entries

    def inputs(self, made: Mapping[str, Path]) -> list[dict[str, Any]]:
        """Describe its files for the manifest, as they were when its job began."""
        data = self.data(made) if self._recorded is None else self._recorded
        return [*data, *_described(self.own_files, made)]


class Member:
    """One workload of a folder: its simulation, and the formulas that only its tables call."""

    def __init__(self, workload: Workload[Any]) -> None:
        self.workload, self.simulation = _as_a_param(workload), Simulation(workload)
        self.formulas = OwnFiles(workload.config.formulas, self.workload.folder)

    @property
    def _settings(self) -> dict[str, Any]:
        """A simulation's settings withhold any url."""
        return self.workload.to_json()["settings"] | self.simulation.settings["settings"]

    @property
    def public_settings(self) -> dict[str, Any]:
        """Its part of the config, as it may be published."""
        return manifest.public(self._settings, self.workload.folder)

    def settings(self, made: Mapping[str, Path]) -> dict[str, Any]:
        """Return all that its tables depend on, besides the measurements and the package's code."""
        checksums = self.formulas.checksums(made)
        return self.workload.to_json() | {"settings": self._settings, "checksums": checksums}

    def provenance(self, made: Mapping[str, Path], inputs: list[dict[str, Any]]) -> dict[str, Any]:
        """Describe it for the manifest, given its simulation's inputs."""
        more = (entry for entry in _described(self.formulas, made) if entry not in inputs)
        return {
            "settings": self.public_settings,
            "trials": self.workload.trials,
            "inputs": [*inputs, *more],
        }


def _described(own_files: OwnFiles, made: Mapping[str, Path]) -> list[dict[str, Any]]:
    return [
        *(_named(each.name, each.checksum) for each in own_files.versions(made)),
        *({"made": str(made[typed])} for typed, _ in own_files.texts if typed in made),
    ]


def _named(name: str, checksum: str | None) -> dict[str, Any]:
    return {"name": name, "sha256": checksum}


class FolderPlan:
    """A folder of figures/ that is to be made: that of a workload, or of a study of several."""

    def __init__(self, name: str, members: list[Member], study: Study | None = None) -> None:
        self.name, self.members, self.study = name, members, study
        shown = study or members[0].workload
        self.subject: Subject[Any] = shown.subject
        self.figures, self.tables = shown.figure_names, shown.table_names

    @property
    def simulations(self) -> list[Simulation]:
        """Each member's. Worked examples have none."""
        return [member.simulation for member in self.members] if self.subject.section else []

    def settings(self, of_members: list[dict[str, Any]]) -> dict[str, Any]:
        """Return all that its tables depend on, from each member's settings."""
        if not (study := self.study):
            return of_members[0]
        return vars(study) | {"members": dict(zip(study.members, of_members, strict=True))}

    @property
    def kind(self) -> str:
        """What its rules are named for: `stream`, or `stream_sweep`."""
        return f"{self.subject.kind}_{self.study.kind}" if self.study else self.subject.kind

    @property
    def tabulating_code(self) -> Code:
        """The code that its tables depend on."""
        subject = self.subject
        of_a_study = (make_study, subject.claims, subject.studies) if self.study else ()
        formulas = [each for member in self.members for each in member.workload.config.formulas]
        return code.of_calls(
            "tabulate", subject, formulas, Workload.tabulate, subject.tabulation, *of_a_study
        )

    @property
    def plotting_code(self) -> Code:
        """The code that its pictures depend on."""
        subject = self.subject
        return code.of_plots(subject, subject.tabulation, subject.studies if self.study else None)


def folders(settings: Settings) -> list[FolderPlan]:
    """List the folders of a build."""
    workloads = {name: Member(workload) for name, workload in settings.workloads.items()}
    examples = map(Member, _worked_examples(settings))
    plans = [FolderPlan(one.workload.name, [one]) for one in (*examples, *workloads.values())]
    for name, study in (settings.studies | surveys(settings)).items():
        members = list(map(Member, study.members.values()))
        for label, member in zip(study.members, members, strict=True):
            point = member.simulation
            if point.settings != workloads[point.workload.name].simulation.settings:
                # Named by its settings, so that a new value runs alone and sweeps share a point.
                keys = json.dumps([point.settings["settings"], point.workload.config.trials])
                point.key += f"~{hashlib.sha256(keys.encode()).hexdigest()[:12]}"
                point.label = f"{point.workload.name} ({label})" if study.of else label
        plans.append(FolderPlan(name, members, study))
    return plans


def _worked_examples(settings: Settings) -> list[Workload[Any]]:
    """They come with their own subject's workloads, and with a config that has none at all."""
    used = {workload.subject for workload in settings.workloads.values()} or set(SUBJECTS)
    examples = (subject.examples for subject in SUBJECTS if subject in used)
    return [Workload(each.kind, each, WorkloadConfig()) for each in examples if each]

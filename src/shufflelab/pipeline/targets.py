"""What a config asks for: simulations, folders of figures, and notebooks."""

import hashlib
import json
import os
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from shufflelab import import_graph
from shufflelab.config.graph import GraphConfig
from shufflelab.config.job import JobConfig
from shufflelab.config.settings import EXAMPLES, Settings
from shufflelab.pipeline import manifest, ownership
from shufflelab.pipeline.kinds import KINDS, figures_of
from shufflelab.pipeline.layout import DOWNLOADS, NOTEBOOKS, safe_name, wildcard, workflow_root
from shufflelab.readers.options import carries_sizes, files_in
from shufflelab.studies.study import Study

OUR_NOTEBOOKS = ("overview", "coded_mapreduce", "streams", "crawls")
_CELLS = re.compile(rb"^# ?%%|^#? *jupytext:", re.M)


@cache
def code(action: str, *modules: str) -> dict[str, str]:
    """Give what Snakemake does not watch: the source that a job imports, and the libraries."""
    source = import_graph.digest(f"shufflelab.pipeline.actions.{action}", *modules)
    return {"source": source} | manifest.versions(action)


class Simulation:
    """A workload to measure. `given` is all that its job is told, so it holds no address."""

    def __init__(self, name: str, workload: Any, settings: Settings, folder: Path) -> None:
        own = workload.model_dump(mode="json", exclude_defaults=True, exclude={"trials"})
        self.key, self.workload, self.kind = wildcard(name), workload, kind_of(workload)
        relative = os.path.relpath(folder) if "path" in own else "."
        self.paths: dict[str, Path] = workload.local_paths(Path(relative)) if "path" in own else {}
        self.files: list[Path] = workload.local_files(Path(relative)) if "path" in own else []
        if "url" in own:
            file, sha256 = workload.file_label, workload.sha256.lower()
            own["url"] = f"https://withheld/{quote(file)}"
            self.files = [DOWNLOADS / sha256 / (safe_name(file) if file.strip(".") else "download")]
            os.environ[f"SHUFFLELAB_URL_{sha256}"] = workload.url  # params get logged
        self.given = {"name": name, "kind": self.kind, "settings": own, "folder": relative}
        self.given |= {"seed": settings.seed, "trials": workload.trials or settings.trials}
        measuring = KINDS[self.kind].module("measure_file" if self.files else "measure")
        self.code = code("simulate", measuring)

    def data(self, made: Mapping[str, Path]) -> list[dict[str, Any]]:
        """Name the user's files, without their folders, which may be private.

        Of the paths that a rule will have `made`, nothing is known yet.
        """
        if "url" in self.given["settings"]:
            return [{"name": self.workload.file_label, "sha256": self.workload.sha256}]
        entries: list[dict[str, Any]] = []
        for typed in self.given["settings"].get("path", ()):
            if typed in made:
                entries.append({"made": str(made[typed])})
            else:
                parts = files_in(self.paths[typed])
                entries += [{"name": p.name, "sha256": ownership.checksum(p)} for p in parts]
        return entries

    def provenance(self, made: Mapping[str, Path]) -> dict[str, Any]:
        """Describe it for the manifest."""
        settings = manifest.public(self.given["settings"])
        return {"settings": settings, "trials": self.given["trials"], "inputs": self.data(made)}


class FolderPlan:
    """A folder of figures/: that of a workload, or of a study of several."""

    def __init__(self, name: str, simulations: list[Simulation], study: Study | None = None):
        self.name, self.simulations, self.study = name, simulations, study
        self.kinds = list(dict.fromkeys(s.kind for s in simulations)) or [EXAMPLES]
        self.kind, self.figures = self.kinds[0], list(figures_of(self.kinds))
        subject = KINDS[self.kind]
        self.tables = [*self.figures, *subject.other_tables]
        self.given = simulations[0].given if simulations else {"kind": EXAMPLES}
        tabulating, plotting = [subject.module("tables")], [subject.module("figures")]
        if study:
            self.kind += "_sweep" if study.of else "_comparison"
            self.figures, self.tables = study.figures(self.figures), study.tables(self.figures)
            members = dict(zip(study.workloads, (s.given for s in simulations), strict=True))
            self.given = {"study": study.model_dump(mode="json"), "members": members}
            tabulating += [subject.module("claims"), "shufflelab.studies.tables"]
            plotting += ["shufflelab.studies.figures"]
        self.code = {"tabulate": code("tabulate", *tabulating), "plot": code("plot", *plotting)}


def folders(settings: Settings, config_folder: Path) -> list[FolderPlan]:
    """List the folders of a build."""
    own = {n: Simulation(n, w, settings, config_folder) for n, w in settings.workloads.items()}
    # The worked examples belong to Coded MapReduce, so a config about traces goes without.
    found = [FolderPlan(EXAMPLES, [])] if settings.jobs or not own else []
    found += [FolderPlan(name, [simulation]) for name, simulation in own.items()]
    for name, study in settings.studies.items():
        members = []
        for label, workload in study.workloads.items():
            member = Simulation(study.of or label, workload, settings, config_folder)
            if member.given != own[study.of or label].given:
                # Named by its settings, so that a new value runs alone and sweeps share a point.
                own_settings = json.dumps([member.given["settings"], workload.trials]).encode()
                member.key += f"~{hashlib.sha256(own_settings).hexdigest()[:12]}"
            members.append(member)
        found.append(FolderPlan(name, members, study))
    return found


def kind_of(workload: Any) -> str:
    """Tell which figures a workload has."""
    if isinstance(workload, JobConfig):
        return "job"
    if isinstance(workload, GraphConfig):
        return "unstored_graph" if workload.is_unstored else "graph"
    return "sized_stream" if carries_sizes(workload.file_names, workload.options) else "stream"


def notebooks() -> dict[str, Path]:
    """Find the sources, ours and the user's.

    One is left out if its name starts with _, or if it is paired with a notebook of the user's.
    """
    found = {name: _shipped(name) for name in OUR_NOTEBOOKS}
    for source in sorted([*NOTEBOOKS.glob("[!_]*.py"), *NOTEBOOKS.glob("[!_]*.md")]):
        paired = any(ownership.is_foreign(source.with_suffix(s)) for s in (".ipynb", ".html"))
        if (
            not paired
            and safe_name(source.stem) == source.stem
            and _CELLS.search(source.read_bytes())
        ):
            found[source.stem] = source
    return found


def is_our_notebook(source: Path) -> bool:
    """Tell whether a source is one that we ship, which reads nothing but tables."""
    if (
        source.stem not in OUR_NOTEBOOKS
        or source.read_bytes() != _shipped(source.stem).read_bytes()
    ):
        return False
    # In a clone, what we ship is the user's to edit.
    beside = (source.with_name(f"{module}.py") for module in import_graph.imports(source))
    return not any(path.is_file() for path in beside)


def _shipped(name: str) -> Path:
    return workflow_root() / NOTEBOOKS / f"{name}.py"

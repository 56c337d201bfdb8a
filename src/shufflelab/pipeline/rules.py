"""What the rules in workflow/ need: each job's files and params.

A job runs again when a param changes: `settings`, which it is given as JSON; `data`, the
checksums of the user's files, whose dates are ignored; or `code`, a hash of what it imports.
"""

import json
import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from snakemake.io import ancient

from shufflelab.base import files
from shufflelab.base.errors import InputError
from shufflelab.base.limits import MOST_WORK
from shufflelab.base.needs import IMPORTS_MB
from shufflelab.base.shipped import REAL_TRACES, TALK_SCALE, workflow_root
from shufflelab.config.workload import TypedPath, no_such_file
from shufflelab.pipeline import code, layout, manifest, ownership
from shufflelab.pipeline.build import Build, refusing
from shufflelab.pipeline.layout import FIGURES, GENERATED, path_for_snakemake, wildcard
from shufflelab.pipeline.notebooks import OUR_PAGES
from shufflelab.pipeline.own_files import OwnFiles
from shufflelab.pipeline.snakemake_internals import Snakemake
from shufflelab.pipeline.targets import FolderPlan, Member, Simulation
from shufflelab.readers.options import files_in
from shufflelab.workloads.drawings import captions_of

_MOST_PAINTERS = 4


class Group(NamedTuple):
    """The folders of figures that one pair of rules makes. Their paths hold the wildcard."""

    kind: str
    names: str
    """The wildcard's constraint."""
    tables: list[str]
    captions: dict[str, str]
    """For each figure in its first format, the file of its caption."""
    other_pictures: list[str]
    is_study: bool


class Rules(Build):
    """The Snakefile's one global name, so that a user's Snakefile keeps all of its own."""

    imports_mb = IMPORTS_MB
    before_plots = 0.5
    """The priority of the steps that lead to a notebook. Plots then fill the cores to the end."""

    def __init__(self, snakemake: Snakemake) -> None:
        super().__init__(snakemake)
        os.environ["SHUFFLELAB_PYTHON"] = sys.executable  # as a param, --report would show it
        workloads = self.settings.workloads.values()
        self.generated = one_of(wildcard(each.name) for each in workloads if each.is_generated)
        self.notebook_names = one_of(self.notebooks)
        self._long_work: dict[int, int] = {}

    @staticmethod
    def command(action: str, name: str, reads: str = "") -> str:
        """Write the shell line that runs pipeline/actions/ACTION.py on the inputs it `reads`.

        They come as a list, since a command line would be too short for them, and the rule's
        `params.settings` on standard input. The action makes all the rule's outputs.
        """
        return (
            f'"$SHUFFLELAB_PYTHON" -P -m shufflelab.pipeline.run {action} {name}'
            f" --input @<(printf '%s\\n' {reads}) --output {{output:q}} --threads {{threads}}"
            " <<< {params.settings:q} 2> {log:q}"
        )

    def simulating_priority(self, wildcards: Any) -> float:
        """Start simulations before other jobs, the longest first, so that no core idles later."""
        return 1 + self.simulations[wildcards.name].needs.work / MOST_WORK

    def simulating_threads(self, wildcards: Any) -> int:
        """Share the cores, by their work, among the long simulations that this build runs."""
        needs, cores = self.simulations[wildcards.name].needs, self.snakemake.cores
        if needs.threads == 1 or not cores:
            return needs.threads
        if (jobs := self.snakemake.count_jobs()) not in self._long_work:  # the plan has changed
            outputs = set(self.snakemake.outputs())
            to_run = (s.needs for s in self.simulations.values() if _measurements(s) in outputs)
            self._long_work[jobs] = sum(each.work for each in to_run if each.threads > 1)
        share = needs.work / max(self._long_work[jobs], needs.work)
        return min(max(round(share * cores), 1), needs.threads)

    def simulating_mb(self, wildcards: Any) -> int:
        """Estimate a simulation's memory."""
        return self.simulations[wildcards.name].needs.mem_mb

    def simulating_code(self, wildcards: Any) -> code.Code:
        """Hash the code that measures a workload."""
        return self.simulations[wildcards.name].code

    def generating_code(self, wildcards: Any) -> code.Code:
        """Hash the code that writes a workload's data."""
        workload = self.simulations[wildcards.name].workload
        subject = workload.subject
        return code.of_calls("generate", subject, workload.config.functions, subject.save)

    def deleted(self) -> list[str]:
        """List what an earlier build made, and is gone."""
        made = [*map(_measurements, self.simulations.values()), *self.artifacts]
        return (
            [path for path in made if not Path(path).exists()] if layout.MANIFEST.exists() else []
        )

    def made_by_rules(self, *paths: TypedPath) -> dict[str, Path]:
        """Find those of a workload's paths that some rule makes, by how they were typed."""
        made = {}
        for typed, path in paths:
            spellings = [path, Path(os.path.relpath(path))]
            # What is generated is this build's own, wherever its config lies.
            if Path(typed).is_relative_to(GENERATED):
                spellings.insert(0, Path(typed))
            for spelling in spellings:
                if self.snakemake.makes(spelling):
                    made[typed] = spelling
                    break
        return made

    def data_files(self, wildcards: Any) -> list[Any]:
        """List a workload's trace or graph. Only what a rule makes is followed by its date.

        That must not be `ancient`: if its rule runs, Snakemake would overlook new params here.
        """
        simulation = self.simulations[wildcards.name]
        if not simulation.paths:
            return [str(path_for_snakemake(download)) for download in simulation.files]
        made, inputs = self.made_by_rules(*simulation.paths), []
        for typed, path in simulation.paths:
            parts = files_in(path)
            if typed in made:
                inputs.append(str(made[typed]))
            elif all(part.is_file() for part in parts):
                inputs += map(_by_checksum, parts)
                self.will_read(wildcards.name, parts)
            else:
                with refusing():
                    name = simulation.workload.name
                    raise InputError(f"{self.config}: {name}: {no_such_file(typed)}")
        return inputs

    def own_files(self, wildcards: Any) -> list[Any]:
        """List the code of the user's functions, and the files and folders that their args name."""
        return self._as_inputs(self.simulations[wildcards.name].own_files)

    def formula_files(self, wildcards: Any) -> list[Any]:
        """List the same of the user's formulas, which a folder's tables call."""
        members = self.folders[wildcards.name].members
        return [file for member in members for file in self._as_inputs(member.formulas)]

    def _as_inputs(self, own_files: OwnFiles) -> list[Any]:
        made = self.made_by_rules(*own_files.texts)
        by_rules = (str(made[typed]) for typed, _ in own_files.texts if typed in made)
        with refusing():  # the versions are fixed here, before any job
            return [*(_by_checksum(each.path) for each in own_files.versions(made)), *by_rules]

    def data(self, wildcards: Any) -> list[dict[str, Any]]:
        """Return the checksums of a workload's trace or graph."""
        simulation = self.simulations[wildcards.name]
        return simulation.data(self.made_by_rules(*simulation.paths))

    def simulation_settings(self, wildcards: Any) -> str:
        """Return a simulation's settings, with the checksums that the user's files must have."""
        simulation = self.simulations[wildcards.name]
        checksums = simulation.own_files.checksums(self.made_by_rules(*simulation.own_files.texts))
        return json.dumps(simulation.settings | {"checksums": checksums})

    def reserve_generated(self, wildcards: Any) -> list[str]:
        """Treat a generated file as any artifact, once it is asked for. It has no inputs."""
        if self.snakemake.is_main_process:
            self.reserve_outputs([GENERATED / f"{wildcards.name}.{wildcards.extension}"])
        return []

    def folder_groups(self) -> list[Group]:
        """Gather the folders that one rule can make, and list their files."""
        alike = defaultdict(list)
        for place, plan in self._places.items():
            alike[plan.kind, place.parent, tuple(plan.tables)].append(place.name)
        first, *others = self.settings.figures.formats
        groups: dict[str, Group] = {}
        for (kind, parent, tables), names in alike.items():
            kind = f"{kind}_{len(groups)}" if kind in groups else kind
            like, folder = self.folders[names[0]], f"{parent}/{{name}}"
            captions = self._captions(kind, like)
            groups[kind] = Group(
                kind,
                one_of(names),
                [f"{folder}/{table}.csv" for table in tables],
                {f"{folder}/{figure}.{first}": captions[figure] for figure in like.figures},
                [f"{folder}/{figure}.{form}" for figure in like.figures for form in others],
                bool(like.study),
            )
        return list(groups.values())

    def measurements(self, wildcards: Any) -> list[str]:
        """List the simulations' files that a folder's tables are made of."""
        return list(map(_measurements, self.folders[wildcards.name].simulations))

    def tabulating_mb(self, wildcards: Any) -> int:
        """Estimate the memory that a folder's tables take to make."""
        simulations = self.folders[wildcards.name].simulations
        return max((each.needs.tabulating_mb for each in simulations), default=IMPORTS_MB)

    def tabulating_code(self, wildcards: Any) -> code.Code:
        """Hash the code that makes a folder's tables."""
        return self.folders[wildcards.name].tabulating_code

    def plotting_threads(self, wildcards: Any) -> int:
        """Studies are drawn last, when the other cores are idle, so they share those out."""
        if not self.folders[wildcards.name].study:
            return 1
        studies = sum(1 for folder in self.folders.values() if folder.study)
        return min(max((os.cpu_count() or 1) // studies, 1), _MOST_PAINTERS)

    def plotting_code(self, wildcards: Any) -> code.Code:
        """Hash the code that draws a folder's pictures."""
        return self.folders[wildcards.name].plotting_code

    def table_settings(self, wildcards: Any) -> str:
        """Return what a folder's tables depend on."""
        folder = self.folders[wildcards.name]
        members = [one.settings(self.made_by_rules(*one.formulas.texts)) for one in folder.members]
        return json.dumps(folder.settings(members))

    def plot_settings(self, wildcards: Any) -> str:
        """Return what a folder's pictures depend on, besides its tables."""
        folder, look = self.folders[wildcards.name], self.settings.figures
        series = {
            figure: names
            for figure in folder.figures
            if (names := look.series_of(folder.name, figure))
        }
        # Another workload's function is no misspelling here, though this folder has no such series.
        others = _functions_of(self.folders.values()) - _functions_of([folder])
        may_lack = sorted(others.intersection(chain(*series.values())))
        figures = look.model_dump(mode="json") | {"series": series}
        return json.dumps({"name": folder.name, "figures": figures, "may_lack": may_lack})

    def evidence(self) -> list[str]:
        """The judge reads each workload's tables, and a sweep's verdicts with its points' facts."""

        def is_read(table: Path) -> bool:
            if study := self.folders[table.parent.name].study:
                return bool(study.of) and table.stem in ("verdicts", "workloads", "summary")
            return True

        return [table for table in self.tables if is_read(Path(table))]

    def judge_settings(self, _wildcards: Any) -> str:
        """Name the workloads and the studies."""
        return json.dumps(_names_of(list(self.folders.values())))

    def judging_code(self) -> code.Code:
        """Hash the claims and statements of every subject that the config has."""
        subjects = {folder.subject for folder in self.folders.values()}
        parts = (part for subject in subjects for part in (subject.claims, subject.statements))
        return code.of_step("judge", subjects, *parts)

    def notebook_source(self, wildcards: Any) -> str:
        """Return the file that a notebook is run from."""
        return str(path_for_snakemake(self.notebooks[wildcards.name].source))

    def notebook_results(self, wildcards: Any) -> list[str]:
        """List what a notebook reads. One of the user's may show the stored pictures too."""
        notebook = self.notebooks[wildcards.name]
        if notebook.name not in self.pages and self.snakemake.is_main_process:  # asked for by name
            pages = [layout.NOTEBOOKS / f"{notebook.name}.{form}" for form in ("ipynb", "html")]
            self.reserve_outputs(pages)
        shown = notebook.shown(list(self.folders.values()))
        tables = [table for folder in shown for table in self.tables_of[folder.name]]
        if notebook.subject:
            return tables
        return [*tables, *map(str, layout.SUMMARIES), *([] if notebook.is_ours else self.pictures)]

    def notebook_cells(self, wildcards: Any) -> list[str]:
        """List the file with the outputs of a notebook's standalone cells, if it has any."""
        has_some = self.notebooks[wildcards.name].has_standalone_cells
        return [f"results/shufflelab/standalone/{wildcards.name}.json"] if has_some else []

    def notebook_settings(self, wildcards: Any) -> str:
        """Return what a notebook's page depends on, besides its files and its code."""
        notebook = self.notebooks[wildcards.name]
        shown = notebook.shown(list(self.folders.values()))
        footer = f"Made by shufflelab {version('shufflelab')}, with the seed {self.settings.seed}."
        settings = {
            "is_ours": notebook.is_ours,
            "has_cells": notebook.has_standalone_cells,
            "absent": [name for name in self.notebooks if name not in self.pages],
            "only": _names_of(shown) if notebook.subject else None,
            "is_in_report": notebook.name in OUR_PAGES,
            "footer": footer if notebook.name in OUR_PAGES else "",
        }
        return json.dumps(settings)

    def notebook_data(self, wildcards: Any) -> list[str | None]:
        """Return the checksums of a notebook's source, and of the tables that the package keeps."""
        folders = (workflow_root() / folder for folder in (REAL_TRACES, TALK_SCALE))
        # A build of one of those has its tables as inputs already, and makes them as it goes.
        others = (
            folder for folder in folders if folder.resolve() != layout.CLAIMS.parent.resolve()
        )
        kept = [path for folder in others for path in sorted(folder.rglob("*.csv"))]
        return list(map(ownership.checksum, [self.notebooks[wildcards.name].source, *kept]))

    def notebook_code(self, wildcards: Any) -> code.Code:
        """Hash what a notebook imports."""
        return code.of_notebook(self.notebooks[wildcards.name].source)

    def index_inputs(self, _wildcards: Any) -> list[str]:
        """List what the index reads. If it is asked for by name, a user's own README stops it."""
        with refusing():
            ownership.refuse_foreign([layout.INDEX])
        facts = (table for table in self.tables if Path(table).stem in ("summary", "workloads"))
        return [*map(str, layout.SUMMARIES), *facts]

    def index_settings(self, _wildcards: Any) -> str:
        """Return each workload's public settings, the formats, and earlier builds' folders."""
        settings = {
            name: member.public_settings | {"trials": member.workload.trials}
            for name, member in self._workloads.items()
        }
        written = (Path(path) for path in ownership.written())
        present = {p.parent.name for p in written if p.parent.parent == FIGURES and p.is_file()}
        left_over = sorted(present - self.tables_of.keys())
        formats = self.settings.figures.formats
        return json.dumps({"settings": settings, "formats": formats, "left_over": left_over})

    def index_code(self) -> code.Code:
        """Hash the code that writes the index, with the figures' captions."""
        subjects = {folder.subject for folder in self.folders.values()}
        return code.of_step("index", subjects, *(subject.tabulation for subject in subjects))

    def manifest_code(self) -> code.Code:
        """Hash the code that writes the manifest."""
        return code.of_step("manifest")

    def provenance(self, _wildcards: Any) -> str:
        """Gather what the manifest says of the config, the code and the environment."""
        folders, settings, workloads = self.folders.values(), self.settings, self._workloads
        used = {
            "simulate": {name: member.simulation.code for name, member in workloads.items()},
            "tabulate": {folder.name: folder.tabulating_code for folder in folders},
            "plot": {folder.name: folder.plotting_code for folder in folders},
            "judge": {"all": self.judging_code()},
            "index": {"all": self.index_code()},
            "notebook": {n: code.of_notebook(self.notebooks[n].source) for n in self.pages},
        }

        def described(member: Member) -> dict[str, Any]:
            simulation = self.simulations[member.simulation.key]  # the one that was run
            texts = (*simulation.own_files.texts, *member.formulas.texts)
            made = self.made_by_rules(*simulation.paths, *texts)
            imported = ownership.imported("simulate", simulation.key)
            imported |= ownership.imported("tabulate", wildcard(member.workload.name))
            modules = ({"name": Path(path).name, "sha256": sha} for path, sha in imported.items())
            return member.provenance(made, [*simulation.inputs(made), *modules])

        made_from = {
            "seed": settings.seed,
            "workloads": {name: described(member) for name, member in workloads.items()},
            "sweeps": {
                f.name: {"of": f.study.of, "points": list(map(described, f.members))}
                for f in folders
                if f.study and f.study.of
            },
            "comparisons": settings.comparisons,
            "figures": settings.figures.model_dump(mode="json", exclude_defaults=True),
            "code": {step: {n: c["source"] for n, c in of.items()} for step, of in used.items()},
        }
        return json.dumps(manifest.heading() | made_from)

    @property
    def _workloads(self) -> dict[str, Member]:
        """The config's own, by name."""
        named = self.settings.workloads
        return {f.name: f.members[0] for f in self.folders.values() if f.name in named}

    def _captions(self, kind: str, folder: FolderPlan) -> dict[str, str]:
        """Write each figure's caption to a file, as --report needs, and return the paths."""
        paths = {
            name: layout.RESULTS / "captions" / f"{kind}.{name}.rst" for name in folder.figures
        }
        if self.snakemake.is_main_process and not self.snakemake.is_dry:
            captions = captions_of(folder.subject)
            for name, path in paths.items():
                files.write_if_changed(path, f"{captions[name]}\n")
        return {name: str(path.absolute()) for name, path in paths.items()}


def one_of(names: Iterable[str]) -> str:
    """Constrain a wildcard. The longest name goes first, since a.b.txt is not a's."""
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"


def _by_checksum(path: Path) -> Any:
    """Make an input whose date is ignored, since a param has its checksum."""
    return ancient(str(path_for_snakemake(path)))


def _functions_of(folders: Iterable[FolderPlan]) -> set[str]:
    configs = (member.workload.config for folder in folders for member in folder.members)
    functions = (each for config in configs for each in (*config.functions, *config.formulas))
    return {function.name for function in functions if not function.is_ours}


def _names_of(folders: list[FolderPlan]) -> dict[str, list[str]]:
    return {
        "workloads": [folder.name for folder in folders if not folder.study],
        "studies": [folder.name for folder in folders if folder.study],
    }


def _measurements(simulation: Simulation) -> str:
    return f"results/shufflelab/simulate/{simulation.key}.npz"

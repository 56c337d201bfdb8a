"""A config as the rules see it, in a folder that is safe to build in."""

import hashlib
import os
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from shufflelab.base import files
from shufflelab.base.errors import InputError
from shufflelab.pipeline import layout, one_version, ownership, targets
from shufflelab.pipeline.layout import FIGURES, NOTEBOOKS, RESULTS, path_for_snakemake, path_on_disk
from shufflelab.pipeline.notebooks import find_notebooks
from shufflelab.pipeline.snakemake_internals import Snakemake
from shufflelab.workloads.load import load
from shufflelab.workloads.settings import Settings

_UNTIL_EXIT = ExitStack()


@contextmanager
def refusing() -> Iterator[None]:
    """End with status 2 on bad input, as every command does, and with no word from Snakemake."""
    try:
        yield
    except (InputError, OSError) as error:
        print(f"shufflelab: {files.explained(error)}", file=sys.stderr)
        raise SystemExit(2) from None


class Build:
    """Folders, simulations and notebooks, each by its wildcard; and lists of their files."""

    def __init__(self, snakemake: Snakemake) -> None:
        self.snakemake = snakemake
        self.named_folders: dict[str, list[str]] = {}
        """The files of each folder that the command names, by the word that names it."""
        self._unchecked: dict[Path, str] = {}
        self._readers: dict[Path, set[str]] = defaultdict(set)
        self.kept_before = set(layout.KEPT.rglob("*"))
        self.kept: set[ownership.Kept] = set()
        """The files that were copied before their jobs began."""
        with refusing():
            layout.ignore_scratch()  # the log of a refusal holds the user's paths too
            self._read_config()
            if snakemake.is_main_process:
                self._prepare()

    def _read_config(self) -> None:
        self.config, *more = self.snakemake.config_files or [Path("config.yaml")]
        if more:
            raise InputError("--configfile takes one file here, since configs are not merged")
        overrides = self.snakemake.config_overrides
        if self.snakemake.is_included:  # the other keys are for the user's own rules
            overrides = {key: overrides[key] for key in overrides.keys() & Settings.model_fields}
        self.settings = load(self.config, overrides, must_exist=False)
        plans = targets.folders(self.settings)
        self.simulations = {s.key: s for folder in plans for s in folder.simulations}
        self.folders_made_from: dict[str, list[str]] = defaultdict(list)
        for plan in plans:
            for simulation in plan.simulations:
                self.folders_made_from[simulation.key].append(plan.name)
        # A cluster's job reads the config again, but Snakemake records what was read at the start.
        members = (member for plan in plans for member in plan.members)
        users_files = (each for one in members for each in (one.simulation.own_files, one.formulas))
        code = [sha for each in users_files for sha in each.code.values()]
        digest = hashlib.sha256(f"{self.settings.model_dump_json()}{code}".encode()).hexdigest()
        if self.snakemake.is_main_process:
            os.environ["SHUFFLELAB_SETTINGS"] = digest
        elif os.environ.get("SHUFFLELAB_SETTINGS", digest) != digest:
            changed = f"{self.config}, or a function that it names," if code else self.config
            raise InputError(f"{changed} was changed while this job waited; build again")
        self._places = {path_for_snakemake(FIGURES / plan.name): plan for plan in plans}
        self.folders = {place.name: folder for place, folder in self._places.items()}
        self.notebooks = find_notebooks()
        # A subject's page has nothing to show without a workload, and is then made only by name.
        self.pages = [name for name, page in self.notebooks.items() if page.shown(plans)]
        places = self._places.items()
        self.tables_of = {f.name: [f"{place}/{t}.csv" for t in f.tables] for place, f in places}
        self.tables = [table for tables in self.tables_of.values() for table in tables]
        formats = self.settings.figures.formats
        self.pictures_of = {
            folder.name: [f"{place}/{name}.{form}" for name in folder.figures for form in formats]
            for place, folder in places
        }
        self.pictures = [path for paths in self.pictures_of.values() for path in paths]
        pages = [f"{NOTEBOOKS / n}.{form}" for n in self.pages for form in ("ipynb", "html")]
        self.artifacts = [*self.tables, *self.pictures, *map(str, layout.SUMMARIES), *pages]
        self.has_index = not ownership.is_foreign(layout.INDEX)
        """False where the user keeps a README of their own, which is then left alone."""
        if self.has_index:
            self.artifacts.append(str(layout.INDEX))

    def _prepare(self) -> None:
        if not self.snakemake.is_dry:
            try:  # Snakemake's own lock outlives a kill, and this does not.
                _UNTIL_EXIT.enter_context(files.locked(RESULTS / "lock", wait=False))
            except BlockingIOError:
                raise InputError(
                    "another build is running in this folder; wait for it to end"
                ) from None
            layout.ignore_scratch()
        self._unchecked = {
            path_on_disk(path): path for path in [*self.artifacts, str(layout.MANIFEST)]
        }
        self.reserve_outputs(self._unchecked)
        if not self.snakemake.is_dry:
            ownership.remember_committed()
            one_version.unpin_all()

    def reserve_outputs(self, outputs: Iterable[Path]) -> None:
        """Before any job, stop at a stranger's file among these, and copy any that was edited."""
        with refusing():
            ownership.refuse_foreign(outputs)
            self.keep_edits(None, outputs)

    def keep_edits(self, _wildcards: Any, output: Iterable[str | Path]) -> str:
        """Copy a job's outputs that were edited, before Snakemake deletes them to start it.

        It is a param with no value, since Snakemake works those out again at that very moment.
        """
        if self.snakemake.is_dry:
            return ""
        for kept in ownership.keep_edits(map(path_on_disk, output)):
            if kept not in self.kept:
                self.kept.add(kept)
                print(f"shufflelab: {kept}", file=sys.stderr)
        return ""

    def will_read(self, simulation: str, data: Iterable[Path]) -> None:
        """Pin the files that another simulation reads too. One that is read once may be growing."""
        for path in data if self.snakemake.is_main_process and not self.snakemake.is_dry else ():
            readers = self._readers[path.resolve()]
            readers.add(simulation)
            if len(readers) == 2:
                one_version.pin(path, ownership.checksum(path))

    def recheck(self, _wildcards: Any) -> list[str]:
        """Force the jobs whose outputs were altered, which no date shows. This changes no file.

        It is an input function with no inputs, since only then does the DAG exist; and the jobs
        do not become targets, as they would by --forcerun.
        """
        if self.snakemake.only_touches:  # which is known only now, too
            with refusing():
                raise InputError(
                    "--touch would mark old results as up to date, even if the settings have "
                    "changed; build without it"
                )
        if outputs := self._unchecked:
            self._unchecked = {}
            # The rule `all` asks for deleted files by name, which gives a plainer reason.
            is_whole = "all" in self.snakemake.target_rules
            altered = (path for path in ownership.altered(outputs) if path.exists() or not is_whole)
            self.snakemake.force(outputs.get(path, str(path)) for path in altered)
            of_user = (name for name, notebook in self.notebooks.items() if not notebook.is_ours)
            self.snakemake.force(f"{NOTEBOOKS / name}.html" for name in of_user)
        return []

"""What users type as a target: a folder's name, or a slip for which no rule exists."""

import os
import sys
from difflib import get_close_matches
from pathlib import Path

from shufflelab.base.errors import InputError
from shufflelab.pipeline.build import Build, refusing
from shufflelab.pipeline.layout import FIGURES, path_on_disk
from shufflelab.pipeline.snakemake_internals import Message


class NamedTargets:
    """Makes each folder of figures/ a target, and replaces Snakemake's MissingRuleException."""

    def __init__(self, build: Build) -> None:
        self._build, self._snakemake = build, build.snakemake
        self._snakemake.watch_log(self._refuse_unclear)

    def asked_for(self) -> dict[str, list[str]]:
        """Return the files of each folder that the command names, as `zipf` or as `figures/zipf/`.

        Each gets a rule of that name. Snakemake tells its targets only once all rules are read,
        and a rule for every folder would take names that the user's own rules may need.
        """
        files = {}
        for word in filter(None, sys.argv[1:]):
            path = Path(os.path.relpath(word))
            name = path.name if path.parent == FIGURES else str(path)
            if name in self._build.tables_of and not self._is_known(word):
                files[word] = [*self._build.tables_of[name], *self._build.pictures_of[name]]
        self._build.named_folders = files
        return files

    def _refuse_unclear(self, message: Message) -> None:
        """End the build with a message of ours, if a target has two meanings or none."""
        faults, named_folders = [], self._build.named_folders
        if message.stage == "planning":
            folders = sorted(self._snakemake.targets.intersection(self._build.tables_of))
            faults = [_named_twice(name) for name in folders if self._is_known(name)]
        elif message.stage == "rule named twice":  # by a user's rule that comes after ours
            faults = [
                _named_twice(name) for name in named_folders if f"name {name} " in message.text
            ]
        elif message.stage == "no such target":
            others = sorted(self._snakemake.targets - named_folders.keys())
            faults = [self._explained(target) for target in others if not self._is_known(target)]
        if faults:
            with refusing():
                raise InputError("\n".join(faults))

    def _is_known(self, target: str) -> bool:
        """Tell whether it names a rule or an output, but for the rules that folders were given."""
        is_a_rule = self._snakemake.has_rule(target) and target not in self._build.named_folders
        return is_a_rule or self._snakemake.makes(os.path.relpath(target))

    def _explained(self, target: str) -> str:
        build, path = self._build, Path(os.path.relpath(target))
        opening = f"{build.config.name} has no target named {target!r}."
        pictures = {Path(picture).with_suffix("") for picture in build.pictures}
        if path.suffix in (".png", ".svg", ".pdf") and path.with_suffix("") in pictures:
            return f"{opening} Add {path.suffix[1:]} to the list `formats`, under `figures:`."
        names = list(build.tables_of)
        targets = [*names, *(str(path_on_disk(file)) for file in build.artifacts)]
        typed = path.name if path.parent == FIGURES and not path.suffix else str(path)
        if nearest := get_close_matches(typed.lower(), targets):
            return f"{opening} The nearest names are: {', '.join(nearest)}"
        return f"{opening} Name a file in {FIGURES}/, or one of these: {', '.join(names)}"


def _named_twice(name: str) -> str:
    return (
        f"{name!r} could mean an entry of the config, or a Snakemake rule or its output. To build "
        f"the entry, write {FIGURES / name}; to run the rule, first rename the entry."
    )

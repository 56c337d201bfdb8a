"""Where a build's files are, relative to its folder, and how Snakemake is told their names."""

import hashlib
import os
import re
import shutil
from pathlib import Path

# Users' Snakefiles import it here.
from shufflelab.base.shipped import workflow_root as workflow_root

FIGURES, NOTEBOOKS = Path("figures"), Path("notebooks")
CLAIMS, FINDINGS = FIGURES / "claims.csv", FIGURES / "findings.csv"
WORKLOADS, STUDIES = FIGURES / "workloads.csv", FIGURES / "studies.csv"
SUMMARIES = CLAIMS, FINDINGS, WORKLOADS, STUDIES
MANIFEST, INDEX = FIGURES / "manifest.json", FIGURES / "README.md"
UNLISTED = FIGURES / ".unlisted"
GENERATED = Path("results", "generated")
# A folder of its own, since a user's results/ may hold anything.
RESULTS = Path("results", "shufflelab")
KEPT, LINKS, DOWNLOADS = Path("results", "kept"), RESULTS / "links", RESULTS / "downloads"
SCRATCH = Path(".snakemake"), RESULTS
"""They hold downloads, logs, and settings as typed."""

STOP_MARK = "SHUFFLELAB_STOP_MARK"
"""The environment variable that names a file, which exists once the user has stopped the build."""


def ignore_scratch() -> None:
    """Let each scratch folder that there is keep itself out of git, as pytest's cache does."""
    SCRATCH[0].mkdir(exist_ok=True)  # in a dry run, Snakemake would make it later
    for folder in filter(Path.is_dir, SCRATCH):
        if not (folder / ".gitignore").exists():
            (folder / ".gitignore").write_text("# Made by shufflelab.\n*\n")


def safe_name(name: str) -> str:
    """Replace what Snakemake would misread: <word> is its variable, and a cluster expands a $."""
    return re.sub(r"[^\w .+-]|^-", "_", name)


def wildcard(name: str) -> str:
    """Spell a name for Snakemake: itself if it is plain, or else a stand-in."""
    digest = hashlib.sha256(name.encode()).hexdigest()[:8]
    return name if safe_name(name) == name else f"{safe_name(name)[:50]}~{digest}"


def path_for_snakemake(path: Path) -> Path:
    """Spell a path for Snakemake: itself if it is plain, or else a link to it."""
    if all(safe_name(part) == part for part in path.parts if part != path.anchor):
        return path
    link = LINKS / wildcard(path.name if path.parent == FIGURES else str(path))
    if not (link.is_symlink() and link.readlink() == path.absolute()):
        shutil.rmtree(link, ignore_errors=True)  # copying a build may turn a link into a folder
        link.unlink(missing_ok=True)
        LINKS.mkdir(parents=True, exist_ok=True)
        ignore_scratch()
        link.symlink_to(path.absolute())
    return link


def path_on_disk(path: str | Path) -> Path:
    """Undo `path_for_snakemake`, for a file or for one in a folder."""
    if not Path(path).is_relative_to(LINKS):
        return Path(path)
    link, *rest = Path(path).relative_to(LINKS).parts
    return Path(os.path.relpath((LINKS / link).readlink()), *rest)

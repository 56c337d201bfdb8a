"""`shufflelab verify`."""

import argparse
import tempfile
from pathlib import Path

from shufflelab.base.errors import InputError
from shufflelab.base.units import counted
from shufflelab.cli.common import add_cores_flag, report

DESCRIPTION = """\
Check that the results in figures/ and notebooks/ can be reproduced. This builds
the config again in a temporary folder, and lists whatever differs. Run
`shufflelab build` first. The exit status is 0 if nothing differs, and 1 if
something does."""
EXAMPLE = """\
# Check the results of config.yaml, on two cores.
shufflelab verify --cores 2"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    parser.add_argument(
        "config",
        nargs="?",
        type=Path,
        default=Path("config.yaml"),
        metavar="CONFIG",
        help="the config file (default: config.yaml)",
    )
    add_cores_flag(parser)


def run(options: argparse.Namespace) -> int:
    """Exit with 0 if the stored build is what the config and the code give, and 1 if not."""
    from shufflelab.pipeline import manifest
    from shufflelab.pipeline.launch import snakemake
    from shufflelab.pipeline.layout import MANIFEST
    from shufflelab.pipeline.verify import Verification
    from shufflelab.workloads.load import load

    folder = options.config.parent
    if not manifest.read(folder / MANIFEST):
        raise InputError(f"there is no {folder / MANIFEST} to verify; run shufflelab build first")
    with tempfile.TemporaryDirectory(prefix="shufflelab-") as fresh:
        report("Rebuilding in a temporary folder.")
        _link_sources(folder, Path(fresh))
        if status := snakemake(options.config, Path(fresh), options.cores, ["--quiet", "host"]):
            return status
        verification = Verification(folder, Path(fresh))
        differences = list(verification.differences())
    if differences:
        print(*differences, sep="\n")
        workloads = load(options.config, must_exist=False).workloads.values()
        with_user_code = (w.name for w in workloads if w.config.runs_own_code or w.config.models)
        for name in verification.unrepeated(with_user_code):
            print(
                f"{name} gave different numbers, though its settings and input files are the same. "
                "Your function may use random numbers that do not come from its argument rng. Or "
                "it may read a file that has changed: name that file in args, so that the build "
                "tracks it."
            )
        has_values = any("→" in difference for difference in differences)
        legend = " (stored value → rebuilt value)" if has_values else ""
        print(
            f"{counted(len(differences), 'difference')}{legend}. "
            "`shufflelab build` brings the files up to date."
        )
        return 1
    if verification.same_bytes_expected:
        print(f"All {len(verification.paths)} tables, figures and notebooks have the same bytes.")
    else:
        print(
            f"All {len(verification.tables)} tables agree to their printed precision, and so do "
            "the verdicts. The stored build was made on another platform or with other package "
            "versions, so its pictures and notebooks were only compared with the checksums in "
            f"{MANIFEST}."
        )
    if others := verification.others:
        folders = ", ".join(dict.fromkeys(f"{path.parent}/" for path in others))
        files = counted(len(others), "file")
        print(f"Not checked: {files} in {folders}, which this config does not make")
    return 0


def _link_sources(folder: Path, fresh: Path) -> None:
    """Link the user's notebooks' sources, and whatever else they may read, but no result."""
    from shufflelab.pipeline.layout import FIGURES, NOTEBOOKS
    from shufflelab.pipeline.ownership import is_foreign

    (fresh / NOTEBOOKS).mkdir()
    sources = [
        p for p in folder.glob("[!.]*") if p.name not in (FIGURES.name, NOTEBOOKS.name, "results")
    ]
    for path in (folder / NOTEBOOKS).glob("[!.]*"):
        if path.suffix not in (".ipynb", ".html") or is_foreign(path):
            sources.append(path)
    for path in sources:
        (fresh / path.relative_to(folder)).symlink_to(path.absolute())

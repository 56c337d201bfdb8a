"""`shufflelab verify`."""

import argparse
import tempfile
from pathlib import Path

from shufflelab.cli.common import add_cores_flag, report
from shufflelab.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    parser.add_argument(
        "config", nargs="?", type=Path, default=Path("config.yaml"), metavar="CONFIG"
    )
    add_cores_flag(parser)


def run(options: argparse.Namespace) -> int:
    """Exit with 0 if the stored build is what the config and the code give, and 1 if not."""
    from shufflelab.pipeline.launch import snakemake
    from shufflelab.pipeline.layout import CLAIMS
    from shufflelab.pipeline.verify import Comparison

    folder = options.config.parent
    if not (folder / CLAIMS).exists():
        raise InputError(f"there is no {folder / CLAIMS} to verify; run shufflelab build first")
    with tempfile.TemporaryDirectory(prefix="shufflelab-") as fresh:
        report("Rebuilding in a temporary folder.")
        if status := snakemake(options.config, Path(fresh), options.cores, ["--quiet", "rules"]):
            return status
        comparison = Comparison(folder, Path(fresh))
        differences = list(comparison.differences())
        if differences:
            print(*differences, sep="\n")
            print(
                f"{len(differences)} differences. `shufflelab build` brings the files up to date."
            )
        elif comparison.same_bytes_expected:
            print(f"All {len(comparison.paths)} tables, figures and notebooks have the same bytes.")
        else:
            print(
                f"All {len(comparison.tables)} tables agree to their printed precision, and so do "
                "the verdicts. The pictures were drawn on another platform or with other versions, "
                "so they were checked against the manifest only."
            )
    return 1 if differences else 0

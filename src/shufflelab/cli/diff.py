"""`shufflelab diff`."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    parser.add_argument(
        "revision", nargs="?", default="HEAD", metavar="REVISION", help="default: HEAD"
    )
    parser.add_argument(
        "--html", type=Path, metavar="FILE", help="also write a page that draws old over new"
    )


def run(options: argparse.Namespace) -> int:
    """Exit with 0 if the tables in figures/ are those of the commit, and 1 if not."""
    from shufflelab.base import outputs
    from shufflelab.pipeline.changes.compare import changes, tally
    from shufflelab.pipeline.changes.stored import committed, on_disk, tables_in

    new = on_disk(Path())
    found = changes(committed(Path(), options.revision), new)
    for change in found:
        print(change.name, *change.lines, sep="\n  ")
    print(tally(found, options.revision))
    if options.html:
        from shufflelab.pipeline.changes.page import page

        with outputs.writing(options.html, [*tables_in(Path()), Path("config.yaml")]) as scratch:
            scratch.write_bytes(page(found, options.revision, new).encode())
    return 1 if found else 0

"""`shufflelab diff`."""

import argparse
from pathlib import Path

DESCRIPTION = """\
Compare the tables in figures/ with those of a git commit. This lists the curves
that moved, and the formulas whose verdict (such as holds or fails) changed. It
builds nothing. The exit status is 0 if no table changed, 1 if one did, and 2 if
the tables could not be compared."""
EXAMPLE = """\
# Compare with the last commit, and draw the changes on a web page.
shufflelab diff --html changes.html"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    parser.add_argument(
        "revision",
        nargs="?",
        default="HEAD",
        metavar="REVISION",
        help="the commit, tag or branch to compare with (default: HEAD, the last commit)",
    )
    parser.add_argument(
        "--html",
        type=Path,
        metavar="FILE",
        help="also write a web page that draws the old and new curves together",
    )


def run(options: argparse.Namespace) -> int:
    """Exit with 0 if the tables in figures/ are those of the commit, and 1 if not."""
    from shufflelab.base import outputs
    from shufflelab.pipeline.changes.compare import changes, tally
    from shufflelab.pipeline.changes.stored import committed, on_disk, tables_in

    new = on_disk(Path())
    differences = changes(committed(Path(), options.revision), new)
    for change in differences:
        print(change.name, *change.lines, sep="\n  ")
    print(tally(differences, options.revision))
    if options.html:
        from shufflelab.pipeline.changes.page import page

        with outputs.writing(options.html, [*tables_in(Path()), Path("config.yaml")]) as scratch:
            scratch.write_bytes(page(differences, options.revision, new).encode())
    return 1 if differences else 0

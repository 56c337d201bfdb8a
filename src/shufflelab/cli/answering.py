"""What lru, spill and crawl share: lists of sizes, --seed and --plot."""

import argparse
import os
import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from shufflelab.base import outputs
from shufflelab.base.errors import InputError
from shufflelab.base.units import parse_count, split_commas
from shufflelab.cli.common import argument

Columns = dict[str, Any]
_THOUSANDS = r"0\d+\D*|\d{3}(\.\d+)? ?[kmgtp]i?b?"
_MANY_BYTES = r"[\d.]+ ?[mgtp]i?b"


def sizes(parse: Callable[[str], Any], all_bytes: bool = True) -> Callable[[str], list[str]]:
    """Check each size of a,b,c. Refuse a comma that may be part of a number, as in 1,500MB.

    Where a bare number beside bytes is bytes too, 1,2GB is as doubtful.
    """
    pattern = f"{_THOUSANDS}|{_MANY_BYTES}" if all_bytes else _THOUSANDS
    doubtful = re.compile(pattern, re.IGNORECASE)

    def checked(text: str) -> list[str]:
        items = split_commas(text) or [text]
        for before, after in pairwise(items):
            if re.fullmatch(r"\d{1,3}", before) and doubtful.fullmatch(after):
                raise InputError(
                    f"{before},{after} could be one size or two; for one, write "
                    f"{before}{after}, and for two, repeat the flag"
                )
        for item in items:
            parse(item)
        return items

    return argument(checked)


def add_seed_flag(parser: argparse.ArgumentParser, use: str) -> None:
    """Offer --seed."""
    parser.add_argument(
        "--seed",
        type=argument(parse_count),
        metavar="N",
        help=f"the random seed for {use} (default: 2015)",
    )


def seed_of(options: argparse.Namespace, is_random: bool, cure: str) -> int:
    """Return the seed. Refuse one that would change nothing."""
    from shufflelab.base.trials import DEFAULT_SEED

    if options.seed is not None and not is_random:
        raise InputError(f"nothing here is random, so --seed does nothing; remove it, or {cure}")
    return DEFAULT_SEED if options.seed is None else options.seed


def add_plot_flag(parser: argparse.ArgumentParser) -> None:
    """Offer --plot."""
    parser.add_argument(
        "--plot",
        type=argument(_picture),
        metavar="FILE",
        help="also draw the result, in a .png, .svg or .pdf file",
    )


def as_columns(rows: Sequence[Any]) -> Columns:
    """Turn named tuples into a table."""
    return dict(zip(rows[0]._fields, zip(*rows, strict=True), strict=True))


def sizes_through(answers: Sequence[int | None], largest: int) -> list[int]:
    """Return the sizes at which to draw a whole curve, so that it passes through the answers."""
    from shufflelab.base.arrays import round_sizes

    return [*round_sizes(largest).tolist(), *filter(None, answers)]


def _picture(text: str) -> Path:
    from shufflelab.drawing.style import format_of

    path = Path(text).expanduser()
    format_of(path)
    outputs.check(path, inputs=())
    if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise InputError(f"{path.parent} is not a folder that you can write in; make it first")
    return path

"""What the commands share: typed arguments, and printing a table."""

import argparse
import csv
import math
import sys
from collections.abc import Callable, Mapping
from numbers import Integral
from typing import Any, TypeVar

from shufflelab.errors import InputError

Value = TypeVar("Value")


def argument(parse: Callable[[str], Value]) -> Callable[[str], Value]:
    """Make a parser's own message the one that argparse shows."""

    def parsed(text: str) -> Value:
        try:
            return parse(text)
        except InputError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return parsed


def add_csv_flag(parser: argparse.ArgumentParser) -> None:
    """Offer --csv."""
    parser.add_argument("--csv", action="store_true", help="print the table alone, as CSV")


def report(message: str) -> None:
    """Tell the user something that is not part of the table."""
    print(message, file=sys.stderr)


def print_table(columns: Mapping[str, Any], as_csv: bool) -> None:
    """Print columns of equal length, as CSV or laid out for reading."""
    cells = [[name, *(_cell(v, as_csv) for v in values)] for name, values in columns.items()]
    lines = zip(*cells, strict=True)
    if as_csv:
        csv.writer(sys.stdout, lineterminator="\n").writerows(lines)
        return
    widths = [max(map(len, column)) for column in cells]
    for line in lines:
        print("  ".join(cell.rjust(width) for cell, width in zip(line, widths, strict=True)))


def _cell(value: Any, as_csv: bool) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    commas = "" if as_csv else ","
    if isinstance(value, Integral):
        return f"{value:{commas}d}"
    if math.isnan(value):
        return ""
    if abs(value) >= 100:
        return f"{value:{commas}.{2 if as_csv else 0}f}"
    return f"{value:.6g}" if as_csv else f"{value:.4f}"

"""What the commands share: typed arguments, and printing a table."""

import argparse
import csv
import math
import sys
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral
from typing import Any, TypeVar

from shufflelab.base.errors import InputError
from shufflelab.base.units import parse_size, split_commas

Value = TypeVar("Value")
_ANSWERS = ("size", "buffer", "model_size", "model_buffer")


class Once(argparse.Action):
    """Store a flag's value, and refuse a second: argparse would let the last one win."""

    def __call__(self, parser: Any, options: Any, value: Any, flag: str | None = None) -> None:
        """Take one use of the flag."""
        if vars(options).setdefault(f"_first_{self.dest}", value) != value:
            parser.error(
                f"{flag} is given twice; give it once, and separate several values by commas"
            )
        setattr(options, self.dest, value)


def argument(parse: Callable[[str], Value]) -> Callable[[str], Value]:
    """Make a parser's own message the one that argparse shows."""

    def parsed(text: str) -> Value:
        try:
            return parse(text)
        except InputError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return parsed


def comma_separated(parse: Callable[[str], Value]) -> Callable[[str], list[Value]]:
    """Make an argument type that parses every item of a,b,c."""
    return argument(lambda text: [parse(item) for item in split_commas(text) or [text]])


def add_cores_flag(parser: argparse.ArgumentParser) -> None:
    """Offer --cores."""
    cores = argument(lambda text: text if text == "all" else str(parse_size(text)))
    parser.add_argument(
        "--cores",
        "-c",
        type=cores,
        default="all",
        metavar="N",
        help="how many processor cores to use (default: all)",
    )


def add_csv_flag(parser: argparse.ArgumentParser) -> None:
    """Offer --csv."""
    parser.add_argument("--csv", action="store_true", help="print the table as CSV")


def report(message: str) -> None:
    """Tell the user something that is not part of the table."""
    print(message, file=sys.stderr)


def with_unreachable(columns: Mapping[str, Any]) -> dict[str, Any]:
    """Put "unreachable" in place of a size or buffer that no search could find."""
    return {
        name: ["unreachable" if v is None else v for v in values] if name in _ANSWERS else values
        for name, values in columns.items()
    }


def print_table(columns: Mapping[str, Any], as_csv: bool) -> None:
    """Print columns of equal length, as CSV or laid out for reading."""
    cells = [[name, *_cells(values, as_csv)] for name, values in columns.items()]
    lines = zip(*cells, strict=True)
    if as_csv:
        csv.writer(sys.stdout, lineterminator="\n").writerows(lines)
        return
    widths = [max(map(len, column)) for column in cells]
    for line in lines:
        print("  ".join(cell.rjust(width) for cell, width in zip(line, widths, strict=True)))


def _cells(values: Iterable[Any], as_csv: bool) -> list[str]:
    """For reading, a column's decimals line up; in CSV, each number keeps six digits or more."""
    values = [None if isinstance(v, float) and math.isnan(v) else v for v in values]
    largest = max((abs(v) for v in values if isinstance(v, float)), default=0)
    decimals = 0 if largest >= 1000 else 1 if largest >= 10 else 4

    def cell(value: Any) -> str:
        if value is None or isinstance(value, str):
            return value or ""
        if isinstance(value, Integral):
            return str(value) if as_csv else f"{value:,d}"
        if as_csv:
            return f"{value:.2f}" if abs(value) >= 10_000 else f"{value:.6g}"
        return f"{value:,.{decimals}f}"

    return [cell(value) for value in values]

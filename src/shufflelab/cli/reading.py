"""The flags that say how to read a trace or a graph."""

import argparse
from argparse import SUPPRESS
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from shufflelab.base.errors import InputError
from shufflelab.base.units import parse_size, split_commas
from shufflelab.cli.common import add_csv_flag, argument, report
from shufflelab.readers.account import Account
from shufflelab.readers.options import GraphOptions, Options, TraceOptions, conditions, setting

if TYPE_CHECKING:
    import numpy as np

    from shufflelab.base.histograms import Frequencies
    from shufflelab.readers.graphs.links import EdgeList
    from shufflelab.readers.traces import Trace

Chosen = TypeVar("Chosen", bound=Options)
_OF_A_HISTOGRAM = {"header", "delimiter", "encoding", "comments", "quote", "skip_bad_rows"}


def add_trace_arguments(parser: argparse.ArgumentParser, for_a_cache: bool = True) -> None:
    """Declare them. Objects' sizes and fills mean something only `for_a_cache`."""
    parser.add_argument(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="the trace; - is standard input. Rows that have a time are replayed in time order",
    )
    parser.add_argument("--models", action="store_true", help="add the other models' columns")
    parser.set_defaults(for_a_cache=for_a_cache)
    key = "the key: a name or a number from 1; a,b for several"
    _add_layout(parser, TraceOptions, key, "frequency,keys")
    add, size = parser.add_argument_group("what a row means").add_argument, argument(parse_size)
    sizes = "a request's size in bytes, or " * for_a_cache + "a range's length; a,b for a sum"
    add("--size-column", type=_columns, default=(), metavar="C", help=sizes)
    add("--size-unit", type=size, metavar="512", help="the bytes that a size of 1 stands for")
    add("--count-column", type=_column, metavar="C", help="the row is so many requests in a row")
    add("--offset-column", type=_column, metavar="C", help="the row is a range of blocks from here")
    add("--offset-unit", type=size, metavar="512", help="the bytes that an offset of 1 stands for")
    add("--block-size", type=size, metavar="4KiB", help="the size of a range's blocks")
    time = "replay the rows in this order: a number or an ISO time; a,b for a date and an hour"
    add("--time-column", type=_columns, default=(), metavar="C", help=time)
    status = "the HTTP status: only a full 200 response lowers its object's size"
    add("--status-column", type=_column, metavar="C", help=status if for_a_cache else SUPPRESS)
    fill = "these rows put their key in the cache, and are not requests; written as --where is"
    add(
        "--fill",
        action="append",
        default=[],
        metavar="C=V,V",
        help=fill if for_a_cache else SUPPRESS,
    )


def trace_options(options: argparse.Namespace) -> TraceOptions:
    """Gather the flags that say how to read a trace."""
    return _options(TraceOptions, options)


def open_trace(options: argparse.Namespace) -> "Trace":
    """Start reading."""
    from shufflelab.readers.traces import read_trace

    reading = _options(TraceOptions, options)
    if reading.fill and not options.for_a_cache:
        raise InputError("a sort has no cache to fill; choose its rows with --where, not --fill")
    if reading.names_sizes and not options.for_a_cache:
        raise InputError(
            "a sort's pairs all have the size --pair-bytes, so --size-column can only be the "
            "length of a range from --offset-column; leave it out"
        )
    return read_trace(options.files, reading, progress=True)


def open_histogram(options: argparse.Namespace) -> "Frequencies":
    """Read a histogram in place of a trace."""
    from shufflelab.base.histograms import Frequencies
    from shufflelab.readers.histograms import read_frequencies

    if len(options.files) > 1:
        raise InputError("--histogram reads one file; join them, since repeated rows add up")
    reading, lines = _of_a_histogram(_options(TraceOptions, options)), Account()
    stream = Frequencies(*read_frequencies(options.files[0], reading, lines))
    found = f"{stream.items:,} requests, {stream.distinct:,} distinct keys"
    report(lines.told(f"{found}; no order, so model only"))
    return stream


def add_graph_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare them."""
    parser.add_argument("file", type=Path, metavar="FILE", help="the graph; - is standard input")
    ends = "source,target: names, or numbers from 1"
    group = _add_layout(parser, GraphOptions, ends, "in_degree,out_degree,nodes")
    group.add_argument("--undirected", action="store_true", help="follow each link both ways")


def open_graph(options: argparse.Namespace) -> "EdgeList":
    """Read the graph."""
    from shufflelab.readers.graphs import read_graph

    return read_graph(options.file, _options(GraphOptions, options), progress=True)


def open_degrees(options: argparse.Namespace) -> "tuple[np.ndarray, np.ndarray, np.ndarray]":
    """Read a histogram in place of a graph."""
    from shufflelab.readers.histograms import read_degrees

    reading, lines = _of_a_histogram(_options(GraphOptions, options)), Account()
    in_degree, out_degree, nodes = read_degrees(options.file, reading, lines)
    report(lines.told(f"{nodes.sum():,} nodes; no links, so model only"))
    return in_degree, out_degree, nodes


def _add_layout(
    parser: argparse.ArgumentParser, kind: type[Options], column: str, histogram: str
) -> argparse._ArgumentGroup:
    add_csv_flag(parser)
    group = parser.add_argument_group("reading the file")
    add = group.add_argument
    add("--format", type=str.lower, choices=list(kind.FORMATS), help="default: by extension")
    add("--column", type=_columns, action="extend", default=[], metavar="C", help=column)
    rows = "keep the rows whose column has one of these values; with C!=V, drop them; * is any text"
    add("--where", action="append", default=[], metavar="C=V,V", help=rows)
    for name, meaning in (
        ("header", "the first row names the columns"),
        ("comments", "every line that starts with # or %% is a comment"),
    ):
        either = group.add_mutually_exclusive_group().add_argument
        either(f"--{name}", action="store_true", default=None, help=meaning)
        either(f"--no-{name}", action="store_false", dest=name, default=None, help="the opposite")
    add("--delimiter", metavar="D", help="what separates the columns: a character, tab or space")
    add("--quote", choices=["double", "none"], help="none: quotes are ordinary characters")
    add("--encoding", metavar="cp1252", help="for text that is not UTF-8")
    add("--skip-bad-rows", action="store_true", help="drop and count them, and name the first")
    add("--histogram", action="store_true", help=f"FILE holds rows of {histogram}: model only")
    return group


def _options(kind: type[Chosen], flags: argparse.Namespace) -> Chosen:
    typed: dict[str, Any] = {"column": tuple(flags.column), "where": conditions(flags.where)}
    typed["fill"] = conditions(vars(flags).get("fill", ()), "fill")
    return kind.of(argparse.Namespace(**vars(flags) | typed))


def _of_a_histogram(reading: Options) -> Options:
    if unused := [name for name in reading.given if name not in _OF_A_HISTOGRAM]:
        raise InputError(f"{setting(unused[0])} means nothing with --histogram; leave it out")
    return Options.of(reading)


def _columns(text: str) -> tuple[str, ...]:
    if not (columns := tuple(split_commas(text))):
        raise argparse.ArgumentTypeError("is empty; give a column's name, or its number from 1")
    return columns


def _column(text: str) -> str:
    _columns(text)
    return text.strip()

"""The flags that say how to read a trace or a graph."""

import argparse
from argparse import SUPPRESS
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from shufflelab.base.errors import InputError
from shufflelab.base.units import counted, parse_block_size, parse_size, split_commas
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
_FORMAT_HINTS = {
    "lines": "lines (one key on each)",
    "edges": "edges (one link on each line)",
    "access": "access (an nginx or Apache log)",
    "w3c": "w3c (an IIS or CloudFront log)",
    "oracle": "oracle (libCacheSim's oracleGeneral)",
    "words": "words (each word of a text is a key)",
    "adjlist": "adjlist (an adjacency list)",
    "mtx": "mtx (Matrix Market)",
}


def add_trace_arguments(parser: argparse.ArgumentParser, for_a_cache: bool = True) -> None:
    """Declare the flags for a trace. Objects' sizes and fills apply only `for_a_cache`."""
    parser.add_argument(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="the trace, or - for standard input; several files make one trace. "
        "Rows that have a time are replayed in time order",
    )
    parser.set_defaults(for_a_cache=for_a_cache)
    key = "the column that contains the key; with several, as in a,b, they form the key together"
    histogram = "the header key,count or frequency,keys (so many keys occur so many times each)"
    _add_layout(parser, TraceOptions, key, histogram)
    add, size = parser.add_argument_group("what a row means").add_argument, argument(parse_size)
    sizes = "the column with the length of a range in bytes (see --offset-column)"
    status = fill = SUPPRESS
    if for_a_cache:
        sizes = "the column with the size in bytes of the object, or of the range that is read"
        status = (
            "the column with the HTTP status; a 206 or a 304 response does not carry the whole "
            "object, so its few bytes are then not taken for the object's size"
        )
        fill = (
            "treat the matching rows as writes, as in op=SET,PUT: they put their object in the "
            "cache, and do not count as requests; the syntax is that of --where"
        )
    sizes += "; several, as in a,b, are added up"
    add("--size-column", type=_columns, default=(), metavar="C", help=sizes)
    unit = "multiply each {} by this, such as 512 if the file counts disk sectors"
    add("--size-unit", type=size, metavar="BYTES", help=unit.format("size"))
    count = "the column that says how many times the row is repeated"
    add("--count-column", type=_column, metavar="C", help=count)
    offset = (
        "for a disk trace, the column with the byte offset at which the row's range starts; "
        "each block in the range is then one key. Needs --size-column and --block-size"
    )
    add("--offset-column", type=_column, metavar="C", help=offset)
    add("--offset-unit", type=size, metavar="BYTES", help=unit.format("offset"))
    block = "the size of a disk block, such as 4KiB"
    add("--block-size", type=argument(parse_block_size), metavar="BYTES", help=block)
    time = (
        "sort the rows by this column, which has numbers or ISO 8601 times; "
        "give two, as in a,b, if the date and the time of day are separate"
    )
    add("--time-column", type=_columns, default=(), metavar="C", help=time)
    add("--status-column", type=_column, metavar="C", help=status)
    add("--fill", action="append", default=[], metavar="C=VALUES", help=fill)


def trace_options(options: argparse.Namespace) -> TraceOptions:
    """Gather the flags that say how to read a trace."""
    return _options(TraceOptions, options)


def open_trace(options: argparse.Namespace) -> "Trace":
    """Start reading the trace that the flags name."""
    from shufflelab.readers.traces import read_trace

    reading = _options(TraceOptions, options)
    if reading.fill and not options.for_a_cache:
        raise InputError(
            "--fill marks the writes to a cache, and a sort has no cache; choose rows with --where"
        )
    if reading.names_sizes and not options.for_a_cache:
        raise InputError(
            "in a sort, --size-column is only for the length of a range that starts at "
            "--offset-column; leave it out, and give the size of a pair with --pair-bytes"
        )
    return read_trace(options.files, reading, progress=True)


def open_histogram(options: argparse.Namespace) -> "Frequencies":
    """Read a histogram in place of a trace."""
    from shufflelab.base.histograms import Frequencies
    from shufflelab.readers.histograms import read_frequencies

    if len(options.files) > 1:
        raise InputError(
            "--histogram reads only one file; concatenate the files first (repeated rows add up)"
        )
    reading, lines = _of_a_histogram(_options(TraceOptions, options)), Account()
    stream = Frequencies(*read_frequencies(options.files[0], reading, lines))
    totals = f"{counted(stream.items, 'request')}, {counted(stream.distinct, 'distinct key')}"
    report(lines.told(totals))
    report("A histogram has no order of requests, so the table shows only predictions.")
    return stream


def add_graph_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the flags for a graph."""
    parser.add_argument(
        "file",
        type=Path,
        metavar="FILE",
        help="the graph, such as a file with one link on each line, or - for standard input",
    )
    ends = "the columns of a link's source and target, as in from,to"
    histogram = "the header in_degree,out_degree,nodes (how many nodes have those degrees)"
    group = _add_layout(parser, GraphOptions, ends, histogram)
    both_ways = "follow each link both ways"
    group.add_argument("--undirected", action="store_true", default=None, help=both_ways)


def open_graph(options: argparse.Namespace) -> "EdgeList":
    """Read the graph."""
    from shufflelab.readers.graphs import read_graph

    return read_graph(options.file, _options(GraphOptions, options), progress=True)


def open_degrees(options: argparse.Namespace) -> "tuple[np.ndarray, np.ndarray, np.ndarray]":
    """Read a histogram in place of a graph."""
    from shufflelab.readers.histograms import read_degrees

    reading, lines = _of_a_histogram(_options(GraphOptions, options)), Account()
    in_degree, out_degree, nodes = read_degrees(options.file, reading, lines)
    report(lines.told(counted(nodes.sum(), "node")))
    report("A histogram has no links to crawl, so the table shows only a prediction.")
    return in_degree, out_degree, nodes


def _add_layout(
    parser: argparse.ArgumentParser, kind: type[Options], column: str, histogram: str
) -> argparse._ArgumentGroup:
    add_csv_flag(parser)
    group = parser.add_argument_group(
        "reading the file", "C is a column: its name, or its number counted from 1."
    )
    add = group.add_argument
    formats = ", ".join(_FORMAT_HINTS.get(name, name) for name in kind.FORMATS)
    formats += ". By default, the file's extension and contents decide"
    add("--format", type=str.lower, choices=list(kind.FORMATS), metavar="FORMAT", help=formats)
    add("--column", type=_columns, action="extend", default=[], metavar="C", help=column)
    rows = (
        "keep only the rows whose column has one of these values, as in op=GET,HEAD; "
        "op!=PUT drops rows instead, and * matches any text"
    )
    add("--where", action="append", default=[], metavar="C=VALUES", help=rows)
    for name, meaning, opposite in (
        ("header", "the first row names the columns", "the first row is data"),
        ("comments", "skip every line that starts with # or %%", "read such lines as data"),
    ):
        either = group.add_mutually_exclusive_group().add_argument
        either(f"--{name}", action="store_true", default=None, help=f"{meaning} (default: detect)")
        either(f"--no-{name}", action="store_false", dest=name, default=None, help=opposite)
    delimiter = "what separates the columns: a character, or the word tab or space"
    add("--delimiter", metavar="CHARACTER", help=f"{delimiter} (default: detect)")
    quote = 'double: a field may be enclosed in "quotes"; none: quotes are ordinary characters'
    add("--quote", choices=["double", "none"], help=quote)
    add("--encoding", metavar="NAME", help="the text's encoding, such as cp1252 (default: UTF-8)")
    bad_rows = "drop and count the rows that cannot be read, instead of stopping at the first"
    add("--skip-bad-rows", action="store_true", help=bad_rows)
    only_counts = f"FILE is a histogram, with {histogram}; only the model's predictions are printed"
    add("--histogram", action="store_true", help=only_counts)
    return group


def _options(kind: type[Chosen], flags: argparse.Namespace) -> Chosen:
    typed: dict[str, Any] = {"column": tuple(flags.column), "where": conditions(flags.where)}
    typed["fill"] = conditions(vars(flags).get("fill", ()), "fill")
    return kind.of(argparse.Namespace(**vars(flags) | typed))


def _of_a_histogram(reading: Options) -> Options:
    if unused := [name for name in reading.non_default if name not in _OF_A_HISTOGRAM]:
        raise InputError(f"{setting(unused[0])} does not apply to --histogram; leave it out")
    return Options.of(reading)


def _columns(text: str) -> tuple[str, ...]:
    if not (columns := tuple(split_commas(text))):
        raise argparse.ArgumentTypeError("is empty; give a column's name, or its number from 1")
    return columns


def _column(text: str) -> str:
    _columns(text)
    return text.strip()

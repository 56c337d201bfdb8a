"""`shufflelab crawl`."""

import argparse
from pathlib import Path

from shufflelab.cli.common import add_csv_flag, add_layout_flags, argument, print_table, report
from shufflelab.errors import InputError
from shufflelab.readers.options import GRAPH_FORMATS, GraphOptions
from shufflelab.units import parse_count


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    parser.add_argument("file", type=Path, metavar="FILE", help="the graph; - is standard input")
    parser.add_argument(
        "--start",
        action="append",
        default=[],
        metavar="NODE",
        help="crawl from here until the frontier empties; repeat it, or write a,b, for several "
        "(default: crawl everything, restarting at random)",
    )
    parser.add_argument(
        "--order",
        type=str.lower,
        choices=["bfs", "frn"],
        default="bfs",
        help="take the oldest node of the frontier, or a random one (default: bfs)",
    )
    parser.add_argument(
        "--seed", type=argument(parse_count), default=2015, help="for frn, and for restarts"
    )
    add_csv_flag(parser)
    reading = parser.add_argument_group("reading the graph")
    add_layout_flags(reading, GRAPH_FORMATS, "source,target: names, or numbers from 1")
    reading.add_argument("--undirected", action="store_true", help="follow each link both ways")
    reading.add_argument(
        "--histogram",
        action="store_true",
        help="FILE holds rows of in_degree,out_degree,nodes: model only",
    )


def run(options: argparse.Namespace) -> None:
    """Print how far the crawl got, and its largest frontier."""
    from shufflelab.crawl import questions
    from shufflelab.readers.graphs import read_graph
    from shufflelab.readers.histograms import read_degrees

    if options.histogram:
        if options.start or options.undirected:
            raise InputError("a histogram has no links, so --start and --undirected do not apply")
        columns = questions.predicted_frontier(*read_degrees(options.file), options.order)
    else:
        reading = GraphOptions(
            options.format,
            tuple(options.column),
            options.header,
            options.delimiter,
            options.undirected,
        )
        links = read_graph(options.file, reading, progress=True)
        starts = [name for text in options.start for name in questions.start_names(links, text)]
        found = questions.frontier(links, starts, options.order, options.seed)
        loops = int((links.sources == links.targets).sum())
        report(f"{loops:,} loops; reached {found.share_reached:.1%} of the nodes")
        columns = found._asdict()
    print_table({name: [value] for name, value in columns.items()}, options.csv)

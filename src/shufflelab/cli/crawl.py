"""`shufflelab crawl`."""

import argparse
from typing import TYPE_CHECKING

from shufflelab.base.errors import InputError
from shufflelab.base.units import split_commas
from shufflelab.cli import answering, reading
from shufflelab.cli.common import print_table, report

if TYPE_CHECKING:
    from shufflelab.readers.graphs.links import EdgeList

DESCRIPTION = """\
Crawl a directed graph, and report the largest size of the frontier.

A crawler visits one node at a time, and follows its links. The frontier is the
crawler's queue: the nodes that it has found but not yet visited.

In the table, peak_frontier is the largest size that the frontier reached.
model_peak_frontier is what a formula (the model) predicts for a random graph
with the same degrees (each node's numbers of links in and out)."""
EXAMPLE = """\
# Crawl from the node home. The file is in the project's docs/examples.
shufflelab crawl links.txt --start home"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    parser.add_argument(
        "--start",
        action="append",
        default=[],
        metavar="NODE",
        help="start at this node, and stop when the frontier is empty; separate several nodes by "
        "commas (default: start at a random node, and restart until every node is visited)",
    )
    parser.add_argument(
        "--order",
        default="bfs",
        metavar="ORDER",
        help="which node of the frontier to visit next: bfs (the oldest, as in breadth-first "
        "search; the default), frn (a random one), lifo (the newest), or your own class, as "
        "FILE.py:Class",
    )
    answering.add_seed_flag(parser, "--order frn or your own order, and for random starts")
    answering.add_plot_flag(parser)
    reading.add_graph_arguments(parser)


def run(options: argparse.Namespace) -> None:
    """Print how far the crawl got, and its largest frontier."""
    from shufflelab.crawl import model
    from shufflelab.crawl.answers import from_graph, from_histogram, notes
    from shufflelab.crawl.simulators import crawler, orders

    (order,), done = orders.chosen([options.order]), None
    if options.histogram:
        if options.start or options.undirected or options.seed is not None:
            raise InputError(
                "a histogram has no links to crawl; remove --start, --undirected and --seed"
            )
        if order.name not in model.FRONTIERS:
            raise InputError(
                f"a histogram can only be used with a formula, and the order {order} has none; "
                "use bfs or frn"
            )
        degrees = from_histogram.degrees(*reading.open_degrees(options))
        columns, note = from_histogram.frontier(degrees, order.name), notes.why_no_model(degrees)
    else:
        is_random = orders.may_be_random(order) or not options.start
        seed = answering.seed_of(options, is_random, "remove --start")
        links = reading.open_graph(options)
        try:
            starts = [name for typed in options.start for name in _names(links, typed)]
        finally:  # finding them may add to the account
            report(links.account())
        done = from_graph.crawl_links(links, starts, order, seed)
        columns = from_graph.frontier(done, order, seed)._asdict()
        note = str(columns.pop("note"))
    if note:
        report(note)
    print_table({name: [value] for name, value in columns.items()}, options.csv)
    if options.plot:
        from shufflelab.cli import plots

        degrees = crawler.degrees_reached(done) if done else degrees
        plots.frontier(done, degrees, order.name, options.file, options.plot)


def _names(links: "EdgeList", typed: str) -> list[str]:
    """Read a,b as two nodes, unless a node has that exact name."""
    try:
        links.find(typed)
    except InputError as whole:
        names = split_commas(typed)
        try:
            for name in names:
                links.find(name)
        except InputError as part:
            if len(names) == 1:
                raise whole from None
            raise InputError(
                f"no node is named {typed!r}, nor is it a list of nodes: {part}"
            ) from None
        if not names:
            raise
        return names
    if len(split_commas(typed)) > 1:
        links.lines.doubt(f"{typed!r} was taken as one node; for several, repeat --start")
    return [typed]

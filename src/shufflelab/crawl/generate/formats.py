"""A graph's file formats. All keep the links' order; those that declare nodes keep lone ones."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from shufflelab.base.trials import Trials
from shufflelab.crawl.config import GraphConfig
from shufflelab.crawl.generate.source import links_of_trial
from shufflelab.readers.options import GraphOptions
from shufflelab.streams.generate import output

_AT_ONCE = 1 << 20


class Links(NamedTuple):
    """A graph that can be read once. Each node's links stand together."""

    nodes: int
    links: int
    pieces: Iterator[tuple[np.ndarray, np.ndarray]]

    def numbers(self, first: int = 0) -> Iterator[np.ndarray]:
        """Return the nodes from this one on, in pieces."""
        starts = range(first, self.nodes, _AT_ONCE)
        return (np.arange(start, min(start + _AT_ONCE, self.nodes)) for start in starts)


@dataclass(frozen=True)
class _Text:
    """A head, a line for each node, a middle, a line for each link, and a tail."""

    link: str
    head: str = ""
    node: str = ""
    middle: str = ""
    tail: str = ""
    first: int = 0
    """The number of the first node. A label, where there is one, still counts from 0."""

    def __call__(self, graph: Links, out: BinaryIO) -> None:
        out.write(self.head.format(nodes=graph.nodes, links=graph.links).encode())
        if self.node:
            ids = ((n + self.first, n)[: self.node.count("%s")] for n in graph.numbers())
            output.text(out, self.node, ids)
        out.write(self.middle.encode())
        output.text(out, self.link, self._links(graph))
        out.write(self.tail.encode())

    def _links(self, graph: Links) -> output.Pieces:
        """Return each link's ends and, if the format wants it, its own number."""
        done = 0
        for sources, targets in graph.pieces:
            link_ids = np.arange(done, done := done + len(sources))
            yield (sources + self.first, targets + self.first, link_ids)[: self.link.count("%s")]


def _adjacency_list(graph: Links, out: BinaryIO) -> None:
    named = 0
    for sources, targets in graph.pieces:
        # One column of words: each source once, before its targets. A line starts at each.
        starts = np.flatnonzero(np.diff(sources, prepend=-1))
        words = np.insert(targets, starts, sources[starts])
        gaps = np.full(len(words), " ")
        gaps[np.append(starts[1:], len(sources)) + np.arange(len(starts))] = "\n"
        output.text(out, "%s%s", [(words, gaps)])
        named = max(named, int(words.max()) + 1)
    output.text(out, "%s\n", ([lone] for lone in graph.numbers(named)))


WRITERS: dict[str, Callable] = {
    "edges": _Text("%s %s\n"),
    "csv": _Text("%s,%s\n", "source,target\n"),
    "tsv": _Text("%s\t%s\n", "source\ttarget\n"),
    "jsonl": _Text('{"source": %s, "target": %s}\n'),
    "parquet": lambda graph, out: output.parquet(out, ["source", "target"], graph.pieces),
    "npy": lambda graph, out: output.npy(out, (graph.links, 2), graph.pieces),
    "adjlist": _adjacency_list,
    "mtx": _Text(
        "%s %s\n",
        "%%MatrixMarket matrix coordinate pattern general\n{nodes} {nodes} {links}\n",
        first=1,
    ),
    "graphml": _Text(
        '<edge source="%s" target="%s"/>\n',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n<graph edgedefault="directed">\n',
        '<node id="%s"/>\n',
        tail="</graph>\n</graphml>\n",
    ),
    "gexf": _Text(
        '<edge source="%s" target="%s" id="%s"/>\n',
        '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n'
        '<graph defaultedgetype="directed">\n<nodes>\n',
        '<node id="%s" label="%s"/>\n',
        "</nodes>\n<edges>\n",
        "</edges>\n</graph>\n</gexf>\n",
    ),
    "gml": _Text(
        "edge [ source %s target %s ]\n",
        "graph [\ndirected 1\nmultigraph 1\n",
        'node [ id %s label "%s" ]\n',
        tail="]\n",
    ),
    "pajek": _Text("%s %s\n", "*Vertices {nodes}\n", '%s "%s"\n', "*Arcs\n", first=1),
}


def save(
    config: GraphConfig, trials: Trials, trial: int, path: Path, inputs: Sequence[Path]
) -> None:
    """Write the links that a trial crawls."""
    write = WRITERS[output.format_of(path, GraphOptions.FORMATS, WRITERS)]
    (nodes, pieces), count = links_of_trial(config, trials, trial), config.size[1]
    if config.generator:  # Its size is known only now, and it is held whole anyway.
        held = list(pieces)
        count, pieces = sum(len(targets) for _, targets in held), iter(held)
    with output.opened(path, inputs) as out:
        write(Links(nodes, count, pieces), out)

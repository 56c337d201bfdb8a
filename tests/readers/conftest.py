import csv
import io
import shlex

import pytest

from shufflelab.readers.files import opening
from shufflelab.readers.graphs import read_graph
from shufflelab.readers.options import GraphOptions, TraceOptions
from shufflelab.readers.traces import read_trace


def as_typed(options):
    """Return columns as a flag or a config would: a tuple of texts."""
    for name in {"column", "size_column"} & set(options):
        columns = options[name]
        options[name] = tuple(map(str, columns if isinstance(columns, tuple) else [columns]))
    return options


@pytest.fixture
def file(tmp_path):
    """Write text or bytes under a name."""

    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read():
    """Read a trace whole. `pattern` spells its ids as letters: "aba" for 0, 1, 0."""

    def whole(*paths, **options):
        trace = read_trace(paths, TraceOptions(**as_typed(options)))
        chunks = list(trace)
        trace.ids = [key for chunk in chunks for key in chunk.ids.tolist()]
        trace.pattern = "".join(chr(ord("a") + key % 26) for key in trace.ids)
        trace.sizes = [s for c in chunks for s in c.sizes.tolist()] if trace.has_sizes else None
        return trace

    return whole


@pytest.fixture
def links():
    """Read a graph as its number of nodes and its links: (2, "01 10")."""

    def whole(path, **options):
        graph = read_graph(path, GraphOptions(**as_typed(options)))
        pairs = zip(graph.sources, graph.targets, strict=True)
        return graph.nodes, " ".join(f"{a}{b}" for a, b in pairs)

    return whole


@pytest.fixture(params=[None, 1, 7], ids=["whole", "bytewise", "small-blocks"])
def any_block_size(request, monkeypatch):
    """Run a test again with blocks so small that every row is cut somewhere."""
    if request.param:
        monkeypatch.setattr(opening, "BLOCK_BYTES", request.param)


@pytest.fixture
def ask(cli, tmp_path):
    """Run "lru t.csv --flag" on these lines. Return the answer, or else the refusal."""

    def ask(command, lines=None):
        name, file, *flags = shlex.split(command)
        if isinstance(lines, str):
            lines = (lines.replace(" / ", "\n").replace("→", "\t") + "\n").encode()
        if lines is not None:
            (tmp_path / file).write_bytes(lines)
        status, out, ask.stderr = cli(name, tmp_path / file, *flags, "--csv")
        if status:
            assert (status, out) == (2, "")
            return f"refused: {ask.stderr}"
        ask.row = row = next(csv.DictReader(io.StringIO(out)))
        if name == "crawl":
            return ",".join(row[key] for key in ("nodes", "edges", "crawled", "peak_frontier"))
        if "misses" not in row:
            return row
        return f"{row['misses']} of {round(int(row['misses']) / float(row['miss_ratio']))}"

    return ask

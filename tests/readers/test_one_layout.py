"""A file is read by one set of rules, and every line of it is counted."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from shufflelab.base.errors import InputError
from shufflelab.readers.files import opening
from shufflelab.readers.graphs import read_graph
from shufflelab.readers.options import GraphOptions, TraceOptions
from shufflelab.readers.traces import read_trace

ENTRY = '1.2.3.4 - - [01/Mar/2026:10:00:00 +0000] "GET /%s HTTP/1.1" 200 5'
# A file's name, its opening, the shape of a usual row, and how it is read.
FILES = [
    ("t.txt", "", "%s", TraceOptions()),
    ("t.csv", "key,n\n", "%s,1", TraceOptions(column=("key",))),
    ("t.csv", "", "7,%s", TraceOptions(column=("2",))),
    ("t.tsv", "key\tn\n", "%s\t1", TraceOptions(column=("key",))),
    ("t.log", "", "7 %s", TraceOptions(column=("2",))),
    ("t.log", "", ENTRY, TraceOptions()),
    ("t.log", "#Fields: key n\n", "%s\t1", TraceOptions(column=("key",))),
    ("t.jsonl", "", '{"key": "%s"}', TraceOptions(column=("key",))),
    ("t.jsonl", "", '{"key": 1%s}', TraceOptions(column=("key",))),
    ("g.txt", "", "%s 9", GraphOptions()),
    ("g.txt", "# made by hand\n", "%s\t9", GraphOptions()),
    ("g.csv", "source,target\n", "%s,9", GraphOptions()),
]
PIECES = [*'a1 \t,;"#%-{}\\', "New York", "key", '{"key": 1}', '{"key": -0}', '"a\r\nb"', "1.0"]
odd_rows = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)


def outcome(path, options):
    """Return what was read, in terms that do not depend on the rows' order, and the account."""
    if isinstance(options, GraphOptions):
        links = read_graph(path, options)
        return (links.nodes, len(links.sources), links.facts()["loops"]), links.lines
    trace = read_trace([path], options)
    ids = [key for chunk in trace for key in chunk.ids.tolist()]
    return sorted(map(ids.count, set(ids))), trace.lines


@pytest.mark.parametrize(("name", "opening_lines", "shape", "options"), FILES)
@settings(max_examples=25)
@example(odd="#a", block_bytes=99)
@example(odd="a New York", block_bytes=99)
@example(odd="New York", block_bytes=99)
@given(odd=odd_rows, block_bytes=st.integers(90, 3000))
def test_an_odd_row_means_the_same_anywhere(
    file, monkeypatch, name, opening_lines, shape, options, odd, block_bytes
):
    rows, outcomes = [shape % (n % 3) for n in range(260)], []
    for place, size in ((5, 1 << 20), (5, block_bytes), (150, 1 << 20), (250, block_bytes)):
        monkeypatch.setattr(opening, "BLOCK_BYTES", size)
        text = opening_lines + "\n".join([*rows[:place], odd, *rows[place:]]) + "\n"
        try:
            counts, lines = outcome(file(name, text), options)
        except InputError:
            outcomes.append("refused")
            continue
        assert lines.rows + lines.skipped.total() == text.count("\n")
        outcomes.append((counts, lines.kept, +lines.dropped, +lines.skipped))
    assert outcomes == outcomes[:1] * 4

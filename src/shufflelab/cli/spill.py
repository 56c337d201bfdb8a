"""`shufflelab spill`."""

import argparse

from shufflelab.base.errors import InputError
from shufflelab.base.units import parse_size
from shufflelab.cli import answering, reading
from shufflelab.cli.answering import Columns
from shufflelab.cli.common import argument, print_table, report, with_unreachable
from shufflelab.config.sizes import buffer_pairs, parse_buffer_size, parse_merge_factor

DESCRIPTION = """\
Count how much a merge sort writes to disk, at each size of its buffer.

The input is a trace: a file in which each row has a key, and stands for one
(key, value) pair. The sort fills a buffer in memory with pairs, combines those
with equal keys, and writes the result to disk as one sorted run. That write is a
spill. In the end, the sort merges the runs.

In the table, pairs is the number of pairs spilled. model_pairs is what a
formula (the model) predicts for the same keys in a random order. disk_bytes is
the disk I/O: the input, the output, and each run written and read back. If there
are too many runs for one merge, it counts the rewritten runs of every pass."""
EXAMPLE = """\
# Try buffers of 50 and 500 pairs. The file is in the project's docs/examples.
shufflelab spill requests.csv --column url --buffers 50,500"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    question = parser.add_mutually_exclusive_group(required=True)
    question.add_argument(
        "--buffers",
        type=answering.sizes(parse_buffer_size, all_bytes=False),
        action="extend",
        metavar="SIZES",
        help="buffer sizes, separated by commas: a number of pairs (100, 10k), "
        "or bytes (64MiB), which need --pair-bytes",
    )
    question.add_argument(
        "--target-disk-io",
        type=answering.sizes(parse_size),
        action="extend",
        metavar="BYTES",
        help="find the smallest buffer with at most this much disk I/O, such as 2GB; "
        "needs --pair-bytes",
    )
    parser.add_argument(
        "--pair-bytes",
        type=argument(parse_size),
        metavar="N",
        help="the size of one pair in bytes; adds the disk I/O to the table",
    )
    parser.add_argument(
        "--merge-factor",
        type=argument(parse_merge_factor),
        metavar="N",
        help="the most runs that one merge can take (default: as many as the buffer has pairs)",
    )
    parser.add_argument(
        "--models",
        action="store_true",
        help="add a prediction that allows for how close together a key's rows are (locality)",
    )
    answering.add_plot_flag(parser)
    reading.add_trace_arguments(parser, for_a_cache=False)


def run(options: argparse.Namespace) -> None:
    """Print the spill with each buffer, or the buffer for each target."""
    targets = [parse_size(text) for text in options.target_disk_io or []]
    if targets and not options.pair_bytes:
        raise InputError("--target-disk-io needs --pair-bytes, the size of a key and its value")
    if options.models and targets:
        raise InputError(
            "--target-disk-io cannot be combined with --models; "
            "remove --models, or give --buffers instead of a target"
        )
    if options.models and options.histogram:
        raise InputError(
            "--models needs the order of the keys, which a histogram lacks; remove --models"
        )
    buffers = buffer_pairs(options.buffers or [], options.pair_bytes)
    answer_from = _from_histogram if options.histogram else _from_trace
    answer, curve = answer_from(options, buffers, targets)
    if options.pair_bytes and any(size[-1] in "kKMGT" for size in options.buffers or []):
        report("A buffer such as 64M is a number of pairs. For bytes, write 64MB.")
    print_table(with_unreachable(answer), options.csv)
    if options.plot:
        from shufflelab.cli import plots

        plots.spill(curve, options.files, options.plot)


def _from_histogram(
    options: argparse.Namespace, buffers: list[int], targets: list[int]
) -> tuple[Columns, Columns]:
    from shufflelab.streams.answers import from_histogram

    stream, sort = reading.open_histogram(options), (options.pair_bytes, options.merge_factor)
    if not targets:
        answer = from_histogram.spill(stream, buffers, *sort)
        return answer, answer
    answer = from_histogram.smallest_buffers(stream, targets, *sort)
    buffers = answering.sizes_through(answer["model_buffer"], stream.items)
    return answer, from_histogram.spill(stream, buffers)


def _from_trace(
    options: argparse.Namespace, buffers: list[int], targets: list[int]
) -> tuple[Columns, Columns]:
    """Return the table to print, and the one to draw."""
    from shufflelab.streams.answers import from_trace
    from shufflelab.streams.answers.recording import Recording

    trace, sort = reading.open_trace(options), (options.pair_bytes, options.merge_factor)
    if not targets:
        answer = curve = from_trace.spill(trace, buffers, *sort, more_models=options.models)
    else:
        with Recording(trace, has_sizes=False) as recording:
            smallest = from_trace.smallest_buffers(recording, targets, *sort)
            answer = curve = answering.as_columns(smallest)
            if options.plot:
                buffers = answering.sizes_through(answer["buffer"], recording.frequencies.items)
                curve = from_trace.spill(recording, buffers)
    report(trace.account())
    return answer, curve

"""`shufflelab spill`."""

import argparse
from typing import Any

from shufflelab.base.errors import InputError
from shufflelab.base.units import parse_size
from shufflelab.cli import answering, reading
from shufflelab.cli.common import argument, print_table, report, with_unreachable
from shufflelab.config.sizes import buffer_pairs, parse_buffer_size, parse_merge_factor

Columns = dict[str, Any]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    question = parser.add_mutually_exclusive_group(required=True)
    question.add_argument(
        "--buffers",
        type=answering.sizes(parse_buffer_size, all_bytes=False),
        action="extend",
        metavar="100,10k",
        help="buffer sizes: pairs, or bytes such as 64MiB",
    )
    question.add_argument(
        "--target-disk-io",
        type=answering.sizes(parse_size),
        action="extend",
        metavar="2GB",
        help="find the buffer with at most so many bytes of disk I/O",
    )
    parser.add_argument(
        "--pair-bytes",
        type=argument(parse_size),
        metavar="N",
        help="the bytes of one key and its value, which turn pairs into disk I/O",
    )
    parser.add_argument(
        "--merge-factor",
        type=argument(parse_merge_factor),
        metavar="F",
        help="the most runs that one merge can take (default: as many as the buffer has pairs)",
    )
    answering.add_plot_flag(parser)
    reading.add_trace_arguments(parser, for_a_cache=False)


def run(options: argparse.Namespace) -> None:
    """Print the spill with each buffer, or the buffer for each target."""
    targets = [parse_size(text) for text in options.target_disk_io or []]
    if targets and not options.pair_bytes:
        raise InputError("--target-disk-io needs --pair-bytes, the size of a key and its value")
    if options.models and targets:
        raise InputError("a target uses no other model; remove --models, or ask for --buffers")
    if options.models and options.histogram:
        raise InputError("the other model needs the keys' order, not a histogram; remove --models")
    buffers = buffer_pairs(options.buffers or [], options.pair_bytes)
    answer, curve = (_from_histogram if options.histogram else _from_trace)(
        options, buffers, targets
    )
    if options.pair_bytes and set(answer.get("merge_passes", [1])) != {1}:
        report(
            "The disk I/O counts one merge. Where merge_passes is not 1, the runs are too many "
            "for that, and the sort needs more."
        )
    print_table(with_unreachable(answer), options.csv)
    if options.plot:
        from shufflelab.cli import plots

        plots.spill(curve, options.files, options.plot)


def _from_histogram(
    options: argparse.Namespace, buffers: list[int], targets: list[int]
) -> tuple[Columns, Columns]:
    from shufflelab.streams import from_histogram

    stream, sort = reading.open_histogram(options), (options.pair_bytes, options.merge_factor)
    if not targets:
        answer = from_histogram.spill(stream, buffers, *sort)
        return answer, answer
    answer = from_histogram.smallest_buffers(stream, targets, *sort)
    return answer, from_histogram.spill(stream, _through(answer["model_buffer"], stream.items))


def _from_trace(
    options: argparse.Namespace, buffers: list[int], targets: list[int]
) -> tuple[Columns, Columns]:
    """Give the table to print, and the one to draw."""
    from shufflelab.streams import from_trace
    from shufflelab.streams.recording import Recording

    trace, sort = reading.open_trace(options), (options.pair_bytes, options.merge_factor)
    if not targets:
        answer = curve = from_trace.spill(trace, buffers, *sort, more_models=options.models)
    else:
        with Recording(trace, has_sizes=False) as recording:
            found = from_trace.smallest_buffers(recording, targets, *sort)
            answer = curve = answering.as_columns(found)
            if options.plot:
                buffers = _through(answer["buffer"], recording.frequencies.items)
                curve = from_trace.spill(recording, buffers)
    report(trace.account())
    return answer, curve


def _through(found: list[int | None], items: int) -> list[int]:
    """Give the buffers of a whole curve that passes through those found."""
    from shufflelab.base.arrays import round_sizes

    return [*round_sizes(items).tolist(), *filter(None, found)]

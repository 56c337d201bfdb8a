"""`shufflelab lru`."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING

from shufflelab.base.errors import InputError
from shufflelab.base.units import format_bytes, parse_share
from shufflelab.cli import answering, reading
from shufflelab.cli.answering import Columns
from shufflelab.cli.common import argument, comma_separated, print_table, report, with_unreachable
from shufflelab.config.sizes import CacheSizes, is_bytes, parse_amount, parse_cache_size
from shufflelab.readers.options import carries_sizes

if TYPE_CHECKING:
    from shufflelab.base.functions import Function

DESCRIPTION = """\
Count how often an LRU cache misses on a trace, exactly, at each cache size.

A trace is a file of requests. Each asks for one object by its key, such as a
URL. A request is a miss if its object is not in the cache. When an LRU (least
recently used) cache is full, it evicts the object that has gone unused longest.

In the table, miss_ratio is the share of requests that miss. model_miss_ratio is
what a formula (the model) predicts for the same requests in a random order."""
EXAMPLE = """\
# Try caches of 10 and 100 URLs. The file is in the project's docs/examples.
shufflelab lru requests.csv --column url --sizes 10,100"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    question = parser.add_mutually_exclusive_group()
    question.add_argument(
        "--sizes",
        type=answering.sizes(parse_cache_size),
        action="extend",
        default=[],
        metavar="SIZES",
        help="cache sizes, separated by commas: a number of objects (100, 10k), bytes (1GiB), "
        "or a share of all the objects or of their bytes (10%%) (default: 1, 2, 5, 10…)",
    )
    question.add_argument(
        "--target-miss-ratio",
        type=comma_separated(parse_share),
        action="extend",
        metavar="RATIO",
        help="find the smallest cache with at most this miss ratio, such as 0.1; "
        "in the table, floor is the miss ratio of an unlimited cache",
    )
    parser.add_argument(
        "--cache-unit",
        choices=["objects", "bytes"],
        help="what a cache size counts (default: bytes if you give --size-column or a size "
        "such as 1GiB, and otherwise objects)",
    )
    parser.add_argument(
        "--warmup",
        type=argument(parse_amount),
        default=0,
        metavar="N",
        help="let the first N requests, or a share such as 20%%, "
        "pass through the cache without being counted",
    )
    parser.add_argument(
        "--policies",
        type=comma_separated(str),
        action="extend",
        default=[],
        metavar="NAMES",
        help="also simulate other rules for what to evict, separated by commas: fifo (first in, "
        "first out), random, sieve and s3fifo (the SIEVE and S3-FIFO algorithms), optimal (evict "
        "what is needed latest), or your own function, as FILE.py:function",
    )
    parser.add_argument(
        "--models",
        action="store_true",
        help="add two more predictions: one allows for how close together a key's requests are "
        "(locality), and one takes requests to be independent (Che's approximation)",
    )
    answering.add_seed_flag(parser, "--policies random, or your own policy")
    answering.add_plot_flag(parser)
    reading.add_trace_arguments(parser)


def run(options: argparse.Namespace) -> None:
    """Print the misses at each size, or the size for each target."""
    from shufflelab.streams.simulators import policies

    others = policies.chosen(options.policies)
    is_random = any(map(policies.may_be_random, others)) and not options.histogram
    seed = answering.seed_of(options, is_random, "add --policies random")
    if options.target_miss_ratio and (options.models or others):
        flag = "--models" if options.models else "--policies"
        raise InputError(
            f"--target-miss-ratio cannot be combined with {flag}; "
            f"remove {flag}, or give --sizes instead of a target"
        )
    if options.histogram:
        answer, curve, in_bytes = _from_histogram(options, others)
    else:
        answer, curve, in_bytes = _from_trace(options, others, seed)
    if unit := _unit_of_sizes(options, in_bytes):
        report(unit)
    if options.fill and not options.target_miss_ratio:
        report("There is no model_miss_ratio, because the formula does not cover writes (--fill).")
    print_table(with_unreachable(answer), options.csv)
    if options.plot:
        from shufflelab.cli import plots

        plots.lru(curve, in_bytes, options.files, options.plot)


def _unit_of_sizes(options: argparse.Namespace, in_bytes: bool) -> str:
    """Say what a size counts, where it could be bytes or objects. Name the flag that decides."""
    if options.histogram or not carries_sizes(options.files, reading.trace_options(options)):
        return ""
    unit = f"blocks of {format_bytes(options.block_size)}" if options.block_size else "objects"
    unit, other = ("bytes", "objects") if in_bytes else (unit, "bytes")
    if options.cache_unit or any(map(is_bytes, options.sizes)):
        return f"Sizes are in {unit}."
    return f"Sizes are in {unit}. For {other}, add --cache-unit {other}."


def _from_histogram(
    options: argparse.Namespace, others: Sequence[Function]
) -> tuple[Columns, Columns, bool]:
    from shufflelab.streams.answers import from_histogram

    caches = CacheSizes.parse(options.sizes, options.cache_unit, sizes_named=False)
    stream, targets = reading.open_histogram(options), options.target_miss_ratio
    answer = curve = from_histogram.lru(stream, caches, options.warmup, options.models, others)
    if targets:
        answer = from_histogram.smallest_caches(stream, targets, caches, options.warmup)
    return answer, curve, False


def _from_trace(
    options: argparse.Namespace, others: Sequence[Function], seed: int
) -> tuple[Columns, Columns, bool]:
    """Return the table to print, the one to draw, and whether their sizes are bytes."""
    from shufflelab.streams.answers import from_trace
    from shufflelab.streams.answers.recording import Recording

    named = reading.trace_options(options).names_sizes
    caches, warmup = CacheSizes.parse(options.sizes, options.cache_unit, named), options.warmup
    trace, targets = reading.open_trace(options), options.target_miss_ratio
    caches.check(trace.has_sizes)
    if not targets:
        answer = curve = from_trace.lru(
            trace,
            caches,
            warmup,
            more_models=options.models,
            other_policies=others,
            seed=seed,
            block_size=options.block_size,
        )
    else:
        with Recording(trace, trace.has_sizes) if options.plot else nullcontext(trace) as requests:
            smallest = from_trace.smallest_caches(requests, targets, caches, warmup)
            answer = curve = answering.as_columns(smallest)
            if isinstance(requests, Recording):  # draw the whole curve, through the sizes found
                whole = requests.object_bytes.sum() if caches.in_bytes else len(requests.counts)
                sizes = answering.sizes_through(answer["size"], max(whole, 1))
                curve = from_trace.lru(requests, caches._replace(sizes=[*sizes]), warmup)
        if not caches.in_bytes:
            del answer["safe_size"]  # a cache of more objects never misses more
    report(trace.account())
    return answer, curve, caches.in_bytes

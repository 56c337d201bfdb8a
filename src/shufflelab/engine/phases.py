"""Take the servers through a job: map, encode, shuffle, decode, reduce."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, combinations
from pathlib import Path
from typing import Any

from shufflelab.engine import limits
from shufflelab.engine.inputs import Input
from shufflelab.engine.jobs import Job
from shufflelab.engine.report import Report
from shufflelab.engine.settings import SchemeName
from shufflelab.engine.worker import Mail, Worker
from shufflelab.engine.world import World
from shufflelab.errors import InputError


def run(
    world: World,
    job: Job,
    paths: Sequence[Path],
    repeat: int,
    scheme: SchemeName,
    finish: Callable[[list[Any]], None],
) -> Report:
    """Run a job, and hand what this process's servers reduced to `finish`."""
    repeat = 1 if scheme == "conventional" else repeat
    files = Input(paths, job.unit)
    _check_same_job(world, files, (type(job).__name__, len(paths), repeat, scheme))
    share = job.expansion * sum(files.sizes) * len(world.ranks) // world.servers
    limits.check_memory(share, repeat)
    batches = list(combinations(range(world.servers), repeat))
    workers = [Worker(rank, world.servers, batches, job) for rank in world.ranks]
    seconds: dict[str, float] = {}
    counts: Counter[str] = Counter()

    @contextmanager
    def phase(name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        world.barrier()
        seconds[f"{name}_seconds"] = time.perf_counter() - start

    with phase("map"):
        samples = world.gather([worker.read(files) for worker in workers])
        splitters = world.broadcast(_splitters(sorted(chain(*samples)), world.servers))
        for worker in workers:
            worker.partition(splitters)

    with phase("encode"):
        labels = world.all_to_all([worker.labels() for worker in workers])
        mails = [
            worker.encode(own, "balanced" if scheme == "coded" else "uncoded")
            for worker, own in zip(workers, labels, strict=True)
        ]
        counts.update(_count_packets(mails), label_bytes=sum(map(len, chain(*labels))))

    with phase("shuffle"):
        inboxes, counts["sent_bytes"], counts["repaired_bytes"] = world.deliver(mails)
        del mails

    with phase("decode"):
        for worker in workers:
            worker.decode(inboxes.pop(0))

    with phase("reduce"):
        parts = []
        for worker in workers:
            values = worker.take_values()
            counts["intermediate_bytes"] += sum(map(len, values))
            parts.append(job.reduce(values))
        finish(parts)

    return _report(world, scheme, repeat, counts, seconds)


def _check_same_job(world: World, files: Input, options: tuple) -> None:
    their_options, theirs = world.broadcast((options, files.sizes))
    if options != their_options:
        raise InputError("server 0 is running another job; give every rank the same options")
    for path, size, their_size in zip(files.paths, files.sizes, theirs, strict=True):
        if size != their_size:
            raise InputError(
                f"{path}: it has {size} bytes here, but {their_size} on server 0; "
                "give every host the same files"
            )


def _splitters(samples: list, servers: int) -> list:
    return [samples[len(samples) * k // servers] for k in range(1, servers)] if samples else []


def _count_packets(mails: Sequence[Mail]) -> dict[str, int]:
    layouts = [layout for mail in mails for layout, _ in mail.outgoing]
    return {
        "packets": len(layouts),
        "payload_bytes": sum(layout.length for layout in layouts),
        "useful_bytes": sum(s.stop - s.start for layout in layouts for s in layout.segments),
    }


def _report(
    world: World, scheme: SchemeName, repeat: int, counts: Counter[str], seconds: dict[str, float]
) -> Report:
    totals: Counter[str] = Counter()
    for own in world.gather([counts]):
        totals.update(own)
    facts: dict[str, Any] = world.broadcast({**totals, **seconds, "seconds": sum(seconds.values())})
    unpadded = -(-facts.pop("useful_bytes") // (repeat if scheme == "coded" else 1))
    return Report(scheme, repeat=repeat, padding_bytes=facts["payload_bytes"] - unpadded, **facts)

"""Take the servers through a job: map, encode, shuffle, decode, reduce."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from shufflelab.base.errors import InputError
from shufflelab.coded.engine import limits, mapping
from shufflelab.coded.engine.inputs import Input
from shufflelab.coded.engine.jobs import Job
from shufflelab.coded.engine.packing import agree_on_moves
from shufflelab.coded.engine.report import Report
from shufflelab.coded.engine.settings import Race, SchemeName
from shufflelab.coded.engine.worker import Mail, Worker
from shufflelab.coded.engine.world import World


def run(
    world: World,
    job: Job,
    paths: Sequence[Path],
    repeat: int,
    scheme: SchemeName,
    finish: Callable[[list[Any]], None],
    race: Race | None = None,
) -> Report:
    """Run a job, and hand what this process's servers reduced to `finish`."""
    race = race or Race(repeat)
    repeat, assigned = (1, 1) if scheme == "conventional" else (repeat, race.assigned)
    files = Input(paths, job.unit)
    _check_same_job(world, files, (type(job).__name__, len(paths), repeat, scheme, race))
    share = job.expansion * sum(files.sizes) * len(world.ranks) // world.servers
    limits.check_memory(share, repeat)
    seconds: dict[str, float] = {}
    counts: Counter[str] = Counter()

    @contextmanager
    def phase(name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        world.barrier()
        seconds[f"{name}_seconds"] = time.perf_counter() - start

    with phase("map"):
        if assigned > repeat:
            holders, mapped, maps = mapping.raced(world, job, files, repeat, assigned, race.seed)
        else:
            holders, mapped, maps = mapping.fixed(world, job, files, repeat)
        workers = [Worker(rank, world.servers, holders, mapped.pop(0)) for rank in world.ranks]

    with phase("encode"):
        labels = world.all_to_all([worker.labels() for worker in workers])
        for worker, received in zip(workers, labels, strict=True):
            worker.prepare(received)
        packs = scheme == "coded" and (assigned > repeat if race.pack is None else race.pack)
        moves = agree_on_moves(world, workers, repeat, forced=bool(race.pack)) if packs else []
        mails = [w.encode("balanced" if scheme == "coded" else "uncoded", moves) for w in workers]
        counts.update(_count_packets(mails), label_bytes=sum(map(len, chain(*labels))), maps=maps)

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

    totals: Counter[str] = Counter()
    for process_counts in world.gather([counts]):
        totals.update(process_counts)
    facts: dict[str, Any] = world.broadcast({**totals, **seconds, "seconds": sum(seconds.values())})
    unpadded = -(-facts.pop("useful_bytes") // (repeat if scheme == "coded" else 1))
    return Report(
        scheme,
        repeat=repeat,
        padding_bytes=facts["payload_bytes"] - unpadded,
        assigned=assigned,
        subfiles=len(holders),
        packed_bytes=int(sum(move.amount for move in moves)),
        **facts,
    )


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


def _count_packets(mails: Sequence[Mail]) -> dict[str, int]:
    layouts = [layout for mail in mails for layout, _ in mail.outgoing]
    return {
        "packets": len(layouts),
        "payload_bytes": sum(layout.length for layout in layouts),
        "useful_bytes": sum(s.stop - s.start for layout in layouts for s in layout.segments),
    }

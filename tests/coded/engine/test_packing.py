"""Packing on real bytes: each server gets its own maps and its packets, and nothing else."""

from itertools import combinations
from math import comb

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shufflelab.coded import simulate
from shufflelab.coded.engine.packing import agree_on_moves, pays
from shufflelab.coded.engine.worker import Worker
from shufflelab.coded.engine.world import World
from shufflelab.coded.scheme.packing import Move
from shufflelab.coded.subsets import subsets


def shuffled(servers, holders, values, choose_moves):
    """Give what each server ends with, and the payload."""
    world = World(servers)
    workers = [
        Worker(
            rank,
            servers,
            holders,
            {
                n: [np.frombuffer(value, np.uint8) for value in row]
                for n, row in enumerate(values)
                if rank in holders[n]
            },
        )
        for rank in world.ranks
    ]
    for worker, labels in zip(
        workers, world.all_to_all([w.labels() for w in workers]), strict=True
    ):
        worker.prepare(labels)
    moves = choose_moves(world, workers)
    inboxes, payload, _ = world.deliver([worker.encode("balanced", moves) for worker in workers])
    for worker, inbox in zip(workers, inboxes, strict=True):
        worker.decode(inbox)
    return [[value.tobytes() for value in w.take_values()] for w in workers], payload


def best(r):
    return lambda world, workers: agree_on_moves(world, workers, r, forced=True)


@st.composite
def races(draw):
    servers = draw(st.integers(3, 7))
    assigned = draw(st.integers(2, servers))
    r = draw(st.integers(2, assigned))
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    batches = list(combinations(range(servers), assigned))
    holders = [
        tuple(sorted(rng.permutation(batches[n % len(batches)])[:r].tolist()))
        for n in range(draw(st.integers(1, 40)))
    ]
    longest = draw(st.sampled_from([2, 30, 1000]))
    sizes = (longest * rng.random((len(holders), servers)) ** 3).astype(int).tolist()
    return servers, r, holders, [[rng.bytes(size) for size in row] for row in sizes]


@settings(max_examples=150)
@given(races())
def test_every_server_decodes_everything_from_its_own_maps(race):
    servers, r, holders, values = race
    has, payload = shuffled(servers, holders, values, best(r))
    assert has == [[row[k] for row in values] for k in range(servers)]
    lacking = sum(
        len(row[k])
        for h, row in zip(holders, values, strict=True)
        for k in range(servers)
        if k not in h
    )
    rounding = comb(servers, r + 1) + comb(servers, r)
    assert lacking / r <= payload <= shuffled(servers, holders, values, lambda *_: [])[1] + rounding


@given(races(), st.randoms())
def test_any_moves_at_all_are_undone(race, random):
    servers, _, holders, values = race

    def at_random(_, workers):
        return [
            Move(k, own, excused, random.randint(1, row[k] // len(own)))
            for worker in workers
            for own, row in worker.sizes().items()
            for k in set(range(servers)) - set(own)
            for excused in own
            if row[k] >= len(own)
        ]

    has, _ = shuffled(servers, holders, values, at_random)
    assert has == [[row[k] for row in values] for k in range(servers)]


@pytest.mark.parametrize("r", [3, 4, 5])
def test_the_simulated_load_is_what_real_bytes_cost(r):
    rng, size = np.random.default_rng(r), 5000
    holdings = simulate.run_maps(7, 6, simulate.assign(7, 6, 50, "batches", rng), 1, rng).holdings
    holders = list(map(tuple, subsets(7, r).repeat(holdings[r - 1], axis=0).tolist()))
    _, payload = shuffled(7, holders, [[bytes(size)] * 7] * 50, best(r))
    assert payload / size == pytest.approx(simulate.packed(7, 7, r, holdings[r - 1]), rel=1e-3)
    assert payload / size < 0.97 * simulate.shuffle(7, 7, r, holdings[r - 1]).balanced


@pytest.mark.parametrize(
    ("megabytes", "link", "wanted"),
    [(100, 12.5e6, True), (1, 12.5e6, False), (100, 1e9, False), (1e-6, None, True)],
)
def test_it_packs_where_the_padding_takes_longer_than_the_program(megabytes, link, wanted):
    assert pays({(0, 1): [0, 0, megabytes * 1e6, 0]}, 4, 2, link) == wanted


def test_even_values_are_never_packed():
    assert not pays(dict.fromkeys(combinations(range(4), 2), (6,) * 4), 4, 2, None)

"""Any placement is priced as the references have it, and its packets decode on real bytes."""

import re
from collections import Counter
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from running import Run

import shufflelab
from shufflelab.coded.placements import designs, pricing
from shufflelab.coded.scheme import packing
from shufflelab.coded.scheme.exchange import exchange

SMALL = {"servers": 6, "keys": 6, "subfiles": 60, "assigned": 3, "trials": 3}
RACKS = [
    (lone + 5 * rack, *(other + 5 - 5 * rack for other in pair))
    for rack, lone, pair in product(range(2), range(5), combinations(range(5), 2))
]


@st.composite
def placements(draw):
    servers = draw(st.integers(2, 6))
    sets = st.sets(st.integers(0, servers - 1), min_size=1).map(sorted).map(tuple)
    return servers, draw(st.lists(sets, min_size=1, max_size=12))


def loads(holders, **sizes):
    return shufflelab.placement(holders, **sizes).loads().set_index("scheme").load


@pytest.mark.parametrize(
    ("holders", "expected"),
    [
        (designs.batches(None, 10, 3, 1200), [8400, 2800, 2800, 2800]),
        (RACKS * 12, [8400, 2800, 2800, 2800]),
        (designs.ring(None, 10, 3, 1200), [8400, 7200, 6000, 2800]),
        (designs.ring(None, 10, 4, 1200), [7200, 6000, 3600, 1800]),
        (designs.ring(None, 10, 5, 1200), [6000, 4800, 3000, 1200]),
        ([(i, i + 1) for i in range(0, 10, 2)] * 240, [9600, 9600, 9600, 4800]),
    ],
)
def test_the_reference_loads(holders, expected):
    assert loads(holders)[["uncoded", "balanced", "packed", "bound"]].tolist() == expected


@given(placements(), st.randoms(use_true_random=False))
def test_packed_values_decode_on_real_bytes(placed, random):
    servers, holders = placed
    values = [[random.randbytes(random.randint(0, 60)) for _ in range(servers)] for _ in holders]
    sizes = {
        held: [
            sum(len(row[k]) for own, row in zip(holders, values, strict=True) if own == held)
            for k in range(servers)
        ]
        for held in holders
    }
    moves = packing.in_whole_bytes(sizes, packing.best_moves(sizes, nested=True))
    done = exchange(servers, holders, values, "balanced", moves=moves)
    assert done.has == [list(needed) for needed in zip(*values, strict=True)]
    groups = len(packing.by_group(sizes, moves))
    assert 0 <= round(done.load - packing.load(sizes, moves), 6) <= groups


@given(placements(), st.integers(1, 3), st.sampled_from(["uncoded", "coded", "balanced", "packed"]))
def test_the_listed_packets_are_a_scheme_that_works_and_costs_its_load(placed, share, scheme):
    """Follow the printed text alone, as a student would."""
    servers, holders = placed
    keys = servers * share
    placement = shufflelab.placement(holders, keys, servers=servers)
    packets, load = placement.packets(scheme), placement.loads().set_index("scheme").load
    received = Counter()
    for packet in packets.itertuples():
        for receiver, part in zip(packet.receivers, packet.contents.split(" ⊕ "), strict=True):
            for key, subfile, start, stop in re.findall(
                r"v\((\d+),(\d+)\)(?:\[(.+?):(.+?)])?", part
            ):
                assert int(key) % servers == receiver
                assert {packet.sender, *packet.receivers} - {receiver} <= {*holders[int(subfile)]}
                received[int(key), int(subfile)] += Fraction(stop or 1) - Fraction(start or 0)
    needed = product(range(keys), range(len(holders)))
    assert received == {(q, n): 1 for q, n in needed if q % servers not in holders[n]}
    assert packets.length.sum() == pytest.approx(
        load[scheme], rel=0.01 * (scheme == "packed") + 1e-8
    )
    assert load.tolist() == sorted(load, reverse=True)


def test_leaving_out_two_holders_decodes_and_beats_leaving_out_one():
    ring = pricing.PlacedJob(tuple(map(tuple, map(sorted, designs.ring(None, 10, 4, 10)))), 10, 10)
    assert packing.load(ring.sizes, packing.best_moves(ring.sizes)) == pytest.approx(40)
    assert shufflelab.placement(ring.holders).packets("packed").length.sum() == pytest.approx(30)


def test_past_its_size_packing_is_left_out_with_a_note(tmp_path, monkeypatch):
    with pytest.warns(UserWarning, match="more than 50,000 variables"):
        assert "packed" not in loads(designs.ring(None, 60, 30, 60))
    monkeypatch.setattr(pricing, "MOST_CHOICES", 100)
    run = Run(tmp_path, "jobs", SMALL | {"placements": "ring"}, 3)
    assert run.curve("placements", "ring", "simulated").index.tolist() == [1, 2]
    assert "ring is left out at r = 3, where its linear program" in run.facts.note


@pytest.mark.parametrize(
    ("holders", "sizes", "said"),
    [
        ([], {}, "subfiles is empty"),
        ("01", {}, "not a list"),
        ([0, 1], {}, "subfile 0 is placed on 0"),
        ([(0, 1), ()], {}, "subfile 1"),
        ([(1, 1)], {}, "different"),
        ([(0, 1.5)], {}, "whole numbers"),
        ([(True, False)], {}, "whole numbers"),
        ([(0, -1)], {}, "from 0"),
        ([(1, 4)], {"servers": 4}, "from 0 to 3"),
        ([(0, 1)], {"keys": 0}, "keys is 0"),
    ],
)
def test_what_is_refused(holders, sizes, said):
    with pytest.raises(shufflelab.InputError, match=said):
        shufflelab.placement(holders, **sizes)


def test_an_array_and_unequal_shares_of_keys():
    # Server 0 reduces two keys. The bound takes one for each, and so stays a bound.
    found = loads(np.array([[0, 1], [1, 2], [0, 2]]), keys=4)
    assert found.tolist() == [4, 2.5, 2, 2, 1.5]


def test_a_hypercube_has_the_published_loads_and_few_subfiles(tmp_path):
    # The job is made too large to simulate. Its placements are priced all the same.
    sizes = {"servers": 12, "keys": 12, "subfiles": 1200, "assigned": 4, "placements": "hypercube"}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("shufflelab.coded.limits.MOST_MAPS", 1)
        run = Run(tmp_path, "jobs", sizes, 2)
    load = run.curve("placements", "hypercube", "simulated")
    assert load[[3, 4]].tolist() == pytest.approx([0.375, 2 / 9], abs=1e-6)
    sets = [run.curve("placement_subfiles", s, "simulated")[4] for s in ("hypercube", "batches")]
    assert sets == [81, 495]
    assert run.curve("tradeoff", "coded", "simulated").empty


def test_only_a_placement_that_draws_numbers_has_an_interval():
    def three_copies(rng, servers, copies, subfiles):
        return None if copies == 1 else designs.ring(rng, servers, 3, subfiles)

    job = shufflelab.job(**SMALL, placements=["random", "ring", three_copies])
    table = job.table("placements").query("source == 'simulated' and x == 2").set_index("series")
    assert (table.high > table.low).to_dict() == {
        "batches": False,
        "random": True,
        "ring": False,
        "three_copies": False,
    }
    assert job.table("placements").query("series == 'three_copies'").x.tolist() == [2, 3]
    note = job.table("summary").set_index("fact").value["note"]
    assert (
        note == "The placement three_copies does not store each subfile on r servers: "
        "the mean number is 3 at r = 2."
    )


def ring_in_54_xors():
    """A value is (server, subfile), and subfile n is on the servers n to n + 3, of 12."""
    for n in range(12):
        # Two values whose servers each hold the other's subfile share a packet.
        for distance in (1, 2, 3) if n % 2 else (1, 2):
            yield [(n + 3 + distance, n), (n + 3 - distance, n + 3)]
    for n, reach in product(range(6), (7, 8)):
        # No server holds both of two far values, so each is sent with the same third value.
        between = n + 3 if reach == 7 else n + 9
        third = (between - 3 if between % 2 else between + 6, between)
        yield [(n + reach, n), third]
        yield [(n + reach + 6, n + 6), third]


def test_our_packets_are_not_the_best_code_for_a_ring():
    holders = [{(n + step) % 12 for step in range(4)} for n in range(12)]
    loads = shufflelab.placement([tuple(each) for each in holders], keys=12).loads()
    assert loads.set_index("scheme").load["packed"] == pytest.approx(60)
    packets = [{(k % 12, n % 12) for k, n in packet} for packet in ring_in_54_xors()]
    assert len(packets) == 54
    assert all(set.intersection(*(holders[n] for _, n in packet)) for packet in packets)
    for server in range(12):
        known = set(product(range(12), (n for n in range(12) if server in holders[n])))
        for packet in 2 * packets:
            if len(packet - known) == 1:
                known |= packet
        assert known >= set(product([server], range(12)))

"""Bytes on the wire, between network namespaces. `sort_once` also checks the output."""

import subprocess

import pytest

SIZE, HOSTS, LINK = 12_000_000, 4, "100Mbit/s"
MISSING = SIZE * (1 - 2 / HOSTS)


@pytest.fixture
def testbed(script):
    module = script("testbed")
    if reason := module.obstacle():
        pytest.skip(reason)
    return module


@pytest.fixture
def sort(script, testbed, tmp_path):
    measure = script("measure")
    records = measure.make_records(tmp_path / "records", SIZE)

    def run(multicast, **network):
        with testbed.built(testbed.Network(LINK, **network), HOSTS) as hosts:
            row = measure.sort_once(hosts, LINK, records, measure.Way("coded", 2, multicast))
        return row["wire_bytes"], int(row["repaired_bytes"])

    return run


@pytest.mark.parametrize("shared", [True, False])
def test_a_multicast_crosses_the_link_once(sort, shared):
    wire, _ = sort(multicast=True, shared=shared)
    assert MISSING / 2 < wire < 1.1 * MISSING / 2


def test_unicast_cancels_the_coding_gain(sort):
    wire, _ = sort(multicast=False)
    assert wire > MISSING


def test_one_percent_of_loss_is_repaired(sort):
    _, repaired = sort(multicast=True, loss_percent=1)
    # Some 41 of the 4,100 datagrams awaited are dropped; chance stays far inside these bounds.
    assert 0.001 * MISSING < repaired < 0.03 * MISSING


def test_a_failure_removes_the_network(testbed):
    with pytest.raises(KeyError), testbed.built(testbed.Network(LINK), 2) as built:
        raise KeyError
    listed = subprocess.run(["ip", "netns", "list"], capture_output=True, text=True, check=True)
    assert built.hosts[0].rpartition("-")[0] + "-" not in listed.stdout

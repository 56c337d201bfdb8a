import csv
from itertools import combinations

import pytest

from shufflelab.coded.engine.limits import steps
from shufflelab.coded.plan.chart import RUN_TIME
from shufflelab.coded.plan.cluster import Cluster
from shufflelab.coded.plan.model import best, predict, predict_all
from shufflelab.coded.plan.tables import run_time_table
from shufflelab.coded.scheme.packets import lay_out
from shufflelab.drawing.style import house_style
from shufflelab.results.tables import COLUMNS, curve

CLUSTER = {"data": "600MB", "map_speed": "10MB/s", "link": "1MB/s"}
PLAN = {"--servers": 20, "--data": "12GB", "--map-rate": "20MB/s", "--link": "100Mbit/s"}


def plan(options):
    usual = [f"{flag}={value}" for flag, value in PLAN.items() if flag not in options.split()]
    return ["plan", *usual, *options.split()]


def test_a_run_worked_by_hand():
    cluster = Cluster(
        **CLUSTER,
        intermediate=0.5,
        reduce_speed="25MB/s",
        coding_speed="175MB/s",
        step_seconds=0.01,
        startup_seconds=3,
    )
    run = predict(6, 3, True, cluster)
    # A server maps 300 MB, reduces 50 MB and lacks 25 MB of it; 50 MB of packets cross the link.
    shuffle = 50 * 1538 / 1454
    coding = 7 * 25 / 175 + (10 * 6 + 20 + 10 * 24) * 0.01
    assert (run.map, run.coding, run.shuffle, run.reduce) == pytest.approx((30, coding, shuffle, 2))
    assert run.seconds == pytest.approx(3 + 30 + coding + shuffle + 2)


@pytest.mark.parametrize(
    ("network", "coded", "megabytes"),
    [
        ({}, True, 100),
        ({}, False, 300),
        ({"multicast": False}, True, 300),
        ({"shared_link": False}, True, 100),
        ({"shared_link": False}, False, 50),
    ],
)
def test_bytes_on_the_busiest_link(network, coded, megabytes):
    frames = 1538 / 1451
    shuffle = predict(6, 3, coded, Cluster(**CLUSTER, **network)).shuffle
    assert shuffle == pytest.approx(megabytes * frames, rel=0.003)


def test_on_a_fast_link_the_processor_sets_the_pace():
    fast = Cluster(data="600MB", link="1TB/s", multicast_speed="50MB/s", unicast_speed="100MB/s")
    assert [predict(6, 3, coded, fast).shuffle for coded in (True, False)] == pytest.approx(
        [2, 0.5]
    )


@pytest.mark.parametrize(("servers", "repeat"), [(5, 1), (6, 3), (4, 4)])
def test_steps_match_a_count(servers, repeat):
    subfiles = list(combinations(range(servers), repeat))
    groups = [group for group in combinations(range(servers), repeat + 1) if 0 in group]
    layouts = [p for group in groups for p in lay_out(dict.fromkeys(group, 60), "balanced")]
    segments = sum(len(layout.segments) for layout in layouts)
    values = servers * sum(0 in holders for holders in subfiles) + len(subfiles)
    assert steps(servers, repeat) == values + 2 * segments


def test_the_best_r_is_the_square_root_of_shuffle_over_map():
    # Map takes 10 s for each r and the shuffle some 160/r − 16 s, so the sum is least at r = 4.
    cluster = Cluster(data="1GB", map_speed="10MB/s", link="6.6MB/s")
    assert best(predict_all(10, True, cluster)).repeat == 4


@pytest.mark.parametrize(
    ("options", "repeat"),
    [
        ("--multicast", "6"),
        ("--multicast --storage 1.8GB", "3"),
        ("--multicast --step-seconds 1e-3 --storage 6GB", "3"),
        ("--multicast --link 100Gbit/s", "1"),
        ("--multicast --per-host", "1"),
        ("--map-rate 5MB/s", "1"),
    ],
)
def test_the_command_names_the_best_r(cli, options, repeat):
    status, printed, remark = cli(*plan(f"{options} --csv"))
    rows = list(csv.DictReader(printed.splitlines()))
    assert (status, len(rows), rows[4]["groups"]) == (0, 20, "38760")
    assert [row["r"] for row in rows if row["note"] == "best"] == [repeat]
    assert remark.startswith(f"Best: r = {repeat}, ")


def test_the_command_copes_with_the_most_servers(cli):
    status, printed, _ = cli(*plan("--servers 1000 --multicast --csv"))
    rows = csv.DictReader(printed.splitlines())
    possible = [int(row["r"]) for row in rows if row["note"] != "too many groups"]
    assert (status, possible) == (0, [1, 2, 999, 1000])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--servers 0", "choose from 1 to 1000"),
        ("--link 100", "--link: '100' is not a speed"),
        ("--map-rate 0MB/s", "--map-rate: "),
        ("--data 0", "--data: "),
        ("--intermediate nan", "--intermediate: "),
        ("--storage 1MB", "too little even for r = 1"),
    ],
)
def test_the_command_refuses_bad_input(cli, options, message):
    status, printed, error = cli(*plan(options))
    assert (status, printed) == (2, "")
    assert message in error


@pytest.mark.parametrize("servers", [1, 2, 10, 1000])
@pytest.mark.parametrize("storage", [None, 1, "6GB"])
def test_the_figure_shows_parts_that_sum_to_the_whole(servers, storage):
    table = run_time_table(servers, Cluster(storage=storage, startup_seconds=2))
    whole = curve(table, "coded", "model").value
    parts = table[table.series.isin(["startup", "map", "coding", "shuffle", "reduce"])]
    assert list(table) == COLUMNS
    assert parts.groupby("x").value.sum()[whole.index].to_numpy() == pytest.approx(whole.to_numpy())
    with house_style():
        labels = [text.get_text() for text in RUN_TIME.draw(table, "job").legends[0].texts]
    fits = storage is None or (storage == "6GB" and servers > 1)
    assert any(label.startswith("Best") for label in labels) == fits

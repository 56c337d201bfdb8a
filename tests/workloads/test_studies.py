"""Sweeps and comparisons, from a config to their stored tables and figures."""

import re
import shutil
import warnings
from dataclasses import replace
from pathlib import Path

import pytest
from legible import COLUMN, faults

from shufflelab.base.errors import InputError
from shufflelab.drawing.style import house_style, render
from shufflelab.results import tables
from shufflelab.results.facts import Facts, facts_of_members, members_in
from shufflelab.workloads.drawings import drawings_of
from shufflelab.workloads.load import load
from shufflelab.workloads.run import run as run_workload
from shufflelab.workloads.shared_settings import shared_settings
from shufflelab.workloads.study_tables import tabulate_study

WORKLOADS = """
streams:
  zipf: {keys: 2000, frequency: {law: zipf, exponent: 0.8, mean: 10}}
  =1+1: {keys: 500, frequency: {law: poisson, mean: 4}, cache_sizes: [7, 10%], buffer_sizes: 33}
  mine: {path: private/requests.csv, column: url}
  sized: {path: private/requests.csv, column: url, size_column: bytes, cache_sizes: [1MB, 50%]}
graphs:
  hubs: {nodes: 300, in_degree: {law: zipf, exponent: 0.8, mean: 5}, out_degree: same}
jobs:
  talk: {servers: 4, keys: 20, subfiles: 60, assigned: 3}
"""
TRIALS = 4


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studies")
    shutil.copytree(Path(__file__).parents[2] / "docs" / "examples", folder / "private")
    return folder


def loaded(folder, text):
    (folder / "config.yaml").write_text(WORKLOADS + text)
    return load(folder / "config.yaml")


def stored(made):
    return {name: tables.parse(tables.to_csv(table).encode(), name) for name, table in made.items()}


def run(folder, text):
    """Give the members' tables, and those of the study s."""
    return tabulated(loaded(folder, text).studies["s"])


def tabulated(study):
    members = {
        label: stored(run_workload(replace(one, trials=TRIALS)))
        for label, one in study.members.items()
    }
    made = stored(tabulate_study(study, members))
    assert set(made) == set(study.table_names)
    return members, made


def sweep(of, vary):
    return f"sweeps: {{s: {{of: {of}, vary: {{{vary}}}}}}}"


def value(made, figure, **where):
    rows = made[figure]
    for column, wanted in where.items():
        rows = rows[rows[column].astype(str) == str(wanted)]
    return rows.value.item()


def test_keys_joined_by_an_equals_sign_move_together(folder):
    members, made = run(folder, sweep("talk", "servers=keys: [4, 5]"))
    sizes = [(facts.servers, facts.keys) for facts in map(Facts.read, members.values())]
    assert sizes == [(4, 4), (5, 5)]
    assert set(made["coded_load"]["servers=keys"]) == {4, 5}


@pytest.fixture(scope="module")
def skew(folder):
    return run(folder, sweep("zipf", "frequency.exponent: [0.4, 0.80, 1.4]"))


def test_points_has_the_key_and_then_each_metric(skew):
    points = skew[1]["points"]
    assert ",".join(points) == "frequency.exponent,metric,at,source,value,low,high"
    assert list(points.metric.unique()) == ["miss_ratio", "spill_pairs", "model_error"]
    assert list(skew[1]["miss_ratio"]["at"].unique()) == [10, 100, 1000]


def test_the_miss_ratio_falls_with_skew_in_model_and_simulation(skew):
    at_100 = skew[1]["miss_ratio"].query("`at` == 100")
    both = at_100.pivot(index="frequency.exponent", columns="source", values="value")
    assert both.simulated.is_monotonic_decreasing
    assert both.simulated[0.4] > 4 * both.simulated[1.4]
    assert list(both.model) == pytest.approx(list(both.simulated), abs=0.01)


def test_the_point_that_equals_the_workload_is_that_workload(folder):
    settings = loaded(folder, sweep("=1+1", "keys: [5e2, 600]"))
    assert settings.studies["s"].members["keys=500"] == settings.workloads["=1+1"]
    assert settings.studies["s"].of == "=1+1"


def test_an_overlay_is_its_members_tables_on_shared_x_values(skew):
    members, made = skew
    for figure in ("uniqueness", "seen", "lru_time", "lru_size", "spill", "disk_io"):
        assert list(made[figure]) == ["workload", *tables.COLUMNS]
        for label, rows in made[figure].groupby("workload"):
            assert rows.value.tolist() == members[label][figure].value.tolist()
        joined = made[figure].pivot(index=["series", "source", "x"], columns="workload")
        assert joined.value.notna().all(axis=None)


def test_the_reader_is_told_of_keys_that_never_occur(skew):
    note = "Some keys never occur: 951 of 2,000 in frequency.exponent=1.4."
    assert Facts.read(skew[1]).note == note


def test_a_model_error_is_the_worst_gap_of_its_curve(skew):
    members, made = skew
    seen = members["frequency.exponent=1.4"]["seen"].pivot(index="x", columns="source").value
    where = {"frequency.exponent": 1.4, "at": "Theorem 2: seen set"}
    gap = (seen.model - seen.simulated).abs().max()
    assert value(made, "model_error", **where) == pytest.approx(gap, rel=1e-5)


def test_the_sizes_asked_for_are_followed_and_a_share_keeps_its_name(folder):
    members, made = run(folder, sweep("=1+1", "keys: [500, 1000]"))
    assert list(made["miss_ratio"]["at"].unique()) == ["7", "10%"]
    assert list(made["spill_pairs"]["at"].unique()) == [33]
    point = members["keys=1000"]
    tenth = Facts.read(point).distinct_keys // 10
    expected = tables.curve(point["lru_size"], "lru", "simulated").value[tenth]
    assert value(made, "miss_ratio", keys=1000, at="10%", source="simulated") == expected


def test_a_cache_in_bytes_is_followed_in_bytes(folder):
    members, made = run(folder, sweep("sized", "warmup: [0, 100]"))
    expected = tables.curve(members["warmup=100"]["lru_bytes"], "requests", "recorded").value[1e6]
    assert value(made, "miss_ratio", warmup=100, at=1000000, source="recorded") == expected
    assert set(made["miss_ratio"]["at"]) == {"1000000", "50%"}


def assert_legible(made):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        drawings = drawings_of(Facts.read(made))
        found = {name: faults(drawing, made[name], "s") for name, drawing in drawings.items()}
    assert {name: some for name, some in found.items() if some} == {}


def test_a_grid_of_jobs(folder):
    _, made = run(folder, sweep("talk", "servers: [4, 5], subfiles: [60, 600]"))
    assert list(made["points"])[:3] == ["servers", "subfiles", "metric"]
    point = {"servers": 5, "subfiles": 600, "at": 2}
    load, measured = (value(made, "coded_load", **point, source=s) for s in ("model", "simulated"))
    # Padding puts both well over the limit, QN (1/r − 1/K).
    assert load == pytest.approx(measured, rel=0.02) and load > 1.05 * 20 * 600 * (1 / 2 - 1 / 5)
    assert "share the keys" not in tables.to_csv(made["summary"])
    times = made["job_time"].query("servers == 4 and subfiles == 600 and source == 'simulated'")
    assert list(times["at"]) == [1, 2, 3]
    assert times.value.is_monotonic_increasing
    assert_legible(made)


def test_a_sweep_says_where_the_keys_are_not_shared_evenly(folder):
    _, made = run(folder, sweep("talk", "servers: [4, 5, 6, 8]"))
    said, known = (
        "share the keys equally: 6 servers, 20 keys; 8 servers, 20 keys.",
        Facts.read(made),
    )
    assert known.note.endswith(said)
    for name in "coded_load", "tradeoff":
        with house_style():
            (legend,) = drawings_of(known)[name].draw(made[name], "s").legends
        assert said in " ".join(legend.get_title().get_text().split())


def histograms(folder):
    for name, keys in {"h1": 50, "h2": 70}.items():
        (folder / "private" / f"{name}.csv").write_text(f"frequency,keys\n2,{keys}\n")
    (folder / "h1.csv").write_text("frequency,keys\n2,90\n")
    return "{law: histogram, path: private/h1.csv}"


@pytest.mark.parametrize(
    ("vary", "labels"),
    [
        ("frequency.path: [private/h1.csv, private/h2.csv]", ["h1.csv", "h2.csv"]),
        ("frequency.path: [private/h1.csv, h1.csv]", ["1", "2"]),
        ("frequency: [{law: histogram, path: private/h2.csv}]", ["{law: histogram, path: h2.csv}"]),
    ],
)
def test_a_swept_file_appears_without_its_folders(folder, vary, labels):
    stream = f"streams: {{h: {{frequency: {histograms(folder)}}}}}"
    (folder / "h.yaml").write_text(f"{stream}\nsweeps: {{s: {{of: h, vary: {{{vary}}}}}}}")
    study = load(folder / "h.yaml").studies["s"]
    assert [point[0] for point in study.points.values()] == labels
    assert len({workload.config.size for workload in study.members.values()}) == len(labels)
    assert "private" not in str([*study.members, *study.points.values()])


@pytest.mark.parametrize(
    ("more", "labels"),
    [
        ("vary: {where: [op=GET, op!=GET]}", ["where=1", "where=2"]),
        (
            "vary: {where.op: [GET, PUT]}, names: [reads, writes]",
            ["where.op=reads", "where.op=writes"],
        ),
        ("vary: {warmup: [9], fill: [op!=GET]}, names: {fill: [on]}", ["warmup=9, fill=on"]),
    ],
)
def test_private_values_are_numbered_unless_named(folder, more, labels):
    members, made = run(folder, f"sweeps: {{s: {{of: mine, {more}}}}}")
    assert list(members) == labels
    assert not any("GET" in tables.to_csv(table) for table in made.values())
    assert_legible(made)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("vary: {keys: [5, 6]}, names: [a]", "each value of keys \\(2 in all"),
        ("vary: {keys: [5, 6]}, names: [a, a]", "all must differ"),
        ("vary: {keys: [5]}, names: {trials: [a]}", "names has the key trials"),
        ("vary: {keys: [5e8, 4e8]}", "past the limit of 1,000,000,000,000;"),
    ],
)
def test_wrong_names_and_too_much_work_are_refused(folder, more, message):
    with pytest.raises(InputError, match=message):
        loaded(folder, f"sweeps: {{s: {{of: zipf, {more}}}}}")


def test_a_sweep_of_graphs_over_words(folder):
    members, made = run(folder, sweep("hubs", "out_degree: [same, shuffled]"))
    frontier = tables.curve(members["out_degree=same"]["frontier"], "bfs", "simulated")
    peak = value(made, "peak_frontier", out_degree="same", at="bfs", source="simulated")
    peaks = members["out_degree=same"]["peaks"].set_index(["series", "source"]).value
    assert peak == peaks["bfs", "simulated"] > frontier.value.max()
    assert set(made["peak_frontier"]["at"]) == {"bfs", "frn"}
    assert_legible(made)


@pytest.mark.parametrize(
    ("simple", "has_line"),
    [
        (False, {"bfs": True, "frn": True, "lifo": False}),
        (True, {"peak, Theorem 8": True, "simple-graph model (ours)": True}),
    ],
)
def test_an_order_without_a_model_gets_no_line_and_no_second_entry(tmp_path, simple, has_line):
    graph = "nodes: 300, in_degree: {law: constant, mean: 5}, out_degree: same, orders: [lifo]"
    (tmp_path / "config.yaml").write_text(
        f"graphs: {{g: {{{graph}, simple: {simple}}}}}\n" + sweep("g", "nodes: [200, 300]")
    )
    _, made = tabulated(load(tmp_path / "config.yaml").studies["s"])
    with house_style():
        drawing = drawings_of(Facts.read(made))["peak_frontier"]
        legend = drawing.draw(made["peak_frontier"], "s").legends[0]
    entries = zip(legend.texts, legend.legend_handles, strict=True)
    assert {text.get_text(): line.get_linestyle() != "None" for text, line in entries} == has_line


@pytest.mark.parametrize(
    ("members", "shared"),
    [
        (["8 bytes a pair", "16 bytes a pair", "12 bytes a pair"], ("8 to 16 bytes a pair",)),
        (["norm(loc=-1, scale=2)", "norm(loc=-2, scale=2)"], ("norm(loc=-2 to -1, scale=2)",)),
        (["w = 0.1", "w = 1e-05"], ("w = 1e-05 to 0.1",)),
        (["link of 100Mbit/s", "link of 1Gbit/s"], ()),
        (["chi2 weights", "chi3 weights"], ()),
        (["Zipf 2", "Pareto 2"], ()),
        ([], ()),
    ],
)
def test_a_setting_that_differs_only_in_a_number_becomes_a_range(members, shared):
    assert shared_settings({setting: [setting] for setting in members}) == shared


def test_on_a_grid_our_model_s_panel_has_the_markers_that_it_predicts(folder):
    _, made = run(folder, sweep("hubs", "nodes: [200, 300], simple: [true, false]"))
    with house_style():
        figure = drawings_of(Facts.read(made))["peak_frontier"].draw(made["peak_frontier"], "s")
    headings = [axes.get_title("left") for axes in figure.axes]
    assert headings[0] == "peak, bfs" and "simple-graph" in headings[1]
    assert any(line.get_marker() == "o" for line in figure.axes[1].lines)


def settings_of(made, figure):
    facts = Facts.read(made)
    members = members_in(made[figure], facts_of_members(made, facts.of_kind))
    return drawings_of(facts, members)[figure].chart.settings


def test_a_figure_gives_the_settings_of_only_those_members_that_it_draws(folder):
    placed = "  ring: {servers: 6, keys: 6, subfiles: 60, assigned: 2, placements: [ring]}\n"
    _, made = run(folder, placed + "comparisons: {s: [talk, ring]}")
    assert settings_of(made, "placements") == ("K = 6", "Q = 6")
    assert settings_of(made, "tradeoff") == ("K = 4 to 6", "Q = 6 to 20", "N = 60", "p = 2 to 3")


def test_a_sweep_of_the_link_keeps_the_cluster_s_other_settings(folder):
    _, made = run(folder, sweep("talk", "cluster.link: [100Mbit/s, 1Gbit/s]"))
    assert settings_of(made, "run_time") == ("K = 4", "12GB of input", "Map at 20MB/s")


@pytest.mark.parametrize(
    "text",
    [
        "comparisons: {s: [zipf, =1+1, mine, sized]}",
        sweep("=1+1", f"frequency.mean: {list(range(1, 16))}"),
        sweep("=1+1", "keys: [1]"),
        sweep("=1+1", "frequency: [{law: constant, mean: 2}, {law: pareto, mean: 2}]"),
    ],
    ids=["files", "many", "one", "mappings"],
)
def test_odd_studies_are_legible(folder, text):
    assert_legible(run(folder, text)[1])


@pytest.mark.parametrize("figure", ["lru_time", "miss_ratio"])
def test_a_study_has_the_same_bytes_each_time(skew, figure):
    """The layout solver's rounding follows where its variables lie in memory."""
    drawing, drawn, clutter = drawings_of(Facts.read(skew[1]))[figure], [], []
    for size in range(3):
        clutter.append([bytearray(20 + n) for n in range(97 * size)])
        drawn.append(render(drawing, skew[1][figure], "s"))
    assert drawn[0] == drawn[1] == drawn[2]


def test_panels_make_room_for_a_typeface_with_taller_lines(skew):
    serif = COLUMN.model_copy(update={"style": {"font.family": "STIXGeneral"}})
    overlay = drawings_of(Facts.read(skew[1]))["lru_time"]
    wordy = replace(overlay, chart=replace(overlay.chart, x_label="a long label " * 9))
    assert faults(wordy, skew[1]["lru_time"], "s", serif) == []


def test_numbers_go_from_dark_to_light_in_whatever_order_they_are_typed(folder):
    _, made = run(folder, sweep("=1+1", "keys: [1000, 90, 200]"))
    with house_style():
        legend = drawings_of(Facts.read(made))["seen"].draw(made["seen"], "s").legends[0]
    assert [text.get_text() for text in legend.texts] == ["90", "200", "1000"]
    greens = [handle.get_color()[3:5] for handle in legend.legend_handles]
    assert greens == sorted(set(greens))


@pytest.mark.parametrize(
    ("of", "vary", "labels"),
    [
        ("talk", "cluster.link: [1Gbit/s]", ["cluster.link=1Gbit/s"]),
        (
            "talk",
            "cluster.storage: [~, 6GB]",
            ["cluster.storage=none", "cluster.storage=6000000000"],
        ),
        ("mine", "warmup: [0, 10%]", ["warmup=0", "warmup=10%"]),
        ("hubs", "simple: [no]", ["simple=false"]),
        ("mine", "path: [private/requests.csv]", ["path=requests.csv"]),
    ],
)
def test_a_point_is_named_by_its_values_and_by_no_folder(folder, of, vary, labels):
    assert list(loaded(folder, sweep(of, vary)).studies["s"].members) == labels


def test_a_key_inside_a_varied_mapping_is_set_after_it(folder):
    text = sweep("zipf", "frequency.mean: [3], frequency: [{law: constant}]")
    (point,) = loaded(folder, text).studies["s"].members.values()
    assert (point.config.frequency.law, point.config.frequency.mean) == ("constant", 3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (sweep("zpif", "keys: [1]"), "named 'zpif'; did you mean 'zipf'?"),
        (sweep("zipf", "frequency.exponnent: [1]"), "unknown key; did you mean 'exponent'?"),
        (sweep("zipf", "servers: [1]"), "servers: unknown key"),
        (sweep("hubs", "out_degree.mean: [1]"), "out_degree is same, which has no key 'mean'"),
        (sweep("talk", "servers: [4, 2]"), "at servers=2: jobs.talk: assigned (3) is more than"),
        (sweep("hubs", "simple: [true], nodes: [4]"), "at simple=true, nodes=4: graphs.hubs"),
        (sweep("zipf", "keys: [10, lots]"), "at keys=lots"),
        (sweep("zipf", "keys: [1000, 1e3]"), "the point keys=1000 appears twice"),
        (sweep("zipf", "keys: 5"), "keys needs a list of values"),
        (sweep("zipf", "keys: []"), "keys needs a list of values"),
        (sweep("zipf", "frequency: {exponent: [1]}"), "written with a dot"),
        (sweep("zipf", ""), "must have one key, or two"),
        (sweep("zipf", "keys: [1], warmup: [1], trials: [1]"), "must have one key, or two"),
        (sweep("zipf", f"keys: {[*range(15)]}, warmup: {[*range(14)]}"), "210 points are past"),
        (sweep("mine", "url: [x]"), "list them in a comparison"),
        ("comparisons: {s: [zipf, hubs]}", "'zipf' is a stream and 'hubs' a graph"),
        ("comparisons: {s: [zipf, nothing]}", "named 'nothing'"),
        ("comparisons: {s: [zipf, zipf]}", "'zipf' is listed twice"),
        ("comparisons: {s: [zipf]}", "two workloads or more"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_study_is_refused_by_name(folder, text, cause):
    with pytest.raises(InputError, match=rf"(sweeps|comparisons)\.s\b.*{re.escape(cause)}"):
        loaded(folder, text)

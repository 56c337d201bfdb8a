"""`models`: the user's formula, as a curve and as a claim."""

import json
import math
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from running import workload_of

import shufflelab
from shufflelab.base.errors import InputError
from shufflelab.drawing.style import house_style
from shufflelab.results import tables
from shufflelab.results.facts import Facts
from shufflelab.results.formulas import marked
from shufflelab.workloads.drawings import drawings_of
from shufflelab.workloads.judging import judge_all
from shufflelab.workloads.load import load
from shufflelab.workloads.run import run
from shufflelab.workloads.study_tables import tabulate_study

ZIPF = {"law": "zipf", "exponent": 0.8, "mean": 10}
STREAM = {"keys": 300, "frequency": ZIPF}
GRAPH = {"nodes": 300, "in_degree": ZIPF, "out_degree": "shuffled"}
JOB = {"servers": 4, "keys": 4, "subfiles": 24, "assigned": 2}
EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
SIZED = {"path": str(EXAMPLES / "requests.csv"), "column": "url", "size_column": "bytes"}


def theorem_2(x, data, off=0):
    return 1 - (1 - x[:, np.newaxis]) ** data.frequency @ data.keys / data.keys.sum() + off


def half(x, data):
    return 0.5


def on(figure, series, function=half, **more):
    return {"function": function, "figure": figure, "series": series, **more}


def own_rows(workload, trials=5):
    return workload.claims(trials).query("whose == 'user'")


@pytest.mark.parametrize(
    ("section", "settings"),
    [
        ("streams", STREAM | {"policies": ["fifo"]}),
        ("streams", STREAM | {"cache_sizes": [5, 7, 9, 200], "locality": {"window": 0.5}}),
        ("streams", SIZED),
        ("graphs", GRAPH | {"orders": "lifo"}),
        ("jobs", JOB | {"placements": "ring"}),
        ("jobs", JOB | {"servers": 60, "keys": 60, "assigned": 5}),
    ],
)
def test_each_figure_declares_what_it_measures_and_draws_a_formula_for_it(section, settings):
    workload = workload_of(section, settings, trials=2)
    stored, models = run(workload), []
    for spec in workload.figures:
        measured = stored[spec.name].query("source == 'simulated'").series.unique()
        if (declared := spec.measures(workload.config)) is not None:
            assert sorted(declared) == sorted(measured)
        models += [on(spec.name, series) for series in measured[-1:]]
    stored = run(workload_of(section, settings | {"models": models}, trials=2))
    drawings = drawings_of(Facts.read(stored))
    for formula in stored["formulas"].itertuples() if models else ():
        table = marked(stored[formula.figure], formula.figure, stored["formulas"])
        with house_style():
            (legend,) = drawings[formula.figure].draw(table, "w").legends
        assert formula.name in [text.get_text() for text in legend.texts]


@pytest.mark.parametrize("source", ["simulated", "recorded"])
@pytest.mark.parametrize(("off", "expected"), [(0, "holds"), (0.5, "fails")])
def test_a_build_and_judge_give_one_verdict_even_on_a_shuffled_file(
    tmp_path, source, off, expected
):
    shufflelab.stream(keys=20_000, frequency=ZIPF).save(tmp_path / "shuffled.txt")
    how = {"args": {"off": off}, "source": source, "x": (0.1, 0.9)}
    file = shufflelab.stream(
        path=tmp_path / "shuffled.txt", models=on("seen", "seen", theorem_2, **how)
    )
    (row,), found = (
        own_rows(file, 20).itertuples(),
        file.judge("seen", "seen", theorem_2, trials=20, **how),
    )
    assert (row.verdict, row.error, row.low, row.high, row.at) == (expected, *found[1:4], found.at)
    assert row.why == ""
    assert tables.curve(file.table("seen", 20), "theorem_2", "model").index[[0, -1]].tolist() == [
        0.1,
        0.9,
    ]


def test_a_formula_bears_on_no_finding_and_no_claim_of_ours_whatever_its_name():
    names = ["lru", "bursts", "locality", "Theorem 3", "seen", "lru"]
    models = [on("lru_size", "lru", name=name) for name in names]
    plain, own = (run(workload_of("streams", SIZED | more, 3)) for more in ({}, {"models": models}))
    assert list(own["formulas"].name.unique()) == [
        "lru_2",
        "bursts_2",
        "locality_2",
        "Theorem 3",
        "seen",
        "lru_3",
    ]
    before, after = (judge_all({"w": stored}, {}) for stored in (plain, own))
    assert after["findings"].equals(before["findings"])
    assert after["claims"].query("whose != 'user'").equals(before["claims"])


def test_data_is_a_histogram_and_a_graph_s_is_of_pairs_of_degrees():
    told = []

    def spy(x, data):
        told.append(data)
        data.keys[:] = 0  # which must spoil no later call
        return x

    graph = shufflelab.graph(**GRAPH)
    graph.judge("seen", "seen", spy, trials=2)
    sources, targets = graph.generate().T
    pairs = zip(np.bincount(targets), np.bincount(sources), strict=True)
    data = told[0]
    assert dict(
        zip(zip(data.in_degree, data.out_degree, strict=True), data.nodes, strict=True)
    ) == Counter(pairs)
    assert graph.judge("seen", "seen", theorem_2, trials=2).error < 0.05


def test_a_job_s_formula_gets_its_sizes_and_can_be_exact():
    def uncoded(r, data):
        return data.keys * data.subfiles * (1 - r / data.servers) + 0 * data.assigned

    job = shufflelab.job(**JOB, models=on("tradeoff", "uncoded", uncoded, tolerance=0, name="mine"))
    assert own_rows(job)[["claim", "verdict", "error"]].values.tolist() == [["mine", "holds", 0]]
    assert tables.curve(job.model("tradeoff", x=[3]), "mine", "model").value.tolist() == [24]


@pytest.mark.parametrize(
    "formula",
    [
        lambda x, data: 1 - np.sum(data.keys * (1 - x) ** data.frequency) / 500,
        lambda x, data: 1 - math.pow(1 - x, data.frequency[0]),
        lambda x, power=4: 1 - (1 - x) ** power,
    ],
)
def test_a_formula_for_one_number_is_never_summed_over_x(formula):
    flat = shufflelab.stream(keys=500, frequency={"law": "constant", "mean": 4})
    assert flat.judge("seen", "seen", formula).verdict == "holds"


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        (
            on("lru", "lru"),
            "no such figure with measurements; the choices are uniqueness, seen, lru_time",
        ),
        (on("lru_size", "che"), "no measured series 'che'; it has lru$"),
        (on("lru_time", "lru"), "it has C=2, C=20, C=100"),
        (on("seen", "seen", source="recorded"), "remove source"),
        (on("seen", "seen", x=[1]), "a range of two numbers"),
        (on("seen", "seen", tolerence=1), "did you mean 'tolerance'"),
        (on("seen", "seen", name="<b>"), "must start with a letter"),
        (on("seen", "seen", "half"), "FILE.py:function"),
        ("mine.py:half", "needs the curve that it predicts"),
    ],
)
def test_a_wrong_entry_is_refused_before_anything_is_simulated(entry, said):
    with pytest.raises(InputError, match=said):
        shufflelab.stream(**STREAM, models=[entry])


@pytest.mark.parametrize(
    ("formula", "said"),
    [
        (
            lambda x, data: np.ones((len(x), 2)),
            r"shape \(51, 2\), and not one number for each",
        ),
        (lambda x, data: None, "must give a number for each x, but it gave None"),
        (lambda x, data: np.where(x < 1, x, np.nan), "no finite number at x = 1"),
        (lambda x, data: data.counts, "has no attribute 'counts'"),
        (lambda x: x, r"could not be called as formula\(x, data"),
    ],
)
def test_a_wrong_result_says_what_was_expected(formula, said):
    with pytest.raises(InputError, match=said):
        shufflelab.stream(**STREAM, models=on("seen", "seen", formula)).claims(2)


@pytest.mark.parametrize(
    ("section", "settings", "curves"),
    [
        ("streams", STREAM, {"miss_ratio": ("lru_size", "lru"), "spill_pairs": ("spill", "spill")}),
        ("graphs", GRAPH, {"peak_frontier": ("frontier", "frn")}),
        ("jobs", JOB, {"coded_load": ("tradeoff", "coded"), "job_time": ("map_time", "time")}),
    ],
)
def test_a_formula_reaches_a_sweep_s_own_figures(tmp_path, section, settings, curves):
    (tmp_path / "mine.py").write_text("def level(x, data, at=1):\n    return at\n")
    models = [on(*curve, "mine.py:level", name=f"for {metric}") for metric, curve in curves.items()]
    sweep = {"of": "w", "vary": {"models.0.args.at": [0.25, 0.75]}}
    config = {"trials": 2, section: {"w": settings | {"models": models}}, "sweeps": {"s": sweep}}
    (tmp_path / "config.yaml").write_text(json.dumps(config))
    study = load(tmp_path / "config.yaml").studies["s"]
    made = tabulate_study(study, {label: run(member) for label, member in study.members.items()})
    assert set(made) == set(study.table_names)
    for metric in curves:
        assert {name for name in made[metric].series if "for " in name} == {f"for {metric}"}
    first = next(iter(curves))
    assert set(made[first].query(f"series == 'for {first}'").value) == {0.25, 0.75}
    assert len(made["model_error"].query("whose == 'user'")) == 2 * len(curves)


def test_a_formula_that_pairs_x_with_the_histogram_is_refused():
    law = {"law": "histogram", "counts": {1: 300, 10: 100}}
    stream = shufflelab.stream(frequency=law, policies="fifo", policy_sizes=[10, 100])
    with pytest.raises(InputError, match=r"shape \(2,\), and not one number"):
        stream.judge("lru_size", "fifo", lambda size, data: 1 - size / data.keys, trials=2)


def test_from_python_too_an_edit_of_a_formula_s_file_simulates_nothing(tmp_path):
    calls, file = [], tmp_path / "formula.py"

    def policy(ids, keys, size, warmup, rng):
        calls.append(size)
        return 0

    file.write_text("def level(x, data):\n    return 0.5\n")
    model = on("lru_size", "policy", f"{file}:level")
    stream = shufflelab.stream(**STREAM, policies=policy, policy_sizes=5, models=model)
    assert own_rows(stream, 2).error.tolist() == [0.5]
    file.write_text("def level(x, data):\n    return 0.25\n")
    assert (own_rows(stream, 2).error.tolist(), calls) == ([0.25], [5, 5])

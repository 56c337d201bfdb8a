"""`shufflelab.stream`, `graph` and `job`."""

import json
import math

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import shufflelab
from shufflelab import InputError
from shufflelab.results import tables

FLAT = {"keys": 500, "frequency": {"law": "constant", "mean": 10}}
ZIPF = {"law": "zipf", "exponent": 0.8, "mean": 5}
KEYS = {
    "stream": {"keys": 200, "frequency": ZIPF, "cache_sizes": [33]},
    "graph": {"nodes": 200, "in_degree": ZIPF, "out_degree": "shuffled"},
    "job": {"servers": 4, "keys": 4, "subfiles": 48, "assigned": 3},
}


@pytest.mark.slow
def test_they_give_the_build_s_own_numbers(cli, tmp_path, forked_jobs):
    config = {f"{kind}s": {kind: keys} for kind, keys in KEYS.items()} | {"seed": 7, "trials": 4}
    (tmp_path / "config.yaml").write_text(json.dumps(config))
    assert cli("build", tmp_path / "config.yaml", "figures/claims.csv")[0] == 0
    claims = tables.read(tmp_path / "figures" / "claims.csv")
    for kind, keys in KEYS.items():
        workload = getattr(shufflelab, kind)(seed=7, trials=4, **keys)
        for figure in workload.figures:
            built = tables.read(tmp_path / "figures" / kind / f"{figure}.csv")
            pd.testing.assert_frame_equal(workload.table(figure), built)
            models = (
                t[t.source == "model"][["series", "x", "value"]]
                for t in (built, workload.model(figure))
            )
            assert sorted(next(models).values.tolist()) == sorted(next(models).values.tolist())
        assert (
            workload.claims().verdict.tolist() == claims[claims.workload == kind].verdict.tolist()
        )


@pytest.mark.parametrize(
    ("figure", "formula", "expected"),
    [
        ("seen", lambda x: 1 - (1 - x) ** 10, "holds"),
        ("seen", lambda x: 1 - math.exp(-10 * x), "fails"),  # independent draws
        ("uniqueness", lambda x: (1 - x) ** 9, "holds"),
        ("uniqueness", lambda x: 0.1, "fails"),
    ],
)
def test_a_formula_of_one_s_own_is_judged(figure, formula, expected):
    assert shufflelab.stream(**FLAT).judge(figure, figure, formula, 0.02).verdict == expected


def test_a_rate_is_judged_by_its_mean_over_each_bin():
    """At the first bin's middle this formula gives 0.05, where the bin's mean is 0.17."""
    steep = shufflelab.stream(keys=100, frequency={"law": "constant", "mean": 300}, trials=20)
    assert steep.judge("uniqueness", "uniqueness", lambda x: (1 - x) ** 299).verdict == "holds"


def test_plots_overlay_on_the_user_s_axes():
    ax = Figure().add_subplot()
    for name, trials in (("a", 2), ("b", 0)):
        assert shufflelab.stream(name=name, **FLAT).plot("lru_size", ax, ["lru"], trials) is ax
    assert [text.get_text()[:2] for text in ax.get_legend().get_texts()] == ["a:", "b:"]


def test_a_file_and_numpy_values(tmp_path):
    (path := tmp_path / "t.csv").write_text("n,key\n" + "1,a\n2,b\n3,a\n" * 20)
    mine = shufflelab.stream(path=path, column=np.int64(2), cache_sizes=np.array([2]), header=True)
    assert mine.table("answers", trials=2).answer.tolist() == [0.0333333]
    assert set(mine.model("lru_size").source) == {"model"}
    assert mine.judge("lru_size", "lru", lambda c: 1, source="recorded").verdict == "fails"


def test_a_name_stays_text_in_jupyter():
    shown = shufflelab.stream(name="<b>", **FLAT)._repr_html_()
    assert "&lt;b&gt;" in shown and "lru_size" in shown


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda s: shufflelab.stream(kyes=5), "did you mean 'keys'"),
        (lambda s: shufflelab.stream(seed=-1, **FLAT), "seed"),
        (lambda s: shufflelab.job(servers=3), "missing"),
        (lambda s: s.model("frontier"), "it has uniqueness"),
        (lambda s: s.model("seen", x="a"), "finite number"),
        (lambda s: s.table("seen", trials=0.5), "trials"),
        (lambda s: s.judge("seen", "nope", abs), "it has seen"),
        (lambda s: s.judge("seen", "seen", 3), "function"),
        (lambda s: s.judge("seen", "seen", lambda x: x * np.nan), "no finite number"),
        (lambda s: s.judge("seen", "seen", lambda x: [1, 2]), "one number for each"),
        (lambda s: s.judge("seen", "seen", abs, tolerance=-1), "tolerance"),
        (lambda s: s.generate(2), "trials 0 to 1"),
        (lambda s: shufflelab.stream(**FLAT | {"keys": 10**8}).generate(), "save"),
    ],
)
def test_bad_arguments_raise_input_errors(call, message):
    with pytest.raises(InputError, match=message):
        call(shufflelab.stream(trials=2, **FLAT))

"""Our models of FIFO and random eviction: near the simulation, and able to fail."""

import numpy as np
import pytest
from running import Run

import shufflelab
from shufflelab.base.histograms import Frequencies
from shufflelab.results import tables
from shufflelab.streams.other_models import eviction_model

ZIPF = {"law": "zipf", "exponent": 0.8, "mean": 10}
CLAIMS = {"fifo": "FIFO: miss ratio", "random": "Random eviction: miss ratio"}


def run_of(folder, law, keys=2000, **more):
    settings = {"keys": keys, "frequency": law, "policies": list(CLAIMS), **more}
    return Run(folder, "streams", settings, trials=8)


def test_the_reference_values():
    zipf = shufflelab.stream(keys=10_000, frequency=ZIPF, policies=list(CLAIMS))
    model = zipf.model("lru_size", x=[1000, 5000]).groupby("series").value.agg(list)
    assert model["fifo"] == pytest.approx([0.6152, 0.2895], abs=1e-4)
    assert model["random"] == pytest.approx([0.6149, 0.2879], abs=1e-4)


@pytest.mark.parametrize(
    ("law", "more"),
    [
        ({"law": "constant", "mean": 2}, {"keys": 10_000}),
        ({"law": "constant", "mean": 300}, {"keys": 100}),
        ({"law": "zipf", "exponent": 1.2, "mean": 10}, {}),
        ({"law": "pareto", "exponent": 1.2, "mean": 10}, {"warmup": "30%"}),
    ],
)
def test_both_are_within_their_tolerance_from_ten_keys_on(tmp_path, law, more):
    judged = run_of(tmp_path, law, **more).judged().set_index("claim").loc[list(CLAIMS.values())]
    assert (judged.error < 0.01).all()
    assert (judged.whose == "ours").all()
    assert (judged["at"] >= 10).all()


@pytest.fixture(scope="module")
def zipf(tmp_path_factory):
    return run_of(tmp_path_factory.mktemp("zipf"), ZIPF, keys=10_000)


@pytest.mark.parametrize("policy", CLAIMS)
@pytest.mark.parametrize("wrong", ["lru", "che"])
def test_another_cache_s_model_fails(zipf, policy, wrong):
    table = zipf.tables["lru_size"]
    is_model = table.source == "model"
    borrowed = table[is_model & (table.series == wrong)].assign(series=policy)
    table = tables.join(table[~is_model | (table.series != policy)], borrowed)
    assert zipf.verdicts()[CLAIMS[policy]] == "holds"
    assert zipf.verdicts(zipf.tables | {"lru_size": table})[CLAIMS[policy]] == "fails"


def test_hot_keys_and_pooling_hardly_move_fifo_s_model(monkeypatch):
    stream = Frequencies.of((3000 / np.arange(1, 3001) ** 0.9).astype(int) + 1)
    sizes = [10, 100, 1000, 2999]
    quick = eviction_model.fifo_miss_ratio(stream, sizes)
    monkeypatch.setattr(eviction_model, "_MANY_ADMISSIONS", 10**9)
    monkeypatch.setattr(eviction_model, "_FEW_CLASSES", 10**9)
    assert quick == pytest.approx(eviction_model.fifo_miss_ratio(stream, sizes), abs=5e-4)


@pytest.mark.parametrize("predict", eviction_model.MISS_RATIOS.values())
def test_a_cache_that_never_evicts_misses_first_requests_alone(predict):
    stream = Frequencies(np.array([0, 1, 4]), np.array([5, 20, 20]))
    assert predict(stream, [40, 10**12]).tolist() == pytest.approx([0.4, 0.4])
    assert predict(Frequencies(np.array([1]), np.array([50])), [1, 10]) == pytest.approx(1)


def test_the_command_predicts_them_for_a_trace_and_for_its_histogram(cli, tmp_path):
    (tmp_path / "t.txt").write_text("".join(f"{key % 100}\n" for key in range(500)))
    (tmp_path / "h.csv").write_text("frequency,keys\n5,100\n")

    def predicted(file, flag):
        out = cli("lru", tmp_path / file, flag, "--sizes", 50, "--policies", "fifo", "--csv")[1]
        return dict(zip(*(line.split(",") for line in out.split()), strict=True))

    of_trace, of_histogram = predicted("t.txt", "--models"), predicted("h.csv", "--histogram")
    assert of_trace["model_fifo_miss_ratio"] == of_histogram["model_fifo_miss_ratio"]
    assert 0.5 < float(of_trace["model_fifo_miss_ratio"]) < 0.6

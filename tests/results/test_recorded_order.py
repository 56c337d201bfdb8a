"""A file's own order is judged against single shuffles, so chance alone does not fail it."""

import numpy as np
import pytest

import shufflelab

LAWS = [{"law": "zipf", "exponent": 0.8}, {"law": "constant"}, {"law": "pareto"}]


def as_recorded(workload, trials):
    claims = workload.claims(trials)
    return claims[claims.claim.str.endswith("(recorded order)")].set_index("claim")


@pytest.mark.parametrize(("items", "files"), [(10**3, 27), (10**4, 20), (10**5, 6), (10**6, 2)])
@pytest.mark.slow
def test_at_most_one_shuffled_file_in_twenty_fails_any_row(tmp_path, items, files):
    failed = 0
    for seed in range(files):
        mean = (10, 2, 100)[seed // 3 % 3]
        law = LAWS[seed % 3] | {"mean": mean}
        shufflelab.stream(keys=items // mean, frequency=law, seed=seed).save(tmp_path / "z.npy")
        rows = as_recorded(shufflelab.stream(path=tmp_path / "z.npy", name="read"), trials=30)
        assert len(rows) == 7
        failed += (rows.verdict == "fails").any()
    assert failed <= files // 20


def test_the_shipped_zipf_read_back_is_undecided_for_its_noise_alone(tmp_path):
    law = LAWS[0] | {"mean": 10}
    shufflelab.stream(keys=10_000, frequency=law, name="zipf").save(tmp_path / "z.npy")
    rows = as_recorded(shufflelab.stream(path=tmp_path / "z.npy"), trials=50)
    noisy = rows.loc["Theorem 1: uniqueness (recorded order)"]
    assert (noisy.verdict, noisy.low, round(noisy.error, 3)) == ("inconclusive", 0, 0.021)
    assert (
        noisy.why
        == "The error may be chance: judging by 50 trials, a single random order of the same "
        "data may be just as far from the formula."
    )
    assert rows.verdict["Theorem 3: miss ratio (recorded order)"] == "holds"


def test_a_little_locality_still_fails(tmp_path):
    keys = np.random.default_rng(0).integers(10_000, size=100_000)
    keys[1::30] = keys[::30]  # one request in thirty repeats the one before
    np.save(tmp_path / "t.npy", keys)
    rows = as_recorded(shufflelab.stream(path=tmp_path / "t.npy"), trials=20)
    assert rows.verdict["Theorem 3: miss ratio (recorded order)"] == "fails"


@pytest.mark.parametrize("law", [LAWS[0], LAWS[2]], ids=["zipf", "pareto"])
def test_a_random_graph_read_back_is_not_failed(tmp_path, law):
    for seed in range(4):
        degrees = {"in_degree": law | {"mean": 10}, "out_degree": "shuffled"}
        shufflelab.graph(nodes=1000, **degrees, seed=seed).save(tmp_path / "g.mtx")
        read = shufflelab.graph(path=tmp_path / "g.mtx", start=["1"][: seed % 2], name="read")
        assert "fails" not in set(as_recorded(read, trials=30).verdict)

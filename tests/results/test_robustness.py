"""A failure that we publish must not come from our own bins, grid of sizes or seed."""

import pytest
from running import workload_of

from shufflelab.results.verdicts import judge
from shufflelab.streams.simulators import probes
from shufflelab.workloads.run import run

ZIPF = {"law": "zipf", "exponent": 0.8, "mean": 10}
HUBS = {"nodes": 10_000, "in_degree": ZIPF, "out_degree": "same"}
DENSE = {"nodes": 1000, "in_degree": {"law": "constant", "mean": 100}, "out_degree": "same"}
FAILURES = {
    "hubs": (HUBS, ["Theorem 9: FRN as transcribed"]),
    "simple_hubs": (HUBS | {"simple": True}, ["Theorem 2: seen set", "Theorem 3: miss rate"]),
    "dense": (DENSE | {"simple": True}, ["Theorem 4: spill"]),
}


def verdicts(settings, seed):
    workload = workload_of("graphs", settings, trials=20, seed=seed)
    return judge(workload.subject.claims(), "w", run(workload)).set_index("claim")


@pytest.mark.slow
@pytest.mark.parametrize("name", FAILURES)
@pytest.mark.parametrize(("seed", "bins", "steps"), [(1, 10, (12, 45)), (2, 200, (17, 33, 90))])
def test_a_failure_survives_other_bins_sizes_and_seeds(monkeypatch, name, seed, bins, steps):
    monkeypatch.setattr(probes, "BINS", bins)
    monkeypatch.setattr(probes, "_CACHE_STEPS", steps)
    monkeypatch.setattr(probes, "_BUFFER_STEPS", steps)
    settings, claims = FAILURES[name]
    assert set(verdicts(settings, seed).verdict[claims]) == {"fails"}


@pytest.mark.slow
def test_in_links_alone_do_little_harm_and_are_not_blamed_on_out_links():
    found = verdicts(HUBS | {"out_degree": {"law": "constant", "mean": 10}, "simple": True}, 1)
    (failing,) = found.query("verdict == 'fails'").itertuples()
    assert (failing.Index, failing.error < 0.013) == ("Theorem 3: miss ratio", True)
    assert failing.why.endswith("would often give duplicate links if links were placed at random.")
    assert found.error["Theorem 7: unseen destinations"] < 0.02

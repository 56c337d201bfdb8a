"""Every check can fail: it is fed a wrong model, and must say so."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from running import Run, worked_examples

from shufflelab.coded.claims import CLAIMS as JOB_CLAIMS
from shufflelab.coded.examples.claims import CLAIMS as EXAMPLE_CLAIMS
from shufflelab.crawl.claims import CLAIMS as GRAPH_CLAIMS
from shufflelab.results import tables
from shufflelab.results.model_error import curve_gap
from shufflelab.results.verdicts import COLUMNS, UNEXPLAINED, Claim, Tolerance, judge
from shufflelab.streams import model as stream_model
from shufflelab.streams.figures import spill

JOB = {"servers": 6, "keys": 6, "subfiles": 600, "assigned": 3, "placements": "hypercube"}
# Claims that only the simulation can break, with the series that is then made wrong.
ABOUT_THE_SIMULATION = {"More than 50% less as K grows": ("gains_by_servers", "overall", 0.9)}
# The model series that each of the other claims rests on, and the factor that makes it wrong.
WRONG_JOB = {
    "Conventional load": ("tradeoff", "conventional", 1.001),
    "Uncoded load": ("tradeoff", "uncoded", 0.999),
    "Coded load in the limit": ("convergence", "coded r=2", 1.03),
    "Random assignment": ("convergence", "coded r=3", 0.97),
    "Repetition gain": ("gains", "repetition", 1.03),
    "Coding gain": ("gains", "coding", 0.97),
    "More than 50% less at r = 2": ("tradeoff", "conventional", 0.8),
    "First cut-set bound": ("optimality", "first_cut", 2),
    "Second cut-set bound": ("optimality", "second_cut", 3),
    "Gap below 3 + √5": ("optimality", "coded", 3),
    "Time to map a subfile": ("subfile_time", "time", 1.05),
    "Time to map the job": ("map_time", "time", 1.07),
    "Load at a finite N": ("tradeoff", "balanced", 1.01),
    "Packed load near the limit": ("tradeoff", "coded", 0.94),
    "Batches reach the limit": ("placements", "limit", 0.99),
    "Load of a hypercube": ("placements", "hypercube", 1.01),
}


def scaled(stored, figure, series, factor, source="model"):
    table = stored[figure].astype({"value": float, "low": float, "high": float})
    chosen = (table.source == source) & table.series.isin([series] if series else table.series)
    table.loc[chosen, ["value", "low", "high"]] *= factor
    return {**stored, figure: table}


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    return Run(tmp_path_factory.mktemp("job"), "jobs", JOB, trials=1000)


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    """A user's file whose links are wired at random, so that both kinds of claim should hold."""
    folder, rng = tmp_path_factory.mktemp("graph"), np.random.default_rng(0)
    np.savetxt(folder / "links.txt", rng.integers(100_000, size=(1_000_000, 2)), "%d")
    return Run(folder, "graphs", {"path": "links.txt"}, trials=10)


@pytest.mark.parametrize("claim", [claim.name for claim in JOB_CLAIMS])
def test_a_job_s_claim_holds_and_a_wrong_model_fails_it(job, claim):
    source = "simulated" if claim in ABOUT_THE_SIMULATION else "model"
    wrong = scaled(job.tables, *(WRONG_JOB | ABOUT_THE_SIMULATION)[claim], source)
    assert (job.verdicts()[claim], job.verdicts(wrong)[claim]) == ("holds", "fails")


def test_the_talk_s_limit_fails_as_a_model_of_a_finite_job(job):
    table = job.tables["tradeoff"].query("series != 'coded_finite'")
    limit = table.query("series == 'coded' and source == 'model'").assign(series="coded_finite")
    wrong = {**job.tables, "tradeoff": tables.join(table, limit)}
    assert job.verdicts(wrong)["Load at a finite N"] == "fails"


def test_our_claims_are_marked_as_ours(job):
    found = judge(JOB_CLAIMS, "w", job.tables)
    released = ["claim", "workload", "verdict", "error", "tolerance"]
    assert COLUMNS[:10] == [*released, "low", "high", "at", "figure", "whose"]
    assert set(found.claim[found.whose != "talk"]) == {
        "Batches reach the limit",
        "Load of a hypercube",
        "Load at a finite N",
        "More than 50% less at r = 2",
        "Packed load near the limit",
        "Time to map a subfile",
        "Time to map the job",
    }
    for claim in GRAPH_CLAIMS:
        assert claim.name.startswith("Theorem") == (claim.whose == "talk")


def test_the_coding_gain_s_error_can_be_read_off_its_figure(job):
    row = judge(JOB_CLAIMS, "w", job.tables).set_index("claim").loc["Coding gain"]
    gains = job.curve(row.figure, "coding_large_n", "simulated")
    assert row.error == pytest.approx(1 - gains[row["at"]] / row["at"])
    assert 0 < row.low <= row.error <= row.high


def test_disk_io_is_in_the_workload_s_own_bytes(tmp_path):
    settings = {"keys": 10, "frequency": {"law": "constant", "mean": 10}, "pair_bytes": 100}
    disk = Run(tmp_path, "streams", settings, trials=2).curve("disk_io", "spill", "simulated")
    # A buffer of one pair combines nothing, and one of all 100 leaves the 10 keys.
    assert (disk[1], disk[100]) == (100 * (100 + 10 + 2 * 100), 100 * (100 + 10 + 2 * 10))


# The others are in test_eviction_model.py, test_merge_passes.py and test_simple_model.py.
ELSEWHERE = ("FIFO", "Random evict", "Disk I/O of a merge", "Simple-graph")
OF_LRU = [claim for claim in GRAPH_CLAIMS if not claim.name.startswith(ELSEWHERE)]


@pytest.mark.parametrize("claim", OF_LRU, ids=lambda claim: claim.name)
def test_a_theorem_does_not_fail_until_its_model_is_wrong(graph, claim):
    def verdict_on(stored):
        return judge([claim], "w", stored).verdict.item()

    stored = graph.tables
    assert verdict_on(stored) != "fails"
    wrong = scaled(stored, claim.figure.name, None, 1.15)
    if claim.name.endswith("(recorded order)"):
        # The file is as random as ever, so it is not at fault; one that strays is.
        assert verdict_on(wrong) == "inconclusive"
        wrong = scaled(stored, claim.figure.name, None, 0.7, "recorded")
    assert verdict_on(wrong) == "fails"


@pytest.mark.parametrize("factor", [0.95, 1.05])
def test_theorem_4_is_allowed_its_last_run_and_no_more(graph, factor):
    spill = graph.tables["spill"].query("x in (10_000, 700_000)")
    stored = {**graph.tables, "spill": spill}
    del stored["disk_io"]
    at_700_000 = spill.query("x == 700_000").groupby(["series", "source"]).value.first()
    assert at_700_000["as_transcribed", "model"] > 1.02 * at_700_000["spill", "simulated"]
    assert graph.verdicts(stored)["Theorem 4: spill"] == "holds"
    wrong = scaled(stored, "spill", "as_transcribed", factor)
    assert graph.verdicts(wrong)["Theorem 4: spill"] == "fails"


def degrees(law, out, **more):
    return {"nodes": 2000, "in_degree": {"mean": 10, **law}, "out_degree": out, **more}


def test_a_check_that_cannot_fail_is_not_counted(tmp_path):
    def claims(section, settings):
        return " ".join(Run(tmp_path, section, settings, trials=3).verdicts())

    regular = claims("graphs", degrees({"law": "constant"}, "same"))
    assert "Theorem 8" in regular
    assert not any(f"Theorem {n}" in regular for n in (5, 6, 7, "9: BFS"))
    even_out = claims("graphs", degrees({"law": "binomial"}, {"law": "constant", "mean": 10}))
    assert "Theorem 7" in even_out
    assert "Theorem 9: BFS" not in even_out
    unrepeated = claims("jobs", JOB | {"assigned": 1})
    assert "Conventional load" in unrepeated
    assert not any(word in unrepeated for word in ("gain", "limit", "finite", "hypercube"))
    assert claims("streams", {"keys": 1, "frequency": {"law": "constant", "mean": 1}}) == ""


def test_theorem_9_holds_on_hubs_in_every_bin_and_a_wrong_end_has_no_excuse(tmp_path):
    hubs = degrees({"law": "zipf", "exponent": 0.8}, "same") | {"nodes": 10_000}
    run = Run(tmp_path, "graphs", hubs, trials=400)
    table = run.tables["crawled_degree"]
    assert len(table.query("source == 'simulated'").dropna()) == 2 * 50
    found = judge(GRAPH_CLAIMS, "w", run.tables).set_index("claim")
    assert found.verdict["Theorem 9: BFS"] == "holds"
    assert "unrelated" in found.why["Theorem 9: FRN as transcribed"]
    for x in 0.01, 0.99:
        is_end = (table.source == "model") & (table.x == x)
        wrong = {"crawled_degree": table.assign(value=table.value.mask(is_end, 0.9 * table.value))}
        row = judge(GRAPH_CLAIMS, "w", run.tables | wrong).set_index("claim").loc["Theorem 9: BFS"]
        assert (row.verdict, row["at"], row.why) == ("fails", x, UNEXPLAINED)


def test_theorem_9_holds_where_many_nodes_are_restarts(tmp_path):
    # Over half of the links start at nodes that nothing links to, so the frontier empties early.
    rows = ["in_degree,out_degree,nodes", "0,3,7000", "1,1,12000", "12,5,3000"]
    (tmp_path / "degrees.csv").write_text("\n".join(rows))
    run = Run(tmp_path, "graphs", {"degrees": "degrees.csv"}, trials=100)
    found = run.judged().set_index("claim")
    for claim in "Theorem 9: BFS", "Degree of a random frontier node":
        assert found.verdict[claim] == "holds"


@pytest.mark.parametrize(("is_relative", "expected"), [(True, "holds"), (False, "fails")])
def test_a_tolerance_alone_sets_the_unit_of_an_error(graph, is_relative, expected):
    tolerance = Tolerance(0.05, "pairs", is_relative)
    claim = Claim("c", "", spill, tolerance, partial(curve_gap, figure=spill, series=["spill"]))
    stored = scaled(graph.tables, "spill", "spill", 1.02)
    assert judge([claim], "w", stored).verdict[0] == expected


@pytest.mark.parametrize("claim", EXAMPLE_CLAIMS, ids=lambda claim: claim.name)
def test_an_example_holds_and_a_wrong_one_fails(claim):
    right = worked_examples()
    table = right[claim.figure.name]
    if claim.figure.name == "cut_sets":
        wrong = table.assign(formula=table.formula + 1)
    else:
        wrong = table.assign(value=2 * table.value, item=table.item.str.replace("40", "41"))
    found = [
        judge([claim], "", stored).verdict[0] for stored in (right, {claim.figure.name: wrong})
    ]
    assert found == ["holds", "fails"]


def test_the_likely_slip_of_independent_draws_fails_theorem_2(tmp_path, monkeypatch):
    def drawn_independently(stream, t, weights=None):
        chance = stream.frequency / stream.items
        return (1 - (1 - chance) ** np.asarray(t)[..., None]) @ stream.keys

    settings = {"keys": 20_000, "frequency": {"law": "zipf", "exponent": 0.8, "mean": 5}}
    assert Run(tmp_path, "streams", settings).verdicts()["Theorem 2: seen set"] == "holds"
    monkeypatch.setattr(stream_model, "seen", drawn_independently)
    assert Run(tmp_path, "streams", settings).verdicts()["Theorem 2: seen set"] == "fails"


def test_names_that_look_like_numbers_or_gaps_are_read_back_as_text(tmp_path):
    written = pd.DataFrame({"workload": ["007", "NA", "1e3"], "error": [0.5, np.nan, 2e6]})
    (tmp_path / "claims.csv").write_text(tables.to_csv(written))
    pd.testing.assert_frame_equal(tables.read(tmp_path / "claims.csv"), written)


def test_a_frontier_that_stays_below_the_tolerance_gets_no_row(tmp_path):
    one = {"law": "binomial", "mean": 1}
    run = Run(tmp_path, "graphs", {"nodes": 2000, "in_degree": one, "out_degree": one}, name="g")
    predicted, measured = (run.curve("frontier", "bfs", s).max() for s in ("model", "simulated"))
    assert 5 * predicted < measured < 0.01
    assert not any(claim.startswith("Theorem 8") for claim in run.verdicts())
    table = run.tables["frontier"]
    wrong = run.tables | {
        "frontier": table.assign(value=table.value.mask(table.source == "model", 0.1))
    }
    assert run.verdicts(wrong)["Theorem 8: BFS frontier"] == "fails"

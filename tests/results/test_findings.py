"""A finding's status follows from the verdicts, and so a wrong model flips it."""

import re

import pandas as pd
import pytest
from running import Run, worked_examples

from shufflelab.base.shipped import workflow_root
from shufflelab.crawl.claims import CLAIMS as GRAPH_CLAIMS
from shufflelab.results import tables
from shufflelab.results.evidence import status
from shufflelab.results.verdicts import UNEXPLAINED, judge
from shufflelab.workloads.judging import judge_all
from shufflelab.workloads.subjects import BY_KIND, SUBJECTS

STATEMENTS = [statement for subject in SUBJECTS for statement in subject.statements()]
EVEN = {"law": "binomial", "mean": 10}
WORKLOADS = {
    "job": ("jobs", {"servers": 6, "keys": 6, "subfiles": 600, "assigned": 3}, 1000),
    "keys": ("streams", {"keys": 50_000, "frequency": EVEN}, 30),
    "web": ("graphs", {"nodes": 30_000, "in_degree": EVEN, "out_degree": EVEN}, 80),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("findings")
    found = {name: Run(folder, *given).tables for name, given in WORKLOADS.items()}
    return found | {"examples": worked_examples()}


def found_on(workloads, sweeps=None):
    return judge_all(workloads, sweeps or {})["findings"].set_index("id")


def with_wrong_models(stored, factor):
    def wrong(table):
        if "source" not in table:
            return table
        return table.assign(value=table.value.where(table.source != "model", factor * table.value))

    return {name: wrong(table) for name, table in stored.items()}


def as_simple(stored, top):
    repeats = {"link_repeats": top / 300_000, "hub_repeats": top**2 / 300_000}
    known = tables.summary_text(stored) | {"simple": "yes", "top_frequency": top} | repeats
    return stored | {"summary": tables.summary(**known)}


def test_right_models_replicate_every_statement_that_can_be_checked(built):
    found = found_on(built)
    assert dict(found.status[found.status != "replicated"]) == {
        "own_size": "confirmed",
        "packing": "confirmed",
        "map_time": "not checkable",
        "web_graphs": "not checkable",
    }
    with_no_workload = {"real_order", "simple_graphs", "placements", "locality", "evictions"}
    with_no_workload.add("simple_model")
    assert set(found.index) == {s.id for s in STATEMENTS} - with_no_workload
    for folder, figure in (shown.split("/") for shown in found.figure if shown):
        assert figure in built[folder]


def test_wrong_models_flip_them(built):
    wrong = {name: with_wrong_models(stored, 0.8) for name, stored in built.items()}
    wrong["job"]["optimality"] = built["job"]["optimality"].assign(
        value=lambda t: t.value.where((t.source != "model") | (t.series == "ceiling"), 3 * t.value)
    )
    wrong["examples"]["three_servers"] = built["examples"]["three_servers"].assign(value=2)
    gains = wrong["job"]["gains_by_servers"]
    wrong["job"]["gains_by_servers"] = gains.assign(value=0.8 * gains.value)
    found = found_on(wrong).drop(["map_time", "web_graphs"])
    assert set(zip(found.whose, found.status, strict=True)) == {
        ("talk", "not replicated"),
        ("ours", "not confirmed"),
        ("ours", "conditional"),  # a job this small may well be too padded to pack
    }
    assert found.condition["limit"] == "It fails on `job`. We know of no cause."


def test_padding_that_leaves_less_than_half_is_no_failure_of_the_talk(tmp_path):
    job = {"servers": 11, "keys": 11, "subfiles": 900, "assigned": 3}
    run = Run(tmp_path, "jobs", job, 50)
    found = found_on({"eleven": run.tables})
    assert run.verdicts()["More than 50% less at r = 2"] == "fails"
    assert found.status["halving"] == "replicated"
    assert re.search(
        r"saves 4\d\.\d%, where the formula predicts 55\.0%", found.condition["halving"]
    )


def test_a_dense_simple_graph_fails_for_its_repeats_though_it_has_no_hub(tmp_path):
    law = {"law": "constant", "mean": 100}
    graph = {"nodes": 1000, "in_degree": law, "out_degree": "same", "simple": True}
    run = Run(tmp_path, "graphs", graph, 20)
    failing = run.judged().query("verdict == 'fails'")
    assert run.facts.link_repeats == pytest.approx(0.1, rel=0.05)
    assert (
        len(failing)
        and failing.why.str.contains("allow duplicate links.*often give duplicate links").all()
    )
    finding = found_on({"dense": run.tables}).loc["simple_graphs"]
    assert (finding.status, finding.condition[:20]) == ("conditional", "It fails on `dense`.")


def test_a_stream_of_few_keys_has_one_status_whatever_runs_beside_it(built, tmp_path):
    few = {"few": Run(tmp_path, "streams", {"keys": 5, "frequency": EVEN}, 300).tables}
    for workloads in few, few | {"keys": built["keys"]}:
        assert found_on(workloads).status["uniqueness"] == "conditional"


def test_the_shipped_findings_are_short_and_point_at_pictures_of_their_own():
    found = tables.read(workflow_root() / "figures" / "findings.csv").fillna("")
    assert found.condition.str.count(r"\.( |$)").max() == 2
    for figure in filter(None, found.figure):
        assert (workflow_root() / "figures" / f"{figure}.png").exists()
    series = {each.id: tuple(each.passage.series) for each in STATEMENTS}
    assert not found.assign(series=found.id.map(series)).duplicated(["figure", "series"]).any()


def test_a_trace_in_an_order_of_its_own_makes_theorem_3_conditional(tmp_path):
    (tmp_path / "sorted.txt").write_text("".join(f"{key}\n" * 10 for key in range(5000)))
    found = found_on({"mine": Run(tmp_path, "streams", {"path": "sorted.txt"}, 100).tables})
    assert (found.status["lru"], found.status["real_order"]) == ("replicated", "conditional")
    assert "0.9 as recorded" in found.condition["real_order"]


def test_a_statement_with_no_workload_is_left_out(built):
    assert set(found_on({"keys": built["keys"]}).topic) == {"streams"}


def test_simple_graphs_with_large_hubs_are_one_finding_and_a_sweep_counts(built):
    fine, crowded = (
        as_simple(built["web"], 30),
        as_simple(with_wrong_models(built["web"], 0.8), 900),
    )
    assert found_on({"fine": fine}).status["simple_graphs"] == "replicated"
    known = pd.DataFrame([tables.summary_text(crowded) | {"workload": "a=1"}]).drop(columns="kind")
    sweep = {"verdicts": judge(GRAPH_CLAIMS, "a=1", crowded), "workloads": known}
    sweep["summary"] = tables.summary(kind="sweep", of_kind="graph")
    for found in (
        found_on({"fine": fine, "hubs": crowded}),
        found_on({"fine": fine}, {"s": sweep}),
    ):
        assert dict(found.status[found.status != "replicated"]) == {"simple_graphs": "conditional"}
        assert re.search("holds on `fine`, but.*both in and out", found.condition["simple_graphs"])
    # With no large hub to explain it, a failure counts against the theorems.
    found = found_on({"fine": fine, "wrong": as_simple(crowded, 30)})
    assert set(found.status) == {"not replicated"}


@pytest.mark.parametrize(
    ("verdicts", "why", "expected"),
    [
        ("holds holds", "", "replicated"),
        ("holds inconclusive", "", "undecided"),
        ("holds fails", "A known cause.", "conditional"),
        ("holds fails", UNEXPLAINED, "not replicated"),
        ("fails fails", "A known cause.", "conditional"),
        ("inconclusive fails", "A known cause.", "conditional"),
    ],
)
def test_the_rule(verdicts, why, expected):
    assert status(pd.DataFrame({"claim": "c", "verdict": verdicts.split(), "why": why})) == expected


@pytest.mark.parametrize("statement", STATEMENTS, ids=lambda statement: statement.id)
def test_a_statement_rests_on_judged_claims_and_uses_no_symbol(statement):
    judged = {claim.name for subject in BY_KIND.values() for claim in subject.claims()}
    assert {claim.name for claim in statement.claims} <= judged
    said = f"{statement.text} {statement.condition}"
    assert not re.search(r"(?<!')\b([B-Zb-z]|FRN|BFS|LRU)\b|[ετμ⌈]", said)

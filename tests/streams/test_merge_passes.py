"""The disk I/O of a sort whose runs need more than one merge."""

import numpy as np
import plain
import pytest
from hypothesis import given
from hypothesis import strategies as st
from running import Run

import shufflelab
from shufflelab.results.facts import StudyFacts
from shufflelab.results.tables import curve
from shufflelab.workloads.drawings import drawings_of

ZIPF = {"keys": 2000, "frequency": {"law": "zipf", "exponent": 0.8, "mean": 20}}
OURS = "Disk I/O of a merge in several passes"


@given(st.lists(st.integers(0, 12), min_size=1, max_size=80), st.none() | st.integers(2, 9))
def test_disk_io_is_that_of_a_plain_merge_of_sets(keys, factor):
    buffers = [7, 1, 2, 3, 7, 100]
    disk = shufflelab.spill_curve(keys, buffers, pair_bytes=1, merge_factor=factor).disk_bytes
    expected = [plain.disk_pairs(keys, buffer, factor) for buffer in buffers]
    np.testing.assert_array_equal(disk.to_numpy(float), np.array(expected, float))


def test_passes_are_counted_across_the_chunks_of_a_long_trace():
    keys = np.random.default_rng(0).integers(50_000, size=1_200_000)
    disk = shufflelab.spill_curve(keys, 9000, pair_bytes=1, merge_factor=2).disk_bytes.item()
    assert disk == plain.disk_pairs(keys.tolist(), 9000, 2)


@pytest.mark.parametrize("factor", [None, 2, 30])
def test_the_search_skips_no_buffer_that_meets_the_target(factor):
    keys = np.random.default_rng(0).zipf(1.3, 6000).repeat(3).tolist()
    tried = [digits * 10**power for power in range(3) for digits in range(2, 100)]
    disk = {buffer: plain.disk_pairs(keys, buffer, factor) for buffer in tried}
    for target in (disk[5], disk[47], disk[800]):
        found = shufflelab.smallest_buffer(keys, target, pair_bytes=1, merge_factor=factor)
        assert found.buffer <= min(buffer for buffer in tried if disk[buffer] <= target)
        assert found.disk_bytes == plain.disk_pairs(keys, found.buffer, factor) <= target


@pytest.mark.parametrize(("factor", "megabytes"), [(2, 4.99), (10, 2.34), (1000, 1.65)])
def test_the_figure_and_the_answers_count_every_pass(tmp_path, factor, megabytes):
    sort = {"merge_factor": factor, "buffer_sizes": 200, "pair_bytes": 16}
    run = Run(tmp_path, "streams", ZIPF | sort)
    drawn = [run.curve("disk_io", "spill", source)[200] for source in ("simulated", "model")]
    assert drawn == pytest.approx([megabytes * 1e6] * 2, rel=0.003)
    assert run.tables["answers"].iloc[-1][["answer", "model"]].tolist() == drawn


def test_with_no_merge_factor_only_the_answers_count_the_passes(tmp_path):
    keys = np.random.default_rng(0).integers(300, size=2000).tolist()
    np.savetxt(tmp_path / "keys.txt", keys, "%d")
    run = Run(tmp_path, "streams", {"path": "keys.txt", "buffer_sizes": [1, 5], "pair_bytes": 1})
    one_merge = 2000 + len(set(keys)) + 2 * plain.spilled(keys, 5)
    assert run.curve("disk_io", "spill", "recorded")[5] == one_merge
    answers = run.tables["answers"].set_index("question").filter(like="disk I/O", axis=0)
    assert answers.answer.iloc[1] == plain.disk_pairs(keys, 5) > one_merge
    assert answers.note.tolist() == ["a buffer of one pair cannot merge runs", "in 4 merge passes"]
    assert OURS not in run.verdicts()


def test_theorem_4_is_not_blamed_for_the_passes_and_our_formula_is(tmp_path):
    single, several = (Run(tmp_path, "streams", ZIPF | more) for more in ({}, {"merge_factor": 2}))
    rows = [run.judged().set_index("claim").loc["Theorem 4: disk I/O"] for run in (single, several)]
    assert rows[1].verdict == "holds" and rows[1].error == pytest.approx(rows[0].error, abs=1e-5)
    assert several.verdicts()[OURS] == "holds"
    table = several.tables["disk_io"].copy()
    one_merge = curve(single.tables["disk_io"], "spill", "model").value.to_numpy()
    table.loc[(table.series == "spill") & (table.source == "model"), "value"] = one_merge
    assert several.verdicts({**several.tables, "disk_io": table})[OURS] == "fails"


def test_a_study_s_figure_says_that_only_some_members_count_the_passes(tmp_path):
    changes = {"a": {}, "b": {"merge_factor": 2, "warmup": 100}}
    members = {name: Run(tmp_path, "streams", ZIPF | changes[name], 2).facts for name in changes}
    study = StudyFacts(kind="comparison", of_kind="stream", figures="disk_io lru_size")
    drawings = drawings_of(study, members)
    assert "count every merge pass" in drawings["disk_io"].remark
    assert drawings["disk_io"].chart.settings[-2:] == ("a single merge (a)", "merge factor 2 (b)")
    assert drawings["lru_size"].chart.settings[-1] == "warm-up 100 (b)"
    assert "a single merge" in drawings_of(study, {"a": members["a"]})["disk_io"].chart.settings

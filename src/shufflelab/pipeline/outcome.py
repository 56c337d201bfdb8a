"""What a build says of its verdicts when it ends."""

import csv
from collections.abc import Iterator, Sequence

from shufflelab.base.units import first_few
from shufflelab.pipeline.layout import CLAIMS, FINDINGS
from shufflelab.results import tables

_WHOSE = {"talk": "the talks' claims", "ours": "our own claims", "user": "your formulas"}
_VERDICTS = {"holds": "hold", "fails": "fail", "inconclusive": "inconclusive"}
_MOST_NAMED = 5


def stored_failures() -> list[tuple[str, str]]:
    """List the workload and the claim of each failure in claims.csv, whoever last saved it."""
    if not CLAIMS.is_file():
        return []
    rows = csv.DictReader(CLAIMS.read_text(errors="replace").splitlines())
    failing = (row for row in rows if row.get("verdict") == "fails")
    return [(row.get("workload", ""), row.get("claim", "")) for row in failing]


def outcome(failed_before: Sequence[tuple[str, str]]) -> Iterator[str]:
    """Count the statuses and verdicts, name the new failures, and say how to decide the rest."""
    counts = tables.read(FINDINGS).query("whose == 'talk'").status.value_counts(sort=False)
    if len(counts):
        yield f"The talks' statements: {', '.join(f'{n} {status}' for status, n in counts.items())}"
    claims = tables.read(CLAIMS)
    for whose, rows in claims.groupby("whose", sort=False):
        tally = (f"{(rows.verdict == v).sum()} {word}" for v, word in _VERDICTS.items())
        yield f"Verdicts on {_WHOSE[str(whose)]}: {', '.join(tally)}"
    yield from _failures(stored_failures(), set(failed_before))
    undecided = claims[claims.verdict == "inconclusive"]
    # A file's own order is one sample, which more trials do not improve.
    if decidable := (undecided.trials_needed.notna() | undecided.high.isna()).sum():
        share = "them" if decidable == len(undecided) else f"{decidable} of them"
        yield f"Inconclusive verdicts: more `trials` in the config would decide {share}."
    if (claims.verdict != "holds").any():
        yield f"These are results, not errors. For the reasons, see the column `why` of {CLAIMS}."


def _failures(
    failures: list[tuple[str, str]], failed_before: set[tuple[str, str]]
) -> Iterator[str]:
    by_workload: dict[str, list[str]] = {}
    for workload, claim in failures:
        if (workload, claim) not in failed_before:
            by_workload.setdefault(workload, []).append(f"“{claim}”")
    workloads = list(by_workload)
    for workload in workloads[:_MOST_NAMED]:
        yield f"Newly failing on {workload}: {first_few(by_workload[workload], _MOST_NAMED)}"
    if others := workloads[_MOST_NAMED:]:
        yield f"Claims also newly fail on {first_few(others, _MOST_NAMED)}"
    if failures and not by_workload:
        yield "All of these failures were already in the stored results."

"""Show a build's sweeps."""

from collections.abc import Sequence

from shufflelab.base.units import counted
from shufflelab.report.checks import tally
from shufflelab.report.own_data import show_never_seen
from shufflelab.report.pictures import show
from shufflelab.report.results import StudyFolder
from shufflelab.report.text import in_words, literal, say, table
from shufflelab.workloads.subjects import BY_KIND


def what_it_is(study: StudyFolder) -> str:
    """Describe a sweep or a comparison."""
    members, facts = study.members, study.facts
    if facts.kind == "comparison":
        return f"The comparison {study} puts {in_words(map(literal, members))} on the same axes."
    keys = in_words(map(literal, facts.varied))
    return (
        f"The sweep {study} runs the {facts.of_kind} {literal(str(facts.of))} at "
        f"{counted(len(members), 'setting')} of {keys}."
    )


def show_sweeps(sweeps: Sequence[StudyFolder]) -> None:
    """Follow each sweep's headline numbers, and tell where along it a claim does not hold."""
    for sweep in sweeps:
        where = literal(f"figures/{sweep.name}/")
        say(f"{what_it_is(sweep)} All its figures are in {where}.")
        for metric in BY_KIND[sweep.facts.of_kind].studies().metrics:
            show(metric.name, [sweep])
        _show_verdicts(sweep)
        show_never_seen(sweep.members)


def where_shown(study: StudyFolder) -> str:
    """Link to the notebook of a study's subject, or else name the study's folder."""
    if topic := BY_KIND[study.facts.of_kind].topic:
        return f"[{topic.title}]({topic.notebook}.ipynb)"
    return literal(f"figures/{study.name}/")


def _show_verdicts(sweep: StudyFolder) -> None:
    judged = sweep.table("verdicts").query("whose != 'user'")  # those have a section of their own
    counts = (
        f"Of the {len(rows)} verdicts on {whose}, {tally(rows.verdict)}."
        for key, whose in (("talk", "the talks' claims"), ("ours", "our own claims"))
        if len(rows := judged[judged.whose == key])
    )
    failing = judged[judged.verdict == "fails"].groupby("claim", sort=False).workload
    say(" ".join(["Each of these runs is judged like any workload.", *counts]))
    # Claims that fail at the same points share a row.
    points = failing.agg("; ".join).reset_index().groupby("workload", sort=False).claim
    table({"claims": points.agg("; ".join).to_dict()}, corner="failing at")

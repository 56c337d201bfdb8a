"""The sentences of a finding that quote numbers. Each is read from the build's own tables."""

import pandas as pd

from shufflelab.findings.evidence import Evidence, name_list, worst
from shufflelab.streams.claims import AS_RECORDED, hub_ratio
from shufflelab.tables import curve


def nothing(_rows: pd.DataFrame, _evidence: Evidence) -> str:
    """Add no sentence."""
    return ""


def saving(rows: pd.DataFrame, evidence: Evidence) -> str:
    """Say what mapping twice saves in the first job that does."""
    for name in rows.workload.unique():
        coded = curve(evidence.tables[name]["tradeoff"], "coded", "simulated").value
        limit = curve(evidence.tables[name]["tradeoff"], "coded", "model").value
        if coded.get(1, 0) and 2 in coded.index:
            return (
                f"On `{name}` the saving is {1 - coded[2] / coded[1]:.1%}; with very many subfiles "
                f"it would be {1 - limit[2] / limit[1]:.1%}."
            )
    return ""


def padding(rows: pd.DataFrame, evidence: Evidence) -> str:
    """Say how far the first job is over the limit, and with each remedy."""
    name = rows.workload.iloc[0]
    table, known = evidence.tables[name]["padding"], evidence.facts[name]
    most = table[(table.source == "simulated") & (table.x > 1)].groupby("series").value.max()
    said = (
        f"On `{name}`, with {int(known['subfiles']):,} subfiles that each go to "
        f"{known['assigned']} servers, the load is up to {most['coded']:.0f}% over the limit. If a "
        f"subfile goes only to the servers that must map it, that is {most['no_race']:.1f}%."
    )
    if "packed" in most:
        said += f" If the race stays and we pack values into the padding, {most['packed']:.1f}%."
    return said


def largest_gap(rows: pd.DataFrame, evidence: Evidence) -> str:
    """Give the largest ratio of the limiting load to the bound."""
    gaps = (curve(evidence.tables[name]["optimality"], "coded", "model") for name in rows.workload)
    return f"The largest factor there is {max(gap.value.max() for gap in gaps):.2f}."


def rounding(rows: pd.DataFrame, evidence: Evidence) -> str:
    """Say by how much a full last run overstates the spill."""
    over = []
    for name in rows.workload.unique():
        table = evidence.tables[name]["spill"]
        talks, exact = (curve(table, s, "model").value for s in ("as_transcribed", "spill"))
        over.append((talks / exact - 1).max())
    return (
        f"At the buffers drawn, that rounding adds as much as {max(over):.0%} to the sorted runs."
    )


def largest_miss(rows: pd.DataFrame, _evidence: Evidence) -> str:
    """Give the worst errors of the miss ratio, shuffled and as recorded."""
    shuffled, recorded = (of for _, of in rows.groupby(rows.claim.str.endswith(AS_RECORDED)))
    return (
        f"The miss ratio is off by at most {shuffled.error.max():.2g} once shuffled, and by "
        f"{recorded.error.max():.2g} as recorded, on `{worst(recorded).workload}`."
    )


def largest_share(rows: pd.DataFrame, _evidence: Evidence) -> str:
    """Give the worst error of a mean."""
    row = worst(rows)
    return f"The largest error is {row.error:.0%}, on `{row.workload}`." if row.low else ""


def other_readings(rows: pd.DataFrame, evidence: Evidence) -> str:
    """Tell where the FRN line fails if read literally, and where our reading does bin by bin."""
    same = evidence.rows[evidence.rows.workload.isin(rows.workload)].query("verdict == 'fails'")
    said = []
    if names := name_list(same.workload[same.claim == "Theorem 9: FRN as transcribed"]):
        said.append(
            "Read literally, the line needs a page's numbers of in- and out-links to be "
            f"unrelated, and fails on {names}."
        )
    if len(missed := same[same.claim == "Degree of a random frontier node"]):
        said.append(
            f"Moment by moment, the mean out-links of the page taken are off by up to "
            f"{missed.error.max():.0%} on {name_list(missed.workload)}."
        )
    return " ".join(said)


def hub_sizes(rows: pd.DataFrame, evidence: Evidence) -> str:
    """Say between which sizes of hub the theorems stop."""
    failing = rows.workload[rows.verdict == "fails"]
    holding = rows.workload[~rows.workload.isin(rows.workload[rows.verdict != "holds"])]
    said = []
    for names, pick, words in ((holding, max, "all hold"), (failing, min, "the first fails")):
        if len(names):
            known = pick((evidence.facts[name] for name in names), key=hub_ratio)
            top, times = int(known["top_frequency"]), hub_ratio(known)
            said.append(f"{words} with a hub of {top:,} in-links ({times:.1f} times that root)")
    return f"Here {', and '.join(said)}." if said else ""

"""The statements of “Coded MapReduce”, in plain words, each with the claims that it rests on."""

from functools import partial

import pandas as pd

from shufflelab.base.units import counted
from shufflelab.coded import claims, figures
from shufflelab.coded.examples import claims as examples
from shufflelab.coded.facts import JobFacts, has_equal_servers
from shufflelab.coded.topic import TOPIC
from shufflelab.results.evidence import Evidence
from shufflelab.results.statements import Passage, Statement
from shufflelab.results.tables import Tables, curve

_Statement = partial(Statement, topic=TOPIC, scope=has_equal_servers)
_OurFinding = partial(_Statement, whose="ours")
_MAIN = Passage("The main result: r times the work, r times less traffic")
_PADDING = "Padding: the price of a race"
_LIMIT = "The theorem: is the limit real?"
_BOUNDS = "The cut-set bounds: could any scheme do better?"


def _saving(rows: pd.DataFrame, evidence: Evidence) -> str:
    """Say what mapping twice saves in the first job that does so, and shares its keys equally."""
    for name in rows.workload.unique():
        tables = evidence.tables[name]
        table = tables[figures.tradeoff.name]
        coded, limit = (curve(table, "coded", source).value for source in ("simulated", "model"))
        if coded.get(1, 0) and 2 in coded.index and not JobFacts.read(tables).has_unequal_shares:
            return (
                f"With padding, the job `{name}` saves {1 - coded[2] / coded[1]:.1%}, where the "
                f"formula predicts {1 - limit[2] / limit[1]:.1%}."
            )
    return ""


def _most_padding(rows: pd.DataFrame, evidence: Evidence) -> tuple[str, pd.Series]:
    """Pick the job with the most padding, and return each scheme's largest excess in it."""
    name = max(rows.workload, key=lambda name: _excess(evidence.tables[name]))
    table = evidence.tables[name][figures.padding.name]
    return name, table.query("source == 'simulated' and x > 1").groupby("series").value.max()


def _excess(tables: Tables) -> float:
    return curve(tables[figures.padding.name], "coded", "simulated").value.max()


def _padding(rows: pd.DataFrame, evidence: Evidence) -> str:
    """Say how far a job is over the limit, with its race and without."""
    name, most = _most_padding(rows, evidence)
    return (
        f"The job `{name}` sends up to {most['coded']:.0f}% more than the formula, or up to "
        f"{most['no_race']:.1f}% more if each subfile's servers are chosen in advance."
    )


def _packing(rows: pd.DataFrame, evidence: Evidence) -> str:
    """Say what is left of that excess."""
    name, most = _most_padding(rows, evidence)
    return (
        f"In the job `{name}`, the traffic falls from {most['coded']:.0f}% above the formula to "
        f"{most['packed']:.1f}% above it."
    )


def _placements(rows: pd.DataFrame, evidence: Evidence) -> str:
    """Compare the first job's placements with the batches, at its largest r."""
    tables = evidence.tables[name := rows.workload.iloc[0]]
    loads, sets = (
        tables[figure.name].query("source == 'simulated'").set_index(["x", "series"]).value
        for figure in (figures.placements, figures.placement_subfiles)
    )
    r = int(
        curve(tables[figures.placements.name], "batches", "simulated").query("value > 0").index[-1]
    )
    others = (
        f"`{series}` needs {sets[r, series]:,.0f} and sends {ratio:.2f} times as much"
        for series, ratio in (loads[r] / loads[r, "batches"]).drop("batches").items()
    )
    clauses = [f"the talk's placement needs {sets[r, 'batches']:,.0f} subfiles", *others]
    servers = counted(r, "server")
    return f"When each subfile of the job `{name}` is on {servers}, {'; '.join(clauses)}."


def _largest_gap(rows: pd.DataFrame, evidence: Evidence) -> str:
    """Return the largest ratio of the limiting load to the bound."""
    gaps = (
        curve(evidence.tables[name][figures.optimality.name], "coded", "model")
        for name in rows.workload
    )
    return f"The largest ratio in these jobs is {max(gap.value.max() for gap in gaps):.2f}."


STATEMENTS = [
    _Statement(
        id="examples",
        text=(
            "In the talk's word-count examples, coding cuts the number of values sent from 12 to 3 "
            "on three servers, and from 36 to 12 on four."
        ),
        claims=examples.WORD_COUNTS,
        condition=(
            "We run the examples on real bytes, and compare the number of values sent, and the "
            "coded sums of the talk's Fig 3, with the talk's."
        ),
        passage=Passage("A case small enough to do by hand", ["coded"]),
    ),
    _Statement(
        id="uncoded",
        text=(
            "Without coding, mapping each piece of the input (a subfile) on more servers saves "
            "only the traffic for values that those servers now compute themselves."
        ),
        claims=[claims.UNCODED_LOAD, claims.CONVENTIONAL_LOAD, claims.REPETITION_GAIN],
        passage=_MAIN._replace(series=["uncoded", "conventional"]),
    ),
    _Statement(
        id="limit",
        text=(
            "Compared with sending each missing value separately, coding divides the traffic by "
            "the number of servers that map each subfile."
        ),
        claims=[claims.CODED_LIMIT, claims.CODING_GAIN],
        condition=(
            "This is the talk's theorem, which gives the limit as the number of subfiles grows."
        ),
        passage=Passage(_LIMIT, ["coded r=2", "limit r=2", "coded r=4", "limit r=4"]),
    ),
    _Statement(
        id="halving",
        text=(
            "With coding, mapping each subfile twice instead of once cuts the traffic by more than "
            "half, however large the cluster."
        ),
        claims=[claims.HALVED_AS_K_GROWS],
        condition=(
            "The slide does not say what this saving is of, so we test it against the formula, "
            "which leaves out the padding that makes the parts of a coded packet equally long."
        ),
        measured=_saving,
        figure=figures.tradeoff,
        passage=_MAIN._replace(series=["coded", "limit", "conventional"]),
    ),
    _Statement(
        id="random_assignment",
        text=(
            "Assigning subfiles to servers at random gives the same traffic as the talk's "
            "systematic assignment."
        ),
        claims=[claims.RANDOM_ASSIGNMENT],
        condition=(
            "Like the talk's theorem, this is a claim about the limit as the number of subfiles "
            "grows."
        ),
        passage=Passage(_LIMIT, ["coded r=2", "limit r=2", "random r=2"]),
    ),
    _Statement(
        id="bounds",
        text="Two lower bounds on the traffic limit what any scheme can save.",
        claims=[claims.FIRST_BOUND, claims.SECOND_BOUND, *examples.CUTS],
        condition=(
            "A simulation cannot prove a bound; it can only test whether any simulated scheme "
            "sends less."
        ),
        passage=Passage(_BOUNDS, ["coded", "first_cut", "second_cut"]),
    ),
    _Statement(
        id="gap",
        text=(
            "The traffic in the talk's theorem is less than 3 + √5 (about 5.24) times the lower "
            "bound."
        ),
        claims=[claims.GAP],
        condition=(
            "Li, Maddah-Ali, Yu and Avestimehr proved in 2018 that no scheme sends less than the "
            "theorem's traffic, so the gap comes from the bound, not from the scheme."
        ),
        measured=_largest_gap,
        passage=Passage(_BOUNDS, ["limit", "ceiling"]),
    ),
    _Statement(
        id="map_time",
        text=(
            "Waiting for more servers to map each subfile takes longer but reduces the traffic, "
            "along the curves of the talk's Figs 5 and 6."
        ),
        claims=[claims.TIME_OF_THE_JOB, claims.TIME_OF_A_SUBFILE],
        condition=(
            "The talk's transcript gives neither the curves nor the distribution of the time to "
            "map a subfile, so we assumed a distribution and could test only our own formulas."
        ),
        is_checkable=False,
        passage=Passage("Figs 5 and 6: what does it cost in Map time?"),
    ),
    _OurFinding(
        id="own_size",
        text=(
            "When each subfile is mapped by whichever of its servers finish first, a job of "
            "ordinary size sends more than the talk's formula, by an amount that can be predicted."
        ),
        claims=[claims.FINITE_LOAD],
        condition=(
            "The theorem is not at fault: it assumes a huge input, and with a smaller one the "
            "parts of a coded packet must be padded to equal length."
        ),
        measured=_padding,
        shows_it=_excess,
        passage=Passage(_PADDING, ["coded", "no_race"]),
    ),
    _OurFinding(
        id="packing",
        text=(
            "Filling the padding of coded packets with other values brings the traffic of a job of "
            f"ordinary size to within {claims.PACKED.value:.0%} of the talk's formula."
        ),
        claims=[claims.PACKED_LOAD],
        measured=_packing,
        shows_it=_excess,
        passage=Passage(_PADDING, ["coded", "balanced", "packed"]),
    ),
    _OurFinding(
        id="placements",
        text=(
            "The talk's placement, which gives a batch of subfiles to every set of servers of a "
            "given size, sends the least possible traffic, but simpler placements need fewer "
            "subfiles."
        ),
        condition="For the simpler placements, another coding scheme may send less than ours does.",
        claims=[claims.BATCHES_LOAD, claims.HYPERCUBE_LOAD],
        scope=lambda _facts: True,  # there is no race, so speeds play no part
        measured=_placements,
        passage=Passage("Beyond the talk: what does a placement cost?"),
    ),
]

"""The numbers that the talk prints for its examples."""

from functools import partial

from shufflelab.coded.examples import figures
from shufflelab.coded.examples.cuts import counted_bound
from shufflelab.results.model_error import Error
from shufflelab.results.tables import Tables
from shufflelab.results.verdicts import EXACT, Claim

FIG_3_SUMS = {
    1: ["(BC, 40)[3,1]", "(BD, 31)[5,1]", "(CD, 21)[5,3]"],
    2: ["(AC, 26)[7,2]", "(AD, 16)[9,2]", "(CD, 21)[9,7]"],
    3: ["(AB, 39)[8,4]", "(AD, 21)[11,4]", "(BD, 26)[11,8]"],
    4: ["(AB, 40)[10,6]", "(AC, 25)[12,6]", "(BC, 38)[12,10]"],
}


def _load(figure: str, scheme: str, stated: int, tables: Tables) -> Error:
    table = tables[figure]
    sent = table.value[(table.scheme == scheme) & (table.step == "send")].sum()
    return Error.exactly(abs(sent - stated))


def _wrong_sums(tables: Tables) -> Error:
    sent = tables[figures.coded_assignment.name].query("step == 'send'")
    stated = {(server, item) for server, items in FIG_3_SUMS.items() for item in items}
    return Error.exactly(len(stated ^ set(zip(sent.server, sent.item, strict=True))))


def _cut(name: str, tables: Tables) -> Error:
    cut = tables[figures.cut_sets.name][tables[figures.cut_sets.name].cut == name]
    return Error.exactly(abs(counted_bound(cut) - cut.formula.iloc[0]))


WORD_COUNTS = [
    *(
        Claim(
            f"{servers} servers: {scheme} load {load}",
            f"On {servers.lower()} servers, the {scheme} shuffle phase sends {load} values.",
            figure,
            EXACT,
            partial(_load, figure.name, scheme, load),
        )
        for servers, figure, scheme, load in [
            ("Three", figures.three_servers, "conventional", 12),
            ("Three", figures.three_servers, "uncoded", 6),
            ("Three", figures.three_servers, "coded", 3),
            ("Four", figures.naive_assignment, "conventional", 36),
            ("Four", figures.naive_assignment, "uncoded", 24),
            ("Four", figures.coded_assignment, "coded", 12),
        ]
    ),
    Claim(
        "Fig 3: the twelve sums",
        "Each server sends the three sums that the talk's Fig 3 shows.",
        figures.coded_assignment,
        EXACT,
        _wrong_sums,
    ),
]
CUTS = [
    Claim(
        "Three servers: the first cut",
        "Counting the values that each server must receive gives the first lower bound.",
        figures.cut_sets,
        EXACT,
        partial(_cut, "first"),
    ),
    Claim(
        "Four servers: the second cut",
        "Counting the values that two servers together must receive gives the second lower bound.",
        figures.cut_sets,
        EXACT,
        partial(_cut, "second"),
    ),
]

CLAIMS = (*WORD_COUNTS, *CUTS)

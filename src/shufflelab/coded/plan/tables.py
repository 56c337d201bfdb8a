"""The table of the figure `run_time`."""

from operator import attrgetter

import pandas as pd

from shufflelab.coded.plan.cluster import Cluster
from shufflelab.coded.plan.model import Prediction, best, predict_all
from shufflelab.results import tables

# Some 30 years. Past it, a row would hold nothing but a great many digits.
LONGEST = 1e9


def run_time_table(servers: int, cluster: Cluster) -> pd.DataFrame:
    """Predict the seconds of a run against r.

    `coded` and `uncoded` are whole runs; `startup`, `map`, `coding`, `shuffle` and `reduce`
    are the parts of `coded`, which is the engine's balanced split, not the talk's equal one.
    `best` is the fastest run that is possible, by either scheme.
    `stored` is the share of a server's storage that r takes, if there is a limit.
    """
    coded, uncoded = (predict_all(servers, coding, cluster) for coding in (True, False))
    winner = best([*uncoded, *coded])
    curves = [_rows("coded", coded), _rows("uncoded", uncoded)]
    curves += [
        _rows(part, coded, part) for part in ("startup", "map", "coding", "shuffle", "reduce")
    ]
    if winner:
        curves.append(_rows("best", [winner]))
    if cluster.storage:
        shares = [run.stored_bytes / cluster.storage for run in coded]
        curves.append(tables.rows("stored", "model", range(1, servers + 1), shares))
    return tables.join(*curves)


def _rows(series: str, runs: list[Prediction], part: str = "seconds") -> pd.DataFrame:
    seconds = attrgetter(part)
    kept = [run for run in runs if seconds(run) <= LONGEST or run.repeat == 1 or len(runs) == 1]
    return tables.rows(series, "model", [run.repeat for run in kept], list(map(seconds, kept)))

"""Compare the measured runs with the theory, the targets and `shufflelab plan`."""

import pandas as pd
from experiment import CALIBRATION, DATA, NETWORKS, SERVERS

from shufflelab.coded.plan.cluster import Cluster
from shufflelab.coded.plan.model import coding_passes, predict

WAY = ["network", "scheme", "repeat", "multicast"]
WIRE_TOLERANCE, LEAST_SPEED_UP, PLAN_TOLERANCE = 0.10, 3.4, 0.20


def calibrate(runs: pd.DataFrame) -> dict[str, object]:
    """Read the servers' speeds off the calibration runs. No other run is looked at."""
    medians = runs[runs.network == "calibration"].groupby("scheme").median(numeric_only=True)
    plain, coded = medians.loc["conventional"], medians.loc["coded"]
    share = CALIBRATION.data / SERVERS
    coded_bytes = (
        coding_passes("coded", int(coded["repeat"])) * share * (1 - coded["repeat"] / SERVERS)
    )
    speeds = {
        "map_speed": CALIBRATION.data / medians.map_seconds["uncoded"],
        "reduce_speed": share / coded.reduce_seconds,
        "coding_speed": coded_bytes / (coded.encode_seconds + coded.decode_seconds),
        "unicast_speed": plain.payload_bytes / SERVERS / plain.shuffle_seconds,
        "multicast_speed": coded.payload_bytes / coded.shuffle_seconds,
    }
    startup = {"startup_seconds": round(coded.wall_seconds - coded.seconds, 2)}
    return {name: f"{speed / 1e6:.0f}MB/s" for name, speed in speeds.items()} | startup


def compare(runs: pd.DataFrame) -> pd.DataFrame:
    """Give each way's median time and bytes, beside what was predicted."""
    speeds = calibrate(runs)
    table = (
        runs[runs.network != "calibration"]
        .groupby(WAY, sort=False, as_index=False)
        .agg(
            seconds=("wall_seconds", "median"),
            fastest=("wall_seconds", "min"),
            slowest=("wall_seconds", "max"),
            wire_bytes=("wire_bytes", "median"),
            repaired_bytes=("repaired_bytes", "median"),
        )
    )
    planned = []
    for name, scheme, repeat, multicast in table[WAY].itertuples(index=False):
        network = NETWORKS[name]
        link = {"link": network.link, "shared_link": network.shared, "multicast": multicast}
        cluster = Cluster.model_validate({"data": DATA, **link, **speeds})
        planned.append(predict(SERVERS, repeat, scheme == "coded", cluster).seconds)
    coding_gain = table["repeat"].where(table.multicast, 1)
    return table.assign(
        theory_bytes=DATA * (1 - table["repeat"] / SERVERS) / coding_gain,
        planned_seconds=planned,
        plan_error=planned / table.seconds - 1,
    )


def choices(table: pd.DataFrame) -> pd.DataFrame:
    """Compare the r that `plan` names with the fastest, with and without a limit on storage."""
    rows = []
    for name in (name for name, network in NETWORKS.items() if not network.loss_percent):
        for multicast in (True, False):
            for most in (SERVERS // 2, SERVERS):
                open_to = (table.network == name) & (table["repeat"] <= most)
                rivals = table[open_to & (multicast | ~table.multicast)]
                named = rivals.loc[rivals.planned_seconds.idxmin()]
                fastest = rivals.loc[rivals.seconds.idxmin()]
                rows.append(
                    {
                        "network": name,
                        "multicast": multicast,
                        "largest_r": most,
                        "planned_r": named["repeat"],
                        "fastest_r": fastest["repeat"],
                        "time_lost": named.seconds / fastest.seconds - 1,
                    }
                )
    return pd.DataFrame(rows)


def targets(table: pd.DataFrame) -> pd.DataFrame:
    """Judge each target."""
    by_way = table.set_index(WAY)
    rows = []
    for network in ("shared", "lossy"):
        for repeat in (2, 3):
            run = by_way.loc[network, "coded", repeat, True]
            excess = run.wire_bytes / run.theory_bytes - 1
            name = f"wire bytes over the theory's: {network}, r = {repeat}"
            rows.append((name, excess, WIRE_TOLERANCE, abs(excess) <= WIRE_TOLERANCE))
    seconds = by_way.seconds
    gain = seconds["shared", "conventional", 1, False] / seconds["shared", "coded", 3, True]
    rows.append(("speed-up: shared, r = 3", gain, LEAST_SPEED_UP, gain >= LEAST_SPEED_UP))
    for network, errors in table.groupby("network", sort=False).plan_error:
        worst = errors.abs().max()
        rows.append(
            (f"plan's worst error: {network}", worst, PLAN_TOLERANCE, worst <= PLAN_TOLERANCE)
        )
    for network, cases in choices(table).groupby("network", sort=False):
        right = (cases.planned_r == cases.fastest_r).mean()
        rows.append(
            (f"share of cases where plan names the fastest r: {network}", right, 1, right == 1)
        )
    return pd.DataFrame(rows, columns=["target", "measured", "limit", "met"])

"""Real traces and graphs, against values from separate plain code."""

import io

import numpy as np
import pandas as pd
import pytest

DISK = ([100215, 94823, 79438], [0.9570, 0.8842, 0.7190], [97435, 91397], 48974, 0.0041, 0.043)
TRACES = {
    "cloudPhysicsIO.csv --column lbn": DISK,
    "cloudPhysicsIO.oracleGeneral.bin": DISK,
    "web07.txt": (
        [50691, 37750, 23599],
        [0.8553, 0.6199, 0.3297],
        [45610, 34167],
        20484,
        0.0013,
        0.020,
    ),
    "sprite.trace.gz": (
        [105079, 12544, 7075],
        [0.8745, 0.2813, 0.0528],
        [61108, 18575],
        7075,
        0.0021,
        0.125,
    ),
    "alice.txt --format words": (
        [17612, 8802, 6018],
        [0.6797, 0.3522, 0.2042],
        [14338, 8105],
        6018,
        0.0002,
        0.004,
    ),
}


@pytest.fixture
def ask(cli, real_data):
    def ask(command, file_and_flags, *more):
        file, *flags = file_and_flags.split()
        status, out, _ = cli(command, real_data / file, *flags, *more, "--csv")
        assert status == 0
        return pd.read_csv(io.StringIO(out))

    return ask


@pytest.mark.parametrize("trace", TRACES)
def test_misses_and_spills(ask, trace):
    misses, predicted, pairs, *_ = TRACES[trace]
    answer = ask("lru", trace, "--sizes", "100,1000,10000")
    assert answer.misses.tolist() == misses
    assert answer.model_miss_ratio.tolist() == pytest.approx(predicted, abs=5e-5)
    assert ask("spill", trace, "--buffers", "1000,10000").pairs.tolist() == pairs


@pytest.mark.parametrize("trace", TRACES)
def test_the_locality_aware_model_is_as_close_as_published(ask, trace):
    *_, keys, mean_error, spill_error = TRACES[trace]
    sizes = np.linspace(keys / 100, keys, 100).astype(int)
    answer = ask("lru", trace, "--models", "--sizes", ",".join(map(str, sizes)))
    error = (answer.locality_miss_ratio - answer.miss_ratio).abs().mean()
    assert round(error, 4) <= mean_error
    assert (answer.model_miss_ratio - answer.miss_ratio).abs().mean() > 0.02
    requests = round(answer.misses[0] / answer.miss_ratio[0])
    buffers = [requests // share for share in (1000, 300, 100, 30, 10)]
    answer = ask("spill", trace, "--models", "--buffers", ",".join(map(str, buffers)))
    assert round((answer.locality_pairs / answer.pairs - 1).abs().max(), 3) <= spill_error


@pytest.mark.parametrize(
    ("graph", "expected", "predicted"),
    [
        ("wiki-Vote.txt --start 30", [7115, 103689, 2316, 1694], 1753),
        ("polblogs.gml --start 1", [1490, 19015, 958, 573], None),
        ("cnr-2000.txt.xz --start 100000", [325557, 3216152, 325557, 58034], 124211),
    ],
)
def test_crawls(ask, graph, expected, predicted):
    answer = ask("crawl", graph).iloc[0]
    assert answer.iloc[:4].tolist() == expected
    if predicted:
        assert answer.model_peak_frontier == pytest.approx(predicted, abs=1)

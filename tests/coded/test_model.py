from math import comb

import numpy as np
import pytest

from shufflelab.coded import model

TALK = model.Shuffle(10, 10, 1200)
PHASE = model.MapPhase(10, 1200, 7, 500)


@pytest.mark.parametrize(
    ("r", "uncoded", "limit", "cut_set", "subfile", "job"),
    [
        (1, 10800, 10800, 3000, 0.240, 1.8403),
        (2, 9600, 4800, 1440, 0.520, 2.6351),
        (3, 8400, 2800, 960, 0.856, 3.5241),
        (4, 7200, 1800, 800, 1.276, 4.6452),
        (5, 6000, 1200, 666.7, 1.836, 6.2400),
        (6, 4800, 800, 533.3, 2.676, 8.9824),
        (7, 3600, 514.3, 400, 4.356, 16.1503),
    ],
)
def test_the_talk_s_job(r, uncoded, limit, cut_set, subfile, job):
    loads = TALK.uncoded(r), TALK.coded(r), TALK.cut_set(r)
    assert loads == pytest.approx((uncoded, limit, cut_set), abs=0.05)
    assert (PHASE.subfile_time(r), PHASE.job_time(r)) == pytest.approx((subfile, job), abs=1e-4)
    gain = model.repetition_gain(10, r) * model.coding_gain(r)
    assert TALK.conventional() / gain == pytest.approx(limit, abs=0.05)


def test_the_worst_gap_to_the_bound_in_any_cluster_below_100():
    jobs = [model.Shuffle(k, k, 1) for k in range(2, 100)]
    gap, servers, r = max(
        (j.coded(r) / j.cut_set(r), j.servers, r) for j in jobs for r in range(1, j.servers)
    )
    assert (round(gap, 2), servers, r) == (4.25, 19, 2)


@pytest.mark.parametrize(("assigned", "subfiles"), [(1, 1), (1, 10**6), (1000, 3), (500, 10**6)])
def test_job_times_with_a_closed_form(assigned, subfiles):
    """The first of p finishes is exponential, and the last of all is that of pN maps."""
    phase = model.MapPhase(1, subfiles, assigned, map_rate=assigned * subfiles)

    def harmonic(n):
        return np.sum(1 / np.arange(1, n + 1)) if n < 10**7 else np.log(n) + np.euler_gamma

    assert phase.job_time(1) == pytest.approx(harmonic(subfiles) / assigned)
    assert phase.job_time(assigned) == pytest.approx(harmonic(assigned * subfiles))


def test_the_limit_counts_one_packet_for_each_member_of_each_group():
    per_batch, (servers, r) = 6, (7, 3)
    packets = comb(servers, r + 1) * (r + 1)
    job = model.Shuffle(servers, servers, per_batch * comb(servers, r))
    assert job.coded(r) == pytest.approx(packets * per_batch / r)

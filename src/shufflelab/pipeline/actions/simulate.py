"""Measure one workload."""

import io
from argparse import Namespace
from typing import Any

import numpy as np

from shufflelab.pipeline.one_version import as_pinned
from shufflelab.pipeline.own_files import as_planned


def make(settings: dict[str, Any], job: Namespace) -> dict[str, bytes]:
    """Run the trials."""
    with as_planned(settings, lambda config: config.functions) as workload, as_pinned(job.input):
        measurements: dict[str, Any] = workload.measure(job.threads, job.input)
    stored = io.BytesIO()
    np.savez(stored, **measurements)
    return {job.output[0].name: stored.getvalue()}

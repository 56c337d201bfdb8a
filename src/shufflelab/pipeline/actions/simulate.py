"""Measure one workload."""

import io
from argparse import Namespace
from typing import Any

import numpy as np

from shufflelab.workloads.workload import Workload


def make(settings: dict[str, Any], job: Namespace) -> dict[str, bytes]:
    """Run the trials."""
    measurements: dict[str, Any] = Workload.from_json(settings).measure(job.threads, job.input)
    stored = io.BytesIO()
    np.savez(stored, **measurements)
    return {job.output[0].name: stored.getvalue()}

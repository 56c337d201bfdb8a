"""Run the cells of one notebook that depend on code alone."""

import json
from argparse import Namespace

from shufflelab.report.standalone import run_standalone


def make(_settings: None, job: Namespace) -> dict[str, bytes]:
    """Store their outputs, for the notebook's own job to put in place."""
    return {job.output[0].name: json.dumps(run_standalone(job.input[0])).encode()}

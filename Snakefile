"""Rebuild every figure of both talks, and judge every claim: `snakemake --cores all`."""

import sys

from snakemake.utils import min_version

from shufflelab.pipeline.layout import (
    CLAIMS,
    MANIFEST,
    figure_file,
    notebook_file,
    step_file,
    trials_file,
    workflow_root,
)
from shufflelab.pipeline.snakefile import Build

min_version("9.0")

build = Build.start(workflow)


report: "workflow/report.rst"


rule all:
    input:
        # Asked for by name, since Snakemake does not remake a missing intermediate file.
        build.receipts(),
    message:
        "done: see figures/ and notebooks/overview.html"


include: "workflow/rules/workloads.smk"
include: "workflow/rules/summaries.smk"


if (workflow_root() / "benchmarks" / "network").is_dir():

    include: "workflow/rules/network.smk"

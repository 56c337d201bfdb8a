"""Rebuild every figure of both talks, and judge every claim: `snakemake --cores all`."""

from snakemake.utils import min_version

min_version("9.27")


include: "workflow/rules/common.smk"


rule all:
    """Build every table, figure and notebook, and give every claim its verdict."""
    input:
        "figures/manifest.json",
        # By name, since Snakemake does not remake an intermediate file that was deleted.
        _shufflelab.deleted(),


include: "workflow/rules/workloads.smk"
include: "workflow/rules/summaries.smk"


if (_workflow_root() / "benchmarks" / "network").is_dir():

    include: "workflow/rules/network.smk"


# A folder's name is a target too, as in `snakemake zipf` or `snakemake figures/zipf`.
for _name, _files in _shufflelab_targets.asked_for().items():

    rule:
        """Build the tables and figures of the workload, sweep or comparison of this name."""
        name:
            _name
        input:
            _files,


# A workflow has one of each of these, and a Snakefile that includes ours may have set its own.
if not _shufflelab.snakemake.has_report:

    report: "workflow/report.rst"


if "onsuccess" not in globals():

    onsuccess:
        _shufflelab_console.succeeded()


if "onerror" not in globals():

    onerror:
        _shufflelab_console.failed()

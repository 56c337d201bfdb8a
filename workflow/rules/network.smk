# Opt-in, as root: `snakemake network` measures the engine on a test network.
# See docs/look-up/network.md.

import os as _os

_NETWORK_CODE = _workflow_root() / "benchmarks" / "network"


rule measure_network:
    """Time a sort by each MapReduce scheme on emulated networks. It needs root."""
    output:
        runs="results/.network/runs.csv",
        machine="results/.network/machine.csv",
    log:
        "results/.network/measure.log",
    # Every core, so that no other job disturbs the timing.
    threads: _os.cpu_count()
    resources:
        mem_mb=4000,
    params:
        script=str(_NETWORK_CODE / "measure.py"),
        folder=subpath(output.runs, parent=True),
    shell:
        '"$SHUFFLELAB_PYTHON" {params.script:q} {params.folder:q} 2> {log:q}'


rule publish_network:
    """Compare the measured runs with the formulas and the planner, and draw them."""
    input:
        runs=rules.measure_network.output.runs,
        machine=rules.measure_network.output.machine,
    output:
        expand(
            "benchmarks/network/{table}.csv",
            table=["runs", "machine", "calibration", "comparison", "choices", "targets"],
        ),
        expand(
            "benchmarks/network/{chart}.{format}",
            chart=["times", "wire"],
            format=["svg", "png", "pdf"],
        ),
    log:
        "results/.network/publish.log",
    threads: 1
    resources:
        mem_mb=500,
    params:
        script=str(_NETWORK_CODE / "publish.py"),
        measured=subpath(input.runs, parent=True),
        folder=subpath(output[0], parent=True),
    shell:
        '"$SHUFFLELAB_PYTHON" {params.script:q} {params.measured:q} {params.folder:q} 2> {log:q}'


rule network:
    """Run the network benchmark again, and replace its stored results. It needs root."""
    input:
        rules.measure_network.output,
        rules.publish_network.output,
    localrule: True

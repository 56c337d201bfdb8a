"""All workloads together: the verdicts, the notebooks and the manifest.

Their inputs can be too many for a command line, so they go as a list: @<(printf …).
"""


rule judge:
    """Give every claim its verdict and every statement its status, from the tables alone."""
    input:
        _shufflelab.evidence(),
    output:
        report("figures/claims.csv", caption="../claims.rst", category="Verdicts"),
        report("figures/findings.csv", caption="../findings.rst", category="Verdicts"),
        "figures/workloads.csv",
        "figures/studies.csv",
    log:
        "results/shufflelab/judge/all.log",
    resources:
        mem_mb=_shufflelab.imports_mb,
    params:
        keep_edits=_shufflelab.keep_edits,
        settings=_shufflelab.judge_settings,
        code=_shufflelab.judging_code(),
    message:
        "judge all"
    shell:
        '"$SHUFFLELAB_PYTHON" -P -m shufflelab.pipeline.run judge all'
        " --input @<(printf '%s\\n' {input:q}) --output {output:q} <<< {params.settings:q} 2> {log:q}"


rule standalone:
    """Run a notebook's cells that depend on code alone, so that new tables do not rerun them."""
    input:
        _shufflelab.recheck,
        source=ancient(_shufflelab.notebook_source),
    output:
        "results/shufflelab/standalone/{name}.json",
    log:
        "results/shufflelab/standalone/{name}.log",
    wildcard_constraints:
        name=_shufflelab.notebook_names,
    resources:
        mem_mb=_shufflelab.imports_mb,
    params:
        data=_shufflelab.notebook_data,
        code=_shufflelab.notebook_code,
    message:
        "standalone {wildcards.name}"
    shell:
        '"$SHUFFLELAB_PYTHON" -P -m shufflelab.pipeline.run standalone {wildcards.name:q}'
        " --input {input.source:q} --output {output:q} <<< null 2> {log:q}"


rule notebook:
    """Run a notebook's other cells, over the tables that it shows."""
    input:
        # Unnamed, since Snakemake takes quadratic time over a named list.
        ancient(_shufflelab.notebook_source),
        _shufflelab.notebook_cells,
        _shufflelab.notebook_results,
    output:
        "notebooks/{name}.ipynb",
        "notebooks/{name}.html",
    log:
        "results/shufflelab/notebook/{name}.log",
    wildcard_constraints:
        name=_shufflelab.notebook_names,
    resources:
        mem_mb=_shufflelab.imports_mb + 10 * len(_shufflelab.folders),
    params:
        keep_edits=_shufflelab.keep_edits,
        settings=_shufflelab.notebook_settings,
        data=_shufflelab.notebook_data,
        code=_shufflelab.notebook_code,
    message:
        "notebook {wildcards.name}"
    shell:
        '"$SHUFFLELAB_PYTHON" -P -m shufflelab.pipeline.run notebook {wildcards.name:q}'
        " --input @<(printf '%s\\n' {input:q}) --output {output:q} <<< {params.settings:q} 2> {log:q}"


rule manifest:
    """Tie each artifact to what it was made from."""
    input:
        _shufflelab.artifacts,
    output:
        "figures/manifest.json",
    log:
        "results/shufflelab/manifest/all.log",
    resources:
        mem_mb=_shufflelab.imports_mb,
    params:
        settings=_shufflelab.provenance,
        code=_shufflelab.manifest_code(),
    message:
        "manifest all"
    shell:
        '"$SHUFFLELAB_PYTHON" -P -m shufflelab.pipeline.run manifest all'
        " --input @<(printf '%s\\n' {input:q}) --output {output:q} <<< {params.settings:q} 2> {log:q}"

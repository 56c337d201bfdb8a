"""All workloads together: the verdicts, the notebooks, the index and the manifest.

Their long lists of inputs have no names, since Snakemake takes quadratic time over a named list.
"""


rule judge:
    """Compare each formula with its measurements, and write claims.csv and findings.csv."""
    input:
        _shufflelab.evidence(),  # figures/*/*.csv
    output:
        report("figures/claims.csv", caption="../claims.rst", category="Verdicts"),
        report("figures/findings.csv", caption="../findings.rst", category="Verdicts"),
        "figures/workloads.csv",
        "figures/studies.csv",
    log:
        "results/shufflelab/judge/all.log",
    priority: _shufflelab.before_plots
    resources:
        mem_mb=_shufflelab.imports_mb,
    params:
        keep_edits=_shufflelab.keep_edits,
        settings=_shufflelab.judge_settings,
        code=_shufflelab.judging_code(),
    message:
        "judge all"
    shell:
        _shufflelab.command("judge", "all", reads="{input:q}")


rule standalone:
    """Run the cells of a notebook that read no tables, such as its “Try it” cells."""
    input:
        _shufflelab.recheck,
        source=ancient(_shufflelab.notebook_source),
    output:
        "results/shufflelab/standalone/{name}.json",
    log:
        "results/shufflelab/standalone/{name}.log",
    wildcard_constraints:
        name=_shufflelab.notebook_names,
    priority: _shufflelab.before_plots
    resources:
        mem_mb=_shufflelab.imports_mb,
    params:
        settings="null",
        data=_shufflelab.notebook_data,
        code=_shufflelab.notebook_code,
    message:
        "standalone {wildcards.name}"
    shell:
        _shufflelab.command("standalone", "{wildcards.name:q}", reads="{input.source:q}")


rule notebook:
    """Run the rest of a notebook on this build's tables, and save it as .ipynb and .html."""
    input:
        ancient(_shufflelab.notebook_source),  # notebooks/{name}.py
        _shufflelab.notebook_cells,  # what the rule standalone made of it
        _shufflelab.notebook_results,  # the tables that it shows, in figures/
    output:
        "notebooks/{name}.ipynb",
        "notebooks/{name}.html",
    log:
        "results/shufflelab/notebook/{name}.log",
    wildcard_constraints:
        name=_shufflelab.notebook_names,
    priority: _shufflelab.before_plots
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
        _shufflelab.command("notebook", "{wildcards.name:q}", reads="{input:q}")


rule index:
    """Write figures/README.md, which lists the talks' figures and every folder."""
    input:
        _shufflelab.index_inputs,  # the verdicts, and each folder's summary.csv
    output:
        "figures/README.md",
    log:
        "results/shufflelab/index/all.log",
    resources:
        mem_mb=_shufflelab.imports_mb,
    params:
        keep_edits=_shufflelab.keep_edits,
        settings=_shufflelab.index_settings,
        code=_shufflelab.index_code(),
    message:
        "index all"
    shell:
        _shufflelab.command("index", "all", reads="{input:q}")


rule manifest:
    """Write figures/manifest.json, with each file's checksum and the settings behind it."""
    input:
        _shufflelab.artifacts,  # every table, picture and page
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
        _shufflelab.command("manifest", "all", reads="{input:q}")

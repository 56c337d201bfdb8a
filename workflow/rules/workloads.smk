"""From a workload to its folder of figures: simulate, tabulate, plot.

`_shufflelab.recheck` and `reserve_generated` add no file. They guard the outputs: see pipeline/build.py.
"""


rule download:
    """Download the file that a workload's `url` names, and verify its checksum."""
    output:
        "results/shufflelab/downloads/{sha256}/{file}",
    log:
        "results/shufflelab/download/{sha256}.{file}.log",
    localrule: True  # a cluster's nodes may have no internet access
    params:
        settings='"{sha256}"',
    message:
        "download {wildcards.file}"
    shell:
        _shufflelab.command("download", "{wildcards.sha256}")


rule simulate:
    """Simulate one workload, and store the measurements of its random trials."""
    input:
        _shufflelab.recheck,
        data=_shufflelab.data_files,  # the workload's trace or graph, if it has one
        own_files=_shufflelab.own_files,  # your functions, and the files that their args name
    output:
        "results/shufflelab/simulate/{name}.npz",
    log:
        "results/shufflelab/simulate/{name}.log",
    priority: _shufflelab.simulating_priority
    threads: _shufflelab.simulating_threads
    resources:
        mem_mb=_shufflelab.simulating_mb,
    params:
        settings=_shufflelab.simulation_settings,
        data=_shufflelab.data,
        code=_shufflelab.simulating_code,
    message:
        "simulate {wildcards.name}"
    shell:
        _shufflelab.command("simulate", "{wildcards.name:q}", reads="{input.data:q}")


rule generate:
    """Save the exact stream or graph of a workload's first trial, as results/generated/NAME.EXT."""
    input:
        _shufflelab.reserve_generated,
        _shufflelab.recheck,
        own_files=_shufflelab.own_files,
    output:
        "results/generated/{name}.{extension}",
    log:
        "results/shufflelab/generate/{name}.{extension}.log",
    wildcard_constraints:
        name=_shufflelab.generated,
        extension=r"[\w.]+",
    resources:
        mem_mb=_shufflelab.simulating_mb,
    params:
        keep_edits=_shufflelab.keep_edits,
        settings=_shufflelab.simulation_settings,
        code=_shufflelab.generating_code,
    message:
        "generate {wildcards.name}.{wildcards.extension}"
    shell:
        _shufflelab.command("generate", "{wildcards.name:q}.{wildcards.extension}")


# Each kind of workload or study has its own list of figures, and so its own pair of rules.
for _group in _shufflelab.folder_groups():

    rule:
        """Evaluate the formulas, and write them with the measurements as figures/NAME/*.csv."""
        name:
            f"tabulate_{_group.kind}"
        input:
            _shufflelab.recheck,
            measurements=_shufflelab.measurements,  # results/shufflelab/simulate/*.npz
            formulas=_shufflelab.formula_files,  # your formulas, and the files that their args name
        output:
            tables=_group.tables,  # figures/{name}/*.csv
        log:
            "results/shufflelab/tabulate/{name}.log",
        wildcard_constraints:
            name=_group.names,
        priority: _shufflelab.before_plots
        resources:
            mem_mb=_shufflelab.tabulating_mb,
        params:
            keep_edits=_shufflelab.keep_edits,
            settings=_shufflelab.table_settings,
            code=_shufflelab.tabulating_code,
        message:
            "tabulate {wildcards.name}"
        shell:
            _shufflelab.command("tabulate", "{wildcards.name:q}", reads="{input.measurements:q}")

    rule:
        """Draw figures/NAME/ from its tables. A numbered rule is for folders with other figures."""
        name:
            f"plot_{_group.kind}"
        input:
            tables=_group.tables,
        output:
            # figures/{name}/*.svg, and the other formats
            [report(path, caption, category="{name}") for path, caption in _group.captions.items()],
            _group.other_pictures,
        log:
            "results/shufflelab/plot/{name}.log",
        wildcard_constraints:
            name=_group.names,
        threads: _shufflelab.plotting_threads
        resources:
            mem_mb=_shufflelab.imports_mb * (2 if _group.is_study else 1),
        params:
            keep_edits=_shufflelab.keep_edits,
            settings=_shufflelab.plot_settings,
            code=_shufflelab.plotting_code,
        message:
            "plot {wildcards.name}"
        shell:
            _shufflelab.command("plot", "{wildcards.name:q}", reads="{input.tables:q}")

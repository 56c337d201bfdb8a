"""One workload: simulate, tabulate, plot. A step reads its instructions from its stamp (json)."""


rule simulate:
    """Run a workload's trials."""
    input:
        step_file("simulate", "{name}", "json"),
    output:
        trials_file("{name}"),
        step_file("simulate", "{name}", "done"),
    log:
        step_file("simulate", "{name}", "log"),
    threads: lambda wildcards: build.needs(wildcards.name).threads
    resources:
        mem_mb=lambda wildcards: build.needs(wildcards.name).mem_mb,
    params:
        python=sys.executable,
    conda:
        "../../environment.yml"
    message:
        "simulate {wildcards.name}"
    shell:
        "{params.python:q} -P -m shufflelab.pipeline.run simulate {wildcards.name:q} {threads} 2> {log:q}"


# Each kind of workload has its own list of figures, and so its own pair of rules.
for group in build.groups:

    rule:
        name:
            f"tabulate_{group.name}"
        input:
            step_file("tabulate", "{name}", "json"),
            [step_file("simulate", "{name}", "done")] if group.simulated else [],
        output:
            [figure_file("{name}", table, "csv") for table in group.tables],
            step_file("tabulate", "{name}", "done"),
        log:
            step_file("tabulate", "{name}", "log"),
        wildcard_constraints:
            name=group.pattern,
        threads: 1
        resources:
            mem_mb=lambda wildcards: build.tabulating_mb(wildcards.name),
        params:
            python=sys.executable,
        conda:
            "../../environment.yml"
        message:
            "tabulate {wildcards.name}"
        shell:
            "{params.python:q} -P -m shufflelab.pipeline.run tabulate {wildcards.name:q} {threads} 2> {log:q}"

    rule:
        name:
            f"plot_{group.name}"
        input:
            step_file("plot", "{name}", "json"),
            step_file("tabulate", "{name}", "done"),
        output:
            [
                report(
                    figure_file("{name}", figure, "svg"),
                    caption=caption,
                    category="{name}",
                )
                for figure, caption in group.captions.items()
            ],
            [figure_file("{name}", figure, "png") for figure in group.captions],
            [figure_file("{name}", figure, "pdf") for figure in group.captions],
            step_file("plot", "{name}", "done"),
        log:
            step_file("plot", "{name}", "log"),
        wildcard_constraints:
            name=group.pattern,
        threads: 1
        resources:
            mem_mb=build.imports_mb,
        params:
            python=sys.executable,
        conda:
            "../../environment.yml"
        message:
            "plot {wildcards.name}"
        shell:
            "{params.python:q} -P -m shufflelab.pipeline.run plot {wildcards.name:q} {threads} 2> {log:q}"

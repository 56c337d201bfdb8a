"""All workloads together: the verdicts, the notebooks and the manifest."""


rule judge:
    """Give every claim its verdict, from the tables alone."""
    input:
        step_file("judge", "all", "json"),
        build.receipts("tabulate"),
    output:
        report(CLAIMS, caption="../claims.rst", category="Verdicts"),
        step_file("judge", "all", "done"),
    log:
        step_file("judge", "all", "log"),
    threads: 1
    resources:
        mem_mb=build.imports_mb,
    params:
        python=sys.executable,
    conda:
        "../../environment.yml"
    message:
        "judge all"
    shell:
        "{params.python:q} -P -m shufflelab.pipeline.run judge all {threads} 2> {log:q}"


rule notebook:
    """Run a notebook's source over the tables and figures."""
    input:
        step_file("notebook", "{name}", "json"),
        build.receipts("plot", "judge"),
    output:
        notebook_file("{name}", "ipynb"),
        notebook_file("{name}", "html"),
        step_file("notebook", "{name}", "done"),
    log:
        step_file("notebook", "{name}", "log"),
    threads: 1
    resources:
        mem_mb=build.imports_mb + 10 * len(build.names),
    params:
        python=sys.executable,
    conda:
        "../../environment.yml"
    message:
        "notebook {wildcards.name}"
    shell:
        "{params.python:q} -P -m shufflelab.pipeline.run notebook {wildcards.name:q} {threads} 2> {log:q}"


rule manifest:
    """Tie each artifact to what it was made from."""
    input:
        step_file("manifest", "all", "json"),
        build.receipts("notebook"),
    output:
        MANIFEST,
        step_file("manifest", "all", "done"),
    log:
        step_file("manifest", "all", "log"),
    threads: 1
    resources:
        mem_mb=build.imports_mb,
    params:
        python=sys.executable,
    conda:
        "../../environment.yml"
    message:
        "manifest all"
    shell:
        "{params.python:q} -P -m shufflelab.pipeline.run manifest all {threads} 2> {log:q}"

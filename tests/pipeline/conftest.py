"""A small project, built once, and a copy of it for each test."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from shufflelab.pipeline.layout import wildcard, workflow_root

CONFIG = """\
trials: 3
streams:
  mine: {path: my trace.txt, cache_sizes: [1]}
  é $a <b> $c: {keys: 50, frequency: {law: zipf, exponent: 1, mean: 4}}
"""


class Project:
    """A folder that is built by Snakemake itself, with the Snakefile of `root`."""

    odd_name = "é $a <b> $c"

    def __init__(self, folder, root=None):
        self.folder, self.root = folder, root or workflow_root()

    def __truediv__(self, path):
        return self.folder / path

    def start(self, *flags, program="snakemake", **popen):
        snakefile = ["-s", self.root / "Snakefile"] if program == "snakemake" else []
        command = [sys.executable, "-m", program, *snakefile, *flags]
        environment = os.environ | {"PYTHONPATH": str(self.root / "src")}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(command, cwd=self.folder, env=environment, **pipes, **popen)

    def shufflelab(self, *flags, status=0):
        return self.snakemake(*flags, status=status, program="shufflelab")

    def snakemake(self, *flags, status=0, program="snakemake"):
        process = self.start(*flags, program=program)
        output = process.communicate(timeout=900)[0]
        assert process.returncode == status, output
        return output

    def would_run(self, *targets):
        """Name the steps that a build would run now, such as `plot mine`."""
        jobs = re.findall(r"^Job \d+: (\w+ .*)", self.snakemake(*targets, "--dry-run"), re.M)
        return {job.replace(wildcard(self.odd_name), self.odd_name) for job in jobs}

    def verdicts_only(self, *flags):
        return self.snakemake("figures/claims.csv", *flags)

    def edit(self, path, old, new):
        text = (self.folder / path).read_text()
        assert old in text
        (self.folder / path).write_text(text.replace(old, new))

    def forget(self, *folders):
        for folder in folders:
            shutil.rmtree(self.folder / folder)

    def artifacts(self):
        found = [*(self / "figures").rglob("*"), *(self / "notebooks").glob("*")]
        return {str(p.relative_to(self.folder)): p.read_bytes() for p in found if p.is_file()}


@pytest.fixture(scope="session")
def new_project(tmp_path_factory):
    def new_project(name):
        folder = tmp_path_factory.mktemp(name)
        (folder / "config.yaml").write_text(CONFIG)
        (folder / "my trace.txt").write_text("a\nb\na\nb\n")
        return Project(folder)

    return new_project


@pytest.fixture
def unbuilt(new_project):
    return new_project("unbuilt")


@pytest.fixture(scope="session")
def built(new_project):
    project = new_project("a folder")
    project.snakemake()
    return project


@pytest.fixture
def project(built, tmp_path):
    return Project(shutil.copytree(built.folder, tmp_path / "a copy", symlinks=True))


@pytest.fixture
def own_code(tmp_path):
    """A copy of the package and the workflow, which the test may edit."""
    root = tmp_path / "code"
    skipped = shutil.ignore_patterns("__pycache__", "*.ipynb", "*.html")
    for part in ("src", "workflow", "profiles", "notebooks", "benchmarks/real_traces"):
        shutil.copytree(workflow_root() / part, root / part, ignore=skipped)
    shutil.copy(workflow_root() / "Snakefile", root)
    return root


@pytest.fixture
def with_own_code(project, own_code):
    project.root = own_code
    return project

"""A small project, built once, and a copy of it for each test."""

import os
import re
import shutil
import subprocess
import sys

import forked
import pytest

from shufflelab.base import files
from shufflelab.pipeline.layout import wildcard, workflow_root

CONFIG = """\
trials: 3
streams:
  mine: {path: my trace.txt, cache_sizes: [1]}
  é $a <b> $c: {keys: 50, frequency: {law: zipf, exponent: 1, mean: 4}}
"""
STANDALONE = "results/shufflelab/standalone"


class Project:
    """A folder that is built by Snakemake itself, with the Snakefile of `root`."""

    odd_name = "é $a <b> $c"

    def __init__(self, folder, root=None):
        self.folder, self.root = folder, root or workflow_root()

    def __truediv__(self, path):
        return self.folder / path

    @property
    def environment(self):
        return os.environ | {"PYTHONPATH": str(self.root / "src")}

    def start(self, *flags, program="snakemake", python=sys.executable, **popen):
        snakefile = ["-s", self.root / "Snakefile"] if program == "snakemake" else []
        command = [python, "-m", program, *snakefile, *flags]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(command, cwd=self.folder, env=self.environment, **pipes, **popen)

    def run(self, *flags, status=0, **how):
        process = self.start(*flags, **{"python": forked.python()} | how)
        output = process.communicate(timeout=900)[0]
        assert process.returncode == status, output
        return output

    def shufflelab(self, *flags, **how):
        return self.run(*flags, program="shufflelab", **how)

    def snakemake(self, *flags, **how):
        return self.run(*flags, **how)

    def warmed(self, by):
        """Take the standalone cells that another build has run, as if this one had."""
        for part in ".snakemake/metadata", ".snakemake/shufflelab/standalone", STANDALONE:
            shutil.copytree(by / part, self / part, dirs_exist_ok=True)
        return self

    def would_run(self, *targets):
        """Name the steps that a build would run now, such as `plot mine`."""
        jobs = re.findall(r"^Job \d+: (\w+ .*)", self.snakemake(*targets, "-n", "--verbose"), re.M)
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


def with_inputs(folder):
    folder.mkdir(exist_ok=True)
    (folder / "config.yaml").write_text(CONFIG)
    (folder / "my trace.txt").write_text("a\nb\na\nb\n")
    return Project(folder)


@pytest.fixture(scope="session")
def new_project(tmp_path_factory):
    return lambda name: with_inputs(tmp_path_factory.mktemp(name))


@pytest.fixture
def unbuilt(new_project):
    return new_project("unbuilt")


@pytest.fixture(scope="session")
def shared(tmp_path_factory, worker_id):
    """Make a project for the first worker that asks. All then read it."""
    own = tmp_path_factory.getbasetemp()

    def shared(name, *targets, cells=None):
        folder = (own if worker_id == "master" else own.parent) / name
        with files.locked(folder.with_suffix(".lock"), wait=True):
            if not all((folder / target).exists() for target in targets):
                project = with_inputs(folder)
                (project.warmed(cells) if cells else project).snakemake(*targets)
        return Project(folder)

    return shared


@pytest.fixture(scope="session")
def cells(shared):
    """A project in which only the standalone cells have been run, those of every notebook."""
    names = (path.stem for path in (workflow_root() / "notebooks").glob("*.py"))
    return shared("cells", *(f"{STANDALONE}/{name}.json" for name in names))


@pytest.fixture(scope="session")
def built(shared, cells):
    return shared("a folder", "figures/manifest.json", cells=cells)


@pytest.fixture
def project(built, tmp_path):
    return Project(shutil.copytree(built.folder, tmp_path / "a copy", symlinks=True))


@pytest.fixture(scope="session")
def warm_project(cells, new_project):
    return lambda name: new_project(name).warmed(cells)


@pytest.fixture
def own_code(tmp_path):
    """A copy of the package and the workflow, which the test may edit."""
    root = tmp_path / "code"
    skipped = shutil.ignore_patterns("*.ipynb", "*.html", "*.png", "*.pdf", "*.svg")
    for part in ("src", "workflow", "profiles", "notebooks", "benchmarks"):
        shutil.copytree(workflow_root() / part, root / part, ignore=skipped)
    shutil.copy(workflow_root() / "Snakefile", root)
    return root


@pytest.fixture
def with_own_code(project, own_code):
    project.root = own_code
    return project

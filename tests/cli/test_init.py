import subprocess
from pathlib import Path

from shufflelab.workloads.load import load


def test_init_writes_a_config_that_loads_and_finds_its_schema(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("init")[0] == 0
    assert "talk" in load(Path("config.yaml")).jobs
    assert Path(Path("config.yaml").read_text().splitlines()[0].split("=")[1]).is_file()


def test_init_never_overwrites(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("config.schema.json").write_text("mine")
    assert cli("init")[0] == 0
    Path("config.yaml").write_text("mine")
    status, _, stderr = cli("init")
    assert (status, "already here" in stderr) == (2, True)
    assert [path.read_text() for path in tmp_path.glob("config*")] == ["mine", "mine"]


def test_init_keeps_logs_and_downloads_out_of_git(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path(".gitignore").write_text("mine\n.snakemake/")
    cli("init")
    lines = Path(".gitignore").read_text().splitlines()
    assert lines[:3] == ["mine", ".snakemake/", "results/shufflelab/"]


def test_init_stops_git_from_changing_line_ends_unless_it_has_been_told(cli, tmp_path, monkeypatch):
    (first := tmp_path / "first").mkdir()
    monkeypatch.chdir(first)
    cli("init")
    Path("figures").mkdir()
    for name in "figures/claims.csv", "trace.txt":
        Path(name).write_bytes(b"a\nb\n")
    git = ["git", "-c", "user.name=a", "-c", "user.email=a@example.org"]
    for words in "init -q", "add .", "commit -qm a", "clone -q -c core.autocrlf=true . ../clone":
        subprocess.run([*git, *words.split()], check=True)
    for name in "figures/claims.csv", "trace.txt":
        assert (tmp_path / "clone" / name).read_bytes() == b"a\nb\n"
    monkeypatch.chdir(tmp_path)
    Path(".gitattributes").write_text("mine")
    assert (cli("init")[0], Path(".gitattributes").read_text()) == (0, "mine")

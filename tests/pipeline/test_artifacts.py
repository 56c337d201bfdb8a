"""What a build leaves: the manifest, the pages and the report."""

import hashlib
import json
import re
import sys
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup

from shufflelab.base.errors import InputError
from shufflelab.pipeline import manifest
from shufflelab.pipeline.layout import workflow_root

pytestmark = pytest.mark.slow


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def test_the_manifest_ties_every_artifact_to_its_sources(built):
    files = built.artifacts()
    found = json.loads(files.pop("figures/manifest.json"))
    assert manifest.checksums(found) == {path: sha256(content) for path, content in files.items()}
    assert (found["format"], found["seed"]) == (1, 2015)
    assert found["workloads"]["mine"] == {
        "settings": {"cache_sizes": ["1"]},
        "trials": 3,
        "inputs": [{"name": "my trace.txt", "sha256": sha256(b"a\nb\na\nb\n")}],
    }
    assert all(found["code"][made["step"]][made["of"]] for made in found["artifacts"].values())
    assert "numpy" in found["environment"]["libraries"]


def test_format_1_opens_and_a_later_one_is_refused(tmp_path):
    stored = {
        "generator": "shufflelab",
        "format": 1,
        "artifacts": {"a": {"sha256": "1"}},
        "left_over": {"b": "2"},
    }
    (tmp_path / "m").write_text(json.dumps(stored))
    assert manifest.checksums(manifest.read(tmp_path / "m")) == {"a": "1", "b": "2"}
    (tmp_path / "m").write_text(json.dumps(stored | {"format": 2}))
    with pytest.raises(InputError, match="upgrade shufflelab"):
        manifest.read(tmp_path / "m")


def test_no_artifact_holds_an_absolute_path(built):
    private = [str(path).encode() for path in (built.folder.parent, workflow_root())]
    assert [
        name for name, content in built.artifacts().items() if any(p in content for p in private)
    ] == []


def test_a_page_needs_no_network_and_keeps_names_as_text(built):
    page = BeautifulSoup((built / "notebooks/streams.html").read_text(), "html.parser")
    assert page.find_all(["script", "link", "b"]) == []
    assert {image["src"][:10] for image in page.find_all("img")} == {"data:image"}
    assert len(page.select(".formula svg")) == 9
    assert "shufflelab.stream(" in page.select_one(".source").get_text()
    text = page.body.get_text()
    assert built.odd_name in text
    assert "$" not in text.replace(built.odd_name, "")
    assert "4 rows read, 0 dropped, 2 distinct keys" in text
    assert "Do they hold on this data in its own order? As far as we can tell." in text
    assert "a single random order of the same data may be just as far" in text


def test_every_link_between_the_pages_leads_to_a_heading_or_a_file(built):
    pages = {
        path.name: BeautifulSoup(path.read_text(), "html.parser")
        for path in (built / "notebooks").glob("*.html")
    }
    for name, page in pages.items():
        links = [unquote(link["href"]).partition("#") for link in page.find_all("a")]
        for target, _, heading in links:
            if heading:
                assert pages[target or name].find(id=heading)
            else:
                assert (built / "notebooks" / target).is_file()
        contents = {heading for target, _, heading in links if not target}
        assert contents == {heading["id"] for heading in page.find_all("h2")}


def test_the_workflow_passes_lint_and_reports_with_captions(project):
    lints = project.snakemake("--lint", status=1)
    # The Snakefile imports the package, so its jobs run in that same environment.
    assert set(re.findall(r"^ +\* (.*):$", lints, re.M)) == {
        "Specify a conda environment or container for each rule."
    }
    project.snakemake("--report", "report.html")
    report = (project / "report.html").read_text()
    assert len(re.findall("The fraction of all keys that have been seen so far", report)) == 2
    assert [
        path for path in (sys.prefix, project.root, project.folder) if str(path) in report
    ] == []


def test_notebooks_follow_workloads_that_lack_claims_or_simulations(warm_project):
    unbuilt = warm_project("odd")
    (unbuilt / "loop.txt").write_text("1 1\n")
    (unbuilt / "sized.csv").write_text("key,size\na,1\n")
    sized = {"path": "sized.csv", "column": "key", "size_column": "size", "target_miss_ratio": 0.5}
    jobs = {
        "huge": {"servers": 60, "keys": 60, "subfiles": 1200, "assigned": 30},
        "tiny": {"servers": 2, "keys": 1, "subfiles": 1, "assigned": 2, "cluster": {"storage": 1}},
    }
    graphs = {"loop": {"path": "loop.txt", "start": 1}}
    config = {"trials": 1, "streams": {"sized": sized}, "graphs": graphs, "jobs": jobs}
    config["figures"] = {"formats": "svg"}
    (unbuilt / "config.yaml").write_text(json.dumps(config))
    unbuilt.snakemake()
    assert "There is no simulation" in (unbuilt / "notebooks/coded_mapreduce.html").read_text()
    assert "unreachable" in (unbuilt / "notebooks/streams.html").read_text()
    assert "100.0% of the graph" in (unbuilt / "notebooks/crawls.html").read_text()


def test_the_real_files_build(real_data, warm_project, cli, forked_jobs):
    folder = warm_project("real").folder
    for path in real_data.iterdir():
        (folder / path.name).symlink_to(path)
    (folder / "config.yaml").write_bytes((real_data / "real.yaml").read_bytes())
    assert (
        cli("build", folder / "config.yaml", "--config", "trials=5", "figures={formats: svg}")[0]
        == 0
    )
    page = BeautifulSoup((folder / "notebooks/streams.html").read_text(), "html.parser")
    assert page.get_text().count("in its own order? No.") >= 4
    assert "\nlru,recorded,1000,0.832716,," in (folder / "figures/disk/lru_size.csv").read_text()
    assert "325,557 nodes and 3,216,152 links" in (folder / "notebooks/crawls.html").read_text()

"""A fourth subject is built from its own folder and one line, as the architecture page says."""

import shutil

import pytest

from shufflelab.pipeline.layout import workflow_root
from shufflelab.results import tables

pytestmark = pytest.mark.slow

CONFIG = """\
trials: 3000
rooms:
  party: {people: 23}
sweeps:
  years: {of: party, vary: {days: [100, 365, 687]}}
figures: {formats: png}
"""


def test_a_toy_subject_gets_its_figure_verdict_notebook_and_sweep(unbuilt, own_code):
    unbuilt.root, package = own_code, own_code / "src" / "shufflelab"
    shutil.copytree(workflow_root() / "docs/examples/birthdays", package / "birthdays")
    unbuilt.edit(package / "workloads/subjects.py", '"crawl",\n', '"crawl",\n    "birthdays",\n')
    notebook = workflow_root() / "docs/examples/birthdays_notebook.py"
    shutil.copy(notebook, own_code / "notebooks/birthdays.py")
    (unbuilt / "config.yaml").write_text(CONFIG)
    unbuilt.snakemake()

    def read(name):
        return tables.read(unbuilt / f"figures/{name}.csv")

    assert tables.curve(read("party/shared"), "shared", "model").value[23] == 0.507297
    assert read("claims")[["claim", "verdict"]].values.tolist() == [["Shared birthday", "holds"]]
    assert read("findings")[["id", "status"]].values.tolist() == [["birthdays", "replicated"]]
    swept = read("years/full_room").pivot(index="days", columns="source", values="value")
    assert swept.simulated.tolist() == pytest.approx([0.936, 0.507, 0.311], abs=0.03)
    for picture in ("party/shared", "years/full_room", "years/model_error", "years/shared"):
        assert (unbuilt / f"figures/{picture}.png").read_bytes().startswith(b"\x89PNG")
    overview = (unbuilt / "notebooks/overview.html").read_text()
    assert "predicts when two people first share a birthday" in overview
    heading = "When-do-two-people-share-a-birthday?"
    assert f'href="birthdays.html#{heading}"' in overview
    page = (unbuilt / "notebooks/birthdays.html").read_text()
    assert f'id="{heading}"' in page and "../figures/party/shared.csv" in page
    assert 'src="party/shared.png"' in (unbuilt / "figures/README.md").read_text()

    # A wrong formula fails, and its edit reruns no simulation.
    unbuilt.edit(package / "birthdays/figures.py", "(people - 1) / data", "(people + 4) / data")
    assert not any(job.startswith("simulate") for job in unbuilt.would_run())
    unbuilt.verdicts_only()
    assert read("findings").status.tolist() == ["not replicated"]

    unbuilt.edit("config.yaml", "people:", "peeple:")
    assert "rooms.party.peeple: unknown key; did you mean 'people'?" in unbuilt.snakemake(status=2)

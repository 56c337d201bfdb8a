"""The how-to "My cluster with stragglers" gives the numbers that its page shows."""

import re
from pathlib import Path

import pytest

from shufflelab.results.tables import curve
from shufflelab.workloads.load import load
from shufflelab.workloads.run import run

PAGE = (Path(__file__).parents[2] / "docs" / "how-to" / "cluster.md").read_text()
HOW_TO = PAGE[PAGE.index("### Simulating stragglers") :]


@pytest.mark.parametrize("name", ["steady", "stragglers"])
def test_the_page_s_times_are_the_model_s_and_the_simulation_s(tmp_path, name):
    (config := tmp_path / "config.yaml").write_text(re.search("```yaml\n(.*?)```", HOW_TO, re.S)[1])
    job = load(config).workloads[name]
    table = run(job)["map_time"]
    shown = [float(cell) for cell in re.search(rf"\| `{name}` \|(.*)\|", HOW_TO)[1].split("|")]
    assert curve(table, "time", "model").value.round(2).tolist() == shown
    assert curve(table, "time", "simulated").value.tolist() == pytest.approx(shown, rel=0.15)

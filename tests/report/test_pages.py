"""The notebooks' sources, and the pages made of them."""

import re

import jupytext
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from nbformat import v4

from shufflelab.base.errors import InputError
from shufflelab.pipeline.layout import workflow_root
from shufflelab.pipeline.notebooks import NotebookPlan
from shufflelab.report import checks, text
from shufflelab.report.page import VISIBLE, offline_page
from shufflelab.report.standalone import STANDALONE, run_standalone
from shufflelab.streams.claims import SEEN_SET, UNIQUENESS
from shufflelab.workloads.subjects import SUBJECTS

RENEW = "sha256sum notebooks/*.py > workflow/notebooks.sha256"
TOPICS = ["coded_mapreduce", "streams", "crawls"]


def source(name):
    return workflow_root() / "notebooks" / f"{name}.py"


def page(*cells):
    notebook = v4.new_notebook(cells=list(cells), metadata={"generator": "a test"})
    return BeautifulSoup(offline_page(notebook, "<title>"), "html.parser")


def test_every_finding_leads_to_a_heading_of_its_notebook():
    for statement in (each for subject in SUBJECTS for each in subject.statements()):
        assert f"# ## {statement.passage.heading}\n" in source(statement.topic.notebook).read_text()


@pytest.mark.parametrize("name", TOPICS)
def test_every_topic_ends_in_a_live_cell_that_stands_alone(name):
    last, heading = {}, None
    for cell in jupytext.read(source(name)).cells:
        if cell.cell_type == "markdown":
            heading = [heading, *re.findall("^## (.*)", cell.source, re.M)][-1]
        elif heading and not heading.startswith(("Sweeps", "Your ", "Simple graphs")):
            last[heading] = cell
    assert len(last) >= 4
    for cell in last.values():
        assert (cell.metadata.get("tags"), "import shufflelab" in cell.source) == (
            [VISIBLE, STANDALONE],
            True,
        )


def test_a_page_shows_only_the_code_to_try_and_keeps_output_as_text():
    said = v4.new_output("stream", text="\x1b[1m<b>bold</b>")
    shown = page(
        v4.new_code_cell("hidden = 1", outputs=[said]),
        v4.new_code_cell("visible = 1 < 2", metadata={"tags": [VISIBLE]}),
    )
    assert [pre.get_text().strip() for pre in shown("pre")] == ["<b>bold</b>", "visible = 1 < 2"]


def test_links_lead_from_page_to_page_and_formulas_need_no_script():
    shown = page(v4.new_markdown_cell("## Why: A & B?\n[a](streams.ipynb#B) $p<r$ $$x^2$$"))
    assert (shown.h2["id"], shown.a["href"]) == ("Why:-A-&-B?", "streams.html#B")
    assert shown.select_one(".math").get_text() == "p<r"
    assert (len(shown.select(".formula svg")), shown("script")) == (1, [])


def test_the_checks_are_folded_and_a_cause_is_given_once(monkeypatch):
    shown = []
    monkeypatch.setattr(text, "display", lambda data, **_: shown.append(data["text/html"]))
    claims = pd.DataFrame(
        {
            "claim": [UNIQUENESS.shuffled.name, SEEN_SET.shuffled.name],
            "workload": ["w", "<b>"],
            "verdict": ["holds", "fails"],
            "error": [0, 0.2],
            "low": [0, 0.1],
            "high": [0, 0.3],
            "why": [None, "It has hubs."],
        }
    ).assign(tolerance=0.01, at=1, figure="seen", whose="talk")
    checks.show_all_checks("The talks'", claims)
    checks.show_causes(pd.concat([claims, claims.assign(workload="v")]))
    found, causes = (BeautifulSoup(html, "html.parser") for html in shown)
    _, _, failing = found("details")
    assert (found.select("details[open]"), found("b"), causes("b")) == ([], [], [])
    assert "0.1 to 0.3" in failing.get_text()
    assert causes.get_text().count("It has hubs.") == 1
    assert "2 failures on <b> and v" in causes.get_text()


def parse_tolerance(word):
    return float(word.removesuffix("%")) / (100 if word.endswith("%") else 1)


def test_the_table_of_tolerances_has_a_row_for_each_that_a_claim_has(monkeypatch):
    shown = []
    monkeypatch.setattr(text, "display", lambda data, **_: shown.append(data["text/html"]))
    checks.show_tolerances()
    rows = BeautifulSoup(shown[0], "html.parser").tbody("tr")
    listed = dict([cell.get_text() for cell in row("td")] for row in rows)
    assert listed["mean degrees"] == "5% of the formula's value"
    numbers = {of: parse_tolerance(said.split()[0]) for of, said in listed.items()}
    judged = pd.read_csv(workflow_root() / "figures" / "claims.csv").set_index("claim").tolerance
    for claim in checks.every_claim():
        assert numbers[claim.tolerance.of] == claim.tolerance.value
    assert set(judged) == set(numbers.values())


def test_the_shipped_sources_are_known_by_their_checksums(tmp_path):
    sources = sorted((workflow_root() / "notebooks").glob("*.py"))
    assert all(NotebookPlan(path).is_ours for path in sources), f"run: {RENEW}"
    (edited := tmp_path / "streams.py").write_text(source("streams").read_text() + "# an edit\n")
    assert (NotebookPlan(edited).is_ours, NotebookPlan(edited).subject) == (False, None)


def test_a_standalone_cell_that_reads_a_file_fails_with_the_cure(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data.txt").write_text("1")
    (tmp_path / "own.py").write_text('# %% tags=["standalone"]\nopen("data.txt")\n')
    with pytest.raises(InputError, match=r"(?s)FileNotFoundError.*Remove its tag"):
        run_standalone(tmp_path / "own.py")

"""The docs' commands run and print what they show, and their configs and links are right."""

import re
import shlex
import shutil
from itertools import groupby
from pathlib import Path

import pytest

from shufflelab.workloads.load import load

ROOT = Path(__file__).parents[2]
DOCS = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *DOCS]
LINKING = [*PAGES, ROOT / "CHANGELOG.md"]


def blocks(language):
    return [
        b for page in PAGES for b in re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.S)
    ]


SESSIONS = [
    part.split("\n", 1)
    for block in blocks("console")
    for part in re.split(r"^\$ ", block, flags=re.M)[1:]
]


@pytest.mark.parametrize(("command", "shown"), SESSIONS, ids=[command for command, _ in SESSIONS])
def test_a_command_prints_what_its_page_shows(cli, monkeypatch, command, shown):
    monkeypatch.chdir(ROOT if "docs/" in command else ROOT / "docs" / "examples")
    status, out, said = cli(*shlex.split(command)[1:])
    assert (status, said + out) == (0, shown)


@pytest.mark.parametrize("config", blocks("yaml"), ids=lambda config: config.split()[0])
def test_a_config_is_valid(tmp_path, config):
    folder = shutil.copytree(ROOT / "docs" / "examples", tmp_path / "examples")
    is_one_line_to_add = config.startswith(" ")
    (folder / "config.yaml").write_text(f"streams:\n{config}" if is_one_line_to_add else config)
    assert load(folder / "config.yaml").workloads


@pytest.mark.parametrize("page", LINKING, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r'(?:\]\(|src=")([^)#"]+)', page.read_text())
    local = [target for target in targets if not target.startswith("https://")]
    assert [target for target in local if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", LINKING, ids=lambda page: page.name)
def test_links_lead_to_a_heading(page):
    for file, anchor in re.findall(r"\]\(([\w/.-]*\.md)?#([^)]+)\)", page.read_text()):
        headings = re.findall(r"^#+ (.*)", (page.parent / (file or page.name)).read_text(), re.M)
        assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


# The last row that each command of traces.md prints, in the page's order.
ANSWERS_ON_LOGS = [
    "1 4 0.5714 0.6358",
    "2 2 0.4000 0.4000",
    "1,000 3 0.6000 0.4407 2,100 0.6364",
    "1,000 2 0.4000 0.5941 1,500 0.3846",
    "1,000 3 0.6000 0.5765 2,100 0.5833",
    "1,000 3 0.6000 0.5765 2,100 0.5833",
    "2,000 3 0.5000 0.5000 2,110 0.4387",
    "3 4 0.6667 0.7113",
    "150 4 0.8000 359 0.7821",
    "300 2 0.3333 480 0.3871",
    "2 5 0.8333 20,480 0.8333",
    "3 5 0.7143 0.6522 2,560 0.7143",
]


def test_the_command_for_each_kind_of_log_gives_its_answer(cli, monkeypatch):
    monkeypatch.chdir(ROOT / "docs" / "examples")
    page = (ROOT / "docs/how-to/traces.md").read_text().replace("\\\n", "")
    commands = re.findall(r"```sh\nshufflelab (.*)", page)
    answers = (cli(*shlex.split(command))[1].splitlines()[-1] for command in commands)
    assert [" ".join(answer.split()) for answer in answers] == ANSWERS_ON_LOGS


def test_the_table_of_payloads_is_what_the_command_prints(cli, tmp_path):
    page = (ROOT / "docs/how-to/cluster.md").read_text()
    (flags,) = re.findall(r"shufflelab shuffle requests.csv (.*) --output", page)
    text = ROOT / "docs/examples/requests.csv"
    _, out, _ = cli("shuffle", str(text), *flags.split(), "--output", str(tmp_path / "counts"))
    shown = re.findall(r"^\| `(\w+)` \|.*\| ([\d,]+) \|$", page, re.M)
    assert [(row.split()[0], row.split()[2]) for row in out.splitlines()[1:4]] == shown


def test_the_readme_lists_every_page_in_the_order_of_the_groups():
    table = (ROOT / "README.md").read_text().split("## Docs")[1]
    listed = [ROOT / target for target in re.findall(r"\]\((docs/[^)]+)\)", table)]
    assert sorted(listed) == DOCS
    groups = [group for group, _ in groupby(page.parent.name for page in listed)]
    assert groups == ["start", "how-to", "look-up", "how-it-works"]

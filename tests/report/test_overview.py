"""What the pages say of a config that tests only some of the talks' statements."""

import pytest
from bs4 import BeautifulSoup
from legible import texts_of
from running import Run, worked_examples

import shufflelab
from shufflelab.pipeline.actions.judge import summaries
from shufflelab.report import findings, locality, text
from shufflelab.report.overview import Overview
from shufflelab.report.own_data import two_questions
from shufflelab.report.results import real_data
from shufflelab.results.tables import to_files
from shufflelab.workloads.drawings import drawings_of

UNEVEN = {"servers": 6, "keys": 10, "subfiles": 1200, "assigned": 4}


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    return Run(tmp_path_factory.mktemp("uneven"), "jobs", UNEVEN, 5)


def test_the_overview_names_the_untested_theorem_and_the_cure(job, tmp_path, monkeypatch):
    for name, tables in {"examples": worked_examples(), "talk": job.tables}.items():
        (tmp_path / name).mkdir()
        for file, content in to_files(tables).items():
            (tmp_path / name / file).write_bytes(content)
    stored = sorted(tmp_path.glob("*/*.csv"))
    for file, content in summaries(stored, ["examples", "talk"], []).items():
        (tmp_path / file).write_bytes(content)
    shown = []

    def display(data, raw=False, **_):
        shown.append(BeautifulSoup(data["text/html"], "html.parser").text if raw else data.data)

    monkeypatch.setattr(text, "display", display)
    monkeypatch.setattr(findings, "show_small", lambda *_: None)
    report = Overview(tmp_path)
    report.show_statuses()
    report.show_findings("coded_mapreduce")
    said = "\n".join(shown)
    assert "test 4 of the talks' 21 statements" in said and "the other 15 untested" in said
    assert "- Compared with sending each missing value separately" in said
    assert "`servers` (6) does not divide `keys` (10), so the theorem is not tested" in said
    assert "`keys: 12` would test it" in said and "With padding" not in said


def words_of(figure):
    return " ".join(" ".join(each.get_text() for each in texts_of(figure)).split())


def test_the_figures_of_loads_say_so_too(job):
    for name, drawing in drawings_of(job.facts).items():
        has_cure = "keys: 12 would test it" in words_of(drawing.draw(job.tables[name], "talk"))
        assert has_cure == (name not in ("gains_by_servers", "run_time"))
    axes = shufflelab.job(**UNEVEN).plot("convergence", trials=2)
    assert "servers (6) does not divide keys (10)" in axes.get_legend().get_title().get_text()


@pytest.mark.parametrize(
    ("errors", "said"),
    [
        ({0.8: 0.03, 0.9: 0.0102, 1: 0}, "breaks near w = 0.9."),
        ({0.8: 0.03, 0.9: 0.0098, 1: 0}, "breaks near w = 0.9."),
        ({0.1: 0.4, 0.2: 0.3}, "even at w = 0.2."),
        ({0.99: 0.001, 1: 0}, "at every window"),
    ],
)
def test_the_answer_on_locality_claims_only_what_was_measured(errors, said):
    assert said in locality.breaking_window(errors)


def test_a_failure_of_our_own_model_is_no_answer_on_the_theorems():
    (sprite,) = (trace for trace in real_data("stream") if trace.name == "sprite")
    assert "fails" in set(sprite.claims.query("whose == 'ours'").verdict)
    shuffled, recorded = two_questions(sprite).splitlines()
    assert ("**Yes.**" in shuffled, "**No.**" in recorded) == (True, True)

"""`shufflelab verify` finds whatever is not as the config and the code give it."""

import shutil

import pytest

from shufflelab.base.files import checksum
from shufflelab.pipeline.verify import Verification

pytestmark = pytest.mark.slow

MANIFEST = "figures/manifest.json"


def test_verify_names_what_a_changed_input_has_made_stale(project, cli):
    (project / "my trace.txt").write_text("a\na\nb\nb\n")
    before = project.artifacts()
    status, out, _ = cli("verify", project / "config.yaml")
    assert status == 1
    assert "lru_size.csv: lru, recorded: moved by up to -0.5 (-50%), at x = 1: 1 → 0.5" in out
    assert project.odd_name not in out
    assert project.artifacts() == before


@pytest.fixture
def compare(built, project):
    """Compare after editing a stored file, as a build by other code would have written it."""

    def compare(path, old, new, vouched=True):
        was = checksum(project / path)
        project.edit(path, old, new)
        if vouched and not path.endswith(".json"):
            project.edit("figures/manifest.json", was, checksum(project / path))
        return list(Verification(project.folder, built.folder).differences())

    return compare


def test_the_same_build_has_no_differences(built, project):
    assert list(Verification(project.folder, built.folder).differences()) == []
    shutil.rmtree(project / "notebooks")
    assert (
        "notebooks/streams.html: missing"
        in Verification(project.folder, built.folder).differences()
    )


def test_a_changed_verdict_is_named(compare):
    (found,) = compare(
        "figures/claims.csv",
        "seen set (recorded order),mine,inconclusive",
        "seen set (recorded order),mine,holds",
    )
    assert "mine: Theorem 2: seen set (recorded order): holds → inconclusive" in found


def test_a_changed_status_is_named(compare):
    (found,) = compare("figures/findings.csv", "not checkable", "replicated")
    assert found == "figures/findings.csv: web_graphs: replicated → not checkable"


def test_the_last_printed_digit_may_differ_with_other_software_and_no_other(compare):
    assert len(compare("figures/mine/seen.csv", "0.4375", "0.437501")) == 1
    assert compare(MANIFEST, '"python": "', '"python": "other ') == []
    assert len(compare("figures/mine/seen.csv", "0.437501", "0.43752")) == 1


def test_a_stale_picture_is_found_unless_other_software_drew_it(compare):
    assert compare("figures/mine/seen.svg", "#0072b2", "#000000") == [
        "figures/mine/seen.svg: differs from a fresh one"
    ]
    assert compare("figures/manifest.json", '"python": "', '"python": "other ') == []
    assert len(compare("figures/mine/seen.svg", "#000000", "#111111", vouched=False)) == 1


def test_a_blank_line_does_not_turn_off_the_comparison_of_bytes(compare):
    compare("figures/claims.csv", "\n", "\n\n")
    assert compare("figures/mine/seen.svg", "#0072b2", "#000000") == [
        "figures/mine/seen.svg: differs from a fresh one",
        "figures/claims.csv: differs from a fresh one",
    ]


@pytest.mark.parametrize("software", ["", "other "])
@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"seed": 2015', '"seed": 7', "`seed` is not"),
        ('"trials": 3', '"trials": 3000', "`workloads` is not"),
        ('"step": "judge"', '"step": "plot"', "not the file that the manifest lists"),
        ('"artifacts": {', '"artifacts": {"figures/a.csv": {"sha256": ""},', "but not made"),
    ],
)
def test_a_false_manifest_is_found(compare, software, old, new, said):
    compare(MANIFEST, '"python": "', f'"python": "{software}')
    assert said in compare(MANIFEST, old, new)[0]


def test_a_doubled_row_is_found_with_any_software(compare, project):
    compare(MANIFEST, '"python": "', '"python": "other ')
    row = (project / "figures/claims.csv").read_text().splitlines(keepends=True)[1]
    (found,) = compare("figures/claims.csv", row, row * 2)
    assert found.startswith("figures/claims.csv: gone: Theorem 1: uniqueness,mine,")


def test_a_stray_folder_is_found_and_a_user_s_notes_are_left(built, project):
    shutil.copytree(project / "figures/mine", project / "figures/ghost")
    (project / "figures/mine/notes.txt").write_text("mine")
    (found,) = Verification(project.folder, built.folder).differences()
    assert found.startswith("figures/ghost/: no build made this folder")

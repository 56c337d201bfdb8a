import pytest

from shufflelab.drawing.style import render
from shufflelab.examples import word_count
from shufflelab.examples.cuts import counted_bound
from shufflelab.examples.figures import FIGURES
from shufflelab.examples.tables import tabulate

TABLES = tabulate(None, {}, 0)


def sent(figure):
    return TABLES[figure].query("step == 'send'")


def test_the_loads_are_the_talk_s():
    loads = [sent(f).groupby("scheme", sort=False).value.sum().tolist() for f in list(TABLES)[:3]]
    assert loads == [[12, 6, 3], [36, 24], [12]]


def test_every_server_ends_with_its_word_s_true_count():
    for figure, chapters, words in (
        ("three_servers", 6, 3),
        ("naive_assignment", 12, 4),
        ("coded_assignment", 12, 4),
    ):
        expected = [sum(counts[k] for counts in word_count.COUNTS[:chapters]) for k in range(words)]
        for _, steps in TABLES[figure].query("step == 'reduce'").groupby("scheme"):
            assert steps.value.tolist() == expected


def test_the_sums_are_computed_from_the_counts(monkeypatch):
    monkeypatch.setattr(word_count, "COUNTS", [(10, 25, 99, 6), *word_count.COUNTS[1:]])
    items = tabulate(None, {}, 0)["coded_assignment"].item.tolist()
    assert "(BC, 124)[3,1]" in items


def test_the_twelve_sums_are_in_the_transcript(real_data):
    transcript = (real_data.parent / "talks" / "coded-mapreduce.txt").read_text()
    sums = sent("coded_assignment").item
    assert len(set(sums)) == 12
    assert [item for item in sums if item.replace(", ", ",") not in transcript] == []


def test_the_first_cut_shows_that_three_sends_are_the_fewest():
    assert counted_bound(TABLES["cut_sets"].query("cut == 'first'")) == pytest.approx(3)


def test_a_diagram_of_several_panels_has_the_same_bytes_each_time():
    """The layout solver's rounding follows where its variables lie in memory."""
    drawn, clutter = set(), []
    for size in range(8):
        clutter.append([bytearray(20 + n) for n in range(97 * size)])
        drawn.add(render(FIGURES["three_servers"], TABLES["three_servers"], "")["svg"])
    assert len(drawn) == 1

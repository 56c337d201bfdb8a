"""A sweep's figures, as a paper needs them."""

import json
from dataclasses import replace

import pandas as pd
import pytest
from legible import COLUMN, faults, texts_of

from shufflelab.base.errors import InputError
from shufflelab.base.shipped import workflow_root
from shufflelab.config.figures import Figures
from shufflelab.drawing.style import house_style
from shufflelab.results import tables
from shufflelab.results.facts import Facts
from shufflelab.workloads.drawings import drawings_of
from shufflelab.workloads.load import load

WINDOW = workflow_root() / "figures" / "window"
DRAWINGS = drawings_of(Facts.read({"summary": tables.read(WINDOW / "summary.csv")}))
MATH = Figures(width=3.3, font_size=8, style={"text.parse_math": True})


def errors(values, user_error=1e-4):
    claims = {f"claim {n}": (0.1 / n, "talk") for n in range(1, 11)} | {
        "mine": (user_error, "user")
    }
    return pd.DataFrame(
        {"q": q, "metric": "model_error", "at": at, "source": "simulated", "value": error}
        | {"low": max(error - 0.03, 0), "high": 2 * error, "tolerance": 0.01, "whose": whose}
        for q in values
        for at, (error, whose) in claims.items()
    )


def drawn(drawing, table, figures=COLUMN, name="s"):
    with house_style(figures):
        figure = drawing.draw(table, name)
        figure.draw_without_rendering()
    return figure


@pytest.mark.parametrize("error", [1e-4, 0])
def test_the_errors_keep_a_good_formula_and_have_intervals_and_a_tolerance(error):
    figure = drawn(replace(DRAWINGS["model_error"], labels=()), errors([1, 2], error))
    (axes,), labels = figure.axes, [text.get_text() for text in figure.legends[0].texts]
    assert sorted(labels) == ["claim 1", "claim 2", "mine", "tolerance"]
    heights = [list(line.get_ydata()[:2]) for line in axes.lines]
    assert (
        [0.01, 0.01] in heights
        and [pytest.approx(0.07), 0.2] in heights
        and [error, error] in heights
    )
    assert axes.get_ylim()[0] <= error


@pytest.mark.parametrize(
    ("values", "scale"),
    [
        ([0, 0.001, 0.01, 0.1, 1], "symlog"),
        ([0, 0.01, 0.1, 0.5], "symlog"),
        ([0, 0.25, 0.5, 1], "linear"),
        ([0, 1], "linear"),
    ],
)
def test_a_control_at_0_forces_no_linear_axis(values, scale):
    drawing = replace(DRAWINGS["model_error"], labels=())
    (axes,) = drawn(drawing, errors(values)).axes
    assert (axes.get_xscale(), 0 in axes.get_xticks()) == (scale, True)
    assert faults(drawing, errors(values), "s") == []


def test_without_titles_there_are_no_notes():
    drawing = replace(DRAWINGS["model_error"], labels=())
    looks = Figures(), Figures(titles=False)
    said = [
        drawn(drawing, errors([1, 2]), look).legends[0].get_title().get_text() for look in looks
    ]
    assert ["The CSV table has more" in text for text in said] == [True, False]


@pytest.mark.parametrize("figure", ["miss_ratio", "seen"])
@pytest.mark.parametrize("look", [COLUMN, MATH])
def test_a_label_has_math_only_if_the_style_says_so_and_a_name_never(figure, look):
    label = r"the chance that a key is admitted to the cache, $q = \frac{a}{b} + c$, in \$"
    drawing, table = (
        replace(DRAWINGS[figure], labels=(label,)),
        tables.read(WINDOW / f"{figure}.csv"),
    )
    texts = texts_of(drawn(drawing, table, look, name=r"$\oops$"))
    with_math = [text.get_text() for text in texts if text.get_parse_math()]
    assert [r"$q = \frac{a}{b} + c$" in text for text in with_math] == [True] * (look is MATH)
    assert faults(drawing, table, r"$\oops$", look) == []


def test_bad_math_is_refused_by_name_where_it_would_be_set(tmp_path):
    stream = {"keys": 5, "frequency": {"law": "constant", "mean": 2}}
    sweep = {"of": "w", "vary": {"keys": [5, 6]}, "label": r"chance $\oops$"}
    config = {"streams": {"w": stream}, "sweeps": {"s": sweep}}
    (path := tmp_path / "config.yaml").write_text(json.dumps(config))
    assert load(path).sweeps["s"].label == sweep["label"]
    path.write_text(json.dumps(config | {"figures": {"style": {"text.parse_math": True}}}))
    with pytest.raises(
        InputError,
        match=r"sweeps.s.label: matplotlib cannot typeset \$\\oops\$ as math.*Unknown symbol",
    ):
        load(path)

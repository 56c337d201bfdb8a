"""Figures for a paper: legible in one column, and as the `figures:` key says."""

import io
from pathlib import Path

import pytest
from legible import COLUMN, faults, has_colour, texts_of
from matplotlib.figure import Figure
from PIL import Image
from pydantic import ValidationError

from shufflelab.config.figures import Figures
from shufflelab.crawl.figures import coverage, crawled_degree, frontier
from shufflelab.drawing.marks import Pen
from shufflelab.drawing.plot import Plot, Series
from shufflelab.drawing.selection import only
from shufflelab.drawing.style import USUAL, house_style, render
from shufflelab.report.results import Results
from shufflelab.results import tables

SHIPPED = Path(__file__).parents[2] / "figures"
PLOT = Plot("A title", "", "x", "y", {"a": Series("first", model="Theorem 1"), "b": Series("b")})
TABLE = tables.join(
    tables.rows("a", "model", [1, 2, 3], [1, 2, 4]),
    tables.rows("a", "simulated", [1, 2, 3], [1, 2.1, 4], 0.1),
    tables.rows("b", "model", [1, 2, 3], [2, 2, 2]),
)


def shipped(name):
    folder = Results(SHIPPED).folders[name]
    for figure in folder.facts.figures.split():
        yield figure, folder.drawing(figure), folder.table(figure)


def drawn(name, figure, **settings):
    drawing, table = next((d, t) for each, d, t in shipped(name) if each == figure)
    with house_style(Figures.model_validate(settings)):
        return drawing.draw(table, name)


def entries_of(figure):
    legend = figure.legends[0]
    return dict(zip((text.get_text() for text in legend.texts), legend.legend_handles, strict=True))


def picture(**settings):
    figures = Figures.model_validate(settings | {"formats": "png"})
    return Image.open(io.BytesIO(render(PLOT, TABLE, "w", figures)["png"])).convert("RGB")


@pytest.mark.parametrize("name", sorted(p.parent.name for p in SHIPPED.glob("*/summary.csv")))
def test_every_shipped_plot_is_legible_in_one_column(name):
    found = {figure: faults(drawing, table, name) for figure, drawing, table in shipped(name)}
    assert {figure: some for figure, some in found.items() if some} == {}


def test_the_check_of_legibility_can_fail():
    class Careless:
        def draw(self, table, name):
            figure = Figure(layout="none")
            for x, text in ((0.1, "one"), (0.11, "other"), (0.99, "off the edge")):
                figure.text(x, 0.5, text)
            return figure

    assert [fault.split(":")[0] for fault in faults(Careless(), TABLE, "w")] == [
        "clipped",
        "overlapping",
    ]


@pytest.mark.parametrize("figures", [COLUMN, USUAL, COLUMN.model_copy(update={"height": 1})])
def test_long_words_wrap_and_a_low_figure_grows(figures):
    wordy = Plot("long " * 20, "", "across " * 12, "up and up " * 4, {"a": Series("label " * 20)})
    assert faults(wordy, TABLE, "W" * 100, figures) == []


def test_the_narrowest_figure_clips_nothing():
    drawing, table = next((d, t) for figure, d, t in shipped("talk") if figure == "tradeoff")
    assert faults(drawing, table, "talk", Figures(width=2)) == []


def test_a_series_with_a_line_and_markers_has_one_entry():
    with house_style():
        legend = PLOT.draw(TABLE, "w").legends[0]
    assert [text.get_text() for text in legend.texts] == ["first, Theorem 1", "b"]
    assert [(h.get_linestyle(), h.get_marker()) for h in legend.legend_handles] == [
        ("-", "o"),
        ("--", ""),
    ]


def test_convergence_has_one_entry_for_each_r():
    drawing, table = next((d, t) for figure, d, t in shipped("talk") if figure == "convergence")
    with house_style():
        entries = [text.get_text() for text in drawing.draw(table, "talk").legends[0].texts]
    assert entries == [*(f"r = {r}" for r in range(2, 8)), "random, r = 7", "limit in N (theorem)"]


def test_thinned_markers_keep_the_one_farthest_from_the_model():
    x = range(10)
    rows = tables.join(
        tables.rows("a", "model", x, 1), tables.rows("a", "simulated", x, [1, 1, 1, 5, *[1] * 6])
    )
    axes = Figure().add_subplot()
    Pen.number(0).draw(axes, rows, slice(0, None, 5))
    assert list(axes.lines[1].get_xdata()) == [0, 3, 5]


def test_width_and_height_are_inches():
    assert picture(width=3.3, height=2.4, font_size=8).size == (561, 408)  # at 170 to the inch


def test_a_style_may_be_given_in_place_and_as_text():
    assert picture(width=2, style={"savefig.dpi": "600"}).width == 1200


def test_titles_and_the_size_of_type():
    with house_style(Figures(titles=False, font_size=7)):
        figure = PLOT.draw(TABLE, "w")
    assert not any("A title" in text.get_text() for text in texts_of(figure))
    assert figure.axes[0].xaxis.label.get_fontsize() == 7
    assert picture(titles=False).height < picture().height


def test_only_the_formats_asked_for_are_made_and_with_the_same_bytes():
    every = render(PLOT, TABLE, "w")
    assert list(every) == ["svg", "png", "pdf"]
    for extension, content in every.items():
        assert render(PLOT, TABLE, "w", Figures(formats=[extension])) == {extension: content}


def test_the_tradeoff_has_the_slide_s_three_curves_down_to_0_and_marks_both_gains():
    drawing, table = next((d, t) for figure, d, t in shipped("talk") if figure == "tradeoff")
    with house_style():
        (axes,) = drawing.draw(table, "talk").axes
    assert (axes.get_yscale(), axes.get_xlim()[1] >= 10) == ("linear", True)
    assert len({line.get_color() for line in axes.lines}) == 4  # and the load at this N
    said = [text.get_text() for text in axes.texts if text.get_text()]
    assert said == ["repetition gain: 1.29×", "coding gain,\nin the limit: 3×"]


def test_a_series_keeps_its_colour_whichever_others_are_drawn():
    with house_style():
        both, alone = (PLOT.draw(TABLE, "w", series=s).axes[0].lines for s in (["a", "b"], ["b"]))
    assert both[0].get_color() != both[-1].get_color() == alone[-1].get_color()


def test_a_png_has_a_palette_and_white_paper():
    stored = Image.open(io.BytesIO(render(PLOT, TABLE, "w", Figures(formats=["png"]))["png"]))
    assert (stored.mode, stored.convert("RGB").getpixel((0, 0))) == ("P", (255, 255, 255))


def test_a_style_file_sets_colours_and_size_and_survives_being_stored(tmp_path):
    style = "axes.prop_cycle: cycler(color=['FF0000'])\nfigure.figsize: 4, 3  # inches\n"
    (tmp_path / "mine.mplstyle").write_text(
        style + "font.family: serif\nlines.dash_capstyle: round"
    )
    read = Figures.model_validate({"style": "mine.mplstyle"}, context={"folder": tmp_path})
    stored = read.model_dump(mode="json")
    drawn = picture(**stored)
    assert drawn.size == (680, 510)
    assert has_colour(drawn, (255, 0, 0))
    assert picture(**stored | {"width": 3}).width == 510


@pytest.mark.parametrize("style", ["ggplot", "classic", "dark_background"])
def test_a_built_in_style_is_known_by_its_name(style):
    assert picture(**Figures(style=style).model_dump(mode="json")) != picture()


@pytest.mark.parametrize(
    ("settings", "style", "cause"),
    [
        ({"style": "absent.mplstyle"}, "", "is not a file"),
        ({"style": "s"}, "font.sise: 8", "font.sise"),
        ({"style": "s"}, "font.size: big", "font.size"),
        ({"style": "s"}, "font.size 8", "Missing colon"),
        ({"style": "s"}, "text.usetex: True", "font.family"),
        ({"style": {"font.sise": "8"}}, "", "no setting 'font.sise'"),
        ({"width": 2, "font_size": 20}, "", "leaves no room"),
        ({"formats": []}, "", "at least one"),
        ({"width": "84"}, "", "less than or equal to 20"),
    ],
)
def test_bad_settings_are_refused(tmp_path, settings, style, cause):
    (tmp_path / "s").write_text(style)
    with pytest.raises(ValidationError, match=cause):
        Figures.model_validate(settings, context={"folder": tmp_path})


@pytest.mark.parametrize(
    ("name", "figure", "settings"),
    [
        ("talk", "tradeoff", "K = 10, Q = 10, N = 1,200, p = 7"),
        ("talk", "convergence", "K = 10, Q = 10, p = 7"),
        (
            "talk",
            "map_time",
            "K = 10, Q = 10, N = 1,200, p = 7, μ = 500, Map times assumed exponential",
        ),
        ("bursty", "seen", "n = 10,000, T = 100,000, Zipf 0.8, bursts with w = 0.1"),
        ("skewed", "frontier", "n = 10,000, mean degree 10, Zipf 0.8, out-degrees shuffled"),
        (
            "uniform",
            "disk_io",
            "n = 10,000, T = 100,000, constant frequencies, 16 bytes a pair, a single merge",
        ),
        ("placed", "placements", "K = 12, Q = 12"),
        ("examples", "coded_assignment", "K = 4, Q = 4, N = 12"),
        ("skew", "miss_ratio", "n = 10,000, T = 100,000, Zipf 0.4 to 1.2"),
        (
            "laws",
            "seen",
            "n = 10,000, T = 100,000, constant frequencies (uniform), "
            "poisson frequencies (poisson), Zipf 0.8 (zipf), Pareto 1.5 (pareto)",
        ),
    ],
)
def test_the_settings_stand_under_the_title_and_go_with_it(name, figure, settings):
    assert settings in [text.get_text().replace("\n", " ") for text in drawn(name, figure).texts]
    assert settings not in [text.get_text() for text in drawn(name, figure, titles=False).texts]


def test_a_style_means_the_same_load_in_the_tradeoff_and_in_figs_5_and_6():
    def styles(figure):
        entries = entries_of(drawn("talk", figure)).items()
        return {label: (line.get_color(), line.get_linestyle()) for label, line in entries}

    assert styles("map_time") == styles("subfile_time")
    assert styles("map_time").items() < styles("tradeoff").items()
    assert not any(line.get_marker() == "_" for line in drawn("talk", "map_time").axes[0].lines)


def test_a_crawl_order_of_the_user_s_has_the_same_style_in_every_figure():
    def colour(spec):
        names = [*(["frn_as_transcribed"] if spec is frontier else []), "bfs", "frn", "Mine"]
        table = tables.join(*(tables.rows(name, "model", [0, 1], [1, 2]) for name in names))
        with house_style():
            return entries_of(spec.drawing.draw(table, ""))["Mine"].get_color()

    assert colour(frontier) == colour(coverage) == colour(crawled_degree)


def test_legends_explain_dotted_and_joining_lines():
    assert entries_of(drawn("talk", "gains"))["limit in N (theorem)"].get_linestyle() == ":"
    heading = drawn("simple_graph_errors", "by_repeats").legends[0].get_title().get_text()
    assert "only join" in heading and "model" not in heading


def test_model_error_draws_three_errors_unless_more_are_asked_for():
    assert len(entries_of(drawn("window", "model_error")).keys() - {"tolerance"}) == 3
    drawing, table = next((d, t) for figure, d, t in shipped("window") if figure == "model_error")
    drawing, table = only(drawing, table, table["at"].unique()[:5].tolist())
    with house_style():
        assert len(entries_of(drawing.draw(table, "")).keys() - {"tolerance"}) == 5

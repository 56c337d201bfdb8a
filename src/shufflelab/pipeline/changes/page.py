"""The changes as one page that needs no network and runs no script, with old drawn over new."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
from matplotlib import rcParams
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from shufflelab.base.html import template
from shufflelab.config.figures import Figures
from shufflelab.drawing.marks import Pen, how_to_read
from shufflelab.drawing.painting import scale
from shufflelab.drawing.pens import as_numbers
from shufflelab.drawing.plot import Plot
from shufflelab.drawing.scales import scale_x, scale_y
from shufflelab.drawing.sheet import Key, Sheet
from shufflelab.drawing.style import BLACK, render
from shufflelab.pipeline.changes.compare import Change, curve_columns, curve_name, tally
from shufflelab.pipeline.changes.stored import Stored
from shufflelab.results import tables
from shufflelab.workloads.drawings import usual_drawings

_MOST_PANELS = 6
_LOOK = Figures.model_validate({"formats": "png", "titles": False, "style": {"figure.dpi": 130}})
_PAGE = template("""\
<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Changes since {{ revision }}</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem;
  color: #222; background: #fff; overflow-wrap: anywhere }
h2 { font-size: 1.1rem; border-top: 1px solid #ddd; padding-top: 1rem }
img { max-width: 100% }
</style></head><body>
<h1>Changes since {{ revision }}</h1>
<p>{{ tally }}</p>
{% for change, picture in sections %}<section><h2>{{ change.name }}</h2>
<ul>{% for line in change.lines %}<li>{{ line }}</li>
{% endfor %}</ul>
{% if picture %}<img alt="Old over new" src="data:image/png;base64,{{ picture }}">
{% endif %}</section>
{% endfor %}</body></html>
""")


def page(changes: Sequence[Change], revision: str, stored: Stored) -> str:
    """Write the page. `stored` is the new build, whose summaries lead to each figure's labels."""
    sections = [(change, _picture(change, stored)) for change in changes]
    return _PAGE.render(revision=revision, tally=tally(changes, revision), sections=sections)


def _picture(change: Change, stored: Stored) -> str:
    if change.old is None or change.new is None:
        return ""
    folder, _, figure = change.name.rpartition("/")
    try:
        # As text, since an earlier release may have stored other facts.
        facts = tables.summary_text(
            {"summary": tables.parse(stored[f"{folder}/summary"], "summary")}
        )
        usual = usual_drawings(facts.get("of_kind", facts["kind"])).get(figure)
    except (KeyError, ValueError, AttributeError):  # not a folder of ours
        usual = None
    both = tables.join(change.old.assign(_old=True), change.new.assign(_old=False))
    drawing = OldOverNew(usual if isinstance(usual, Plot) else None)
    return b64encode(render(drawing, both, figure, _LOOK)["png"]).decode()


@dataclass(frozen=True)
class OldOverNew:
    """A panel for each series that changed, the most changed first. `_old` marks the old rows."""

    usual: Plot | None
    caption: str = "The new curves in colour, and the old ones over them in black."

    def draw(self, table: pd.DataFrame, figure: str) -> Figure:
        """Draw the table."""
        columns = curve_columns(table.drop(columns="_old"))
        assert columns
        keys, along = [key for key in columns[0] if key not in ("source", "metric")], columns[1]
        steps = list(table[along].map(str).unique())
        named = as_numbers(steps) is None
        table = table.assign(x=table[along].map(str).map(steps.index if named else float))
        series = {curve_name(keys, name): rows for name, rows in table.groupby(keys, sort=False)}
        scores = {name: _how_changed(rows) for name, rows in series.items()}
        changed = sorted(filter(scores.get, series), key=lambda name: -scores[name])
        sheet, pen = Sheet(changed[:_MOST_PANELS] or [""]), Pen.number(0)
        thin = {"color": BLACK, "linewidth": 0.6 * rcParams["lines.linewidth"], "zorder": 4}
        for axes, name in zip(sheet.panels, changed, strict=False):
            rows = series[name].sort_values("x", kind="stable")
            pen.draw(axes, rows[~rows._old])
            for source, old in rows[rows._old].groupby("source"):
                mark = "x" if source != "model" else "--" if len(old) > 1 else "_"
                axes.plot(old.x, old.value, mark, **thin)
            if self.usual:
                scale(self.usual, axes, rows)
            else:
                scale_x(axes, rows.x)
                scale_y(axes, rows.value)
        if named:
            sheet.name_places(steps)
        sources = set(table.source)
        old_entry = Line2D([], [], linestyle="--", marker="x", label="old", **thin)
        heading = how_to_read(sources)
        if len(changed) > _MOST_PANELS:
            heading += f" The {_MOST_PANELS} that moved most, of {len(changed)}."
        labels = (
            (self.usual.x_label, self.usual.y_label)
            if self.usual
            else (along, figure if "metric" in table else "value")
        )
        return sheet.finish("", *labels, Key([pen.entry("new", sources), old_entry], heading))


def _how_changed(rows: pd.DataFrame) -> float:
    """Return a series' largest change relative to its peak; nearly 0 for other differences."""
    old, new = (
        rows[rows._old == which][["source", "x", "value", "low", "high"]] for which in (1, 0)
    )
    if old.reset_index(drop=True).equals(new.reset_index(drop=True)):
        return 0
    both = old.merge(new, on=["source", "x"])
    step = (both.value_x - both.value_y).abs().max() / (rows.value.abs().max() or 1)
    return step if step > 0 else 1e-30

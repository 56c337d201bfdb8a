"""The simple graphs of a build, sweeps' points included: their errors against the cause."""

import numpy as np
import pandas as pd

from shufflelab.crawl.facts import GraphFacts
from shufflelab.crawl.statements import TELLING_ERRORS
from shufflelab.drawing.plot import Plot, Series
from shufflelab.report.checks import tally
from shufflelab.report.own_data import as_meant
from shufflelab.report.results import Results
from shufflelab.report.text import html_table, show_html
from shufflelab.results.tables import join, rows

ERRORS = "errors"
"""The name of its one figure."""

_PLOT = Plot(
    "Simple graphs: the error against its cause",
    "Each simple graph's errors, as multiples of their tolerances, against how often random wiring "
    "would repeat a typical link. A claim fails above the line.",
    "repeats of a typical link, O·I/T",
    "error ÷ tolerance",
    {name: Series(name) for name in TELLING_ERRORS} | {"tolerance": Series("tolerance", 6)},
    log_x=True,
    log_y=True,
)


class SimpleGraphs:
    """A view, as a folder is."""

    name = ""

    def __init__(self, results: Results) -> None:
        self.claims = results.claims[:0]  # each graph's verdicts stand elsewhere
        graphs = [(graph.facts, graph.claims) for graph in results.of_kind("graph")]
        for sweep in results.sweeps("graph"):
            verdicts = sweep.table("verdicts")
            points = sweep.members.items()
            graphs += [(facts, verdicts[verdicts.workload == name]) for name, facts in points]
        # A sweep's point may be the very graph that it varies.
        distinct = {
            facts.model_copy(update={"figures": ""}): verdicts
            for facts, verdicts in graphs
            if isinstance(facts, GraphFacts) and facts.link_repeats
        }
        self._graphs = sorted(distinct.items(), key=lambda graph: graph[0].link_repeats or 0)

    def show_table(self) -> None:
        """Count each graph's verdicts, beside both signs of crowding."""
        headings = (
            "repeats of a typical link",
            "largest in-degree",
            "links between the largest hubs",
        )
        cells = (
            [
                f"{facts.link_repeats:.2g}",
                f"{facts.top_frequency:,}",
                f"{facts.hub_repeats:.3g}",
                tally(as_meant(verdicts).query("whose == 'talk'").verdict),
            ]
            for facts, verdicts in self._graphs
        )
        if self._graphs:
            show_html(html_table([*headings, "checks of the talk's theorems"], cells), "numbers")

    def has(self, figure: str) -> bool:
        """Tell whether there are any errors to draw."""
        return figure == ERRORS and any(map(len, self._errors()))

    def table(self, _figure: str) -> pd.DataFrame:
        """Lay out the errors, with no intervals, which would tangle on a log scale."""
        errors = join(*self._errors()).sort_values("x", kind="stable")
        curves = [
            rows(str(claim), "simulated", own.x, own.error / own.tolerance)
            for claim, own in errors.groupby("claim", sort=False)
        ]
        ends = np.array([errors.x.min() / 1.5, errors.x.max() * 1.5])
        return join(*curves, rows("tolerance", "model", ends, 1))

    def _errors(self) -> list[pd.DataFrame]:
        return [
            verdicts[verdicts.claim.isin(TELLING_ERRORS)].assign(x=facts.link_repeats)
            for facts, verdicts in self._graphs
        ]

    def drawing(self, _figure: str) -> Plot:
        """Give what draws them."""
        return _PLOT

"""From a graph's measurements to its figures' data, its facts and its answers."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from shufflelab.base.histograms import DegreePairs, Degrees
from shufflelab.base.trials import Measurement, Trials, section
from shufflelab.crawl import model
from shufflelab.crawl.answers.notes import peak_note, spelled, why_no_model
from shufflelab.crawl.config import GraphConfig
from shufflelab.crawl.data import DIRECTIONS, GraphCounts, GraphData
from shufflelab.crawl.facts import GraphFacts
from shufflelab.crawl.figures import FIGURES, PEAKS
from shufflelab.crawl.generate.degrees import DegreeSequences
from shufflelab.crawl.series import simple_series
from shufflelab.results.figures import Tabulation
from shufflelab.results.tables import Tables, by_series, join, rows, share_rows
from shufflelab.streams.answers.table import Answer, answers
from shufflelab.streams.data import checked_x
from shufflelab.streams.simulators.probes import Probes
from shufflelab.streams.tabulation import doubts_about_file, shape_of, shared_facts

_OUT_DEGREES = {"same": "= in-degrees", "shuffled": "shuffled"}
_ONLY_BFS = "The graph is too large to store, so only BFS is simulated."


def _data(config: GraphConfig, graph: Degrees, pairs: DegreePairs, **fields: Any) -> GraphData:
    return GraphData(config=config, graph=graph, pairs=pairs, stream=graph.destinations, **fields)


def _measured(workload: GraphConfig, measurements: Measurement) -> GraphData:
    graph = Degrees(**section("degrees", measurements))
    pairs = DegreePairs(**section("pairs", measurements))
    probes = Probes(**section("probes", measurements))
    return _data(workload, graph, pairs, probes=probes, measurements=measurements)


def _unmeasured(workload: GraphConfig, trials: Trials, x: ArrayLike | None) -> GraphData:
    """A generator's degrees are the mean over the trials, whose graphs must be made."""
    if workload.generator:
        from shufflelab.crawl.generate.own_links import generated  # loads the compiler

        def pairs_of(trial: int) -> DegreePairs:
            made = generated(workload, trials, trial)
            return DegreePairs.of(made.in_degree(), made.out_degree())

        histograms = trials.each(pairs_of)
        pairs, first = DegreePairs.mean(histograms), Degrees.of(*histograms[0])
        graph = Degrees.mean([Degrees.of(*of_one) for of_one in histograms])
    else:
        pairs = _drawn_pairs(workload, trials)
        graph = first = Degrees.of(*pairs)
    probes = Probes.of(workload, first.destinations).stretched(graph.destinations.items)
    return _data(workload, graph, pairs, probes=probes, x=checked_x(x))


def _drawn_pairs(workload: GraphConfig, trials: Trials) -> DegreePairs:
    sequences = DegreeSequences.draw(workload, trials)
    if not workload.is_unstored:
        return DegreePairs.of(*sequences.by_node(trials))
    from shufflelab.crawl.generate.unstored import UnstoredGraph  # loads the compiler

    return UnstoredGraph(sequences, trials.generator("pairing")).pairs()


def _facts(workload: GraphConfig, data: GraphData, trials: int) -> GraphFacts:
    repeats, out = section("repeats", data.measurements), workload.out_degree
    return GraphFacts(
        origin=_origin(workload),
        nodes=data.stream.population,
        distribution=shape_of(workload.in_degree, "in-degrees"),
        out_degrees=_OUT_DEGREES[out] if isinstance(out, str) else shape_of(out),
        simple=workload.simple,
        link_repeats=float(repeats["link"]) if repeats else None,
        hub_repeats=float(repeats["hub"]) if repeats else None,
        top_out_degree=int(data.pairs.out_degree.max()) if workload.simple else None,
        constant_degrees=" ".join(_constant_degrees(data.measurements)) or None,
        **shared_facts(data, trials, *_notes(workload, data.graph)),
    )


def _answers(data: GraphData, tables: Tables) -> pd.DataFrame:
    return answers(data, tables, *_single_crawls(data.config, data.graph, data.measurements))


def _peaks(data: GraphData, _tables: Tables) -> pd.DataFrame:
    """Lay out each order's peak frontier over n: the models', and the mean of the trials' peaks.

    Trials peak at different times, so the figure's mean curve can stay well below that mean.
    """
    peaks = {order: model.peak_frontier(data.graph, order) or np.nan for order in model.FRONTIERS}
    for order, crawl in data.simple_crawls.items():
        peaks[simple_series(order)] = data.if_giant(crawl.waiting_nodes).max()
    parts = [rows(name, "model", 0, peak / data.stream.population) for name, peak in peaks.items()]
    for source, trials in data.sources():
        for order, nodes in section("peak_frontier", trials).items():
            parts.append(share_rows(order, source, 0, nodes, trials["keys"]))
    return by_series(join(*parts)).drop(columns="x")


def _constant_degrees(measurements: Measurement) -> Iterator[str]:
    """Name the directions in which every destination had the same degree."""
    if (totals := measurements.get("simulated.degree_totals")) is not None:
        links, new = (np.diff(measurements[f"simulated.{name}"]) for name in ("times", "seen"))
        for index, direction in enumerate(DIRECTIONS):
            degree = totals[0, 0, index, 0] // links[0, 0]
            if np.array_equal(totals[:, :, index], degree * np.stack([links, new], axis=1)):
                yield direction


def _notes(workload: GraphConfig, graph: Degrees) -> Iterator[str]:
    stream = graph.destinations
    if workload.is_unstored:
        yield _ONLY_BFS
    if workload.in_degree and stream.distinct < stream.population:
        yield (
            f"Only {stream.distinct:,} of the {stream.population:,} nodes occur as destinations; "
            "the others have an in-degree of 0."
        )
    if reason := why_no_model(graph):
        yield reason


def _origin(workload: GraphConfig) -> str:
    if workload.is_file:
        return workload.file_label
    if generator := workload.trial_generator:
        return f"networkx's {generator.describe()}" if generator.is_ours else generator.describe()
    into, out = workload.in_degree, workload.out_degree
    if into is None or out is None:
        wording = "a histogram of degrees"
    elif out == "same":
        wording = f"in-degrees {into.describe()}, out-degrees equal to them"
    elif isinstance(out, str):
        wording = f"in-degrees {into.describe()}, out-degrees the same numbers in random order"
    else:
        wording = f"in-degrees {into.describe()}, out-degrees {out.describe()}"
    return wording + (", no self-loops or duplicate links" if workload.simple else "")


def _single_crawls(
    workload: GraphConfig, graph: Degrees, measurements: Measurement
) -> Iterator[Answer]:
    if not workload.is_file:
        return
    reached = Degrees(**section("reached", measurements))
    how = "from the start nodes" if workload.start else "with random restarts"
    if workload.start:
        crawled = reached.destinations.population
        share = f"{crawled / graph.nodes.sum():.1%} of the graph"
        yield f"nodes reached {how}", crawled, np.nan, share
    for order in workload.crawl_orders:
        peak = measurements[f"peak.{order.name}"]
        predicted = model.peak_frontier(reached, order.name)
        note = peak_note(reached, order, int(measurements["seed"]), bool(workload.start))
        question = f"peak frontier of one {spelled(order)} crawl {how}"
        yield question, int(peak), np.nan if predicted is None else predicted, note


TABULATION = Tabulation(
    figures=FIGURES,
    measured=_measured,
    unmeasured=_unmeasured,
    facts=_facts,
    other_tables={"answers": _answers, PEAKS: _peaks},
    cautions=lambda workload, data: (
        [_ONLY_BFS] if workload.is_unstored else doubts_about_file(data)
    ),
    for_formulas=lambda _workload, data: GraphCounts(*data.stream, *data.pairs),
    groups_series=True,
)

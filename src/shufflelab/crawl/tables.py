"""A graph's tables: a stream's, and those of Theorems 5 to 9."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from shufflelab.config.graph import GraphConfig
from shufflelab.crawl import model
from shufflelab.crawl.formulas import DIRECTIONS, CrawlFormulas
from shufflelab.crawl.notes import peak_note, why_no_model
from shufflelab.crawl.probes import degrees_up_to
from shufflelab.crawl.simulate import SAMPLED_SHARE
from shufflelab.histograms import Degrees
from shufflelab.streams.answers_table import Answer, answers
from shufflelab.streams.formulas import Curves, StreamFormulas
from shufflelab.streams.model import seen
from shufflelab.streams.probes import Probes
from shufflelab.streams.tables import StreamTables, stream_facts
from shufflelab.tables import Tables, mean_rows, ratio_rows, share_rows, spanning, summary
from shufflelab.trials import Measurement, section


def tabulate(workload: GraphConfig, found: Measurement, trials: int) -> Tables:
    """Lay out every figure's table."""
    graph, probes = Degrees(**section("degrees", found)), Probes(**section("probes", found))
    stream = graph.destinations
    figures = (*StreamFormulas.figures, "frontier") if workload.is_unstored else ()
    formulas = CrawlFormulas(workload, graph, probes)
    tables = CrawlTables(formulas, found).all(figures)
    facts = {"kind": "graph", "origin": _origin(workload), "nodes": stream.population}
    facts |= section("reading", found) | {"simple": "yes" if workload.simple else "no"}
    if constant := " ".join(_constant_degrees(found)):
        facts["constant_degrees"] = constant
    if note := " ".join([str(facts.get("note", "")), *_notes(workload, graph)]).strip():
        facts["note"] = note
    tables["summary"] = summary(**facts, **stream_facts(formulas), trials=trials)
    peaks = _single_crawls(workload, graph, found)
    return tables | {
        "answers": answers(workload, probes.asked_sizes.tolist(), tables, found, *peaks)
    }


class CrawlTables(StreamTables):
    """What was measured of Theorems 5 to 9, in every order that was crawled."""

    formulas: CrawlFormulas

    def frontier(self) -> Curves:
        """F/n."""
        for source, trials in self.sources():
            for order, frontier in section("frontier", trials).items():
                shares = share_rows(order, source, self.probes.edges, frontier, trials["keys"])
                yield spanning(shares, self.at_edges())

    def seen_degree(self) -> Curves:
        """The seen set's mean degrees, over the graph's mean degree."""
        mean, x = self.stream.items / self.stream.population, self.probes.edges[1:]
        for index, series in enumerate(DIRECTIONS):
            for source, trials in self.sources():
                totals = trials["degree_totals"][:, 1, index].cumsum(axis=1)
                means = ratio_rows(series, source, x, totals, trials["seen"][:, 1:], unit=mean)
                yield spanning(means, self.at_edges()[1:])

    def destination_degree(self) -> Curves:
        """Cumulative distributions of in-degree."""
        k = degrees_up_to(self.stream.frequency[-1])
        sampled = {"destination": self.stream.items, "estimate": self.stream.distinct}
        for source, trials in self.sources():
            for series, shares in section("cdf", trials).items():
                step = 1 / (SAMPLED_SHARE * sampled[series])
                yield mean_rows(series, source, k, shares[:, : len(k)], step, (0, 1))

    def destination_mean(self) -> Curves:
        """The mean degrees of each bin's destinations: of all, and of the new ones."""
        x, (starts, middles) = self.probes.middles, self.formulas.stretches()
        occurring = self.stream.frequency[self.stream.frequency > 0]
        for index, series in enumerate(DIRECTIONS):
            within = (occurring[0], occurring[-1]) if series == "in" else (0, np.inf)
            for source, trials in self.sources():
                of_all, of_new = trials["degree_totals"][:, :, index].swapaxes(0, 1)
                means = ratio_rows(series, source, x, of_all, np.diff(trials["times"]), 1, within)
                yield spanning(means, self.over_bins())
                totals, new = (
                    np.add.reduceat(a, starts, 1) for a in (of_new, np.diff(trials["seen"]))
                )
                means = ratio_rows(
                    f"{series}_unseen", source, x[middles], totals, new, 1, within, fading=True
                )
                yield spanning(means, self.over_bins(starts, partial(seen, self.stream)))

    def crawled_degree(self) -> Curves:
        """The mean out-degree of the nodes taken from the frontier in each bin."""
        for source, trials in self.sources():
            for order, nodes in section("taken", trials).items():
                links = trials[f"taken_links.{order}"]
                taken = partial(model.nodes_taken, self.formulas.graph, order)
                spans = self.over_bins(samples_by=taken if order in model.FRONTIERS else None)
                yield spanning(ratio_rows(order, source, self.probes.middles, links, nodes), spans)


def _constant_degrees(found: Measurement) -> Iterator[str]:
    """Name the directions in which every destination had the same degree."""
    if (totals := found.get("simulated.degree_totals")) is not None:
        links, new = (np.diff(found[f"simulated.{name}"]) for name in ("times", "seen"))
        for index, direction in enumerate(DIRECTIONS):
            degree = totals[0, 0, index, 0] // links[0, 0]
            if np.array_equal(totals[:, :, index], degree * np.stack([links, new], axis=1)):
                yield direction


def _notes(workload: GraphConfig, graph: Degrees) -> Iterator[str]:
    stream = graph.destinations
    if workload.is_unstored:
        yield "The graph is too large to store, so only BFS is simulated."
    if workload.in_degree and stream.distinct < stream.population:
        yield (
            f"Only {stream.distinct:,} of the {stream.population:,} nodes occur as destinations; "
            "the others have an in-degree of 0."
        )
    if reason := why_no_model(graph, "bfs"):
        yield reason


def _origin(workload: GraphConfig) -> str:
    if workload.is_file:
        return workload.file_label
    if workload.generator:
        args = ", ".join(f"{key}={value}" for key, value in workload.args.items())
        return f"networkx's {workload.generator}({args})"
    into, out = workload.in_degree, workload.out_degree
    if into is None or out is None:
        wording = "a histogram of degrees"
    elif isinstance(out, str):
        wording = f"I {into.describe()}, " + ("O = I" if out == "same" else "O a shuffle of I")
    else:
        wording = f"I {into.describe()}, O {out.describe()}"
    return wording + (", simple" if workload.simple else "")


def _single_crawls(workload: GraphConfig, graph: Degrees, found: Measurement) -> Iterator[Answer]:
    if not workload.is_file:
        return
    reached = Degrees(**section("reached", found))
    how = "from the start nodes" if workload.start else "with random restarts"
    if workload.start:
        crawled = reached.destinations.population
        share = f"{crawled / graph.nodes.sum():.1%} of the graph"
        yield f"nodes reached {how}", crawled, np.nan, share
    for order, peak in section("peak", found).items():
        predicted = model.peak_frontier(reached, order)
        note = peak_note(reached, order, int(found["seed"]), bool(workload.start))
        question = f"peak frontier of one {order.upper()} crawl {how}"
        yield question, int(peak), np.nan if predicted is None else predicted, note

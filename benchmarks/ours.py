"""shufflelab's side of each race. Compiled code is loaded before the clock starts."""

from collections import deque

import numpy as np
from peers import fingerprint, random_links
from timing import timed

import shufflelab
from shufflelab.base.arrays import spread
from shufflelab.base.histograms import Frequencies
from shufflelab.base.trials import Trials
from shufflelab.coded import simulate
from shufflelab.crawl.config import GraphConfig
from shufflelab.crawl.measure import measure
from shufflelab.crawl.simulators.crawler import crawl
from shufflelab.crawl.simulators.graphs import Digraph, configuration_model
from shufflelab.streams import model


def lru_curve(path: str, size: int) -> tuple[float, int]:
    """Make the DataFrame of every size, with its model."""
    ids = np.load(path)
    shufflelab.lru_curve(ids[:100_000])
    seconds, curve = timed(lambda: shufflelab.lru_curve(ids))
    return seconds, int(curve.misses[size - 1])


def model_curve(path: str) -> tuple[float, list[float]]:
    """Solve Theorem 3 at the 33 sizes of the figure `lru_size`."""
    stream = Frequencies(*np.load(path))
    sizes = spread(1, stream.distinct, 33)
    runs = [timed(lambda: model.miss_ratio(stream, sizes).tolist()) for _ in range(9)]
    return sorted(runs)[4]


def generate_and_crawl(nodes: int, links: int) -> tuple[float, int]:
    """Wire a graph with binomial degrees, and give the peak frontier of BFS from node 0."""
    rng = np.random.default_rng(0)
    into, out = rng.multinomial(links, np.full(nodes, 1 / nodes), 2)

    def work(into: np.ndarray, out: np.ndarray) -> int:
        return crawl(configuration_model(into, out, rng), "bfs", rng, [0], False).peak_frontier

    work(into[:9], into[:9])
    return timed(lambda: work(into, out))


def crawl_in_order(order: str, nodes: int, links: int) -> tuple[float, list[int]]:
    """Crawl a graph that is ready, from node 0."""
    graph, rng = Digraph(*random_links(nodes, links)), np.random.default_rng(0)
    crawl(Digraph(*random_links(9, 9)), order, rng, [0], False)
    seconds, done = timed(lambda: crawl(graph, order, rng, [0], False))
    return seconds, fingerprint(done.crawled)


def measure_hubs(simple: bool) -> tuple[float, None]:
    """Simulate the shipped `hubs`, or `simple_hubs`, on one thread."""
    law = {"law": "zipf", "exponent": 0.8, "mean": 10}
    graph = GraphConfig(nodes=10_000, in_degree=law, out_degree="same", simple=simple)
    measure(graph, Trials(2015, "hubs", 1))
    return timed(lambda: measure(graph, Trials(2015, "hubs", 200)))[0], None


class _Queue:
    """Breadth-first search, as a user would write it."""

    def __init__(self, _rng: np.random.Generator) -> None:
        self.waiting: deque[int] = deque()
        self.known: set[int] = set()

    def push(self, _source: int | None, targets: list[int]) -> None:
        for page in targets:
            if page not in self.known:
                self.known.add(page)
                self.waiting.append(page)

    def pop(self) -> int:
        return self.waiting.popleft()


def measure_own_order(trials: int) -> tuple[float, None]:
    """Give the seconds of one whole trial of `hubs`, with a queue in Python beside BFS and FRN."""
    law = {"law": "zipf", "exponent": 0.8, "mean": 10}
    graph = GraphConfig(nodes=10_000, in_degree=law, out_degree="same", orders=[_Queue])
    measure(graph, Trials(2015, "hubs", 1))
    return timed(lambda: measure(graph, Trials(2015, "hubs", trials)))[0] / trials, None


def coded_load(servers: int, assigned: int, r: int, subfiles: int) -> tuple[float, float]:
    """Run one trial, map by map, and give the equal split's load with Q = K."""
    rng = np.random.default_rng(0)

    def work(servers: int, subfiles: int) -> float:
        batches = simulate.assign(servers, assigned, subfiles, "batches", rng)
        holdings = simulate.run_maps(servers, assigned, batches, 500, rng).holdings[r - 1]
        return float(simulate.shuffle(servers, servers, r, holdings).equal)

    work(assigned + 1, 10)
    return timed(lambda: work(servers, subfiles))

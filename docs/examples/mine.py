"""The functions that the docs' configs name as mine.py."""

from collections import Counter, OrderedDict
from heapq import heappop, heappush

import numpy as np


def shot_noise(rng, life):
    """Each key is born at a random time, and its requests die away."""
    counts = rng.poisson(10, 10_000)
    births = rng.random(10_000).repeat(counts)
    times = (births + rng.exponential(life, counts.sum())) % 1
    return np.arange(10_000).repeat(counts)[times.argsort()]


def by_rack(rng, servers, copies, subfiles):
    """One copy goes to one of two racks, and the rest to the other."""
    racks = np.arange(servers).reshape(2, -1)
    holders = []
    for _ in range(subfiles):
        near, far = rng.permutation(racks)
        holders.append([rng.choice(near), *rng.choice(far, copies - 1, replace=False)])
    return holders


def mru(ids, keys, size, warmup, rng):
    """Evict the key that was used last."""
    cached, misses = set(), 0
    for t, key in enumerate(ids):
        if key not in cached:
            misses += t >= warmup
            if len(cached) == size:
                cached.remove(ids[t - 1])
            cached.add(key)
    return misses


def copying(rng, n):
    """Each new page copies a link of an older page, and gets a link from another."""
    links = [(0, 1), (1, 0)]
    for page in range(2, n):
        links.append((page, links[rng.integers(len(links))][1]))
        links.append((rng.integers(page), page))
    return links


def independent_draws(x, data):
    """The share of the keys seen by x, were each request drawn afresh."""
    return 1 - np.average(np.exp(-x * data.frequency), weights=data.keys)


def qlru(ids, keys, size, warmup, rng, q):
    """Like LRU, but a key that misses is admitted only with chance q."""
    cache, misses = OrderedDict(), 0
    for time, key in enumerate(ids.tolist()):
        misses += key not in cache and time >= warmup
        if key in cache or rng.random() < q:
            cache[key] = None
            cache.move_to_end(key)
        if len(cache) > size:
            cache.popitem(last=False)
    return misses


class Backlinks:
    """Crawl the page with the most known in-links first."""

    def __init__(self, rng):
        self.links, self.heap = Counter(), []

    def push(self, source, targets):
        for page in targets:
            self.links[page] += 1
            heappush(self.heap, (-self.links[page], page))

    def pop(self):
        while True:
            priority, page = heappop(self.heap)
            if -priority == self.links[page]:  # the page's older entries are out of date
                return page

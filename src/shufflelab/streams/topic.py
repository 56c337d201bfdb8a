"""The subject's notebook and its talk."""

from shufflelab.results.topics import Slide, Topic

_SLIDES = (
    Slide("uniqueness", "Theorem 1: the chance that a key is new"),
    Slide("seen", "Theorem 2: the number of keys seen"),
    Slide("lru_time", "Theorem 3: the miss rate of an LRU cache over time"),
    Slide("lru_size", "Theorem 3: misses against the size of the cache"),
    Slide("spill", "Theorem 4: what a merge sort spills to disk"),
    Slide("disk_io", "Theorem 4: the total disk I/O"),
)
TOPIC = Topic("streams", "Randomized streams", title="Streams", slides=_SLIDES)

"""The subject's notebook and its talk."""

from shufflelab.results.topics import Slide, Topic

_SLIDES = (
    Slide(
        "uniqueness",
        "Theorem 1 in a crawl: the chance that a link leads to a new node",
        "The probability that the next link leads to a node not seen before, as the crawl goes on.",
    ),
    Slide(
        "seen",
        "Theorem 2 in a crawl: the number of nodes seen",
        "The fraction of all nodes that have been seen so far, as the crawl goes on.",
    ),
    Slide("seen_degree", "Theorem 5: the mean degrees of the nodes seen"),
    Slide("destination_degree", "Theorem 6: the in-degree of the node that a link leads to"),
    Slide("destination_mean", "Theorem 7: the mean degrees of the nodes that links lead to"),
    Slide("frontier", "Theorem 8: the size of the frontier"),
    Slide("crawled_degree", "Theorem 9: the out-degree of the node being crawled"),
)
TOPIC = Topic("crawls", "Randomized streams", title="Crawls", slides=_SLIDES)
SIMPLE_GRAPH_ERRORS = "simple_graph_errors"
"""The folder of figures/ that shows all the simple graphs together."""

"""Theorems 5 to 9, after Theorems 1 to 4 on the crawl's destinations."""

from shufflelab.streams import claims as stream
from shufflelab.streams.claims import RATE, theorem

DEGREE, DISTRIBUTION = 0.05, 0.02

CLAIMS = [
    *stream.CLAIMS,
    *theorem(
        "Theorem 5: degrees of the seen set",
        "The seen set's mean in-degree is E[I(1 − (1 − ε)^I)] / E[1 − (1 − ε)^I]; likewise for O.",
        "seen_degree",
        DEGREE,
        relative=True,
    ),
    *theorem(
        "Theorem 6: in-degree of a destination",
        "A destination has in-degree k with chance k P(I = k) / E[I].",
        "destination_degree",
        DISTRIBUTION,
        series=["destination"],
    ),
    *theorem(
        "Theorem 6: estimator",
        "Weighting each destination by 1/I recovers the law of I.",
        "destination_degree",
        DISTRIBUTION,
        series=["estimate"],
    ),
    *theorem(
        "Theorem 7: all destinations",
        "A destination's mean degrees are E[I²]/E[I] and E[IO]/E[I] at every t.",
        "destination_mean",
        DEGREE,
        series=["in", "out"],
        relative=True,
    ),
    *theorem(
        "Theorem 7: unseen destinations",
        "For a new destination, both parts are weighted by (1 − ε)^(I−1).",
        "destination_mean",
        DEGREE,
        series=["in_unseen", "out_unseen"],
        relative=True,
    ),
    *theorem(
        "Theorem 8: BFS frontier",
        "Each link adds p(t) − 1/E[O(X)] to the frontier, with Theorem 9's E[O(X)].",
        "frontier",
        RATE,
        series=["bfs"],
    ),
    *theorem(
        "Theorem 8: FRN frontier",
        "The same, with E[O(X)] = O(F)/F.",
        "frontier",
        RATE,
        series=["frn"],
    ),
    *theorem(
        "Theorem 9: BFS",
        "BFS crawls at t + O(F) the kind of node that it found at t.",
        "crawled_degree",
        DEGREE,
        series=["bfs"],
        relative=True,
    ),
    *theorem(
        "Theorem 9: FRN",
        "FRN crawls a node with the frontier's mean out-degree, O(F)/F.",
        "crawled_degree",
        DEGREE,
        series=["frn"],
        relative=True,
    ),
    *theorem(
        "Theorem 9: FRN as transcribed",
        "The FRN frontier is O(F)/E[O].",
        "frontier",
        RATE,
        series=["frn"],
        model="frn_as_transcribed",
    ),
]

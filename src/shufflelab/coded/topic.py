"""The subject's notebook and its talk."""

from shufflelab.results.topics import Slide, Topic

_SLIDES = (
    Slide("phases", "The phases of MapReduce"),
    Slide("three_servers", "A word count on three servers"),
    Slide("tradeoff", "Main result: communication against computation"),
    Slide("gains", "The repetition gain and the coding gain"),
    Slide("gains_by_servers", "Which gain survives in a large cluster"),
    Slide("subfile_time", "Fig 5: the time to map one subfile"),
    Slide("map_time", "Fig 6: the time to map the whole job"),
    Slide("decoding", "Coded multicast"),
    Slide("naive_assignment", "Fig 2: a naive assignment of Map tasks"),
    Slide("coded_assignment", "Fig 3: the assignment of Coded MapReduce"),
    Slide("caching", "The likeness to cache networks"),
    Slide("batches", "Assigning Map tasks in batches"),
    Slide("convergence", "The communication load of a large job"),
    Slide("cut_sets", "The cut-set lower bounds"),
    Slide("optimality", "Approximate optimality"),
)
TOPIC = Topic("coded_mapreduce", "Coded MapReduce", title="Coded MapReduce", slides=_SLIDES)

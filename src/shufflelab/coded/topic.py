"""The subject's notebook and its talk."""

from shufflelab.results.topics import Topic

TOPIC = Topic("coded_mapreduce", "Coded MapReduce", title="Coded MapReduce")

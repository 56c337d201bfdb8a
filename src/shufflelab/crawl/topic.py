"""The subject's notebook and its talk."""

from shufflelab.results.topics import Topic

TOPIC = Topic("crawls", "Randomized streams", title="Crawls")

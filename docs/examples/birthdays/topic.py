"""The subject's notebook, and its figures in the index."""

from shufflelab.results.topics import Slide, Topic

_SLIDES = (Slide("shared", "The chance of a shared birthday"),)
TOPIC = Topic("birthdays", "The birthday problem", title="Birthdays", slides=_SLIDES)

"""Where a subject's statements come from, and where they are explained."""

from typing import NamedTuple


class Slide(NamedTuple):
    """One of our figures, and what it is in the talk."""

    figure: str
    heading: str
    caption: str = ""
    """In place of the figure's own, if that is worded for another subject."""


class Topic(NamedTuple):
    """The notebook that explains some statements, and the talk that they are from."""

    notebook: str
    """Its file's name, without the extension."""
    talk: str
    title: str = ""
    """What a link to the notebook says."""
    slides: tuple[Slide, ...] = ()
    """The figures that the talk has, in its order, for figures/README.md."""

"""Where a subject's statements come from, and where they are explained."""

from typing import NamedTuple


class Topic(NamedTuple):
    """The notebook that explains some statements, and the talk that they are from."""

    notebook: str
    """Its file's name, without the extension."""
    talk: str
    title: str = ""
    """What a link to the notebook says."""

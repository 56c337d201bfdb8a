"""Links to headings, which work in JupyterLab and in the pages alike."""

from urllib.parse import quote


def anchor(heading: str) -> str:
    """Name a heading as Jupyter does."""
    return heading.replace(" ", "-")


def link(notebook: str, heading: str) -> str:
    """Lead to a heading of a notebook, or with no name to one of this notebook.

    >>> link("streams", "Theorem 3: why?")
    'streams.ipynb#Theorem-3:-why?'
    """
    return f"{notebook and f'{notebook}.ipynb'}#{quote(anchor(heading), safe=':?,')}"

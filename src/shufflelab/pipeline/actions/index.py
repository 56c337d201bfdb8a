"""Write figures/README.md."""

from argparse import Namespace
from typing import Any

from shufflelab.pipeline.layout import FIGURES, INDEX
from shufflelab.pipeline.ownership import SIGNATURE
from shufflelab.report.index import index
from shufflelab.report.results import Results


def make(settings: dict[str, Any], _job: Namespace) -> dict[str, bytes]:
    """Index the folders that the stored summaries list."""
    page = index(Results(FIGURES), **settings)
    return {INDEX.name: f"<!-- {SIGNATURE} -->\n\n{page}".encode()}

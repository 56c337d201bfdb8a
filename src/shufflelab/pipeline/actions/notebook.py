"""Run one notebook's source, and store it for GitHub and as a page."""

from pathlib import Path

from shufflelab.notebooks.render import render
from shufflelab.pipeline.layout import NOTEBOOKS, notebook_file, workflow_root
from shufflelab.pipeline.ownership import SIGNATURE
from shufflelab.pipeline.stamps import Step


def make(step: Step, _threads: int) -> dict[Path, bytes]:
    """Render the notebook."""
    NOTEBOOKS.mkdir(exist_ok=True)
    forms = render(workflow_root() / notebook_file(step.name, "py"), NOTEBOOKS, SIGNATURE)
    return {notebook_file(step.name, extension): text.encode() for extension, text in forms.items()}

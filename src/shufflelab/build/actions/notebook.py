"""Run one notebook's source, and store it for GitHub and as a page."""

from pathlib import Path

from shufflelab.build.layout import NOTEBOOKS, notebook_file, workflow_root
from shufflelab.build.ownership import SIGNATURE
from shufflelab.build.stamps import Step
from shufflelab.notebooks.render import render


def make(step: Step, _threads: int) -> dict[Path, bytes]:
    """Render the notebook."""
    NOTEBOOKS.mkdir(exist_ok=True)
    forms = render(workflow_root() / notebook_file(step.name, "py"), NOTEBOOKS, SIGNATURE)
    return {notebook_file(step.name, extension): text.encode() for extension, text in forms.items()}

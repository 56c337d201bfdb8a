"""Run one notebook's source, and store it for GitHub and as a page."""

from argparse import Namespace

from shufflelab.base.errors import InputError
from shufflelab.pipeline.ownership import SIGNATURE
from shufflelab.report.render import render


def make(is_the_user_s: bool, job: Namespace) -> dict[str, bytes]:
    """Render the notebook."""
    source = job.input[0]
    try:
        forms = render(source, job.output[0].parent, SIGNATURE)
    except InputError as error:
        if not is_the_user_s:
            raise
        cure = f"To leave {source} out of builds, start its name with _, as in _{source.name}."
        raise InputError(f"{error}\n{cure}") from None
    return {f"{job.name}.{extension}": text.encode() for extension, text in forms.items()}

"""The list of subjects."""

from importlib import import_module
from typing import Any

from shufflelab.subject import Subject

# By name, so that a build step depends on its own subject's code alone. The tables keep this order.
_PACKAGES = [
    "coded",
    "streams",
    "crawl",
]

RECORD_MODULES: dict[Subject[Any], str] = {
    import_module(module).SUBJECT: module
    for module in (f"shufflelab.{package}.subject" for package in _PACKAGES)
}
"""Where each subject is declared; and so are its worked examples."""

SUBJECTS = list(RECORD_MODULES)
"""Those that have a section in the config."""

RECORD_MODULES |= {each.examples: RECORD_MODULES[each] for each in SUBJECTS if each.examples}

BY_KIND: dict[str, Subject[Any]] = {
    subject.kind: subject for each in SUBJECTS for subject in (each.examples, each) if subject
}
"""Every subject, after its worked examples."""

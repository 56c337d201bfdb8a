"""HTML comes from Jinja templates, which escape every value that is not marked as HTML.

A template stands in the module that uses it, so that a build sees an edit of it.
"""

from jinja2 import Environment, StrictUndefined, Template

_ENVIRONMENT = Environment(autoescape=True, undefined=StrictUndefined, keep_trailing_newline=True)


def template(source: str, **names: object) -> Template:
    """Compile a template, which may use these names besides those that it is rendered with."""
    return _ENVIRONMENT.from_string(source, globals=names)

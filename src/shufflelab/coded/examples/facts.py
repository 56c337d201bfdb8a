"""The facts of the worked examples."""

from typing import Literal

from shufflelab.results.facts import Facts


class ExampleFacts(Facts):
    """The examples' summary. They have no settings, and no trials."""

    kind: Literal["examples"] = "examples"

    def describe(self) -> str:
        """Describe the examples in a few words."""
        return "the talk's word-count examples"
